#include "schema/conclusions/successions.h"

#include "schema/conclusions/splits.h"
#include "schema/db/query.h"

GArray *
fl_store_list_alike(FlStore *store, const FlSignature *signature)
{
    return fl_select_ints(store, "SELECT id FROM signature WHERE gist = ?1 AND id != ?2",
                          FL_TEXT(signature->gist), FL_INT(signature->id));
}

gint64
fl_store_find_timeline_build(FlStore *store, gint64 configuration, guint position)
{
    return fl_select_int(store,
                         "SELECT build FROM timeline WHERE (configuration, position) = (?1, ?2)",
                         FL_INT(configuration), FL_INT(position));
}

#define WITH_LOG "CROSS JOIN failure f ON f.id = o.failure CROSS JOIN log l ON l.id = f.log "

gboolean
fl_store_has_whole_log(FlStore *store, gint64 signature)
{
    return fl_select_int(store,
                         "SELECT 1 FROM occurrence o " WITH_LOG
                         "WHERE (o.signature, o.off_branch) = (?1, 0) AND o.role IN (0, 4) "
                         "AND NOT l.pruned ORDER BY o.start DESC LIMIT 1",
                         FL_INT(signature)) != 0;
}

FlShowingLog
fl_store_find_showing_log(FlStore *store, gint64 build, gint64 test, gint64 signature)
{
    g_autoptr(FlQuery) q = fl_query(
        store,
        "SELECT f.id, n.ordinal, n.line, f.status, l.pruned, "
        "l.pruned AND l.pruned_by IS NOT (SELECT rules FROM edition WHERE id = edition()), "
        "n.test_case, (SELECT text FROM phrase WHERE id = f.detail) FROM build b "
        "CROSS JOIN occurrence o ON (o.signature, o.off_branch, o.start, o.build) "
        "= (?3, 0, b.start, b.id) " WITH_LOG
        "CROSS JOIN finding n ON (n.failure, n.ordinal) = (o.failure, o.ordinal) "
        "WHERE b.id = ?1 AND o.test = ?2 AND o.role IN (0, 4)",
        FL_INT(build), FL_INT(test), FL_INT(signature));

    if (!fl_query_next(q))
        return (FlShowingLog){0};
    return (FlShowingLog){fl_query_int(q, 0),        (guint)fl_query_int(q, 1),
                          (guint)fl_query_int(q, 2), (FlStatus)fl_query_int(q, 3),
                          fl_query_int(q, 4) != 0,   fl_query_int(q, 5) != 0,
                          fl_query_dup_text(q, 6),   fl_query_dup_text(q, 7)};
}

void
fl_showing_log_clear(FlShowingLog *self)
{
    g_free(self->test_case);
    g_free(self->detail);
}

gboolean
fl_store_were_read_alike(FlStore *store, gint64 project, gint64 earlier, gint64 later)
{
    return fl_select_int(
               store,
               "WITH found AS (SELECT failure, fingerprint FROM edition e "
               "  CROSS JOIN edition_finding n ON n.edition = e.id AND n.failure IN (?2, ?3) "
               "  CROSS JOIN edition_signature s ON s.id = n.signature "
               "  WHERE (e.project, e.role) = (?1, 'live')), "
               "kept AS (SELECT a.fingerprint AS old, b.fingerprint AS new FROM found a, found b "
               "  WHERE (a.failure, b.failure) = (?2, ?3) AND (old = new OR EXISTS (SELECT 1 "
               "    FROM renaming WHERE (project, predecessor, successor) = (?1, old, new)))) "
               "SELECT min(iif(failure = ?2, fingerprint IN (SELECT old FROM kept), "
               "  fingerprint IN (SELECT new FROM kept))) FROM found",
               FL_INT(project), FL_INT(earlier), FL_INT(later)) != 0;
}

gboolean
fl_store_has_moves(FlStore *store, gint64 successor, const GArray *moves)
{
    for (guint i = 0; i < moves->len; i++) {
        const FlSuccession *move = &g_array_index(moves, FlSuccession, i);

        if (!fl_select_int(
                store,
                "SELECT 1 FROM succession WHERE (successor, predecessor, build) = (?1, ?2, ?3)",
                FL_INT(successor), FL_INT(move->predecessor), FL_INT(move->build)))
            return FALSE;
    }
    return fl_select_int(store, "SELECT count(*) FROM succession WHERE successor = ?1",
                         FL_INT(successor)) == moves->len;
}

#define IS_BESIDE(predecessor, build)                                                              \
    "EXISTS (SELECT 1 FROM build b CROSS JOIN signature_build x "                                  \
    "  ON (x.signature, x.off_branch, x.start, x.build) = (" predecessor ", 0, b.start, b.id) "    \
    "  WHERE b.id = " build ")"

void
fl_store_set_moves(FlStore *store, gint64 successor, const GArray *moves)
{
    fl_exec(store, "DELETE FROM edition_succession WHERE (edition, successor) = (edition(), ?1)",
            FL_INT(successor));
    for (guint i = 0; i < moves->len; i++) {
        const FlSuccession *move = &g_array_index(moves, FlSuccession, i);

        fl_exec(store,
                "INSERT INTO edition_succession "
                "VALUES (edition(), ?1, ?2, ?3, " IS_BESIDE("?2", "?3") ")",
                FL_INT(successor), FL_INT(move->predecessor), FL_INT(move->build));
    }
}

gboolean
fl_store_update_moves(FlStore *store)
{
    return fl_exec(store, "UPDATE edition_succession AS m SET beside = NOT beside "
                          "WHERE edition = edition() "
                          "AND predecessor IN (SELECT id FROM signature WHERE need > 0) "
                          "AND beside != " IS_BESIDE("m.predecessor", "m.build")) > 0;
}

GArray *
fl_store_list_successions(FlStore *store, gint64 project)
{
    g_autoptr(FlQuery) q =
        fl_query(store,
                 "SELECT predecessor, successor, 0, build, beside, 1 FROM succession "
                 "UNION ALL SELECT p.id, min(s.id), 1, 0, 0, count(DISTINCT s.id) FROM renaming r "
                 "CROSS JOIN signature p ON p.fingerprint = r.predecessor "
                 "CROSS JOIN signature s ON s.fingerprint = r.successor "
                 "WHERE r.project = ?1 GROUP BY r.predecessor",
                 FL_INT(project));
    GArray *successions = g_array_new(FALSE, FALSE, sizeof(FlSuccession));

    while (fl_query_next(q)) {
        FlSuccession each = {fl_query_int(q, 0), fl_query_int(q, 1), fl_query_int(q, 2) != 0,
                             fl_query_int(q, 3), fl_query_int(q, 4) != 0};

        if (each.by_rules && fl_query_int(q, 5) > 1) {
            if (fl_store_has_whole_log(store, each.predecessor))
                continue;
            each.successor = fl_store_find_heir(store, project, each.predecessor);
        }
        g_array_append_val(successions, each);
    }
    return successions;
}
