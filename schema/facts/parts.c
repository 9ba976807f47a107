#include "schema/facts/parts.h"

#include "schema/conclusions/search.h"
#include "schema/db/kinds.h"
#include "schema/db/query.h"
#include "schema/facts/phrases.h"

gint64
fl_store_find_build(FlStore *store, gint64 project, const FlPart *part, const char *line)
{
    return fl_select_int(
        store,
        "SELECT id FROM received_build b WHERE (project, site, name, stamp) = (?1, ?2, ?3, ?4) "
        "AND (line = ?5 OR (?11 AND ?5 GLOB 'refs/*' AND line NOT GLOB 'refs/*') "
        "OR ('' IN (line, ?5) AND (?6 OR ("
        "  SELECT max(start = ?9 AND coalesce(revision = ?10, 1)) FROM part "
        "  WHERE build = b.id AND kind = ?7 AND subproject IS ?8 AND NOT pulled) IS NOT 0))) "
        "ORDER BY line != ?5, id LIMIT 1",
        FL_INT(project), FL_TEXT(part->site), FL_TEXT(part->name), FL_TEXT(part->stamp),
        FL_TEXT(line), FL_INT(part->pulled || part->appended), FL_INT(part->kind),
        FL_TEXT(part->subproject), FL_INT(part->start), FL_TEXT(part->revision),
        FL_INT(part->appended));
}

gint64
fl_store_add_build(FlStore *store, gint64 project, const FlPart *part, const char *line)
{
    gint64 build = fl_store_find_build(store, project, part, line);

    if (build == 0)
        return fl_select_int(store,
                             "INSERT INTO received_build (project, site, name, stamp, line) "
                             "VALUES (?1, ?2, ?3, ?4, ?5) RETURNING id",
                             FL_INT(project), FL_TEXT(part->site), FL_TEXT(part->name),
                             FL_TEXT(part->stamp), FL_TEXT(line));
    if (*line != '\0')
        fl_exec(store, "UPDATE received_build SET line = ?2 WHERE id = ?1 AND line = ''",
                FL_INT(build), FL_TEXT(line));
    return build;
}

gboolean
fl_store_label_part(FlStore *store, gint64 id, const FlPart *part)
{
    return fl_select_int(store,
                         "UPDATE part SET ref = coalesce(ref, ?2), base = coalesce(base, ?3) "
                         "WHERE id = ?1 AND (ref IS NULL AND ?2 NOT NULL "
                         "OR base IS NULL AND ?3 NOT NULL) RETURNING 1",
                         FL_INT(id), FL_TEXT(part->ref), FL_TEXT(part->base)) != 0;
}

gint64
fl_store_find_part(FlStore *store, gint64 build, FlPartKind kind, const char *hash)
{
    return fl_select_int(store, "SELECT id FROM part WHERE build = ?1 AND kind = ?2 AND hash = ?3",
                         FL_INT(build), FL_INT(kind), FL_TEXT(hash));
}

gint64
fl_store_open_part(FlStore *store, const FlPart *part, const char *hash)
{
    fl_exec(
        store,
        "INSERT INTO part (kind, hash, pulled, received, start, group_name, change_id, host, url, "
        "subproject, revision, build_errors, appended, ref, base, partial, earlier, unsure, "
        "with_output) "
        "VALUES (?1, ?2, ?3, CAST(strftime('%s') AS INTEGER), ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, "
        "?12, ?13, ?14, ?15, ?16, ?17, ?18)",
        FL_INT(part->kind), FL_TEXT(hash), FL_INT(part->pulled), FL_INT(part->start),
        FL_TEXT(part->group), FL_TEXT(part->change_id), FL_TEXT(part->host), FL_TEXT(part->url),
        FL_TEXT(part->subproject), FL_TEXT(part->revision), FL_INT(part->build_errors),
        FL_INT(part->appended), FL_TEXT(part->ref), FL_TEXT(part->base), FL_INT(part->partial),
        FL_INT(part->earlier), FL_INT(part->unsure), FL_INT(part->with_output));
    return fl_store_get_new_id(store);
}

void
fl_store_add_note(FlStore *store, gint64 part, guint ordinal, const char *name,
                  const FlPackedLog *text)
{
    fl_exec(store, "INSERT INTO note VALUES (?1, ?2, ?3, ?4)", FL_INT(part), FL_INT(ordinal),
            FL_TEXT(name), FL_INT(fl_store_add_log(store, text)));
}

void
fl_store_add_failure(FlStore *store, gint64 part, guint ordinal, gint64 test,
                     const FlResult *result, const FlPackedLog *log, guint32 cases)
{
    gint64 log_id = fl_store_add_log(store, log);

    fl_store_queue_log(store, log_id);
    fl_exec(store,
            "INSERT INTO failure (part, ordinal, test, status, millis, target, subproject, detail, "
            "command, directory, url, log, cases) "
            "VALUES (?1, ?2, ?3, ?4, ?5, nullif(?6, ''), ?7, ?8, ?9, ?10, ?11, ?12, ?13)",
            FL_INT(part), FL_INT(ordinal), FL_INT(test), FL_INT(result->status),
            FL_INT(fl_millis_from_seconds(result->seconds)),
            FL_TEXT(test == 0 ? result->name : NULL), FL_TEXT(result->subproject),
            fl_phrase(store, result->detail), fl_phrase(store, result->command),
            fl_phrase(store, result->directory), FL_TEXT(result->url), FL_INT(log_id),
            FL_INT(cases));
}

void
fl_store_mark_cut_passes(FlStore *store, gint64 part)
{
    fl_exec(store, "UPDATE part SET cut_passes = 1 WHERE id = ?1 AND NOT cut_passes", FL_INT(part));
}

void
fl_store_publish_part(FlStore *store, gint64 part, gint64 build)
{
    fl_exec(store, "UPDATE part SET build = ?2 WHERE id = ?1 AND build IS NULL", FL_INT(part),
            FL_INT(build));
}

static void
drop_results(FlStore *store, gint64 part)
{
    fl_exec(store, "DELETE FROM result_block WHERE part = ?1", FL_INT(part));
    fl_exec(store, "DELETE FROM pass_text WHERE part = ?1", FL_INT(part));
    fl_exec(store, "DELETE FROM step_warnings WHERE part = ?1", FL_INT(part));
    fl_exec(store, "DELETE FROM note WHERE part = ?1", FL_INT(part));
}

void
fl_store_drop_part(FlStore *store, gint64 part)
{
    drop_results(store, part);
    fl_exec(store, "DELETE FROM failure WHERE part = ?1", FL_INT(part));
    fl_exec(store, "DELETE FROM part WHERE id = ?1", FL_INT(part));
}

gboolean
fl_store_replace_pulled_parts(FlStore *store, gint64 build, GArray *kept)
{
    g_autoptr(GArray) parts = fl_select_ints(
        store, "SELECT id FROM part WHERE build = ?1 AND pulled AND NOT replaced", FL_INT(build));
    gboolean any = FALSE;

    for (guint i = 0; i < parts->len; i++) {
        gint64 part = g_array_index(parts, gint64, i);
        gboolean stays = FALSE;

        for (guint j = 0; j < kept->len; j++)
            stays = stays || g_array_index(kept, gint64, j) == part;
        if (stays)
            continue;
        /* The hash is freed for a later pull that brings the same content back. */
        fl_exec(store, "UPDATE part SET replaced = 1, hash = hash || id WHERE id = ?1",
                FL_INT(part));
        drop_results(store, part);
        any = TRUE;
    }
    return any;
}

GPtrArray *
fl_store_list_parts(FlStore *store, gint64 build)
{
    g_autoptr(FlQuery) q = fl_query(
        store,
        "SELECT id, kind, hash, pulled, appended, received, start, group_name, change_id, host, "
        "url, subproject, revision, build_errors, EXISTS (SELECT 1 FROM failure WHERE part = "
        "p.id AND " HAS_FAILED(
            "status") "), "
                      "ref, base, partial, earlier, unsure, with_output FROM part p WHERE "
                      "build = ?1 AND NOT replaced",
        FL_INT(build));
    GPtrArray *parts = fl_stored_parts_new();

    while (fl_query_next(q)) {
        FlStoredPart part = {
            .id = fl_query_int(q, 0),
            .kind = (FlPartKind)fl_query_int(q, 1),
            .hash = fl_query_dup_text(q, 2),
            .pulled = fl_query_int(q, 3) != 0,
            .appended = fl_query_int(q, 4) != 0,
            .received = fl_query_int(q, 5),
            .start = fl_query_int(q, 6),
            .group = fl_query_dup_text(q, 7),
            .change_id = fl_query_dup_text(q, 8),
            .host = fl_query_dup_text(q, 9),
            .url = fl_query_dup_text(q, 10),
            .subproject = fl_query_dup_text(q, 11),
            .revision = fl_query_dup_text(q, 12),
            .build_errors = (guint)fl_query_int(q, 13),
            .failed = fl_query_int(q, 14) != 0,
            .ref = fl_query_dup_text(q, 15),
            .base = fl_query_dup_text(q, 16),
            .partial = (FlPartial)fl_query_int(q, 17),
            .earlier = fl_query_int(q, 18) != 0,
            .unsure = fl_query_int(q, 19) != 0,
            .with_output = fl_query_int(q, 20) != 0,
        };

        g_ptr_array_add(parts, g_memdup2(&part, sizeof part));
    }
    return parts;
}

void
fl_store_foreach_note(FlStore *store, gint64 part, FlNoteFunc func, gpointer data)
{
    g_autoptr(FlQuery) q = fl_query(store,
                                    "SELECT name, log, size FROM note JOIN log l ON l.id = log "
                                    "WHERE part = ?1 ORDER BY ordinal",
                                    FL_INT(part));

    while (fl_query_next(q))
        func(fl_query_text(q, 0), fl_query_int(q, 1), fl_query_int(q, 2), data);
}
