#include "classifiers/health/shrinkage.h"

/* To name the tests that went, both builds' results are read whole. */
#define MOST_BUILDS 5

/* Without any test, or after an outage or a build error, the loss is told in another way. */
static gint64
count_lost(const FlTestCounts *counts)
{
    if (counts->stale || counts->outage || counts->build_errors > 0 || counts->tests == 0)
        return 0;
    return (gint64)counts->previous_tests - counts->tests;
}

static gint
compare_losses(gconstpointer a, gconstpointer b)
{
    return (count_lost(a) < count_lost(b)) - (count_lost(a) > count_lost(b));
}

void
fl_shrinkage_choose(GArray *counts)
{
    guint kept = 0;

    g_array_sort(counts, compare_losses);
    while (kept < MIN(counts->len, MOST_BUILDS) &&
           count_lost(&g_array_index(counts, FlTestCounts, kept)) > 0)
        kept++;
    g_array_set_size(counts, kept);
}
