/* Shows the history classifier a cause: its pairs, and the project around them. */
#include "classifiers/history/incident.h"
#include "classifiers/history/join.h"
#include "daemon/pipeline/stages.h"
#include "schema/builds.h"
#include "schema/signatures.h"
#include "schema/tracks.h"

/* Whether another configuration passes is judged by this many of the cause's tests. */
#define TESTS_COMPARED 20

typedef struct {
    FlProject *project;
    GPtrArray *pairs; /* of FlPair */
    gint64 compared_from;
    gint64 compared_until;
} Cause;

static FlGraph *
get_graph(const char *name, gpointer data)
{
    const Cause *cause = data;
    FlProjectRepo *repo = fl_repos_find(cause->project->repos, name);

    return repo != NULL ? fl_repos_get_graph(cause->project->repos, repo) : NULL;
}

static const GPtrArray *
get_settings(const FlBuild *build, gpointer data)
{
    const Cause *cause = data;

    return fl_project_get_settings(cause->project, build->settings);
}

static FlBuild *
find_nearest(const FlConfiguration *configuration, gint64 time)
{
    FlBuild *nearest = NULL;
    gint64 least = FL_COMPARED_SECONDS;

    for (guint i = configuration->builds->len; i-- > 0;) {
        FlBuild *build = g_ptr_array_index(configuration->builds, i);

        if (ABS(build->start - time) <= least) {
            least = ABS(build->start - time);
            nearest = build;
        } else if (build->start < time) {
            break;
        }
    }
    return nearest;
}

static gboolean
has_passed(FlStore *store, gint64 build, GArray *tests)
{
    if (g_array_index(tests, gint64, 0) == 0)
        return fl_store_has_compiled(store, build);

    g_autoptr(FlResults) results = fl_store_dup_results(store, build, tests);

    return results->passed > 0 && results->failed == 0;
}

/* Of gint64: the first tests of PAIRS, by name. */
static GArray *
list_compared_tests(GPtrArray *pairs)
{
    g_autoptr(GHashTable) ids = g_hash_table_new(g_str_hash, g_str_equal);
    GArray *tests = g_array_new(FALSE, FALSE, sizeof(gint64));

    for (guint i = 0; i < pairs->len; i++) {
        FlPair *pair = g_ptr_array_index(pairs, i);

        g_hash_table_insert(ids, pair->test ?: "", &pair->test_id);
    }

    g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(ids), (GCompareFunc)g_strcmp0);

    for (GList *name = names; name != NULL && tests->len < TESTS_COMPARED; name = name->next)
        g_array_append_vals(tests, g_hash_table_lookup(ids, name->data), 1);
    return tests;
}

static GPtrArray *
list_passing_builds(gint64 time, gpointer data)
{
    Cause *cause = data;
    FlProject *project = cause->project;
    g_autoptr(GArray) configurations = fl_store_list_configurations(project->store, project->id);
    g_autoptr(GArray) tests = list_compared_tests(cause->pairs);
    g_autoptr(GHashTable) failing = g_hash_table_new(NULL, NULL);
    GPtrArray *passing = g_ptr_array_new();

    cause->compared_from = MIN(cause->compared_from ?: time, time);
    cause->compared_until = MAX(cause->compared_until, time);
    for (guint i = 0; i < cause->pairs->len; i++)
        g_hash_table_add(failing, (gpointer)((FlPair *)cause->pairs->pdata[i])->configuration);
    for (guint i = 0; i < configurations->len; i++) {
        const FlConfiguration *configuration =
            fl_project_get_configuration(project, g_array_index(configurations, gint64, i));
        FlBuild *build = g_hash_table_contains(failing, configuration)
                             ? NULL
                             : find_nearest(configuration, time);

        if (build != NULL && has_passed(project->store, build->id, tests))
            g_ptr_array_add(passing, build);
    }
    return passing;
}

/* A build changes the pairs of one configuration, so those of the others are kept. Most causes have
 * one signature; the pairs of the rest change with their members, and are read each time. */
static GPtrArray *
list_pairs(FlProject *project, GArray *signatures, gint64 configuration)
{
    gint64 signature = g_array_index(signatures, gint64, 0);
    GPtrArray *pairs =
        signatures->len == 1 ? fl_project_get_pairs(project, configuration, signature) : NULL;

    if (pairs != NULL)
        return g_ptr_array_ref(pairs);
    pairs = fl_project_list_pairs(project, signatures, configuration);
    if (signatures->len == 1)
        fl_project_keep_pairs(project, configuration, signature, pairs);
    return pairs;
}

json_t *
fl_project_analyse(FlProject *project, GArray *signatures, json_t **summary)
{
    g_autoptr(GArray) configurations =
        fl_store_list_shown_configurations(project->store, signatures);
    g_autoptr(GPtrArray) owners = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GPtrArray) pairs = g_ptr_array_new();
    Cause cause = {project, pairs};
    FlProjectView view = {get_graph, get_settings, list_passing_builds, &cause};

    for (guint i = 0; i < configurations->len; i++) {
        GPtrArray *own = list_pairs(project, signatures, g_array_index(configurations, gint64, i));

        g_ptr_array_add(owners, own);
        g_ptr_array_extend(pairs, own, NULL, NULL);
    }
    if (pairs->len == 0)
        return NULL;

    json_t *analysis = fl_history_analyse(pairs, &view);

    json_object_update_new(analysis,
                           json_pack("{sI sI}", "compared_from", (json_int_t)cause.compared_from,
                                     "compared_until", (json_int_t)cause.compared_until));
    if (summary != NULL)
        *summary = fl_join_summarize(pairs, analysis);
    return analysis;
}
