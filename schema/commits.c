#include "schema/commits.h"

#include "schema/query.h"
#include "schema/tasks.h"

gboolean
fl_store_has_commit(FlStore *store, gint64 repo, const char *hash)
{
    return fl_select_int(store, "SELECT 1 FROM repo_commit WHERE repo = ?1 AND hash = ?2",
                         FL_INT(repo), FL_TEXT(hash)) != 0;
}

gboolean
fl_store_add_commit(FlStore *store, gint64 repo, const FlCommit *commit)
{
    g_autofree char *parents = g_strjoinv(" ", commit->parents);

    if (!commit->shallow)
        fl_exec(store, "DELETE FROM repo_commit WHERE repo = ?1 AND hash = ?2 AND shallow",
                FL_INT(repo), FL_TEXT(commit->hash));
    return fl_exec(store,
                   "INSERT OR IGNORE INTO repo_commit "
                   "(repo, hash, parents, shallow, time, author, email, subject) "
                   "VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)",
                   FL_INT(repo), FL_TEXT(commit->hash), FL_TEXT(parents), FL_INT(commit->shallow),
                   FL_INT(commit->time), FL_TEXT(commit->author ?: ""),
                   FL_TEXT(commit->email ?: ""), FL_TEXT(commit->subject ?: "")) > 0;
}

static GStrv
select_hashes(FlStore *store, const char *sql, gint64 id)
{
    g_autoptr(FlQuery) q = fl_query(store, sql, FL_INT(id));
    g_autoptr(GStrvBuilder) hashes = g_strv_builder_new();

    while (fl_query_next(q))
        g_strv_builder_add(hashes, fl_query_text(q, 0));
    return g_strv_builder_end(hashes);
}

GStrv
fl_store_dup_recent_commits(FlStore *store, gint64 repo)
{
    return select_hashes(
        store, "SELECT hash FROM repo_commit WHERE +repo = ?1 ORDER BY id DESC LIMIT 200", repo);
}

GStrv
fl_store_dup_shallow_commits(FlStore *store, gint64 repo)
{
    return select_hashes(store, "SELECT hash FROM repo_commit WHERE repo = ?1 AND shallow", repo);
}

void
fl_store_foreach_commit(FlStore *store, gint64 repo, gint64 *after,
                        void (*func)(const FlCommit *commit, gpointer data), gpointer data)
{
    g_autoptr(FlQuery) q = fl_query(store,
                                    "SELECT id, hash, parents, shallow, time FROM repo_commit "
                                    "WHERE +repo = ?1 AND id > ?2 ORDER BY id",
                                    FL_INT(repo), FL_INT(*after));

    while (fl_query_next(q)) {
        g_auto(GStrv) parents = g_strsplit(fl_query_text(q, 2), " ", -1);
        FlCommit commit = {(char *)fl_query_text(q, 1), parents, (gboolean)fl_query_int(q, 3),
                           fl_query_int(q, 4)};

        *after = fl_query_int(q, 0);
        func(&commit, data);
    }
}

json_t *
fl_store_dup_commit(FlStore *store, gint64 repo, const char *hash)
{
    return fl_select_object(store,
                            "SELECT subject, author FROM repo_commit WHERE repo = ?1 AND hash = ?2",
                            FL_INT(repo), FL_TEXT(hash));
}

gboolean
fl_store_has_patch(FlStore *store, gint64 repo, const char *hash)
{
    return fl_select_int(store, "SELECT 1 FROM patch WHERE repo = ?1 AND hash = ?2", FL_INT(repo),
                         FL_TEXT(hash)) != 0;
}

FlPatch *
fl_store_dup_patch(FlStore *store, gint64 repo, const char *hash)
{
    g_autoptr(FlQuery) q =
        fl_query(store, "SELECT message, paths, diff FROM patch WHERE repo = ?1 AND hash = ?2",
                 FL_INT(repo), FL_TEXT(hash));

    if (!fl_query_next(q))
        return NULL;

    FlPatch patch = {g_strdup(hash), g_strdup(fl_query_text(q, 0)),
                     g_strsplit(fl_query_text(q, 1), "\n", -1), g_strdup(fl_query_text(q, 2))};

    return g_memdup2(&patch, sizeof patch);
}

void
fl_store_add_patch(FlStore *store, gint64 repo, const FlPatch *patch)
{
    g_autofree char *paths = g_strjoinv("\n", patch->paths);

    fl_exec(store, "INSERT OR IGNORE INTO patch VALUES (?1, ?2, ?3, ?4, ?5)", FL_INT(repo),
            FL_TEXT(patch->hash), FL_TEXT(patch->message), FL_TEXT(paths), FL_TEXT(patch->diff));
}

GPtrArray *
fl_store_list_reported_revisions(FlStore *store, gint64 build)
{
    g_autoptr(FlQuery) q = fl_query(store,
                                    "SELECT json_extract(value, '$[0]'), "
                                    "json_extract(value, '$[1]'), json_extract(value, '$[2]') "
                                    "FROM build b, json_each(b.reported) WHERE b.id = ?1",
                                    FL_INT(build));
    GPtrArray *revisions = g_ptr_array_new_with_free_func((GDestroyNotify)fl_revision_free);

    while (fl_query_next(q))
        g_ptr_array_add(revisions, fl_revision_new(fl_query_text(q, 0), fl_query_text(q, 1),
                                                   fl_query_text(q, 2)));
    return revisions;
}

void
fl_store_set_revisions(FlStore *store, gint64 build, GPtrArray *revisions, GPtrArray *awaited)
{
    fl_exec(store, "DELETE FROM build_revision WHERE build = ?1", FL_INT(build));
    fl_exec(store, "DELETE FROM awaited_revision WHERE build = ?1", FL_INT(build));
    for (guint i = 0; i < revisions->len; i++) {
        const FlBuildRevision *revision = g_ptr_array_index(revisions, i);

        /* Of two for one repository the first stands. */
        fl_exec(store, "INSERT OR IGNORE INTO build_revision VALUES (?1, ?2, ?3, ?4)",
                FL_INT(build), FL_TEXT(revision->repo), FL_TEXT(revision->hash),
                FL_TEXT(revision->problem));
    }
    for (guint i = 0; i < awaited->len; i++)
        fl_exec(store, "INSERT OR IGNORE INTO awaited_revision VALUES (?1, ?2)", FL_INT(build),
                FL_TEXT(g_ptr_array_index(awaited, i)));
}

GStrv
fl_store_dup_awaited_revisions(FlStore *store, gint64 project)
{
    return select_hashes(store,
                         "SELECT DISTINCT hash FROM awaited_revision a CROSS JOIN build b "
                         "ON b.id = a.build WHERE b.project = ?1 AND b.pull_request IS NULL",
                         project);
}

void
fl_store_queue_awaiting_builds(FlStore *store, gint64 project, const char *hash)
{
    g_autoptr(GArray) builds =
        fl_select_ints(store,
                       "SELECT b.id FROM awaited_revision a CROSS JOIN build b ON b.id = a.build "
                       "WHERE a.hash = ?2 AND b.project = ?1",
                       FL_INT(project), FL_TEXT(hash));

    for (guint i = 0; i < builds->len; i++)
        fl_store_add_task(store, FL_TASK_TIMELINE, project, g_array_index(builds, gint64, i));
}

gint64
fl_store_find_awaiting_build(FlStore *store)
{
    return fl_select_int(
        store, "SELECT a.build FROM awaited_revision a CROSS JOIN build b ON b.id = a.build "
               "WHERE b.pull_request IS NULL ORDER BY a.build DESC LIMIT 1");
}
