#include "schema/conclusions/builds.h"

#include <time.h>

#include "schema/db/query.h"

/* A build that starts this far ahead of the clock has a wrong one. */
#define FUTURE_SECONDS ((gint64)2 * 86400)

/* ?1 is the configuration. */
#define SHOW_CONFIGURATION(editions)                                                               \
    "INSERT OR IGNORE INTO edition_configuration (edition, id, site, name) "                       \
    "SELECT e.id, c.id, c.site, c.name FROM configuration_id c "                                   \
    "CROSS JOIN edition e ON e.project = c.project WHERE c.id = ?1 AND " editions

void
fl_store_show_build(FlStore *store, gint64 build, gint64 configuration, gint64 start,
                    const char *group)
{
    if (fl_exec(
            store,
            "INSERT OR IGNORE INTO edition_build "
            "(edition, id, site, name, stamp, configuration, start, group_name) "
            "SELECT e.id, b.id, site, name, stamp, ?2, ?3, ?4 FROM received_build b "
            "CROSS JOIN edition e ON e.project = b.project WHERE b.id = ?1 AND role != 'retired'",
            FL_INT(build), FL_INT(configuration), FL_INT(start), FL_TEXT(group)) > 0)
        fl_exec(store, SHOW_CONFIGURATION("role != 'retired'"), FL_INT(configuration));
}

static GPtrArray *
read_revisions(FlQuery *q, int column)
{
    g_autoptr(json_t) list = q != NULL ? fl_query_dup_json(q, column) : NULL;
    GPtrArray *revisions = g_ptr_array_new_with_free_func((GDestroyNotify)fl_revision_free);

    for (gsize i = 0; i < json_array_size(list); i++) {
        const json_t *item = json_array_get(list, i);

        g_ptr_array_add(revisions, fl_revision_new(json_string_value(json_array_get(item, 0)),
                                                   json_string_value(json_array_get(item, 1)),
                                                   json_string_value(json_array_get(item, 2))));
    }
    return revisions;
}

static json_t *
write_revisions(const GPtrArray *revisions)
{
    json_t *list = json_array();

    for (guint i = 0; i < revisions->len; i++) {
        const FlRevision *revision = revisions->pdata[i];

        json_array_append_new(
            list, json_pack("[sss?]", revision->repo, revision->hash, revision->parent));
    }
    return list;
}

FlBuildFacts *
fl_store_dup_build_facts(FlStore *store, gint64 build)
{
    g_autoptr(FlQuery) q =
        fl_query(store,
                 "SELECT site, name, stamp, EXISTS (SELECT 1 FROM verdict v WHERE v.build = b.id "
                 "  AND kind = 'void' AND undone_time IS NULL), reported, settings "
                 "FROM received_build b LEFT JOIN pruned_build p ON p.build = b.id WHERE b.id = ?1",
                 FL_INT(build));

    if (!fl_query_next(q))
        return NULL;

    FlBuildFacts facts = {fl_query_dup_text(q, 0), fl_query_dup_text(q, 1), fl_query_dup_text(q, 2),
                          fl_query_int(q, 3) != 0, read_revisions(q, 4),    fl_query_int(q, 5)};

    return g_memdup2(&facts, sizeof facts);
}

void
fl_build_facts_free(FlBuildFacts *self)
{
    g_free(self->site);
    g_free(self->name);
    g_free(self->stamp);
    g_ptr_array_unref(self->reported);
    g_free(self);
}

FlPlacement
fl_store_dup_placement(FlStore *store, gint64 build)
{
    g_autoptr(FlQuery) q = fl_query(store,
                                    "SELECT configuration, start, on_branch, voided, pull_request "
                                    "FROM build WHERE id = ?1 AND classified",
                                    FL_INT(build));

    if (!fl_query_next(q))
        return (FlPlacement){0};
    return (FlPlacement){fl_query_int(q, 0), fl_query_int(q, 1), fl_query_int(q, 2) != 0,
                         fl_query_int(q, 3) != 0, fl_query_dup_text(q, 4)};
}

void
fl_store_set_build_summary(FlStore *store, gint64 build, const FlBuildSummary *summary)
{
    g_autoptr(json_t) reported = write_revisions(summary->reported);
    gint64 left =
        fl_select_int(store, "SELECT configuration FROM build WHERE id = ?1", FL_INT(build));

    fl_exec(store, SHOW_CONFIGURATION("e.id = edition()"), FL_INT(summary->configuration));
    fl_exec(store,
            "INSERT OR REPLACE INTO edition_build (edition, id, site, name, stamp, classified, "
            "configuration, start, group_name, host, url, pull_request, voided, on_branch, "
            "reported, settings, passed, failed, not_run, build_errors, outage, untested, "
            "cut_output) SELECT edition(), id, site, name, stamp, 1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, "
            "?9, ?10, ?11, ?12, ?13, ?14, ?15, ?16, ?17, ?18 FROM received_build WHERE id = ?1",
            FL_INT(build), FL_INT(summary->configuration), FL_INT(summary->start),
            FL_TEXT(summary->group), FL_TEXT(summary->host), FL_TEXT(summary->url),
            FL_TEXT(summary->pull_request), FL_INT(summary->voided), FL_INT(summary->on_branch),
            FL_JSON(reported), FL_ID(summary->settings), FL_INT(summary->passed),
            FL_INT(summary->failed), FL_INT(summary->not_run), FL_INT(summary->build_errors),
            FL_INT(summary->outage), FL_INT(summary->untested), FL_INT(summary->cut_output));
    fl_exec(store,
            "DELETE FROM edition_configuration WHERE (edition, id) = (edition(), ?1) "
            "AND NOT EXISTS (SELECT 1 FROM build WHERE configuration = ?1)",
            FL_INT(left));
}

GPtrArray *
fl_store_list_reported_revisions(FlStore *store, gint64 build)
{
    g_autoptr(FlQuery) q =
        fl_query(store, "SELECT reported FROM build WHERE id = ?1", FL_INT(build));

    return read_revisions(fl_query_next(q) ? q : NULL, 0);
}

#define ENTRIES(condition)                                                                         \
    "SELECT id, start, on_branch, pull_request NOT NULL, passed + failed + not_run > 0 "           \
    "OR EXISTS (SELECT 1 FROM occurrence WHERE build = b.id), outage, passed + failed > 0, "       \
    "passed + failed > 0 OR EXISTS (SELECT 1 FROM part WHERE build = b.id AND kind = ?2) "         \
    "FROM build b WHERE configuration = ?1 AND " condition " ORDER BY start, stamp, site, name"

GArray *
fl_store_list_builds(FlStore *store, gint64 configuration, gboolean on_branch)
{
    g_autoptr(FlQuery) q = fl_query(store, on_branch ? ENTRIES("on_branch") : ENTRIES("true"),
                                    FL_INT(configuration), FL_INT(FL_PART_BUILD));
    GArray *builds = g_array_new(FALSE, FALSE, sizeof(FlBuildEntry));

    while (fl_query_next(q)) {
        FlBuildEntry entry = {fl_query_int(q, 0),      fl_query_int(q, 1),
                              fl_query_int(q, 2) != 0, fl_query_int(q, 3) != 0,
                              fl_query_int(q, 4) != 0, fl_query_int(q, 5) != 0,
                              fl_query_int(q, 6) != 0, fl_query_int(q, 7) != 0};

        g_array_append_val(builds, entry);
    }
    return builds;
}

gint64
fl_store_find_branch_start(FlStore *store, gint64 time)
{
    return fl_select_int(store, "SELECT max(start) FROM build WHERE on_branch AND start <= ?1",
                         FL_INT(time));
}

gint64
fl_store_get_newest_start(FlStore *store)
{
    return fl_store_find_branch_start(store, time(NULL) + FUTURE_SECONDS)
               ?: fl_select_int(store, "SELECT max(start) FROM build");
}

gboolean
fl_store_has_later_build(FlStore *store, gint64 configuration, gint64 time)
{
    return fl_select_int(store, "SELECT 1 FROM build WHERE configuration = ?1 AND start > ?2",
                         FL_INT(configuration), FL_INT(time)) != 0;
}
