/* The order of ids, times and counts. */
#pragma once
#include <glib.h>

/* Of two gint64, for qsort() and g_array_sort(). */
static inline int
fl_numbers_compare(gconstpointer a, gconstpointer b)
{
    return (*(const gint64 *)a > *(const gint64 *)b) - (*(const gint64 *)a < *(const gint64 *)b);
}
