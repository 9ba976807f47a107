#include "web/gate/request.h"

#include "classifiers/branches/branches.h"
#include "classifiers/builds/names.h"
#include "classifiers/builds/outcomes.h"
#include "classifiers/gate/dropped.h"
#include "schema/conclusions/causes.h"
#include "schema/facts/digests.h"
#include "schema/facts/projects.h"
#include "schema/read/ranges.h"
#include "schema/read/standings.h"
#include "web/routes/results.h"

struct FlRequestBuild {
    FlStore *store;
    gint64 project;
    json_t *facts;
    const char *branch;
    gboolean other_target; /* as in FlStandingCase */
    FlBase *base;
    GArray *namesakes;
    const char *cause; /* the one that is being judged */
    /* What has been read. */
    GStringChunk *strings;
    GHashTable *neighbours; /* a configuration to its FlNeighbours */
    GHashTable *witnesses;  /* a build to its Witness */
    GHashTable *cases;      /* a list's id to the table of fl_cases_dup_table() */
    json_t *merges;         /* NULL until they are needed */
};

typedef struct {
    FlResults *results;
    GArray *shown;        /* of FlShownCause */
    GHashTable *by_test;  /* a test to the first of SHOWN that is of it */
    GHashTable *by_cause; /* "<cause> <test>" likewise */
} Witness;

static void
free_witness(gpointer data)
{
    Witness *self = data;

    fl_results_free(self->results);
    g_array_unref(self->shown);
    g_hash_table_unref(self->by_test);
    g_hash_table_unref(self->by_cause);
    g_free(self);
}

static gboolean
is_named(const json_t *tip, const json_t *facts)
{
    const char *target = fl_json_get_string(facts, "target");

    if (fl_json_get(facts, "branch") != NULL)
        return json_equal(fl_json_get(tip, "branch"), fl_json_get(facts, "branch"));
    return target != NULL && g_strcmp0(fl_json_get_string(tip, "name"), target) == 0;
}

/* The default branch may have no known name, and then any target may be it. */
static gboolean
has_other_target(const json_t *tips, const json_t *facts)
{
    const char *target = fl_branch_get_name(fl_json_get_string(facts, "target") ?: "")
                             ?: fl_branch_get_name(fl_json_get_string(facts, "branch") ?: "");

    for (gsize i = 0; target != NULL && i < json_array_size(tips); i++) {
        if (g_str_equal(fl_json_get_string(json_array_get(tips, i), "name") ?: target, target))
            return FALSE;
    }
    return target != NULL;
}

static void
find_base(FlRequestBuild *self)
{
    g_autoptr(GArray) commits =
        fl_read_tested_commits(self->store, fl_json_get(self->facts, "revisions"));
    g_autoptr(json_t) tips = fl_read_tips(self->store);
    gboolean any_named = FALSE;
    json_t *tip = NULL;
    gsize i = 0;

    if (json_array_size(tips) == 0)
        json_array_append_new(tips, json_pack("{s:s}", "branch", FL_DEFAULT_BRANCH));
    self->other_target = has_other_target(tips, self->facts);
    json_array_foreach (tips, i, tip)
        any_named |= is_named(tip, self->facts);
    json_array_foreach (tips, i, tip) {
        if (any_named && !is_named(tip, self->facts))
            continue;

        g_autoptr(FlBase) base =
            fl_base_new(commits, fl_json_get_integer(self->facts, "start"),
                        fl_json_get_integer(tip, "tip"), fl_read_parents, self->store);

        if (self->base != NULL && fl_base_get_commit(base) <= fl_base_get_commit(self->base))
            continue;
        g_clear_pointer(&self->base, fl_base_free);
        self->base = g_steal_pointer(&base);
        self->branch = g_string_chunk_insert(self->strings, fl_json_get_string(tip, "branch"));
    }
}

FlRequestBuild *
fl_request_build_new(const FlCall *call, json_t *facts)
{
    FlRequestBuild self = {
        call->store,
        call->project,
        json_incref(facts),
        .strings = g_string_chunk_new(4096),
        .neighbours = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)fl_neighbours_free),
        .witnesses = g_hash_table_new_full(NULL, NULL, NULL, free_witness),
        .cases = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref),
    };

    find_base(&self);
    self.namesakes =
        fl_read_namesakes(self.store, fl_json_get_string(facts, "configuration"), self.branch);
    return g_memdup2(&self, sizeof self);
}

FlRequestBuild *
fl_request_build_new_unstored(const FlCall *call)
{
    const char *build = fl_call_get_string(call, "build");
    g_autoptr(json_t) settings = fl_store_dup_project(call->store, call->project);
    g_autoptr(FlNames) names =
        build != NULL ? fl_names_new(fl_json_get(settings, "name_rules"), NULL) : NULL;
    g_autoptr(FlIdentity) identity =
        names != NULL ? fl_names_identify(names, "", build, "Pull Request", NULL) : NULL;
    g_autoptr(json_t) facts = json_pack(
        "{s:I, s:s, s:s?, s:s?, s:[{s:s?}]}", "start",
        (json_int_t)(fl_call_get_integer(call, "start") ?: g_get_real_time() / G_USEC_PER_SEC),
        "pull_request", fl_call_get_string(call, "pull_request") ?: "", "configuration",
        identity != NULL ? identity->name : NULL, "target", fl_call_get_string(call, "branch"),
        "revisions", "hash", fl_call_get_string(call, "revision"));

    return fl_request_build_new(call, facts);
}

void
fl_request_build_free(FlRequestBuild *self)
{
    json_decref(self->facts);
    fl_base_free(self->base);
    g_array_unref(self->namesakes);
    g_string_chunk_free(self->strings);
    g_hash_table_unref(self->neighbours);
    g_hash_table_unref(self->witnesses);
    g_hash_table_unref(self->cases);
    json_decref(self->merges);
    g_free(self);
}

gint64
fl_request_build_get_namesake(const FlRequestBuild *self)
{
    return self->namesakes->len > 0 ? g_array_index(self->namesakes, gint64, 0) : 0;
}

gint64
fl_request_build_get_project(const FlRequestBuild *self)
{
    return self->project;
}

gint64
fl_request_build_get_start(const FlRequestBuild *self)
{
    return fl_json_get_integer(self->facts, "start");
}

/* A push of a commit that the repository lacks may be the request's own. It is, if the request has
 * that revision. And a repository that has the request would have the branch's earlier commits. */
static gboolean
may_be_of_topic(const FlRequestBuild *self, gint64 build, gint64 start)
{
    g_autoptr(json_t) revision = fl_read_unplaced_revision(self->store, build);
    json_t *own = NULL;
    gsize i = 0;

    if (revision == NULL)
        return FALSE;
    json_array_foreach (fl_json_get(self->facts, "revisions"), i, own) {
        if (json_equal(fl_json_get(own, "hash"), fl_json_get(revision, "hash")))
            return TRUE;
    }
    return fl_base_get_commit(self->base) != 0 && start <= fl_request_build_get_start(self);
}

static FlRelation
relate(gint64 build, gpointer data)
{
    const FlRequestBuild *self = data;
    gint64 start = 0;
    g_autoptr(GArray) commits = fl_read_build_commits(self->store, build, &start);
    FlRelation relation = fl_base_relate(self->base, commits, start);
    gboolean by_clock = relation == FL_RELATION_EARLIER || relation == FL_RELATION_LATER;

    return by_clock && may_be_of_topic(self, build, start) ? FL_RELATION_APART : relation;
}

static const FlNeighbours *
get_neighbours(gint64 configuration, gpointer data)
{
    FlRequestBuild *self = data;
    FlNeighbours *found = g_hash_table_lookup(self->neighbours, GSIZE_TO_POINTER(configuration));

    if (found == NULL) {
        g_autoptr(GArray) builds = fl_list_builds(self->store, configuration, TRUE);

        found = fl_neighbours_new(builds, fl_json_get_integer(self->facts, "start"), relate, self);
        g_hash_table_insert(self->neighbours, GSIZE_TO_POINTER(configuration), found);
    }
    return found;
}

static char *
dup_key(const char *cause, gint64 test)
{
    return g_strdup_printf("%s %" G_GINT64_FORMAT, cause ?: "", test);
}

static const Witness *
get_witness(FlRequestBuild *self, gint64 build)
{
    Witness *witness = g_hash_table_lookup(self->witnesses, GSIZE_TO_POINTER(build));

    if (witness != NULL)
        return witness;
    witness = g_new(Witness, 1);
    *witness = (Witness){fl_dup_results(build, NULL, self->store),
                         fl_read_shown_causes(self->store, build, self->strings),
                         g_hash_table_new(NULL, NULL),
                         g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    for (guint i = witness->shown->len; i-- > 0;) {
        FlShownCause *shown = &g_array_index(witness->shown, FlShownCause, i);

        g_hash_table_insert(witness->by_test, GSIZE_TO_POINTER(shown->test), shown);
        g_hash_table_insert(witness->by_cause, dup_key(shown->cause, shown->test), shown);
    }
    g_hash_table_insert(self->witnesses, GSIZE_TO_POINTER(build), witness);
    return witness;
}

static FlCaseStatus
get_case_status(FlRequestBuild *self, guint32 list, const char *name)
{
    if (!g_hash_table_contains(self->cases, GUINT_TO_POINTER(list))) {
        g_autofree char *text = fl_store_dup_cases(self->store, list);

        g_hash_table_insert(self->cases, GUINT_TO_POINTER(list), fl_cases_dup_table(text));
    }
    return fl_cases_look_up(g_hash_table_lookup(self->cases, GUINT_TO_POINTER(list)), name);
}

static FlCaseRun
get_run(gint64 build, const FlFailedCase *failed, gpointer data)
{
    FlRequestBuild *self = data;
    const Witness *witness = get_witness(self, build);
    const FlWinner *winner = fl_results_get(witness->results, failed->test);
    const FlShownCause *any = g_hash_table_lookup(witness->by_test, GSIZE_TO_POINTER(failed->test));
    g_autofree char *key = dup_key(self->cause, failed->test);
    FlCaseRun run = {g_hash_table_contains(witness->by_cause, key), FL_OUTCOME_UNTESTED};

    if (failed->test == 0)
        run.outcome = fl_outcome_judge_build_step(witness->results->parts);
    if (winner == NULL)
        return run;
    run.outcome = fl_outcome_judge_result(winner);
    run.ending = winner->attempt.status;
    if (failed->name != NULL)
        run.status = get_case_status(
            self,
            any != NULL ? any->cases
                        : fl_store_get_digest_cases(self->store, winner->attempt.digest),
            failed->name);
    return run;
}

static GArray *
list_pairs(gpointer data)
{
    const FlRequestBuild *self = data;

    return fl_read_showing_pairs(self->store, self->cause, self->branch);
}

static gboolean
is_flaky_test(gint64 test, gpointer data)
{
    const FlRequestBuild *self = data;

    return fl_read_is_flaky_test(self->store, self->cause, self->branch, test);
}

static gboolean
is_merged_in_range(gpointer data)
{
    FlRequestBuild *self = data;
    json_t *revision = NULL;
    gsize i = 0;

    if (self->merges == NULL) {
        self->merges = fl_read_request_commits(self->store, self->project,
                                               fl_json_get_string(self->facts, "pull_request"));
        json_array_foreach (fl_json_get(self->facts, "revisions"), i, revision)
            json_array_append(self->merges, fl_json_get(revision, "hash"));
    }
    return fl_read_is_in_range(self->store, self->cause, self->merges);
}

static GArray *
list_other_builds(gint64 from, gint64 until, gpointer data)
{
    FlRequestBuild *self = data;
    g_autoptr(json_t) rows = fl_read_other_builds(self->store, self->cause,
                                                  fl_json_get_string(self->facts, "pull_request"),
                                                  self->branch, from, until);
    GArray *builds = g_array_new(FALSE, FALSE, sizeof(FlOtherBuild));
    json_t *row = NULL;
    gsize i = 0;

    json_array_foreach (rows, i, row) {
        FlOtherBuild build = {
            fl_json_get_integer(row, "id"),
            g_string_chunk_insert_const(self->strings, fl_json_get_string(row, "request"))};

        g_array_append_val(builds, build);
    }
    return builds;
}

static gboolean
admit_unrelated(gint64 build, GHashTable *taken, gpointer data)
{
    const FlRequestBuild *self = data;
    g_autoptr(GArray) commits = fl_read_build_commits(self->store, build, &(gint64){0});

    return fl_base_admit_unrelated(self->base, commits, taken);
}

FlRuling
fl_request_build_judge(FlRequestBuild *self, const char *cause, FlStandingCase subject)
{
    static const FlSurroundings surroundings = {
        relate,        get_neighbours,     get_run,           list_pairs,
        is_flaky_test, is_merged_in_range, list_other_builds, admit_unrelated};
    g_autoptr(GArray) spans = fl_read_spans(self->store, cause, self->branch);
    FlCauseStatus status = fl_store_get_branch_status(self->store, cause, self->branch);

    self->cause = cause;
    subject.start = fl_json_get_integer(self->facts, "start");
    subject.request = fl_json_get_string(self->facts, "pull_request");
    subject.has_base = fl_base_get_commit(self->base) != 0;
    subject.other_target = self->other_target;
    subject.flaky = status.flaky;
    subject.perhaps_flaky = status.perhaps_flaky;
    subject.spans = spans;
    subject.namesakes = self->namesakes;
    subject.ask = &surroundings;
    subject.data = self;
    return fl_standing_judge(&subject);
}

const GArray *
fl_request_build_get_before(FlRequestBuild *self)
{
    return self->namesakes->len > 0
               ? get_neighbours(g_array_index(self->namesakes, gint64, 0), self)->before
               : NULL;
}

GArray *
fl_request_build_list_expected(FlRequestBuild *self)
{
    const GArray *before = fl_request_build_get_before(self);
    g_autoptr(GPtrArray) runs = g_ptr_array_new();

    for (guint i = 0; before != NULL && i < MIN(before->len, FL_EXPECTING_BUILDS); i++)
        g_ptr_array_add(runs, get_witness(self, g_array_index(before, FlNeighbour, i).id)->results);
    return fl_dropped_list_expected(runs);
}
