#include "schema/facts/trees.h"

#include <string.h>

#include "schema/db/query.h"

char *
fl_store_dup_tree(FlStore *store, gint64 repo)
{
    return fl_select_text(store, "SELECT tree FROM repo WHERE id = ?1", FL_INT(repo));
}

gboolean
fl_store_is_tree_behind(FlStore *store, gint64 repo)
{
    return fl_select_int(
               store,
               "SELECT NOT max(t.hash IS r.tree) FROM repo r CROSS JOIN branch_tip t "
               "ON t.repo = r.id AND t.name IN (r.head, '') AND NOT t.gone WHERE r.id = ?1",
               FL_INT(repo)) != 0;
}

void
fl_store_set_tree(FlStore *store, gint64 repo, const char *hash, const json_t *files)
{
    fl_exec(store, "UPDATE repo SET tree = ?2 WHERE id = ?1", FL_INT(repo), FL_TEXT(hash));
    fl_exec(store, "DELETE FROM repo_codeowners WHERE repo = ?1", FL_INT(repo));
    fl_exec(store,
            "INSERT INTO repo_codeowners SELECT ?1, json_extract(value, '$.place'), "
            "json_extract(value, '$.blob'), json_extract(value, '$.text') FROM json_each(?2)",
            FL_INT(repo), FL_JSON(files));
}

gboolean
fl_store_has_codeowners(FlStore *store, gint64 project)
{
    return fl_select_int(store,
                         "SELECT 1 FROM repo r CROSS JOIN repo_codeowners o ON o.repo = r.id "
                         "WHERE r.project = ?1 AND r.location != ''",
                         FL_INT(project)) != 0;
}

gboolean
fl_store_has_files(FlStore *store, gint64 repo)
{
    return fl_select_int(store, "SELECT 1 FROM repo_file WHERE repo = ?1", FL_INT(repo)) != 0;
}

GHashTable *
fl_store_dup_files(FlStore *store, gint64 repo)
{
    g_autoptr(FlQuery) q =
        fl_query(store, "SELECT folder || name FROM repo_file WHERE repo = ?1", FL_INT(repo));
    GHashTable *paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    while (fl_query_next(q))
        g_hash_table_add(paths, fl_query_dup_text(q, 0));
    return paths;
}

void
fl_store_set_file(FlStore *store, gint64 repo, const char *path, gboolean present)
{
    const char *slash = strrchr(path, '/');
    const char *name = slash != NULL ? slash + 1 : path;
    g_autofree char *folder = g_strndup(path, (gsize)(name - path));

    fl_exec(store,
            present ? "INSERT OR IGNORE INTO repo_file VALUES (?1, ?2, ?3)"
                    : "DELETE FROM repo_file WHERE (repo, name, folder) = (?1, ?2, ?3)",
            FL_INT(repo), FL_TEXT(name), FL_TEXT(folder));
}
