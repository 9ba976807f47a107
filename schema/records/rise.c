#include "schema/records/rise.h"

void
fl_lap_clear(FlLap *self)
{
    g_clear_pointer(&self->rises, g_array_unref);
    g_clear_pointer(&self->timeouts, g_array_unref);
}

GArray *
fl_laps_new(void)
{
    GArray *laps = g_array_new(FALSE, FALSE, sizeof(FlLap));

    g_array_set_clear_func(laps, (GDestroyNotify)fl_lap_clear);
    return laps;
}
