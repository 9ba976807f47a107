#include "daemon/pipeline/causes/analysis.h"

#include <string.h>

#include "classifiers/branches/backport.h"
#include "classifiers/branches/combine.h"
#include "classifiers/branches/inherit.h"
#include "classifiers/builds/outcomes.h"
#include "classifiers/builds/parts.h"
#include "classifiers/history/incident.h"
#include "classifiers/history/outline.h"
#include "classifiers/history/pairs.h"
#include "classifiers/slowdowns/words.h"
#include "daemon/pipeline/slowdowns/findings.h"
#include "daemon/pipeline/warnings/pairs.h"
#include "schema/conclusions/configurations.h"
#include "schema/conclusions/occurrences.h"
#include "schema/conclusions/signatures.h"
#include "schema/conclusions/tracks.h"
#include "schema/facts/commits.h"
#include "schema/facts/parts.h"
#include "web/routes/results.h"

/* Whether another configuration passes is judged by this many of the cause's tests. */
#define TESTS_COMPARED 20

typedef struct {
    FlEdition *edition;
    const char *branch;
    GPtrArray *pairs; /* of FlPair: those of the branch */
    gint64 compared_from;
    gint64 compared_until;
} Cause;

static FlGraph *
get_graph(const char *name, gpointer data)
{
    const Cause *cause = data;
    FlProjectRepo *repo = fl_repos_find(cause->edition->repos, name);

    return repo != NULL ? fl_repos_get_graph(cause->edition->repos, repo) : NULL;
}

static const GPtrArray *
get_settings(const FlBuild *build, gpointer data)
{
    const Cause *cause = data;

    return fl_cache_get_settings(cause->edition->cache, build->settings);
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
    g_autoptr(FlResults) results = fl_dup_results(build, tests, store);

    return fl_outcome_judge_witnesses(results, tests) == FL_OUTCOME_PASS;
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

    /* That its tests pass elsewhere says nothing of a notice. */
    if (((const FlPair *)cause->pairs->pdata[0])->notice)
        return g_ptr_array_new();

    FlEdition *edition = cause->edition;
    g_autoptr(GArray) configurations = fl_store_list_rhythms(edition->store);
    g_autoptr(GArray) tests = list_compared_tests(cause->pairs);
    g_autoptr(GHashTable) failing = g_hash_table_new(NULL, NULL);
    GPtrArray *passing = g_ptr_array_new();

    cause->compared_from = MIN(cause->compared_from ?: time, time);
    cause->compared_until = MAX(cause->compared_until, time);
    for (guint i = 0; i < cause->pairs->len; i++)
        g_hash_table_add(failing, (gpointer)((FlPair *)cause->pairs->pdata[i])->configuration);
    for (guint i = 0; i < configurations->len; i++) {
        const FlConfiguration *configuration = fl_cache_get_configuration(
            edition->cache, g_array_index(configurations, FlRhythm, i).id);
        FlBuild *build = g_hash_table_contains(failing, configuration) ||
                                 strcmp(configuration->branch, cause->branch) != 0
                             ? NULL
                             : find_nearest(configuration, time);

        if (build != NULL && has_passed(edition->store, build->id, tests))
            g_ptr_array_add(passing, build);
    }
    return passing;
}

static char *
dup_case(gint64 build, gint64 test, gint64 signature, gpointer edition)
{
    return fl_store_dup_case(((FlEdition *)edition)->store, build, test, signature);
}

static FlCaseStatus
get_case_status(guint32 cases, const char *name, gpointer edition)
{
    return fl_cache_get_case_status(((FlEdition *)edition)->cache, cases, name);
}

static GPtrArray *
list_parts(gint64 build, gpointer edition)
{
    return fl_parts_sort(fl_store_list_parts(((FlEdition *)edition)->store, build));
}

static gint64
find_step(gint64 build, gint64 signature, char **subproject, gpointer edition)
{
    return fl_store_find_step(((FlEdition *)edition)->store, build, signature, subproject);
}

typedef struct {
    FlPairSource source;
    GPtrArray *pairs;
} Reading;

static void
add_pair(const char *test, const FlTrack *track, gpointer data)
{
    const Reading *reading = data;
    FlPair *pair = fl_pairs_read(&reading->source, test, track);

    if (pair == NULL)
        return;
    if (fl_cause_kind_of(track->lane) == FL_CAUSE_SLOWDOWN)
        fl_findings_shape_pair(((FlEdition *)reading->source.data)->store, pair,
                               reading->source.signatures);
    g_ptr_array_add(reading->pairs, pair);
}

/* A build changes the pairs of one configuration, so those of the others are kept. Most causes have
 * one signature; the pairs of the rest change with their members, and are read each time. */
static GPtrArray *
list_pairs(FlEdition *edition, GArray *signatures, gint64 configuration)
{
    gint64 signature = g_array_index(signatures, gint64, 0);
    GPtrArray *kept =
        signatures->len == 1 ? fl_cache_get_pairs(edition->cache, configuration, signature) : NULL;

    if (kept != NULL)
        return g_ptr_array_ref(kept);

    Reading reading = {{fl_cache_get_configuration(edition->cache, configuration), signatures,
                        dup_case, get_case_status, list_parts, find_step, edition},
                       g_ptr_array_new_with_free_func((GDestroyNotify)fl_pair_free)};

    fl_store_foreach_track(edition->store, signatures, configuration, add_pair, &reading);
    /* A warning has no track. Its pairs depend on other configurations, so they are not kept. */
    if (reading.pairs->len == 0 &&
        fl_warnings_add_pairs(edition, signatures, configuration, reading.pairs))
        return reading.pairs;
    if (signatures->len == 1)
        fl_cache_keep_pairs(edition->cache, configuration, signature, reading.pairs);
    return reading.pairs;
}

static GStrv
dup_namesakes(const char *repo, const char *hash, gpointer data)
{
    const FlEdition *edition = ((const Cause *)data)->edition;

    return fl_store_dup_namesakes(edition->store, fl_repos_find(edition->repos, repo)->id, hash);
}

/* BY_BRANCH has the pairs of each. */
static void
look_for_backports(FlAnalysis *analysis, GTree *by_branch, const FlProjectView *view)
{
    FlBranchState *states = (FlBranchState *)analysis->branches->data;
    const FlIncident *fixed = NULL;

    for (guint i = analysis->branches->len; i-- > 0;) {
        if (states[i].state == FL_STATE_FIXED)
            fixed = analysis->incidents->pdata[states[i].incident];
    }
    for (guint i = 0; fixed != NULL && i < analysis->branches->len; i++) {
        if (states[i].state != FL_STATE_ACTIVE)
            continue;
        states[i].lacks_fix = fl_backport_is_lacking(
            fixed, g_tree_lookup(by_branch, states[i].branch), view, dup_namesakes);
        /* The next build may have the fix, and fail all the same. */
        g_array_set_size(analysis->resting, 0);
    }
}

static int
compare_names(gconstpointer a, gconstpointer b, gpointer data)
{
    return strcmp(a, b);
}

static FlAnalysis *
analyse_branch(const Cause *cause, const FlProjectView *view, GArray *outlines)
{
    FlAnalysis *analysis = fl_history_analyse(cause->pairs, view);

    if (outlines != NULL)
        fl_outlines_draw(cause->pairs, analysis, outlines);
    fl_combine_label(analysis, cause->branch);
    return analysis;
}

FlAnalysis *
fl_analyse(FlEdition *edition, GArray *signatures, GArray *outlines)
{
    g_autoptr(GArray) configurations =
        fl_store_list_shown_configurations(edition->store, signatures);
    g_autoptr(GPtrArray) owners = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GTree) by_branch =
        g_tree_new_full(compare_names, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GPtrArray) analyses =
        g_ptr_array_new_with_free_func((GDestroyNotify)fl_analysis_free);
    Cause cause = {edition};
    FlFindingKind kind =
        fl_store_get_signature_kind(edition->store, g_array_index(signatures, gint64, 0));
    gboolean slow = fl_cause_kind_of(kind) == FL_CAUSE_SLOWDOWN;
    FlProjectView view = {get_graph, get_settings, list_passing_builds, &cause, kind};

    for (guint i = 0; i < configurations->len; i++) {
        gint64 id = g_array_index(configurations, gint64, i);
        GPtrArray *own = list_pairs(edition, signatures, id);
        char *branch = fl_cache_get_configuration(edition->cache, id)->branch;

        g_ptr_array_add(owners, own);
        if (own->len == 0)
            continue;
        if (g_tree_lookup(by_branch, branch) == NULL)
            g_tree_insert(by_branch, branch, g_ptr_array_new());
        g_ptr_array_extend(g_tree_lookup(by_branch, branch), own, NULL, NULL);
    }
    for (GTreeNode *node = g_tree_node_first(by_branch); node != NULL;
         node = g_tree_node_next(node)) {
        cause.branch = g_tree_node_key(node);
        cause.pairs = g_tree_node_value(node);
        g_ptr_array_add(analyses, analyse_branch(&cause, &view, outlines));
    }
    if (analyses->len == 0)
        return NULL;

    FlAnalysis *analysis = fl_combine(analyses);

    fl_inherit_onsets(analysis, &view);
    look_for_backports(analysis, by_branch, &view);
    if (slow)
        fl_slowdown_reword(analysis, kind == FL_FINDING_NEAR_LIMIT);
    if (kind == FL_FINDING_SLOWDOWN && outlines != NULL)
        fl_findings_complete_outlines(edition->store, g_array_index(signatures, gint64, 0),
                                      outlines);
    analysis->compared_from = cause.compared_from;
    analysis->compared_until = cause.compared_until;
    return analysis;
}
