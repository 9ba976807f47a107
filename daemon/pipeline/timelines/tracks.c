#include "daemon/pipeline/timelines/tracks.h"

#include "classifiers/branches/lineage.h"
#include "classifiers/builds/outcomes.h"
#include "classifiers/builds/parts.h"
#include "classifiers/builds/rhythm.h"
#include "classifiers/history/rest.h"
#include "daemon/pipeline/warnings/reports.h"
#include "schema/conclusions/builds.h"
#include "schema/conclusions/configurations.h"
#include "schema/conclusions/incidents.h"
#include "schema/conclusions/needs.h"
#include "schema/conclusions/occurrences.h"
#include "schema/conclusions/tracks.h"
#include "schema/facts/tests.h"
#include "web/routes/results.h"

/* A track, and what the builds that changed have done to it. */
typedef struct {
    FlTrack *track;
    FlTurn turn;     /* the most that any did */
    guint failures;  /* that made its last streak longer, */
    guint last_fail; /* and the position of the last of those */
} Update;

static FlOutcome
judge_absence(FlStore *store, const FlBuildEntry *build, const FlResults *results, gint64 test)
{
    g_autofree char *name = NULL;
    g_autofree char *package = NULL;

    /* The quick way out, for a build that has only sent its update step. */
    if (fl_parts_count(results->parts, FL_PART_TEST) +
                fl_parts_count(results->parts, FL_PART_MEMCHECK) ==
            0 ||
        !fl_store_describe_test(store, test, &name, &package))
        return FL_OUTCOME_UNTESTED;
    return fl_outcome_judge_absence(results->parts, build->tested, build->outage, name, package);
}

/* SHOWN is NULL if the build has no notice of TRACK's test in its lane. */
static FlRun
read_notice_run(const FlEdition *edition, const FlBuildEntry *build, const FlResults *results,
                const FlShown *shown, const FlTrack *track)
{
    const FlWinner *winner = fl_results_get(results, track->test);

    if (shown != NULL)
        return (FlRun){FL_OUTCOME_FAIL, 0, shown->signatures->len,
                       (const guint32 *)shown->signatures->data};
    if (track->test == 0)
        return (FlRun){build->tested && !build->outage ? FL_OUTCOME_PASS : FL_OUTCOME_UNTESTED};
    return (FlRun){winner != NULL ? fl_outcome_judge_result(winner)
                                  : judge_absence(edition->store, build, results, track->test)};
}

/* Output that was cut, or that did not come, may have held any report. */
static FlRun
read_report_run(const FlEdition *edition, const FlResults *results, const FlShown *shown,
                const FlWinner *winner)
{
    FlOutcome outcome = fl_outcome_judge_result(winner);

    if (outcome == FL_OUTCOME_PASS && !fl_reports_are_known(edition, results, winner))
        outcome = FL_OUTCOME_UNTESTED;
    if (shown == NULL)
        return (FlRun){outcome};
    return (FlRun){outcome == FL_OUTCOME_PASS ? FL_OUTCOME_FAIL : FL_OUTCOME_OTHER, 0,
                   shown->signatures->len, (const guint32 *)shown->signatures->data};
}

static FlRun
read_run(const FlEdition *edition, const FlBuildEntry *build, const FlResults *results,
         GHashTable *shown_by_track, const FlTrack *track)
{
    gint64 test = track->test;
    const FlShown *shown = g_hash_table_lookup(shown_by_track, fl_track_key(test, track->lane));
    const FlWinner *winner = fl_results_get(results, test);

    if (track->lane == FL_FINDING_REPORT && winner != NULL)
        return read_report_run(edition, results, shown, winner);
    if (track->lane != FL_LANE_OF_FAILURES)
        return read_notice_run(edition, build, results, shown, track);
    if (shown != NULL)
        return (FlRun){
            winner != NULL && winner->attempt.status == FL_STATUS_PASSED ? FL_OUTCOME_RETRIED
                                                                         : FL_OUTCOME_FAIL,
            shown->cases, shown->signatures->len, (const guint32 *)shown->signatures->data};
    if (test == 0)
        return (FlRun){fl_parts_have_compiled(results->parts) ? FL_OUTCOME_PASS
                                                              : FL_OUTCOME_UNTESTED};
    if (winner == NULL)
        return (FlRun){judge_absence(edition->store, build, results, test)};

    FlRun run = {fl_outcome_judge_result(winner)};

    if (run.outcome == FL_OUTCOME_PASS)
        run.cases = fl_cache_get_digest_cases(edition->cache, winner->attempt.digest);
    return run;
}

static void
note_turn(Update *update, guint position, const FlRun *run)
{
    FlTurn turn = fl_rest_judge_turn(update->track, position, run);

    update->turn = MAX(update->turn, turn);
    if (turn == FL_TURN_LONGER) {
        update->failures++;
        update->last_fail = position;
    }
}

/* Puts the builds at positions FROM to TO, TO excluded, at the end of each of UPDATES. */
static void
extend(const FlEdition *edition, GPtrArray *updates, const GArray *builds, guint from, guint to)
{
    g_autoptr(GArray) tests = g_array_new(FALSE, FALSE, sizeof(gint64));

    for (guint i = 0; i < updates->len; i++)
        g_array_append_val(tests, ((Update *)updates->pdata[i])->track->test);
    for (guint position = from; position < to && updates->len > 0; position++) {
        const FlBuildEntry *build = &g_array_index(builds, FlBuildEntry, position);
        g_autoptr(FlResults) results = fl_dup_results(build->id, tests, edition->store);
        g_autoptr(GHashTable) shown = fl_store_dup_shown(edition->store, build->id);

        for (guint i = 0; i < updates->len; i++) {
            Update *update = updates->pdata[i];
            FlRun run = read_run(edition, build, results, shown, update->track);

            if (update->turn != FL_TURN_CHANGED)
                note_turn(update, position, &run);
            if (position == from)
                fl_track_truncate(update->track, from);
            fl_track_append(update->track, &run);
        }
    }
}

/* A track's key to its Update, in which TRACKS now cover BUILDS. AT_THE_END: the change is only
 * that the newest build has grown, or that builds have followed it. */
static GHashTable *
update_tracks(const FlEdition *edition, GPtrArray *tracks, const GArray *builds, guint from,
              gboolean at_the_end)
{
    GHashTable *by_track = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    g_autoptr(GPtrArray) fresh = g_ptr_array_new();

    for (guint i = 0; i < tracks->len; i++) {
        FlTrack *track = tracks->pdata[i];
        Update *update = g_new0(Update, 1);

        update->track = track;
        if (!at_the_end || track->words->len == 0) {
            update->turn = FL_TURN_CHANGED;
            fl_track_truncate(track, from);
        }
        g_hash_table_insert(by_track, fl_track_key(track->test, track->lane), update);
        g_ptr_array_add(all, update);
        if (track->words->len == 0)
            g_ptr_array_add(fresh, update);
    }
    extend(edition, fresh, builds, 0, from);
    extend(edition, all, builds, from, builds->len);
    return by_track;
}

/* Whether SHOWING's test has failed on with it, and is the first of its cause to say so. */
static gboolean
has_lengthened(const FlShowing *showing, const Update *update, GHashTable *counted)
{
    FlRun run = fl_track_get_run(update->track, update->last_fail);

    return update->failures > 0 && fl_run_find(&run, &showing->signature, 1) != 0 &&
           g_hash_table_add(counted, g_strdup_printf("%" G_GINT64_FORMAT " %" G_GINT64_FORMAT,
                                                     showing->leader, showing->test));
}

static void
raise_needs(FlStore *store, gint64 configuration, const GArray *showings, GHashTable *updates,
            const GArray *builds, gint64 news)
{
    g_autoptr(GHashTable) raised = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) counted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (guint i = 0; i < showings->len; i++) {
        const FlShowing *showing = &g_array_index(showings, FlShowing, i);
        const Update *update =
            g_hash_table_lookup(updates, fl_track_key(showing->test, showing->lane));

        if (update == NULL || update->turn == FL_TURN_NONE)
            continue;
        if (update->turn == FL_TURN_CHANGED || !showing->resting) {
            if (g_hash_table_add(raised, GSIZE_TO_POINTER(showing->signature)))
                fl_store_raise_need(store, showing->signature, FL_NEED_ANALYSIS, news);
        } else if (has_lengthened(showing, update, counted)) {
            fl_store_lengthen_incident(
                store, showing->signature, configuration, update->failures,
                g_array_index(builds, FlBuildEntry, update->last_fail).start);
        }
    }
}

/* What fails in a configuration's last build is what is failing now. */
static void
update_rhythm(FlStore *store, gint64 configuration, const GArray *builds)
{
    FlRhythm rhythm = fl_store_get_rhythm(store, configuration);
    gint64 was_last = rhythm.last_build;

    fl_rhythm_measure(&rhythm, builds);
    fl_store_set_rhythm(store, &rhythm);
    if (rhythm.last_build == was_last)
        return;
    fl_store_raise_needs_of_build(store, was_last, FL_NEED_COUNTS, 0);
    fl_store_raise_needs_of_build(store, rhythm.last_build, FL_NEED_COUNTS, 0);
}

static gboolean
is_same_build(const GArray *before, const GArray *builds, guint position)
{
    return position < MIN(before->len, builds->len) &&
           g_array_index(before, gint64, position) ==
               g_array_index(builds, FlBuildEntry, position).id;
}

/* See update_tracks(). */
static gboolean
is_at_the_end(const GArray *before, const GArray *builds, guint from)
{
    return (from == before->len ||
            (from + 1 == before->len && is_same_build(before, builds, from))) &&
           fl_lineage_goes_on(builds, from);
}

/* The start of the oldest build from position FROM on that is news, or 0. */
static gint64
find_news(const GArray *builds, guint from, GHashTable *changed)
{
    gpointer start = NULL;

    for (guint i = from; i < builds->len && start == NULL; i++)
        start = g_hash_table_lookup(changed,
                                    GSIZE_TO_POINTER(g_array_index(builds, FlBuildEntry, i).id));
    return (gint64)GPOINTER_TO_SIZE(start);
}

gboolean
fl_tracks_update(FlEdition *edition, gint64 configuration, GHashTable *changed, GError **error)
{
    FlStore *store = edition->store;
    guint from = 0;

    fl_store_begin_read(store);

    g_autoptr(GArray) before = fl_store_list_timeline(store, configuration);
    g_autoptr(GArray) builds = fl_list_builds(store, configuration, TRUE);

    while (is_same_build(before, builds, from) &&
           !g_hash_table_contains(changed, GSIZE_TO_POINTER(g_array_index(before, gint64, from))))
        from++;
    if (from == before->len && from == builds->len)
        return fl_edition_commit(edition, error);

    g_autoptr(GPtrArray) tracks = fl_store_list_tracks(store, configuration);
    g_autoptr(GArray) showings = fl_store_list_showings(store, configuration);
    g_autoptr(GHashTable) updates =
        update_tracks(edition, tracks, builds, from, is_at_the_end(before, builds, from));

    if (!fl_edition_commit(edition, error))
        return FALSE;
    fl_cache_forget_configuration(edition->cache, configuration);
    fl_store_begin(store);
    fl_store_set_timeline(store, configuration, builds, from);
    fl_store_set_tracks(store, configuration, tracks);
    update_rhythm(store, configuration, builds);
    raise_needs(store, configuration, showings, updates, builds, find_news(builds, from, changed));
    return fl_edition_commit(edition, error);
}
