#include "web/routes/warnings.h"

#include "classifiers/builds/parts.h"
#include "classifiers/log/reports.h"
#include "schema/facts/digests.h"
#include "schema/facts/parts.h"
#include "schema/facts/warnings.h"
#include "schema/read/builds.h"
#include "schema/read/warnings.h"

#define PLACES_SHOWN 50

GArray *
fl_list_warning_places(FlStore *store, gint64 build, guint *flags)
{
    g_autoptr(GPtrArray) parts = fl_parts_sort(fl_store_list_parts(store, build));
    GArray *places = NULL;

    for (guint i = 0; i < parts->len; i++) {
        const FlStoredPart *part = parts->pdata[i];
        FlStepWarnings step = fl_parts_is_live_step(parts, part)
                                  ? fl_store_get_step_warnings(store, part->id)
                                  : (FlStepWarnings){0};

        if (step.reports == 0)
            continue;
        places = places ?: g_array_new(FALSE, FALSE, sizeof(FlWarningPlace));
        fl_store_list_warnings(store, part->id, places);
        if (flags != NULL)
            *flags |= step.flags;
    }
    return places;
}

json_t *
fl_describe_build_warnings(FlStore *store, gint64 build)
{
    guint flags = 0;
    g_autoptr(GArray) places = fl_list_warning_places(store, build, &flags);

    return places != NULL ? json_pack("{s:i, s:b}", "count", places->len, "capped",
                                      (flags & FL_WARNINGS_CAPPED) != 0)
                          : NULL;
}

/* Numbers within the lines are compared by their value. */
static int
compare_lines(gconstpointer a, gconstpointer b)
{
    return strverscmp(*(char *const *)a, *(char *const *)b);
}

/* The first lines, in order, of those warnings in BUILD that count for CAUSE. */
static GPtrArray *
list_lines(FlStore *store, const char *cause, gint64 build)
{
    g_autoptr(GArray) own = fl_read_cause_warnings(store, cause);
    g_autoptr(GArray) places = fl_list_warning_places(store, build, NULL);
    g_autoptr(GHashTable) wanted = g_hash_table_new(NULL, NULL);
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);

    for (guint i = 0; i < own->len; i++)
        g_hash_table_add(wanted, GSIZE_TO_POINTER(g_array_index(own, gint64, i)));
    for (guint i = 0; places != NULL && i < places->len; i++) {
        const FlWarningPlace *place = &g_array_index(places, FlWarningPlace, i);
        g_autofree char *stored = g_hash_table_contains(wanted, GSIZE_TO_POINTER(place->warning))
                                      ? fl_store_dup_warning(store, place->warning)
                                      : NULL;

        if (stored != NULL)
            g_ptr_array_add(lines,
                            fl_warning_dup_text(g_strdelimit(stored, "\n", '\0'), place->line));
    }
    g_ptr_array_sort(lines, compare_lines);
    return lines;
}

json_t *
fl_describe_warning_places(FlStore *store, const char *cause)
{
    gint64 build = fl_read_last_warning_build(store, cause);

    if (build == 0)
        return NULL;

    g_autoptr(GPtrArray) lines = list_lines(store, cause, build);
    json_t *shown = json_array();

    for (guint i = 0; i < MIN(lines->len, PLACES_SHOWN); i++)
        json_array_append_new(shown, json_string(lines->pdata[i]));
    return json_pack("{s:o, s:i, s:o}", "build", fl_read_build_name(store, build), "count",
                     lines->len, "lines", shown);
}

gboolean
fl_pass_is_whole(FlStore *store, const FlResults *results, const FlWinner *pass)
{
    if (pass->attempt.digest == 0)
        return fl_parts_find(results->parts, pass->part)->with_output;
    return (fl_store_get_digest_marks(store, pass->attempt.digest) & FL_DIGEST_CUT) == 0;
}
