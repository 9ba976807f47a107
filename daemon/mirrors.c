#include "daemon/mirrors.h"

#include "collectors/git/repo.h"
#include "daemon/lock.h"
#include "daemon/pipeline/pipeline.h"
#include "schema/projects.h"
#include "schema/records/error.h"
#include "schema/tasks.h"

static gboolean
fetch(FlStore *store, const char *location, GCancellable *cancellable, GError **error)
{
    g_autofree char *mirrors = fl_dup_mirrors_folder(store);
    g_autoptr(FlLock) lock = fl_lock_wait(store, "fetch", cancellable, error);
    g_autoptr(FlRepo) repo =
        lock != NULL ? fl_repo_open(location, mirrors, cancellable, error) : NULL;

    return repo != NULL && fl_repo_fetch(repo, error);
}

gboolean
fl_mirrors_fetch(FlStore *store, GCancellable *cancellable, GError **error)
{
    g_autoptr(json_t) repos = fl_store_dup_all_repos(store);
    g_autoptr(GString) problems = g_string_new(NULL);

    for (gsize i = 0; i < json_array_size(repos); i++) {
        const json_t *repo = json_array_get(repos, i);
        const char *location = fl_json_get_string(repo, "location");
        gboolean mirrored = fl_repo_is_url(location);
        g_autoptr(GError) problem = NULL;

        if (mirrored && !fetch(store, location, cancellable, &problem))
            g_string_append_printf(problems, "%scannot fetch %s: %s", problems->len > 0 ? "\n" : "",
                                   fl_json_get_string(repo, "name"), problem->message);
        if (g_cancellable_set_error_if_cancelled(cancellable, error))
            return FALSE;
        fl_store_begin(store);
        if (mirrored)
            fl_store_set_repo_problem(store, fl_json_get_integer(repo, "id"),
                                      problem != NULL ? problem->message : NULL);
        fl_store_add_task(store, FL_TASK_REVISIONS, fl_json_get_integer(repo, "project"), 0);
        if (!fl_store_commit(store, error))
            return FALSE;
    }
    return problems->len == 0 ? fl_store_check(store, error)
                              : fl_fail(error, FL_ERROR_UNAVAILABLE, "%s", problems->str);
}
