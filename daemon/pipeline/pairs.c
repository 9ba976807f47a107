/* Reads a configuration's tracks as what they say of one cause. */
#include "daemon/pipeline/stages.h"
#include "schema/findings.h"
#include "schema/logs.h"
#include "schema/tracks.h"

/* A package that so many finished builds in a row have left out was turned off. Fewer may have run
 * out of time. */
#define LEFT_OUT_BUILDS 3

typedef struct {
    FlProject *project;
    GArray *signatures;
    const FlConfiguration *configuration;
    GPtrArray *pairs; /* of FlPair */
} Cause;

static gint64
build_at(const FlConfiguration *configuration, guint position)
{
    return ((const FlBuild *)g_ptr_array_index(configuration->builds, position))->id;
}

static gint64
find_member(const Cause *cause, const FlTrackIter *streak)
{
    return fl_track_iter_find(streak, (const gint64 *)cause->signatures->data,
                              cause->signatures->len);
}

/* A test that fails in another case may still show that this cause's case passes, or is off. */
static FlOutcome
judge_other(const Cause *cause, const FlPair *pair, gint64 test, const FlTrackIter *streak,
            const char *name)
{
    gint64 first = build_at(pair->configuration, streak->first);
    gint64 last = build_at(pair->configuration, streak->first + streak->count - 1);
    FlCaseStatus status = fl_project_get_case_status(cause->project, first, test, name);

    if (status != fl_project_get_case_status(cause->project, last, test, name))
        return FL_OUTCOME_OTHER;
    if (status == FL_CASE_PASSED)
        return FL_OUTCOME_PASS;
    return status == FL_CASE_OFF ? FL_OUTCOME_OFF : FL_OUTCOME_OTHER;
}

/* What is known of the case from passing logs, the one that is kept now included. */
static json_t *
dup_case_runs(const Cause *cause, const FlConfiguration *configuration, gint64 test,
              const char *name)
{
    FlStore *store = cause->project->store;
    json_t *runs = fl_store_dup_case_runs(store, configuration->id, test, name);
    gint64 known = fl_json_get_integer(json_array_get(runs, json_array_size(runs) - 1), "until");
    gint64 id = 0;
    g_autoptr(GBytes) log = fl_store_dup_passing_log(store, configuration->id, test, &id);

    for (guint i = configuration->builds->len; log != NULL && i-- > 0;) {
        const FlBuild *build = g_ptr_array_index(configuration->builds, i);

        if (build->start <= known)
            break;
        if (build->id != id)
            continue;

        json_t *run =
            json_pack("{sI sI ss sI si}", "configuration", (json_int_t)configuration->id, "test",
                      (json_int_t)test, "name", name, "until", (json_int_t)build->start, "off",
                      fl_log_get_case_status(log, name) == FL_CASE_OFF);

        json_array_append(cause->project->case_runs, run);
        json_array_append_new(runs, run);
    }
    return runs;
}

/* A test passes too while its failing case is switched off. */
static void
add_passes(const Cause *cause, FlPair *pair, gint64 test, const FlTrackIter *streak,
           const char *name)
{
    g_autoptr(json_t) runs = dup_case_runs(cause, pair->configuration, test, name);
    gsize run = 0;

    for (guint i = streak->first; i < streak->first + streak->count; i++) {
        const FlBuild *build = g_ptr_array_index(pair->configuration->builds, i);

        while (run + 1 < json_array_size(runs) &&
               fl_json_get_integer(json_array_get(runs, run), "until") < build->start)
            run++;
        fl_pair_append(pair,
                       fl_json_get_integer(json_array_get(runs, run), "off") ? FL_OUTCOME_OFF
                                                                             : FL_OUTCOME_PASS,
                       1);
    }
}

/* Whether STREAK is just the newest build, which has yet to send some of its files of tests. */
static gboolean
is_arriving(const Cause *cause, const FlConfiguration *configuration, const FlTrackIter *streak)
{
    FlStore *store = cause->project->store;

    return streak->first > 0 && streak->first + 1 == configuration->builds->len &&
           fl_store_count_test_parts(store, build_at(configuration, streak->first)) <
               fl_store_count_test_parts(store, build_at(configuration, streak->first - 1));
}

/* Whether STREAK, of builds that left the test's subproject out, shows that it was turned off. The
 * newest build may still be arriving, and some configurations test only what has changed. */
static gboolean
is_turned_off(const FlConfiguration *configuration, const FlTrack *track, const FlTrackIter *streak)
{
    guint finished = streak->count - (streak->first + streak->count == configuration->builds->len);
    guint longest_gap = 0;

    for (FlTrackIter gap = {0};
         finished >= LEFT_OUT_BUILDS && fl_track_next(track, &gap) && gap.first < streak->first;) {
        if (gap.outcome == FL_OUTCOME_LEFT_OUT && gap.first > 0)
            longest_gap = MAX(longest_gap, gap.count);
    }
    return finished >= LEFT_OUT_BUILDS * (1 + longest_gap);
}

/* The case that shows the cause in TRACK; NULL if it has none, or if that can change no outcome. */
static char *
dup_case(const Cause *cause, const FlTrack *track, const FlTrackIter *last_failure)
{
    for (FlTrackIter streak = {0}; fl_track_next(track, &streak);) {
        if (streak.outcome == FL_OUTCOME_FAIL
                ? find_member(cause, &streak) == 0
                : streak.outcome == FL_OUTCOME_PASS && streak.first > last_failure->first)
            return fl_store_dup_case(cause->project->store,
                                     build_at(cause->configuration, last_failure->first),
                                     track->test, find_member(cause, last_failure));
    }
    return NULL;
}

static void
add_test_streaks(const Cause *cause, FlPair *pair, const FlTrack *track,
                 const FlTrackIter *last_failure)
{
    g_autofree char *name = dup_case(cause, track, last_failure);

    for (FlTrackIter streak = {0}; fl_track_next(track, &streak);) {
        FlOutcome outcome = streak.outcome;

        if (outcome == FL_OUTCOME_FAIL && find_member(cause, &streak) == 0)
            outcome = name != NULL ? judge_other(cause, pair, track->test, &streak, name)
                                   : FL_OUTCOME_OTHER;
        else if (outcome == FL_OUTCOME_ABSENT && is_arriving(cause, pair->configuration, &streak))
            outcome = FL_OUTCOME_UNTESTED;
        else if (outcome == FL_OUTCOME_LEFT_OUT)
            outcome = is_turned_off(pair->configuration, track, &streak) ? FL_OUTCOME_ABSENT
                                                                         : FL_OUTCOME_UNTESTED;
        if (streak.outcome == FL_OUTCOME_PASS && name != NULL && streak.first > last_failure->first)
            add_passes(cause, pair, track->test, &streak, name);
        else
            fl_pair_append(pair, outcome, streak.count);
    }
}

/* An error's history is that of its own step in its own subproject, whatever the others did. */
static void
add_step_streaks(const Cause *cause, FlPair *pair, const FlTrack *track,
                 const FlTrackIter *last_failure)
{
    g_autoptr(GArray) outcomes = fl_store_list_step_outcomes(
        cause->project->store, pair->configuration->id,
        build_at(pair->configuration, last_failure->first + last_failure->count - 1),
        find_member(cause, last_failure));

    for (FlTrackIter streak = {0}; fl_track_next(track, &streak);) {
        gboolean shown = find_member(cause, &streak) != 0;

        for (guint i = streak.first; i < streak.first + streak.count; i++) {
            FlOutcome outcome = i < outcomes->len ? (FlOutcome)g_array_index(outcomes, gint64, i)
                                                  : FL_OUTCOME_UNTESTED;

            fl_pair_append(pair, shown ? FL_OUTCOME_FAIL : outcome, 1);
        }
    }
}

static void
add_pair(const char *test, const FlTrack *track, gpointer data)
{
    const Cause *cause = data;
    FlTrackIter last_failure = {0};
    FlTrackIter iter = {0};

    while (fl_track_next(track, &iter)) {
        if (find_member(cause, &iter) != 0)
            last_failure = iter;
    }
    if (last_failure.count == 0 || iter.first + iter.count != cause->configuration->builds->len)
        return;

    FlPair *pair = fl_pair_new(cause->configuration, test);

    pair->test_id = track->test;
    if (test != NULL)
        add_test_streaks(cause, pair, track, &last_failure);
    else
        add_step_streaks(cause, pair, track, &last_failure);
    g_ptr_array_add(cause->pairs, pair);
}

GPtrArray *
fl_project_list_pairs(FlProject *project, GArray *signatures, gint64 configuration)
{
    Cause cause = {project, signatures, fl_project_get_configuration(project, configuration),
                   g_ptr_array_new_with_free_func((GDestroyNotify)fl_pair_free)};

    fl_store_foreach_track(project->store, signatures, configuration, add_pair, &cause);
    return cause.pairs;
}
