#include "schema/conclusions/causes.h"

#include "schema/conclusions/findings.h"
#include "schema/conclusions/incidents.h"
#include "schema/conclusions/investigations.h"
#include "schema/conclusions/occurrences.h"
#include "schema/db/kinds.h"
#include "schema/db/pack.h"

/* The rows x of a tally that are of the cause ?1. */
#define OF_CAUSE(tally)                                                                            \
    "FROM signature s CROSS JOIN " tally " x ON x.signature = s.id AND s.cause = ?1 "

#define SEEN(end)                                                                                  \
    "(SELECT " end "((SELECT " end "(start) FROM signature_build "                                 \
    "  WHERE (signature, off_branch) = (s.id, ?2))) FROM signature s WHERE s.cause = ?1)"

gint64
fl_store_count_active_causes(FlStore *store)
{
    return fl_select_int(store,
                         "SELECT count(*) FROM cause c WHERE state = 'active' AND " IS_FAILURE);
}

static void
count_failures(FlStore *store, const char *cause, gint64 blocked_since, FlTally *tally)
{
    // clang-format off
    g_autoptr(FlQuery) q = fl_query(store,
        "SELECT sum(failures), count(DISTINCT configuration), "
        "(SELECT count(DISTINCT test) " OF_CAUSE("signature_test") "WHERE test != 0), "
        "(SELECT count(DISTINCT request) " OF_CAUSE("signature_request") "WHERE start > ?2) "
        OF_CAUSE("signature_configuration"),
        FL_TEXT(cause), FL_INT(blocked_since));
    // clang-format on

    if (!fl_query_next(q))
        return;
    tally->failures = (guint)fl_query_int(q, 0);
    tally->configuration_count = (guint)fl_query_int(q, 1);
    tally->test_count = (guint)fl_query_int(q, 2);
    tally->blocked_requests = (guint)fl_query_int(q, 3);
}

gboolean
fl_store_count_cause(FlStore *store, const char *cause, gint64 leader, gint64 blocked_since,
                     FlTally *tally)
{
    FlSighting newest = fl_store_find_last_sighting(store, leader, FALSE);

    if (newest.failure == 0)
        newest = fl_store_find_last_sighting(store, leader, TRUE);
    *tally = (FlTally){leader, .failure = newest.failure, .ordinal = newest.ordinal,
                       .test = newest.test};
    count_failures(store, cause, blocked_since, tally);

    g_autoptr(FlQuery) q = fl_query(
        store, "SELECT kind, " SEEN("min") ", " SEEN("max") " FROM signature WHERE id = ?3",
        FL_TEXT(cause), FL_INT(tally->failures == 0), FL_INT(leader));

    if (newest.failure == 0 || !fl_query_next(q))
        return FALSE;
    tally->in_requests =
        tally->failures == 0 &&
        fl_select_int(
            store,
            "SELECT 1 " OF_CAUSE("signature_build") "CROSS JOIN build b ON b.id = x.build "
                                                    "WHERE b.pull_request NOT NULL",
            FL_TEXT(cause)) != 0;
    tally->kind = (FlFindingKind)fl_query_int(q, 0);
    tally->first_seen = fl_query_int(q, 1);
    tally->last_seen = fl_query_int(q, 2);
    return TRUE;
}

GStrv
fl_store_dup_shown_branches(FlStore *store, const char *cause)
{
    return fl_select_strv(store,
                          "SELECT DISTINCT branch " OF_CAUSE(
                              "signature_configuration") "CROSS JOIN configuration c ON c.id = "
                                                         "x.configuration ORDER BY 1",
                          FL_TEXT(cause));
}

GStrv
fl_store_dup_cause_branches(FlStore *store, const char *cause)
{
    return fl_select_strv(store, "SELECT branch FROM cause_branch WHERE cause = ?1 ORDER BY branch",
                          FL_TEXT(cause));
}

static void
drop_branch_states(FlStore *store, const char *cause)
{
    fl_exec(store, "DELETE FROM edition_cause_branch WHERE (edition, cause) = (edition(), ?1)",
            FL_TEXT(cause));
}

static void
set_branch_states(FlStore *store, const char *cause, const GArray *states)
{
    drop_branch_states(store, cause);
    for (guint i = 0; i < states->len; i++) {
        const FlBranchState *state = &g_array_index(states, FlBranchState, i);

        fl_exec(store,
                "INSERT INTO edition_cause_branch VALUES (edition(), ?1, ?2, ?3, ?4, nullif(?5, "
                "0), ?6, ?7, ?8)",
                FL_TEXT(cause), FL_TEXT(state->branch), FL_TEXT(fl_state_to_string(state->state)),
                FL_INT(state->flaky), FL_REAL(state->rate), FL_INT(state->lacks_fix),
                FL_INT(state->incident), FL_INT(state->perhaps_flaky));
    }
}

static void
set_history(FlStore *store, const char *cause, const FlAnalysis *analysis)
{
    const FlIncident *newest = analysis->incidents->pdata[0];
    g_autoptr(GBytes) resting = fl_pack_numbers(analysis->resting);

    fl_exec(store,
            "UPDATE edition_cause SET state = ?2, flaky = ?3, rate = nullif(?4, 0), "
            "compared_from = ?5, compared_until = ?6, resting = ?7, origin = ?8, onset = ?9, "
            "regression = ?10, ended = ?11, changed_settings = ?12, perhaps_flaky = ?13, standing "
            "= ?14 "
            "WHERE (edition, id) = (edition(), ?1)",
            FL_TEXT(cause), FL_TEXT(fl_state_to_string(analysis->state)), FL_INT(analysis->flaky),
            FL_REAL(analysis->rate), FL_ID(analysis->compared_from),
            FL_ID(analysis->compared_until), FL_BYTES(resting),
            FL_TEXT(fl_origin_to_string(newest->origin)), FL_INT(newest->first_bad.start),
            FL_INT(newest->regression), FL_ID(newest->ended), FL_INT(newest->changes->len),
            FL_INT(analysis->perhaps_flaky), FL_INT(analysis->standing));
    set_branch_states(store, cause, analysis->branches);
}

#define COUNTS                                                                                     \
    "kind, failure, ordinal, first_seen, last_seen, failures, failing, test_count, "               \
    "configuration_count, blocked_requests, title, mark, fingerprint"
#define COUNT_VALUES                                                                               \
    "?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, (SELECT fingerprint FROM signature "     \
    "WHERE id = ?2)"

void
fl_store_set_cause(FlStore *store, const char *cause, const FlTally *tally, const FlCauseName *name,
                   const FlAnalysis *analysis)
{
    fl_exec(store,
            "INSERT INTO edition_cause (edition, id, state, onset, " COUNTS ") "
            "VALUES (edition(), ?1, 'active', ?6, " COUNT_VALUES ") "
            "ON CONFLICT DO UPDATE SET (" COUNTS ") = (" COUNT_VALUES ")",
            FL_TEXT(cause), FL_INT(tally->leader), FL_INT(tally->kind), FL_INT(tally->failure),
            FL_INT(tally->ordinal), FL_INT(tally->first_seen), FL_INT(tally->last_seen),
            FL_INT(tally->failures), FL_INT(tally->failing), FL_INT(tally->test_count),
            FL_INT(tally->configuration_count), FL_INT(tally->blocked_requests),
            FL_TEXT(name->title), FL_TEXT(name->mark));
    if (analysis != NULL)
        set_history(store, cause, analysis);
}

void
fl_store_drop_cause(FlStore *store, const char *cause)
{
    fl_store_drop_incidents(store, cause, 0);
    drop_branch_states(store, cause);
    fl_store_drop_trial_conclusions(store, cause);
    fl_exec(store, "DELETE FROM edition_cause WHERE (edition, id) = (edition(), ?1)",
            FL_TEXT(cause));
}

gboolean
fl_store_withdraw_cause(FlStore *store, const char *cause)
{
    if (fl_store_get_cause_status(store, cause).state == FL_STATE_WITHDRAWN)
        return FALSE;
    fl_store_drop_cause(store, cause);
    return fl_exec(store,
                   "INSERT INTO edition_cause (edition, id, fingerprint, state, kind, failure, "
                   "ordinal, first_seen, last_seen, onset, title) SELECT edition(), i.id, "
                   "i.fingerprint, "
                   "'withdrawn', n.kind, n.failure, n.ordinal, b.start, b.start, b.start, n.title "
                   "FROM cause_id i CROSS JOIN failure f ON f.id = i.anchor "
                   "CROSS JOIN part p ON p.id = f.part CROSS JOIN build b ON b.id = p.build "
                   "CROSS JOIN finding n ON n.failure = f.id AND n.ordinal < ?2 WHERE i.id = ?1 "
                   "ORDER BY abs(n.line - i.anchor_line), n.ordinal LIMIT 1",
                   FL_TEXT(cause), FL_INT(FL_OUTAGE_ORDINAL)) > 0;
}

static FlCauseStatus
read_status(FlQuery *q)
{
    if (!fl_query_next(q))
        return (FlCauseStatus){FL_STATE_NONE};
    return (FlCauseStatus){
        .state = fl_state_from_string(fl_query_text(q, 0)),
        .test_count = (guint)fl_query_int(q, 1),
        .configuration_count = (guint)fl_query_int(q, 2),
        .last_seen = fl_query_int(q, 3),
        .kind = (FlFindingKind)fl_query_int(q, 4),
        .flaky = fl_query_int(q, 5) != 0,
        .regression = fl_query_int(q, 6) != 0,
        .onset = fl_query_int(q, 7),
        .perhaps_flaky = fl_query_int(q, 8) != 0,
        .failures = (guint)fl_query_int(q, 9),
        .standing = fl_query_int(q, 10) != 0,
    };
}

FlCauseStatus
fl_store_get_cause_status(FlStore *store, const char *cause)
{
    g_autoptr(FlQuery) q =
        fl_query(store,
                 "SELECT state, test_count, configuration_count, last_seen, kind, flaky, "
                 "regression, onset, perhaps_flaky, failures, standing FROM cause WHERE id = ?1",
                 FL_TEXT(cause));

    return read_status(q);
}

#define ON_BRANCH(tally)                                                                           \
    OF_CAUSE(tally) "CROSS JOIN configuration k ON k.id = x.configuration AND k.branch = ?2"

FlCauseStatus
fl_store_get_branch_status(FlStore *store, const char *cause, const char *branch)
{
    // clang-format off
    g_autoptr(FlQuery) q = fl_query(store,
        "SELECT y.state, iif(alone, c.test_count, "
        "  (SELECT count(DISTINCT nullif(test, 0)) " ON_BRANCH("signature_pair") ")), "
        "iif(alone, c.configuration_count, "
        "  (SELECT count(DISTINCT k.id) " ON_BRANCH("signature_configuration") ")), "
        "i.last_seen, c.kind, y.flaky, i.regression, i.onset, y.perhaps_flaky, "
        "iif(alone, c.failures, (SELECT sum(failures) " ON_BRANCH("signature_configuration") ")), "
        "c.standing OR (c.cause_kind = 'warning' AND i.last_good IS NULL AND c.test_count = 0) "
        "FROM (SELECT count(*) = 1 AS alone FROM cause_branch WHERE cause = ?1) "
        "CROSS JOIN cause c CROSS JOIN cause_branch y ON y.cause = c.id "
        "CROSS JOIN incident i ON (i.cause, i.incident) = (y.cause, y.incident) "
        "WHERE (c.id, y.branch) = (?1, ?2)",
        FL_TEXT(cause), FL_TEXT(branch));
    // clang-format on

    return read_status(q);
}
