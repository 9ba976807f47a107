#include "schema/records/outline.h"

static void
clear_outline(gpointer data)
{
    FlIncidentOutline *outline = data;

    g_free(outline->commits);
    g_free(outline->pairs);
    g_strfreev(outline->tests);
    g_free(outline->configurations);
}

GArray *
fl_outlines_new(void)
{
    GArray *outlines = g_array_new(FALSE, FALSE, sizeof(FlIncidentOutline));

    g_array_set_clear_func(outlines, clear_outline);
    return outlines;
}

static gboolean
are_equal(const FlIncidentOutline *a, const FlIncidentOutline *b)
{
    return a->onset == b->onset && a->good == b->good && a->ended == b->ended &&
           a->took_over == b->took_over && a->takes_turns == b->takes_turns &&
           a->likely_good == b->likely_good && a->likely_bad == b->likely_bad &&
           g_strcmp0(a->commits, b->commits) == 0 && g_strcmp0(a->pairs, b->pairs) == 0 &&
           g_strcmp0(a->configurations, b->configurations) == 0 &&
           g_strv_equal((const char *const *)a->tests, (const char *const *)b->tests);
}

gboolean
fl_outlines_equal(const GArray *a, const GArray *b)
{
    for (guint i = 0; a->len == b->len && i < a->len; i++) {
        if (!are_equal(&g_array_index(a, FlIncidentOutline, i),
                       &g_array_index(b, FlIncidentOutline, i)))
            return FALSE;
    }
    return a->len == b->len;
}
