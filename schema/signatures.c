#include "schema/signatures.h"

#include "schema/query.h"

static void
free_signature(gpointer data)
{
    FlSignature *signature = data;

    g_free(signature->fingerprint);
    g_free(signature->weakness);
    g_free(signature->summary);
    g_free(signature->cause);
    g_free(signature->joined);
    g_free(signature);
}

#define COUNTS "EXISTS (SELECT 1 FROM occurrence WHERE signature = s.id)"
#define SIGNATURES                                                                                 \
    "SELECT id, fingerprint, kind, weakness, dirty, " COUNTS ", summary, cause, joined "           \
    "FROM signature s WHERE project = ?1 AND "

GPtrArray *
fl_store_list_signatures(FlStore *store, gint64 project, gboolean dirty_only)
{
    g_autoptr(FlQuery) q =
        fl_query(store, dirty_only ? SIGNATURES "dirty" : SIGNATURES "(dirty OR cause NOT NULL)",
                 FL_INT(project));
    GPtrArray *signatures = g_ptr_array_new_with_free_func(free_signature);

    while (fl_query_next(q)) {
        FlSignature signature = {
            .id = fl_query_int(q, 0),
            .fingerprint = g_strdup(fl_query_text(q, 1)),
            .kind = (FlFindingKind)fl_query_int(q, 2),
            .weakness = g_strdup(fl_query_text(q, 3)),
            .dirt = (FlDirt)fl_query_int(q, 4),
            .counts = (gboolean)fl_query_int(q, 5),
            .summary = g_strdup(fl_query_text(q, 6)),
            .cause = g_strdup(fl_query_text(q, 7)),
            .joined = g_strdup(fl_query_text(q, 8)),
        };

        g_ptr_array_add(signatures, g_memdup2(&signature, sizeof signature));
    }
    return signatures;
}

void
fl_store_mark_signature(FlStore *store, gint64 signature, FlDirt dirt)
{
    fl_exec(store, "UPDATE signature SET dirty = ?2 WHERE id = ?1 AND dirty < ?2",
            FL_INT(signature), FL_INT(dirt));
}

void
fl_store_mark_configuration(FlStore *store, gint64 configuration)
{
    fl_exec(store,
            "UPDATE signature SET dirty = 1 WHERE NOT dirty "
            "AND id IN (SELECT signature FROM signature_pair WHERE configuration = ?1)",
            FL_INT(configuration));
}

#define NEIGHBOUR(nearest, from, until, otherwise)                                                 \
    "(SELECT coalesce(" nearest "(start), " otherwise                                              \
    ") FROM build WHERE configuration = b.configuration "                                          \
    "AND start BETWEEN " from " AND " until                                                        \
    " AND classified AND NOT voided AND pull_request IS NULL)"

void
fl_store_mark_build(FlStore *store, gint64 build, FlDirt dirt)
{
    fl_exec(store,
            "UPDATE signature SET dirty = ?2 WHERE dirty < ?2 "
            "AND id IN (SELECT signature FROM occurrence WHERE build = ?1)",
            FL_INT(build), FL_INT(dirt));
    /* The build is its configuration's nearest only to times between its two neighbours. */
    // clang-format off
    fl_exec(store,
        "UPDATE signature SET dirty = 1 WHERE NOT dirty AND cause IN ("
        "  SELECT c.id FROM build b CROSS JOIN cause c ON c.project = b.project "
        "  WHERE b.id = ?1 AND b.classified AND b.pull_request IS NULL "
        "  AND c.compared_until >= " NEIGHBOUR("max", "b.start - ?2", "b.start - 1", "b.start - ?2")
        "  AND c.compared_from <= " NEIGHBOUR("min", "b.start + 1", "b.start + ?2", "b.start + ?2") ")",
        FL_INT(build), FL_INT(FL_COMPARED_SECONDS));
    // clang-format on
}

void
fl_store_mark_launcher_faults(FlStore *store, gint64 project)
{
    fl_exec(store,
            "UPDATE signature SET dirty = 1 WHERE NOT dirty AND cause IN ("
            "  SELECT id FROM cause WHERE project = ?1 AND state = 'active' AND kind = ?2)",
            FL_INT(project), FL_INT(FL_FINDING_LAUNCHER));
}

gboolean
fl_store_mark_unranked(FlStore *store, gint64 project)
{
    return fl_exec(store,
                   "UPDATE signature SET dirty = 1 WHERE NOT dirty AND +project = ?1 "
                   "AND cause IN (SELECT cause FROM incident WHERE digest = '')",
                   FL_INT(project)) > 0;
}

void
fl_store_mark_project(FlStore *store, gint64 project)
{
    fl_exec(store, "UPDATE signature SET dirty = max(dirty, 1), summary = NULL WHERE project = ?1",
            FL_INT(project));
    fl_exec(
        store,
        "UPDATE incident SET digest = '' WHERE cause IN (SELECT id FROM cause WHERE project = ?1)",
        FL_INT(project));
}

GArray *
fl_store_list_watches(FlStore *store, gint64 configuration)
{
    g_autoptr(FlQuery) q =
        fl_query(store,
                 "SELECT p.signature, p.test, c.state IS 'fixed', c.state IS 'disabled' "
                 "FROM signature_pair p JOIN signature s ON s.id = p.signature "
                 "LEFT JOIN cause c ON c.id = s.cause "
                 "WHERE p.configuration = ?1 AND p.own > 0 AND s.kind != ?2",
                 FL_INT(configuration), FL_INT(FL_FINDING_LAUNCHER));
    GArray *watches = g_array_new(FALSE, FALSE, sizeof(FlWatch));

    while (fl_query_next(q)) {
        FlWatch watch = {fl_query_int(q, 0), fl_query_int(q, 1), (gboolean)fl_query_int(q, 2),
                         (gboolean)fl_query_int(q, 3)};

        g_array_append_val(watches, watch);
    }
    return watches;
}

void
fl_store_set_summary(FlStore *store, gint64 signature, const char *summary)
{
    fl_exec(store, "UPDATE signature SET summary = ?2 WHERE id = ?1", FL_INT(signature),
            FL_TEXT(summary));
}

void
fl_store_move_signature(FlStore *store, const FlSignature *signature, const char *own_id,
                        const char *cause, const char *joined)
{
    fl_exec(store, "UPDATE signature SET dirty = 1 WHERE NOT dirty AND cause = ?1",
            FL_TEXT(signature->cause));
    fl_exec(
        store,
        "UPDATE signature SET cause = ?2, joined = ?3, dirty = iif(?2 IS NULL, 0, max(dirty, 1)) "
        "WHERE id = ?1",
        FL_INT(signature->id), FL_TEXT(cause), FL_TEXT(joined));
    fl_exec(
        store,
        "INSERT OR IGNORE INTO redirect SELECT ?2, s.project, s.fingerprint, f.failure, f.line, ?3 "
        "FROM signature s JOIN occurrence o ON o.signature = s.id AND o.role != 1 "
        "JOIN finding f USING (failure, ordinal) WHERE s.id = ?1 AND f.signature = s.id LIMIT 1",
        FL_INT(signature->id), FL_TEXT(own_id), FL_TEXT(cause));
}

/* The signature that the anchor counts for: its finding with that fingerprint, else its nearest.
 * If that one no longer counts, the fingerprint's own signature, or 0. */
static gint64
follow_anchor(FlStore *store, gint64 project, FlQuery *row, int column)
{
    const char *fingerprint = fl_query_text(row, column);
    gint64 signature = fl_select_int(
        store,
        "SELECT iif(" COUNTS ", s.id, 0) FROM failure x JOIN part p ON p.id = x.part "
        "JOIN finding f ON f.failure = x.id JOIN signature own ON own.id = f.signature "
        "LEFT JOIN occurrence o ON (o.build, o.failure, o.ordinal) = (p.build, x.id, f.ordinal) "
        "JOIN signature s ON s.id = coalesce(o.signature, f.signature) WHERE x.id = ?2 "
        "ORDER BY own.fingerprint = ?1 DESC, o.build IS NULL, abs(f.line - ?3), f.ordinal LIMIT 1",
        FL_TEXT(fingerprint), FL_INT(fl_query_int(row, column + 1)),
        FL_INT(fl_query_int(row, column + 2)));

    return signature
               ?: fl_select_int(store,
                                "SELECT id FROM signature s WHERE project = ?1 "
                                "AND fingerprint = ?2 AND " COUNTS,
                                FL_INT(project), FL_TEXT(fingerprint));
}

GArray *
fl_store_list_merges(FlStore *store, gint64 project)
{
    g_autoptr(FlQuery) q = fl_query(
        store,
        "SELECT v.fingerprint, v.anchor, v.anchor_line, r.fingerprint, r.anchor, r.anchor_line "
        "FROM verdict v JOIN redirect r ON r.id = json_extract(v.value, '$.into') "
        "AND r.project = v.project WHERE v.project = ?1 AND v.kind = 'merge' "
        "AND v.undone_time IS NULL ORDER BY v.id",
        FL_INT(project));
    GArray *merges = g_array_new(FALSE, FALSE, sizeof(FlMerge));

    while (fl_query_next(q)) {
        FlMerge merge = {follow_anchor(store, project, q, 0), follow_anchor(store, project, q, 3)};

        if (merge.from != 0 && merge.into != 0)
            g_array_append_val(merges, merge);
    }
    return merges;
}

/* One whose failures are now in another cause goes. One whose failures no longer count stays as
 * withdrawn, so that a link to it still leads somewhere. */
static void
retire_empty_causes(FlStore *store, gint64 project)
{
    g_autoptr(json_t) empty = fl_select_array(
        store,
        "SELECT id, (SELECT r.cause FROM redirect r WHERE r.id = cause.id) IS NULL AS [stays:bool] "
        "FROM cause WHERE project = ?1 "
        "AND NOT EXISTS (SELECT 1 FROM signature s WHERE s.cause = cause.id)",
        FL_INT(project));

    for (gsize i = 0; i < json_array_size(empty); i++) {
        FlValue id = FL_TEXT(fl_json_get_string(json_array_get(empty, i), "id"));

        fl_exec(store, "DELETE FROM range_commit WHERE cause = ?1", id);
        if (fl_json_get_boolean(json_array_get(empty, i), "stays")) {
            fl_exec(store, "UPDATE redirect SET cause = id WHERE id = ?1", id);
            fl_exec(store,
                    "UPDATE cause SET state = 'withdrawn', ordinal = 0, failures = 0, failing = 0, "
                    "test_count = 0, configuration_count = 0 WHERE id = ?1",
                    id);
        } else {
            fl_exec(store, "DELETE FROM incident WHERE cause = ?1", id);
            fl_exec(store, "DELETE FROM cause WHERE id = ?1", id);
        }
    }
}

static void
follow_redirects(FlStore *store, gint64 project)
{
    g_autoptr(FlQuery) orphans =
        fl_query(store,
                 "SELECT id, fingerprint, anchor, anchor_line FROM redirect r WHERE project = ?1 "
                 "AND NOT EXISTS (SELECT 1 FROM signature WHERE project = ?1 "
                 "AND fingerprint = r.fingerprint AND cause NOT NULL)",
                 FL_INT(project));

    fl_exec(store,
            "UPDATE redirect AS r SET cause = s.cause FROM signature s WHERE r.project = ?1 "
            "AND s.project = ?1 AND s.fingerprint = r.fingerprint AND s.cause NOT NULL "
            "AND r.cause IS NOT s.cause",
            FL_INT(project));
    while (fl_query_next(orphans))
        fl_exec(
            store,
            "UPDATE redirect SET cause = (SELECT cause FROM signature WHERE id = ?2) WHERE id = ?1",
            FL_TEXT(fl_query_text(orphans, 0)), FL_INT(follow_anchor(store, project, orphans, 1)));
}

void
fl_store_follow_moves(FlStore *store, gint64 project)
{
    g_autoptr(FlQuery) verdicts =
        fl_query(store,
                 "SELECT id, fingerprint, anchor, anchor_line FROM verdict "
                 "WHERE project = ?1 AND anchor NOT NULL ORDER BY id",
                 FL_INT(project));

    follow_redirects(store, project);
    retire_empty_causes(store, project);
    while (fl_query_next(verdicts))
        fl_exec(store,
                "UPDATE verdict AS v SET cause = s.cause FROM signature s "
                "WHERE v.id = ?1 AND s.id = ?2 AND s.cause NOT NULL AND v.cause IS NOT s.cause",
                FL_INT(fl_query_int(verdicts, 0)),
                FL_INT(follow_anchor(store, project, verdicts, 1)));
}
