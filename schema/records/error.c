#include "schema/records/error.h"

GQuark
fl_error_quark(void)
{
    return g_quark_from_static_string("faultline");
}

gboolean
fl_fail(GError **error, FlError code, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    g_propagate_error(error, g_error_new_valist(FL_ERROR, (int)code, format, args));
    va_end(args);
    return FALSE;
}
