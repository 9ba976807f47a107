#include "schema/conclusions/builds.h"

#include "schema/db/query.h"

/* ?1 is the configuration. */
#define SHOW_CONFIGURATION(editions)                                                               \
    "INSERT OR IGNORE INTO edition_configuration (edition, id, site, name, branch) "               \
    "SELECT e.id, c.id, c.site, c.name, c.branch FROM configuration_id c "                         \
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
    g_autoptr(json_t) list = fl_query_dup_json(q, column);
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
fl_store_get_placement(FlStore *store, gint64 build)
{
    g_autoptr(FlQuery) q = fl_query(store,
                                    "SELECT configuration, start, on_branch, voided, side "
                                    "FROM build WHERE id = ?1 AND ground NOT NULL",
                                    FL_INT(build));

    if (!fl_query_next(q))
        return (FlPlacement){0};
    return (FlPlacement){fl_query_int(q, 0), fl_query_int(q, 1), fl_query_int(q, 2) != 0,
                         fl_query_int(q, 3) != 0, fl_query_int(q, 4) != 0};
}

gint64
fl_store_get_build_settings(FlStore *store, gint64 build)
{
    return fl_select_int(store, "SELECT settings FROM build WHERE id = ?1", FL_INT(build));
}

char *
fl_store_dup_request(FlStore *store, gint64 build)
{
    return fl_select_text(store, "SELECT pull_request FROM build WHERE id = ?1", FL_INT(build));
}

#define HEAD_COLUMNS                                                                               \
    "configuration, start, misdated, group_name, host, url, pull_request, voided, on_branch, "     \
    "reported, settings, build_errors, ref, revision, unknown, scheduled, branch, aside, ground, " \
    "line, generation, side, settled, others"
#define HEAD_VALUES                                                                                \
    "?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15, ?16, ?17, ?18, ?19, ?20, ?21, " \
    "?22, ?23, ?24, ?25"

void
fl_store_set_build_head(FlStore *store, gint64 build, const FlBuildHead *head)
{
    g_autoptr(json_t) reported = write_revisions(head->reported);
    const FlClaim *claim = &head->claim;
    const FlWhereabouts *place = &head->place;
    gint64 left =
        fl_select_int(store, "SELECT configuration FROM build WHERE id = ?1", FL_INT(build));

    fl_exec(store, SHOW_CONFIGURATION("e.id = edition()"), FL_INT(head->configuration));
    fl_exec(store,
            "INSERT INTO edition_build (edition, id, site, name, stamp, " HEAD_COLUMNS ") "
            "SELECT edition(), id, site, name, stamp, " HEAD_VALUES " FROM received_build "
            "WHERE id = ?1 ON CONFLICT DO UPDATE SET (" HEAD_COLUMNS ") = (" HEAD_VALUES ")",
            FL_INT(build), FL_INT(head->configuration), FL_INT(head->start), FL_INT(head->misdated),
            FL_TEXT(head->group), FL_TEXT(head->host), FL_TEXT(head->url),
            FL_TEXT(head->pull_request), FL_INT(head->voided), FL_INT(head->on_branch),
            FL_JSON(reported), FL_ID(head->settings), FL_INT(head->build_errors),
            FL_TEXT(claim->ref), FL_TEXT(claim->revision), FL_INT(claim->unknown),
            FL_INT(claim->scheduled), FL_TEXT(place->branch), FL_INT(place->aside),
            FL_INT(place->ground), FL_INT(place->rank.line), FL_INT(place->rank.generation),
            FL_INT(place->rank.side), FL_INT(place->settled), FL_INT(head->others));
    fl_exec(store,
            "DELETE FROM edition_configuration WHERE (edition, id) = (edition(), ?1) "
            "AND NOT EXISTS (SELECT 1 FROM build WHERE configuration = ?1)",
            FL_INT(left));
}

void
fl_store_set_build_summary(FlStore *store, gint64 build, const FlBuildSummary *summary)
{
    fl_exec(store,
            "UPDATE edition_build SET classified = 1, passed = ?2, failed = ?3, not_run = ?4, "
            "outage = ?5, untested = ?6, cut_output = ?7 WHERE (edition, id) = (edition(), ?1)",
            FL_INT(build), FL_INT(summary->passed), FL_INT(summary->failed),
            FL_INT(summary->not_run), FL_INT(summary->outage), FL_INT(summary->untested),
            FL_INT(summary->cut_output));
}

#define ENTRIES(condition)                                                                         \
    "SELECT id, start, on_branch, pull_request NOT NULL, passed + failed + not_run > 0 "           \
    "OR EXISTS (SELECT 1 FROM occurrence WHERE build = b.id AND NOT lane), outage, passed + "      \
    "failed > 0, "                                                                                 \
    "passed + failed > 0 OR EXISTS (SELECT 1 FROM part WHERE build = b.id AND kind = ?2), "        \
    "misdated, line, generation, side, others "                                                    \
    "FROM build b WHERE configuration = ?1 AND " condition " ORDER BY start, stamp, site, name"

GArray *
fl_store_list_builds(FlStore *store, gint64 configuration, gboolean on_branch)
{
    g_autoptr(FlQuery) q = fl_query(store, on_branch ? ENTRIES("on_branch") : ENTRIES("true"),
                                    FL_INT(configuration), FL_INT(FL_PART_BUILD));
    GArray *builds = g_array_new(FALSE, FALSE, sizeof(FlBuildEntry));

    while (fl_query_next(q)) {
        FlBuildEntry entry = {
            .id = fl_query_int(q, 0),
            .start = fl_query_int(q, 1),
            .on_branch = fl_query_int(q, 2) != 0,
            .is_request = fl_query_int(q, 3) != 0,
            .has_results = fl_query_int(q, 4) != 0,
            .outage = fl_query_int(q, 5) != 0,
            .tested = fl_query_int(q, 6) != 0,
            .built = fl_query_int(q, 7) != 0,
            .misdated = fl_query_int(q, 8) != 0,
            .rank = {fl_query_int(q, 9), fl_query_int(q, 10), fl_query_int(q, 11) != 0},
            .others = fl_query_int(q, 12),
        };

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
    return fl_select_int(store, "SELECT start FROM build WHERE on_branch AND NOT misdated "
                                "ORDER BY start DESC LIMIT 1")
               ?: fl_select_int(store, "SELECT max(start) FROM build");
}

gboolean
fl_store_has_later_build(FlStore *store, gint64 configuration, gint64 time)
{
    return fl_select_int(store,
                         "SELECT 1 FROM build WHERE configuration = ?1 AND start > ?2 "
                         "AND on_branch AND NOT misdated",
                         FL_INT(configuration), FL_INT(time)) != 0;
}

gboolean
fl_store_has_newest_code(FlStore *store, gint64 build)
{
    return fl_select_int(
               store,
               "SELECT line > 0 AND NOT EXISTS (SELECT 1 FROM build WHERE on_branch "
               "  AND start > b.start AND branch = b.branch AND line NOT BETWEEN 1 AND b.line - 1) "
               "FROM build b WHERE id = ?1",
               FL_INT(build)) != 0;
}
