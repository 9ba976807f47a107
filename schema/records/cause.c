#include "schema/records/cause.h"

static void
free_signature(gpointer data)
{
    FlSignature *signature = data;

    g_free(signature->fingerprint);
    g_free(signature->weakness);
    g_free(signature->cause);
    g_free(signature->joined);
    g_free(signature);
}

GPtrArray *
fl_signatures_new(void)
{
    return g_ptr_array_new_with_free_func(free_signature);
}
