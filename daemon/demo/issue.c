#include "daemon/demo/issue.h"

#include "schema/conclusions/editions.h"
#include "schema/decisions/issues.h"
#include "schema/facts/projects.h"
#include "web/routes/issues.h"

gboolean
fl_demo_link_issue(const FlSample *sample, FlBackend *backend, GError **error)
{
    FlStore *store = backend->store;
    g_autoptr(json_t) query = json_pack("{s:s}", "q", sample->proven_cause);
    g_autoptr(json_t) causes = fl_backend_get_items(backend, "causes", query, error);
    const char *cause = fl_json_get_string(json_array_get(causes, 0), "id");
    gint64 project = fl_store_find_project(store, backend->project);

    if (causes == NULL)
        return FALSE;
    fl_store_begin(store);
    fl_store_use_live_edition(store, project);

    g_autoptr(FlIssue) issue =
        fl_store_dup_issue(store, fl_ask_for_issue(store, project, cause, NULL));

    if (issue != NULL) {
        issue->url = g_strdup("https://git.example.org/sample/sample/issues/418");
        issue->state = FL_ISSUE_OPEN;
        fl_link_issue(store, project, issue, "faultline");
    }
    return fl_store_commit(store, error);
}
