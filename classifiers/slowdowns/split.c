#include "classifiers/slowdowns/split.h"

#include <math.h>

double
fl_level_clamp(double level)
{
    return MAX(level, log(FL_SHORTEST_SECONDS));
}

double
fl_split_get_level(const FlSplit *split, guint index)
{
    return fl_level_clamp(split->samples[index].level);
}

gboolean
fl_split_is_high(const FlSplit *split, guint index)
{
    return fl_split_get_level(split, index) > (split->low + split->high) / 2;
}

guint
fl_split_count_high_before(const FlSplit *split)
{
    guint count = 0;

    for (guint i = 0; i < split->before; i++)
        count += fl_split_is_high(split, i);
    return count;
}

gboolean
fl_split_is_reconfigured(const FlSplit *split)
{
    const FlSample *after = &split->samples[split->before];
    gint64 old = after[-1].lap->settings;

    return old != 0 && after[-2].lap->settings == old && after->lap->settings != 0 &&
           after->lap->settings != old;
}
