/* What verdicts add up to, the order of causes, and the suspects that are named. */
#include "classifiers/causes/shortlist.h"
#include "classifiers/causes/urgency.h"

#define DAY ((gint64)86400)
#define NOW (100 * DAY)

/* Active for ten days, in two tests of three configurations. */
static FlCauseSummary *
new_cause(const char *id)
{
    FlCauseSummary *cause = fl_cause_summary_new(id);

    cause->status = (FlCauseStatus){FL_STATE_ACTIVE, 2, 3, NOW, .onset = NOW - 10 * DAY};
    cause->category = g_strdup("code");
    return cause;
}

/* The verdict is valid until the next is given. */
static FlCauseVerdict *
give(FlCauseSummary *cause, const char *kind)
{
    FlCauseVerdict verdict = {g_strdup(kind), .last_seen = cause->status.last_seen,
                              .test_count = cause->status.test_count,
                              .configuration_count = cause->status.configuration_count};

    g_array_append_val(cause->verdicts, verdict);
    return &g_array_index(cause->verdicts, FlCauseVerdict, cause->verdicts->len - 1);
}

static void
judge_commit(FlCauseSummary *cause, const char *hash, gboolean confirmed)
{
    FlCauseVerdict *verdict = give(cause, "culprit");

    verdict->commit = g_strdup(hash);
    verdict->confirmed = confirmed;
}

static void
test_later_owner_and_issue_hold(void)
{
    FlCauseSummary *cause = new_cause("a");

    give(cause, "owner")->owner = g_strdup("ada");
    give(cause, "issue")->url = g_strdup("https://example.org/1");
    give(cause, "note");
    give(cause, "owner")->owner = g_strdup("ben");
    give(cause, "issue")->url = g_strdup("https://example.org/2");
    give(cause, "note");

    g_autoptr(FlTriage) triage = fl_triage_new(cause, NOW);

    g_assert_cmpstr(triage->owner, ==, "ben");
    g_assert_cmpstr(triage->issue->url, ==, "https://example.org/2");
    g_assert_cmpuint(triage->notes, ==, 2);
    g_assert_null(fl_urgency_explain_fold(triage));
}

static void
test_empty_owner_takes_it_away(void)
{
    FlCauseSummary *cause = new_cause("a");

    give(cause, "owner")->owner = g_strdup("ada");
    give(cause, "owner")->owner = g_strdup("");

    g_autoptr(FlTriage) triage = fl_triage_new(cause, NOW);

    g_assert_null(triage->owner);
}

static void
test_known_and_culprit_lapse_when_it_comes_back(void)
{
    static const struct {
        gboolean regression;
        gint64 onset;
        gboolean holds;
    } cases[] = {{TRUE, NOW + 1, FALSE}, {TRUE, NOW, TRUE}, {FALSE, NOW + 1, TRUE}};

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        FlCauseSummary *cause = new_cause("a");

        give(cause, "known");
        give(cause, "owner")->owner = g_strdup("ada");
        judge_commit(cause, "c1", TRUE);
        judge_commit(cause, "c2", FALSE);
        cause->status.regression = cases[i].regression;
        cause->status.onset = cases[i].onset;

        g_autoptr(FlTriage) triage = fl_triage_new(cause, NOW);

        g_assert_cmpstr(fl_urgency_explain_fold(triage), ==, cases[i].holds ? "known" : NULL);
        g_assert_cmpint(triage->culprit != NULL, ==, cases[i].holds);
        g_assert_cmpint(fl_triage_rules_out(triage, "c2"), ==, cases[i].holds);
        g_assert_cmpstr(triage->owner, ==, "ada");
    }
}

static void
test_mute_ends_by_date_or_spread(void)
{
    static const struct {
        gint64 until;
        gboolean spreads;
        guint tests;
        guint configurations;
        gboolean holds;
    } cases[] = {
        {NOW + 1, FALSE, 9, 9, TRUE}, {NOW, FALSE, 2, 3, FALSE}, {0, TRUE, 2, 3, TRUE},
        {0, TRUE, 3, 3, FALSE},       {0, TRUE, 2, 4, FALSE},    {NOW + 1, TRUE, 3, 3, FALSE},
        {NOW, TRUE, 2, 3, FALSE},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        FlCauseSummary *cause = new_cause("a");

        /* The mute that it replaced does not return. */
        give(cause, "mute")->until = NOW + DAY;

        FlCauseVerdict *mute = give(cause, "mute");

        mute->until = cases[i].until;
        mute->spreads = cases[i].spreads;
        mute->course = (FlMuteCourse){cases[i].tests, cases[i].configurations, .strayed = NOW};

        g_autoptr(FlTriage) triage = fl_triage_new(cause, NOW);

        g_assert_true(triage->mute == (cases[i].holds ? mute : NULL));
        g_assert_cmpstr(fl_urgency_explain_fold(triage), ==, cases[i].holds ? "muted" : NULL);
    }
}

static void
test_first_end_of_a_mute_is_its_reason(void)
{
    static const struct {
        FlMuteCourse course;
        FlMuteEnd end;
    } cases[] = {
        {{2, 3}, {FL_MUTE_EXPIRED, 50}},
        {{2, 3, .fixed = 20, .returned = 30}, {FL_MUTE_FIXED, 20}},
        {{3, 4, .returned = 30, .strayed = 30}, {FL_MUTE_SPREAD, 30}},
        {{3, 4, .returned = 30}, {FL_MUTE_RETURNED, 30}},
        {{3, 3, .fixed = 20, .strayed = 10}, {FL_MUTE_SPREAD, 10}},
        {{2, 3, .strayed = 10}, {FL_MUTE_EXPIRED, 50}},
        {{9, 9, .fixed = 60}, {FL_MUTE_EXPIRED, 50}},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        FlCauseVerdict mute = {.until = 50,
                               .spreads = TRUE,
                               .test_count = 2,
                               .configuration_count = 3,
                               .course = cases[i].course};
        FlMuteEnd end = fl_mute_find_end(&mute, NOW);

        g_assert_cmpint(end.reason, ==, cases[i].end.reason);
        g_assert_cmpint(end.time, ==, cases[i].end.time);
    }
}

static void
test_later_verdict_on_a_commit_holds(void)
{
    FlCauseSummary *cause = new_cause("a");

    judge_commit(cause, "c0", TRUE);
    judge_commit(cause, "c1", FALSE);
    judge_commit(cause, "c2", FALSE);
    judge_commit(cause, "c1", TRUE);
    judge_commit(cause, "c3", TRUE);
    judge_commit(cause, "c3", FALSE);

    g_autoptr(FlTriage) triage = fl_triage_new(cause, NOW);

    g_assert_cmpstr(triage->culprit->commit, ==, "c1");
    g_assert_cmpuint(triage->ruled_out->len, ==, 2);
    g_assert_cmpstr(triage->ruled_out->pdata[0], ==, "c2");
    g_assert_cmpstr(triage->ruled_out->pdata[1], ==, "c3");
}

static void
test_machine_faults_fold_unless_a_setting_changed(void)
{
    g_autoptr(FlTriage) triage = fl_triage_new(new_cause("a"), NOW);

    g_free(triage->cause->category);
    triage->cause->category = g_strdup("resource");
    g_assert_cmpstr(fl_urgency_explain_fold(triage), ==, "resource");
    triage->cause->status.kind = FL_FINDING_LAUNCHER;
    g_assert_cmpstr(fl_urgency_explain_fold(triage), ==, "launcher");
    triage->cause->changed_settings = TRUE;
    g_assert_null(fl_urgency_explain_fold(triage));
}

static void
test_new_is_active_since_last_night(void)
{
    g_autoptr(FlCauseSummary) cause = new_cause("a");

    cause->status.onset = NOW - DAY;
    g_assert_false(fl_urgency_is_new(cause, NOW));
    cause->status.onset++;
    g_assert_true(fl_urgency_is_new(cause, NOW));
    cause->status.state = FL_STATE_FIXED;
    g_assert_false(fl_urgency_is_new(cause, NOW));
}

static void
test_most_pressing_comes_first(void)
{
    static const struct {
        const char *id;
        const char *verdict;
        FlState state;
        gint64 onset;
        gint64 last_seen;
        gboolean flaky;
        guint failing;
    } order[] = {
        {"new", "issue", FL_STATE_ACTIVE, NOW, NOW, TRUE, 1},
        {"large", "note", FL_STATE_ACTIVE, 1, 2, FALSE, 5},
        {"young", "note", FL_STATE_ACTIVE, 2, NOW, FALSE, 1},
        {"old a", "note", FL_STATE_ACTIVE, 1, NOW, FALSE, 1},
        {"old b", "note", FL_STATE_ACTIVE, 1, NOW, FALSE, 1},
        {"flaky", "note", FL_STATE_ACTIVE, 1, NOW, TRUE, 9},
        {"taken", "issue", FL_STATE_ACTIVE, 1, NOW, FALSE, 9},
        {"just fixed", "issue", FL_STATE_FIXED, 1, NOW, FALSE, 0},
        {"fixed", "note", FL_STATE_FIXED, 2, 3, FALSE, 0},
        {"folded", "known", FL_STATE_ACTIVE, NOW, NOW, FALSE, 9},
    };
    g_autoptr(GPtrArray) triages = g_ptr_array_new_with_free_func((GDestroyNotify)fl_triage_free);

    for (gsize i = G_N_ELEMENTS(order); i-- > 0;) {
        FlCauseSummary *cause = new_cause(order[i].id);

        cause->status = (FlCauseStatus){order[i].state, .last_seen = order[i].last_seen,
                                        .flaky = order[i].flaky, .onset = order[i].onset};
        cause->failing = order[i].failing;
        give(cause, order[i].verdict);
        g_ptr_array_add(triages, fl_triage_new(cause, NOW));
    }
    fl_urgency_sort(triages, NOW);
    for (gsize i = 0; i < G_N_ELEMENTS(order); i++)
        g_assert_cmpstr(((FlTriage *)triages->pdata[i])->cause->id, ==, order[i].id);
}

/* Each letter is a hash. Capitals are of the repository "other", and the rest of "main". */
static FlShortlist *
new_shortlist(const char *letters, gboolean clear)
{
    FlShortlist *shortlist = fl_shortlist_new(clear);

    for (const char *letter = letters; *letter != '\0'; letter++) {
        FlSuspectCommit *suspect = g_new0(FlSuspectCommit, 1);

        suspect->repo = g_strdup(g_ascii_isupper(*letter) ? "other" : "main");
        suspect->hash = g_strndup(letter, 1);
        g_ptr_array_add(shortlist->suspects, suspect);
    }
    return shortlist;
}

static void
assert_shortlist(const FlShortlist *shortlist, const char *letters, gboolean clear)
{
    g_autoptr(GString) hashes = g_string_new(NULL);

    for (guint i = 0; i < shortlist->suspects->len; i++)
        g_string_append(hashes, ((FlSuspectCommit *)shortlist->suspects->pdata[i])->hash);
    g_assert_cmpstr(hashes->str, ==, letters);
    g_assert_cmpint(shortlist->clear, ==, clear);
}

static void
test_ruling_out_the_first_leaves_no_clear_suspect(void)
{
    FlCauseSummary *cause = new_cause("a");

    judge_commit(cause, "b", FALSE);

    g_autoptr(FlTriage) triage = fl_triage_new(cause, NOW);
    g_autoptr(FlShortlist) second = new_shortlist("abc", TRUE);
    g_autoptr(FlShortlist) first = new_shortlist("bac", TRUE);

    fl_shortlist_strike(second, triage);
    assert_shortlist(second, "ac", TRUE);
    fl_shortlist_strike(first, triage);
    assert_shortlist(first, "ac", FALSE);
}

static void
test_range_is_clear_only_if_its_causes_agree(void)
{
    static const struct {
        const char *causes; /* the suspects of each; one that ends in "?" is not clear */
        const char *named;
        gboolean clear;
    } cases[] = {
        {"aXbcd", "abc", TRUE}, {"Xab", "ab", FALSE},   {"ab?", "ab", FALSE}, {"ab ac", "a", TRUE},
        {"ab ba", "ab", FALSE}, {"ab ac?", "a", FALSE}, {"ab ", "a", FALSE},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(GStrv) causes = g_strsplit(cases[i].causes, " ", -1);
        g_autoptr(FlShortlist) range = fl_shortlist_new(TRUE);

        for (char **cause = causes; *cause != NULL; cause++) {
            g_autofree char *letters = g_strndup(*cause, strcspn(*cause, "?"));
            g_autoptr(FlShortlist) own = new_shortlist(letters, !g_str_has_suffix(*cause, "?"));

            fl_shortlist_join(range, own, "main", g_strv_length(causes));
        }
        assert_shortlist(range, cases[i].named, cases[i].clear);
    }
}

int
main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/triage/later-owner-and-issue-hold", test_later_owner_and_issue_hold);
    g_test_add_func("/triage/empty-owner-takes-it-away", test_empty_owner_takes_it_away);
    g_test_add_func("/triage/known-and-culprit-lapse-when-it-comes-back",
                    test_known_and_culprit_lapse_when_it_comes_back);
    g_test_add_func("/triage/mute-ends-by-date-or-spread", test_mute_ends_by_date_or_spread);
    g_test_add_func("/triage/first-end-of-a-mute", test_first_end_of_a_mute_is_its_reason);
    g_test_add_func("/triage/later-verdict-on-a-commit-holds",
                    test_later_verdict_on_a_commit_holds);
    g_test_add_func("/triage/machine-faults-fold-unless-a-setting-changed",
                    test_machine_faults_fold_unless_a_setting_changed);
    g_test_add_func("/triage/new-is-active-since-last-night", test_new_is_active_since_last_night);
    g_test_add_func("/triage/most-pressing-comes-first", test_most_pressing_comes_first);
    g_test_add_func("/triage/ruling-out-the-first-leaves-no-clear-suspect",
                    test_ruling_out_the_first_leaves_no_clear_suspect);
    g_test_add_func("/triage/range-is-clear-only-if-its-causes-agree",
                    test_range_is_clear_only_if_its_causes_agree);
    return g_test_run();
}
