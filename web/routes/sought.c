#include "web/routes/sought.h"

#include "classifiers/history/graph.h"
#include "classifiers/history/window.h"
#include "schema/facts/commits.h"
#include "schema/read/projects.h"
#include "schema/read/range-groups.h"
#include "schema/read/ranges.h"
#include "schema/records/error.h"

#define HASH "([0-9a-f]{4,64})"
/* As git takes them, and as `git log` begins an entry. */
#define COMMITS "^\\s*(?:commit\\s+)?(?:" HASH "\\.{2,3})?" HASH "(?:\\s+\\(.*\\))?\\s*$"

static void
add_to_graph(const FlCommit *commit, gpointer graph)
{
    fl_graph_add(graph, commit);
}

/* Whether one of NODES is in the history of BAD and not of GOOD; either may be NULL. */
static gboolean
holds_any(FlGraph *graph, const GPtrArray *nodes, const char *good, const char *bad)
{
    FlNode *old = good != NULL ? fl_graph_find(graph, good) : NULL;
    FlNode *tip = bad != NULL ? fl_graph_find(graph, bad) : NULL;
    g_autoptr(GPtrArray) left = g_ptr_array_copy((GPtrArray *)nodes, NULL, NULL);

    if (tip == NULL)
        return FALSE;
    fl_graph_filter(graph, left, tip, TRUE);
    if (old != NULL)
        fl_graph_filter(graph, left, old, FALSE);
    return left->len > 0;
}

/* A long range lists only its newest commits, so ancestry has to tell. */
static void
add_long_ranges(FlStore *store, json_t *sought, const char *repo, FlGraph *graph,
                const GPtrArray *nodes)
{
    g_autoptr(json_t) ranges = fl_read_long_ranges(store, repo, FL_OPEN_RANGE_LIMIT);
    json_t *range = NULL;
    gsize i = 0;

    json_array_foreach (ranges, i, range) {
        if (holds_any(graph, nodes, fl_json_get_string(range, "good"),
                      fl_json_get_string(range, "bad")))
            json_array_append(json_object_get(sought, "keys"), json_object_get(range, "key"));
    }
}

/* Of a range whose commits are not known, only the first bad one can be told. REPO may be NULL. */
static void
add_blind_ranges(FlStore *store, json_t *sought, const char *repo, const char *hash)
{
    g_autoptr(json_t) ranges = fl_read_blind_ranges(store, repo);
    json_t *range = NULL;
    gsize i = 0;

    json_array_foreach (ranges, i, range) {
        const char *bad = fl_json_get_string(range, "bad");

        if (bad != NULL && (g_str_has_prefix(bad, hash) || g_str_has_prefix(hash, bad)))
            json_array_append(json_object_get(sought, "keys"), json_object_get(range, "key"));
        else
            fl_json_add(sought, "unchecked_ranges", 1);
    }
}

static void
count_builders(FlStore *store, json_t *sought, const char *repo, FlGraph *graph, FlNode *node)
{
    g_autoptr(json_t) revisions = fl_read_newest_revisions(store, repo);
    json_t *revision = NULL;
    gsize i = 0;

    json_array_foreach (revisions, i, revision) {
        FlNode *built = fl_graph_find(graph, fl_json_get_string(revision, "hash"));
        FlNode *tip = fl_graph_find(graph, fl_json_get_string(revision, "tip") ?: "");
        gint64 count = fl_json_get_integer(revision, "configurations");

        /* A branch that lacks the commit is not waited for. */
        if (tip != NULL && !fl_graph_reaches(graph, tip, node))
            continue;
        fl_json_add(sought, "configuration_count", count);
        if (built != NULL && fl_graph_reaches(graph, built, node))
            fl_json_add(sought, "built_count", count);
    }
}

/* FIRST, which may be NULL, and LAST are {repo, repo_id, commit}, of one repository. */
static gboolean
add_commits(FlStore *store, json_t *sought, const json_t *first, const json_t *last, GError **error)
{
    const char *repo = fl_json_get_string(last, "repo");
    g_autoptr(FlGraph) graph = fl_graph_new();

    fl_store_foreach_commit(store, fl_json_get_integer(last, "repo_id"), &(gint64){0}, add_to_graph,
                            graph);

    FlNode *tip = fl_graph_find(graph, fl_json_get_string(last, "commit"));
    FlNode *base = first != NULL ? fl_graph_find(graph, fl_json_get_string(first, "commit")) : NULL;

    if (tip == NULL)
        return FALSE;

    g_autoptr(GPtrArray) nodes =
        fl_graph_list_between(graph, base, tip, base != NULL ? FL_RANGE_LIMIT + 1 : 1, &(int){0});

    if (nodes->len > FL_RANGE_LIMIT)
        return fl_fail(error, FL_ERROR_INVALID, "\"commit\" may span at most %d commits",
                       FL_RANGE_LIMIT);
    for (guint i = 0; i < nodes->len; i++)
        json_array_append_new(json_object_get(sought, "hashes"),
                              json_string(fl_node_get_hash(nodes->pdata[i])));
    if (nodes->len == 0)
        fl_json_set(sought, "problem",
                    json_string("No commit lies between the two. The older one comes first."));
    fl_json_set(sought, "commit", fl_read_commit(store, repo, fl_node_get_hash(tip)));
    add_long_ranges(store, sought, repo, graph, nodes);
    count_builders(store, sought, repo, graph, tip);
    return TRUE;
}

/* The one commit whose hash begins with HASH. Without one, SOUGHT gets a problem. */
static json_t *
look_up(const FlCall *call, json_t *sought, const char *repo, const char *hash)
{
    g_autoptr(json_t) found = fl_read_stored_commits(call->store, repo, hash);
    g_autoptr(json_t) repos = fl_read_repos(call->store, call->project);
    const char *problem =
        "is in no repository of the project. It may be mistyped, or not fetched yet";

    if (json_array_size(found) == 1)
        return json_incref(json_array_get(found, 0));
    if (json_array_size(found) > 1)
        problem = "begins the hashes of several commits. Give more of it";
    else if (json_array_size(repos) == 0)
        problem = "cannot be looked up, since the project has no repository";
    else if (repo != NULL)
        problem = "is not in the repository of the newer commit. It may be mistyped";
    fl_json_set(sought, "problem", json_sprintf("%s %s.", hash, problem));
    return NULL;
}

static gboolean
seek_commits(const FlCall *call, json_t *sought, const char *text, GError **error)
{
    g_autofree char *lower = g_ascii_strdown(text, -1);
    g_auto(GStrv) parts = g_regex_split_simple(COMMITS, lower, 0, 0);

    if (g_strv_length(parts) < 3)
        return fl_fail(error, FL_ERROR_INVALID,
                       "\"commit\" must be 4 or more digits of a hash, or two such as A..B");

    g_autoptr(json_t) last = look_up(call, sought, NULL, parts[2]);
    const char *repo = fl_json_get_string(last, "repo");
    g_autoptr(json_t) first =
        last != NULL && *parts[1] != '\0' ? look_up(call, sought, repo, parts[1]) : NULL;

    add_blind_ranges(call->store, sought, repo, parts[2]);
    if (fl_json_get(sought, "problem") != NULL) {
        /* An update step lists commits too. */
        json_array_append_new(json_object_get(sought, "hashes"), json_string(parts[2]));
        return TRUE;
    }
    if (!add_commits(call->store, sought, first, last, error))
        return FALSE;
    fl_json_add(sought, "commit_count", (gint64)json_array_size(json_object_get(sought, "hashes")));
    return TRUE;
}

json_t *
fl_dup_sought(const FlCall *call, GError **error)
{
    const char *commit = fl_call_get_string(call, "commit");
    const char *request = fl_call_get_string(call, "pull_request");
    g_autoptr(json_t) sought = json_pack(
        "{s:n, s:n, s:i, s:i, s:i, s:i, s:[], s:[]}", "problem", "commit", "commit_count", 0,
        "built_count", 0, "configuration_count", 0, "unchecked_ranges", 0, "hashes", "keys");

    if (commit != NULL)
        return seek_commits(call, sought, commit, error) ? g_steal_pointer(&sought) : NULL;
    if (request == NULL)
        return json_null();
    if (!g_regex_match_simple("^ *[#!]?[0-9]{1,9} *$", request, 0, 0)) {
        fl_fail(error, FL_ERROR_INVALID, "\"pull_request\" must be a number");
        return NULL;
    }
    fl_json_set(sought, "hashes", fl_read_request_commits(call->store, call->project, request));
    return g_steal_pointer(&sought);
}
