#include "schema/parts.h"

#include <string.h>

#include "schema/phrases.h"
#include "schema/results.h"
#include "schema/tasks.h"

gint64
fl_store_add_configuration(FlStore *store, gint64 project, const char *site, const char *name)
{
    fl_exec(store, "INSERT OR IGNORE INTO configuration (project, site, name) VALUES (?1, ?2, ?3)",
            FL_INT(project), FL_TEXT(site), FL_TEXT(name));
    return fl_select_int(
        store, "SELECT id FROM configuration WHERE project = ?1 AND site = ?2 AND name = ?3",
        FL_INT(project), FL_TEXT(site), FL_TEXT(name));
}

gint64
fl_store_find_build(FlStore *store, gint64 project, const FlPart *part)
{
    return fl_select_int(
        store, "SELECT id FROM build WHERE project = ?1 AND site = ?2 AND name = ?3 AND stamp = ?4",
        FL_INT(project), FL_TEXT(part->site), FL_TEXT(part->name), FL_TEXT(part->stamp));
}

gint64
fl_store_add_build(FlStore *store, gint64 project, const FlPart *part, gint64 configuration)
{
    fl_exec(store,
            "INSERT OR IGNORE INTO build (project, site, name, stamp, configuration, start, "
            "group_name, id) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ("
            /* The table has no AUTOINCREMENT to heed fl_store_skip_ids(). */
            "SELECT seq + 1 FROM sqlite_sequence WHERE name = 'build' "
            "AND seq >= (SELECT coalesce(max(id), 0) FROM build)))",
            FL_INT(project), FL_TEXT(part->site), FL_TEXT(part->name), FL_TEXT(part->stamp),
            FL_INT(configuration), FL_INT(part->start ?: fl_stamp_get_time(part->stamp)),
            FL_TEXT(part->group ?: fl_stamp_get_group(part->stamp)));
    return fl_store_find_build(store, project, part);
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
        "subproject, revision, build_errors, appended) "
        "VALUES (?1, ?2, ?3, CAST(strftime('%s') AS INTEGER), ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, "
        "?12)",
        FL_INT(part->kind), FL_TEXT(hash), FL_INT(part->pulled), FL_INT(part->start),
        FL_TEXT(part->group), FL_TEXT(part->change_id), FL_TEXT(part->host), FL_TEXT(part->url),
        FL_TEXT(part->subproject), FL_TEXT(part->revision), FL_INT(part->build_errors),
        FL_INT(part->appended));
    return fl_store_get_new_id(store);
}

void
fl_store_add_note(FlStore *store, gint64 part, guint ordinal, const char *name,
                  const FlPackedLog *text)
{
    fl_exec(store, "INSERT INTO note VALUES (?1, ?2, ?3, ?4)", FL_INT(part), FL_INT(ordinal),
            FL_TEXT(name), FL_INT(fl_store_add_log(store, text)));
}

gint64
fl_store_add_test(FlStore *store, gint64 project, const FlResult *result)
{
    if (!fl_status_is_test(result->status))
        return 0;

    gint64 id = fl_select_int(store, "SELECT id FROM test WHERE project = ?1 AND name = ?2",
                              FL_INT(project), FL_TEXT(result->name));

    if (id == 0) {
        gsize length = strcspn(result->name, "_.:");
        g_autofree char *prefix =
            g_strndup(result->name, result->name[length] != '\0' ? length : 0);

        fl_exec(store, "INSERT INTO test (project, name, package) VALUES (?1, ?2, ?3)",
                FL_INT(project), FL_TEXT(result->name), FL_TEXT(prefix));
        id = fl_store_get_new_id(store);
    }
    if (result->subproject != NULL)
        fl_exec(store, "UPDATE test SET package = ?2 WHERE id = ?1 AND package != ?2", FL_INT(id),
                FL_TEXT(result->subproject));
    return id;
}

void
fl_store_add_failure(FlStore *store, gint64 part, guint ordinal, gint64 test,
                     const FlResult *result, const FlPackedLog *log)
{
    fl_exec(store,
            "INSERT INTO failure (part, ordinal, test, status, millis, target, subproject, detail, "
            "command, directory, url, log) "
            "VALUES (?1, ?2, ?3, ?4, ?5, nullif(?6, ''), ?7, ?8, ?9, ?10, ?11, ?12)",
            FL_INT(part), FL_INT(ordinal), FL_INT(test), FL_INT(result->status),
            FL_INT(fl_millis_from_seconds(result->seconds)),
            FL_TEXT(test == 0 ? result->name : NULL), FL_TEXT(result->subproject),
            fl_phrase(store, result->detail), fl_phrase(store, result->command),
            fl_phrase(store, result->directory), FL_TEXT(result->url),
            FL_INT(fl_store_add_log(store, log)));
}

GHashTable *
fl_store_list_newer_passes(FlStore *store, gint64 configuration, gint64 time)
{
    g_autoptr(FlQuery) q = fl_query(store,
                                    "SELECT t.name FROM passing_log p JOIN test t ON t.id = p.test "
                                    "WHERE p.configuration = ?1 AND p.time >= ?2",
                                    FL_INT(configuration), FL_INT(time));
    GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    while (fl_query_next(q))
        g_hash_table_add(names, g_strdup(fl_query_text(q, 0)));
    return names;
}

void
fl_store_add_passing_log(FlStore *store, gint64 configuration, gint64 test, gint64 build,
                         gint64 time, const FlResult *result)
{
    fl_exec(store,
            "INSERT INTO passing_log VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT DO UPDATE "
            "SET build = ?3, time = ?4, packed = ?5, output = ?6 WHERE time < ?4",
            FL_INT(configuration), FL_INT(test), FL_INT(build), FL_INT(time),
            FL_INT(result->packed), FL_BLOB(result->output, result->output_size));
}

gboolean
fl_store_has_failed(FlStore *store, gint64 project, const char *test)
{
    return fl_select_int(store,
                         "SELECT 1 FROM test t JOIN failure f ON f.test = t.id "
                         "WHERE t.project = ?1 AND t.name = ?2",
                         FL_INT(project), FL_TEXT(test)) != 0;
}

gboolean
fl_store_has_passing_log(FlStore *store, gint64 project, const char *site,
                         const char *configuration, const char *test)
{
    return fl_select_int(store,
                         "SELECT 1 FROM configuration c JOIN test t USING (project) "
                         "JOIN passing_log p ON p.configuration = c.id AND p.test = t.id "
                         "WHERE project = ?1 AND c.site = ?2 AND c.name = ?3 AND t.name = ?4",
                         FL_INT(project), FL_TEXT(site), FL_TEXT(configuration),
                         FL_TEXT(test)) != 0;
}

static void
drop_part(FlStore *store, gint64 part)
{
    fl_exec(store, "DELETE FROM result_block WHERE part = ?1", FL_INT(part));
    fl_exec(store, "DELETE FROM failure WHERE part = ?1", FL_INT(part));
    fl_exec(store, "DELETE FROM note WHERE part = ?1", FL_INT(part));
    fl_exec(store, "DELETE FROM part WHERE id = ?1", FL_INT(part));
}

static void
queue_build(FlStore *store, gint64 build)
{
    fl_store_add_task(
        store, FL_TASK_BUILD,
        fl_select_int(store, "SELECT project FROM build WHERE id = ?1", FL_INT(build)), build);
}

gint64
fl_store_publish_part(FlStore *store, gint64 part, gint64 build, gboolean news)
{
    gint64 twin = fl_select_int(store,
                                "SELECT twin.id FROM part p JOIN part twin USING (kind, hash) "
                                "WHERE p.id = ?1 AND twin.build = ?2",
                                FL_INT(part), FL_INT(build));

    if (twin != 0) {
        drop_part(store, part);
        return twin;
    }
    fl_exec(store, "UPDATE part SET build = ?2 WHERE id = ?1", FL_INT(part), FL_INT(build));
    fl_exec(store, "UPDATE build SET news = news OR ?2 WHERE id = ?1", FL_INT(build), FL_INT(news));
    queue_build(store, build);
    return part;
}

void
fl_store_replace_pulled_parts(FlStore *store, gint64 build, GArray *kept)
{
    g_autoptr(GArray) parts = fl_select_ints(
        store, "SELECT id FROM live_part WHERE build = ?1 AND pulled", FL_INT(build));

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
        fl_exec(store, "DELETE FROM result_block WHERE part = ?1", FL_INT(part));
        fl_exec(store, "DELETE FROM note WHERE part = ?1", FL_INT(part));
        queue_build(store, build);
    }
}

void
fl_store_drop_abandoned_parts(FlStore *store, gint64 before)
{
    g_autoptr(GArray) parts = fl_select_ints(
        store, "SELECT id FROM part WHERE build IS NULL AND received < ?1", FL_INT(before));

    for (guint i = 0; i < parts->len; i++)
        drop_part(store, g_array_index(parts, gint64, i));
}
