#include "schema/conclusions/configurations.h"

#include "schema/db/query.h"

#define RHYTHMS                                                                                    \
    "SELECT id, last_build, last_start, coalesce(interval, -1), missing, stale FROM "              \
    "configuration "

static FlRhythm
read_rhythm(FlQuery *q)
{
    return (FlRhythm){fl_query_int(q, 0), fl_query_int(q, 1),      fl_query_int(q, 2),
                      fl_query_int(q, 3), fl_query_int(q, 4) != 0, fl_query_int(q, 5) != 0};
}

GArray *
fl_store_list_rhythms(FlStore *store)
{
    g_autoptr(FlQuery) q = fl_query(store, RHYTHMS "ORDER BY site, name, branch");
    GArray *rhythms = g_array_new(FALSE, FALSE, sizeof(FlRhythm));

    while (fl_query_next(q)) {
        FlRhythm rhythm = read_rhythm(q);

        g_array_append_val(rhythms, rhythm);
    }
    return rhythms;
}

FlRhythm
fl_store_get_rhythm(FlStore *store, gint64 configuration)
{
    g_autoptr(FlQuery) q = fl_query(store, RHYTHMS "WHERE id = ?1", FL_INT(configuration));

    return fl_query_next(q) ? read_rhythm(q) : (FlRhythm){configuration};
}

void
fl_store_set_rhythm(FlStore *store, const FlRhythm *rhythm)
{
    fl_exec(store,
            "UPDATE edition_configuration SET last_build = ?2, last_start = iif(?2, ?3, NULL), "
            "interval = nullif(?4, -1), missing = ?5, stale = ?6 "
            "WHERE (edition, id) = (edition(), ?1)",
            FL_INT(rhythm->id), FL_ID(rhythm->last_build), FL_INT(rhythm->last_start),
            FL_INT(rhythm->interval), FL_INT(rhythm->missing), FL_INT(rhythm->stale));
}

GArray *
fl_store_list_build_configurations(FlStore *store, gint64 build)
{
    return fl_select_ints(store,
                          "SELECT configuration FROM build WHERE id = ?1 "
                          "UNION SELECT configuration FROM timeline WHERE build = ?1",
                          FL_INT(build));
}

char *
fl_store_dup_configuration_branch(FlStore *store, gint64 configuration)
{
    return fl_select_text(store, "SELECT branch FROM configuration_id WHERE id = ?1",
                          FL_INT(configuration))
               ?: g_strdup("");
}

GArray *
fl_store_list_timeline(FlStore *store, gint64 configuration)
{
    return fl_select_ints(store,
                          "SELECT build FROM timeline WHERE configuration = ?1 ORDER BY position",
                          FL_INT(configuration));
}

void
fl_store_set_timeline(FlStore *store, gint64 configuration, const GArray *builds, guint from)
{
    fl_exec(store,
            "DELETE FROM edition_timeline "
            "WHERE (edition, configuration) = (edition(), ?1) AND position >= ?2",
            FL_INT(configuration), FL_INT(from));
    for (guint i = from; i < builds->len; i++)
        fl_exec(store, "INSERT INTO edition_timeline VALUES (edition(), ?1, ?2, ?3)",
                FL_INT(configuration), FL_INT(i),
                FL_INT(g_array_index(builds, FlBuildEntry, i).id));
}

FlConfiguration *
fl_store_dup_configuration(FlStore *store, gint64 configuration)
{
    g_autoptr(FlQuery) head =
        fl_query(store, "SELECT site, name, stale, branch FROM configuration WHERE id = ?1",
                 FL_INT(configuration));
    g_autoptr(FlQuery) q = fl_query(
        store,
        "SELECT b.id, b.start, b.site, b.name, b.stamp, b.settings, r.repo, r.hash, r.problem, "
        "b.side, b.passed + b.failed + b.not_run, b.failed, "
        "b.group_name = 'Experimental' AND b.url IS NULL "
        "FROM timeline t CROSS JOIN build b ON b.id = t.build "
        "LEFT JOIN build_revision r ON r.build = b.id "
        "WHERE t.configuration = ?1 ORDER BY t.position",
        FL_INT(configuration));
    FlConfiguration *self = fl_configuration_new();
    FlBuild *build = NULL;

    self->id = configuration;
    if (fl_query_next(head)) {
        self->site = fl_query_dup_text(head, 0);
        self->name = fl_query_dup_text(head, 1);
        self->stale = (gboolean)fl_query_int(head, 2);
        self->branch = fl_query_dup_text(head, 3);
    }
    while (fl_query_next(q)) {
        if (build == NULL || build->id != fl_query_int(q, 0)) {
            build = fl_build_new();
            build->id = fl_query_int(q, 0);
            build->start = fl_query_int(q, 1);
            build->site = fl_query_dup_text(q, 2);
            build->name = fl_query_dup_text(q, 3);
            build->stamp = fl_query_dup_text(q, 4);
            build->settings = fl_query_int(q, 5);
            build->side = fl_query_int(q, 9) != 0;
            build->tests = (guint)fl_query_int(q, 10);
            build->failed = (guint)fl_query_int(q, 11);
            build->by_hand = fl_query_int(q, 12) != 0;
            g_ptr_array_add(self->builds, build);
        }
        if (!fl_query_is_null(q, 6))
            g_ptr_array_add(build->revisions,
                            fl_build_revision_new(fl_query_text(q, 6), fl_query_text(q, 7),
                                                  fl_query_text(q, 8)));
    }
    return self;
}
