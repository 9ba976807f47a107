#include "schema/builds.h"

#include <stdlib.h>

#include "schema/logs.h"
#include "schema/query.h"
#include "schema/records/history.h"
#include "schema/tasks.h"

/* Notes past this size in all are not read. */
#define NOTES_LIMIT ((gint64)48 << 20)

#define WINNING(column)                                                                            \
    "(SELECT " column " FROM live_part WHERE build = b.id AND " column " != ''" FL_WINNERS_FIRST ")"

json_t *
fl_store_dup_build_facts(FlStore *store, gint64 build)
{
    // clang-format off
    return fl_select_object(store,
        "SELECT site, name, stamp, reread AS [reread:bool], "
        "EXISTS (SELECT 1 FROM verdict WHERE build = b.id AND kind = 'void' "
        "        AND undone_time IS NULL) AS [voided:bool], "
        "(SELECT min(start) FROM live_part WHERE build = b.id AND start > 0) AS start, "
        "(SELECT min(received) FROM part WHERE build = b.id) AS received, "
        WINNING("group_name") " AS [group], "
        WINNING("change_id") " AS change_id, "
        WINNING("host") " AS host, "
        WINNING("url") " AS url, "
        "(SELECT revision FROM live_part WHERE build = b.id AND revision != '' "
        " ORDER BY kind != 0, pulled, start DESC, hash DESC) AS revision "
        ", (SELECT max(start) FROM live_part WHERE build = b.id AND kind = 0 AND NOT pulled "
        " AND revision != '' GROUP BY build HAVING count(DISTINCT revision) > 1) AS revised "
        "FROM build b WHERE id = ?1", FL_INT(build));
    // clang-format on
}

GPtrArray *
fl_store_list_notes(FlStore *store, gint64 build)
{
    g_autoptr(FlQuery) q = fl_query(
        store,
        "SELECT DISTINCT name, log, size FROM ("
        "  SELECT n.name, n.log, rank() OVER (PARTITION BY n.name, p.subproject" FL_WINNERS_FIRST
        "  ) AS place FROM live_part p JOIN note n ON n.part = p.id WHERE p.build = ?1 "
        "  AND (n.name != ?2 OR p.subproject IS NULL)) "
        "JOIN log l ON l.id = log WHERE place = 1 ORDER BY size, name, l.hash",
        FL_INT(build), FL_TEXT(FL_NOTE_CONFIGURE_COMMAND));
    GPtrArray *notes = g_ptr_array_new_with_free_func((GDestroyNotify)fl_note_free);

    for (gint64 size = 0; fl_query_next(q) && (size += fl_query_int(q, 2)) <= NOTES_LIMIT;) {
        g_autoptr(GBytes) text = fl_store_dup_log(store, fl_query_int(q, 1));

        if (text != NULL)
            g_ptr_array_add(notes,
                            fl_note_new(fl_query_text(q, 0), g_bytes_get_data(text, NULL) ?: ""));
    }
    return notes;
}

static gint64
add_settings(FlStore *store, const json_t *settings)
{
    if (settings == NULL)
        return 0;

    g_autofree char *text = json_dumps(settings, JSON_COMPACT);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_MD5, text, -1);

    fl_exec(store, "INSERT OR IGNORE INTO settings (hash, json) VALUES (?1, ?2)", FL_TEXT(hash),
            FL_TEXT(text));
    return fl_select_int(store, "SELECT id FROM settings WHERE hash = ?1", FL_TEXT(hash));
}

void
fl_store_conclude_build(FlStore *store, gint64 build, const FlBuildConclusion *conclusion)
{
    const FlResults *results = conclusion->results;

    /* Where new name rules move a build, its passing logs go with it. */
    fl_exec(store,
            "UPDATE OR REPLACE passing_log AS p SET configuration = ?2 WHERE build = ?1 "
            "AND configuration = (SELECT nullif(configuration, ?2) FROM build WHERE id = ?1) "
            "AND NOT EXISTS (SELECT 1 FROM passing_log "
            "  WHERE configuration = ?2 AND test = p.test AND time > p.time)",
            FL_INT(build), FL_INT(conclusion->configuration));
    fl_exec(
        store,
        "UPDATE build SET configuration = ?2, start = ?3, group_name = ?4, host = ?5, url = ?6, "
        "pull_request = ?7, voided = ?8, "
        "reported = iif(pruned AND reported != '[]', reported, ?9), "
        "settings = iif(pruned AND settings, settings, nullif(?10, 0)), passed = ?11, "
        "failed = ?12, not_run = ?13, outage = ?14, untested = ?15, classified = 1, reread = 0, "
        "build_errors = (SELECT coalesce(sum(build_errors), 0) FROM live_step WHERE build = ?1) "
        "WHERE id = ?1",
        FL_INT(build), FL_INT(conclusion->configuration), FL_INT(conclusion->start),
        FL_TEXT(conclusion->group), FL_TEXT(conclusion->host), FL_TEXT(conclusion->url),
        FL_TEXT(conclusion->pull_request), FL_INT(conclusion->voided),
        FL_JSON(conclusion->reported), FL_INT(add_settings(store, conclusion->settings)),
        FL_INT(results->passed), FL_INT(results->failed), FL_INT(results->not_run),
        FL_INT(conclusion->outage), FL_INT(conclusion->untested));
}

void
fl_store_reread_builds(FlStore *store, gint64 project)
{
    fl_exec(store, "UPDATE build SET reread = 1 WHERE project = ?1", FL_INT(project));
    fl_store_add_task_for_builds(store, FL_TASK_BUILD, project);
}

GPtrArray *
fl_store_list_settings(FlStore *store, gint64 settings)
{
    g_autoptr(FlQuery) q = fl_query(store,
                                    "SELECT json_extract(value, '$[0]'), "
                                    "json_extract(value, '$[1]'), json_extract(value, '$[2]') "
                                    "FROM settings s, json_each(s.json) WHERE s.id = ?1",
                                    FL_INT(settings));
    GPtrArray *list = g_ptr_array_new_with_free_func((GDestroyNotify)fl_setting_free);

    while (fl_query_next(q))
        g_ptr_array_add(
            list, fl_setting_new(fl_query_text(q, 0), fl_query_text(q, 1), fl_query_text(q, 2)));
    return list;
}
