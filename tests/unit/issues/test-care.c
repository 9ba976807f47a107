#include "classifiers/issues/care.h"

#define DAY ((gint64)86400)
#define FAILURES (1U << FL_CAUSE_FAILURE)

typedef struct {
    GArray *branches;
    FlIssueBranch *main;
    FlIssueCause cause;
    FlIssue *issue;
    gboolean closes;
} World;

/* An active cause, whose issue has just been filed. */
static void
set_up(World *self, gconstpointer unused)
{
    self->branches = g_array_sized_new(FALSE, TRUE, sizeof(FlIssueBranch), 2);
    g_array_set_size(self->branches, 1);
    self->main = &g_array_index(self->branches, FlIssueBranch, 0);
    *self->main = (FlIssueBranch){FL_STATE_ACTIVE, .news_builds = 2};
    self->cause = (FlIssueCause){FL_STATE_ACTIVE, self->branches, .outline = "first"};
    self->issue = g_memdup2(&(FlIssue){.own = TRUE, .state = FL_ISSUE_OPEN, .labels = json_array()},
                            sizeof(FlIssue));
    self->closes = TRUE;
    fl_issue_take_step(self->issue, &self->cause, FL_STEP_FILE);
}

static void
tear_down(World *self, gconstpointer unused)
{
    g_array_unref(self->branches);
    fl_issue_free(self->issue);
}

/* The cause has been in STATE for so many DAYS of builds. */
static void
become(World *self, FlState state, gint64 days)
{
    self->cause.state = self->main->state = state;
    self->main->ended = 100 * DAY;
    self->main->last_run = (100 + days) * DAY;
}

static void
person_sets(World *self, FlIssueState state)
{
    self->issue->state = state;
}

static char *
dup_steps(World *self)
{
    static const char *const names[] = {"",     "file",  "reopen",   "edit",    "label",
                                        "back", "fixed", "disabled", "culprit", "close"};
    GString *steps = g_string_new(NULL);
    FlIssueStep step;

    fl_issue_observe(self->issue, &self->cause, self->issue->state);
    while ((step = fl_issue_choose_step(self->issue, &self->cause, self->closes)) != FL_STEP_NONE) {
        g_string_append_printf(steps, steps->len > 0 ? " %s" : "%s", names[step]);
        fl_issue_take_step(self->issue, &self->cause, step);
    }
    return g_string_free(steps, FALSE);
}

#define EXPECT(expected)                                                                           \
    do {                                                                                           \
        g_autofree char *taken = dup_steps(self);                                                  \
        g_assert_cmpstr(taken, ==, expected);                                                      \
    } while (0)

static void
test_filing(World *self, gconstpointer unused)
{
    static const FlIssueBranch unworthy[] = {
        {FL_STATE_ACTIVE, .news_builds = 1},
        {FL_STATE_ACTIVE, .flaky = TRUE, .news_builds = 9},
        {FL_STATE_ACTIVE, .perhaps_flaky = TRUE, .news_builds = 9},
        {FL_STATE_ACTIVE, .abandoned = TRUE, .news_builds = 9},
        {FL_STATE_FIXED, .news_builds = 9},
    };
    const FlIssueCause others[] = {
        {.branches = self->branches, .kind = FL_FINDING_LAUNCHER},
        {.branches = self->branches, .kind = FL_FINDING_WARNING},
        {.branches = self->branches, .muted = TRUE},
        {.branches = self->branches, .linked = TRUE},
    };

    g_assert_true(fl_issue_is_worth_filing(&self->cause, FAILURES));
    g_assert_false(fl_issue_is_worth_filing(&self->cause, 0));
    g_assert_true(fl_issue_is_worth_filing(&others[1], 1U << FL_CAUSE_WARNING));
    g_assert_true(fl_issue_is_still_wanted(&(FlIssue){.author = "ann"}, &others[0], 0));
    g_assert_false(fl_issue_is_still_wanted(&(FlIssue){.author = "ann"}, &others[3], 0));
    for (gsize i = 0; i < G_N_ELEMENTS(others); i++)
        g_assert_false(fl_issue_is_worth_filing(&others[i], FAILURES));
    for (gsize i = 0; i < G_N_ELEMENTS(unworthy); i++) {
        *self->main = unworthy[i];
        g_assert_false(fl_issue_is_worth_filing(&self->cause, FAILURES));
    }
}

static void
test_life(World *self, gconstpointer unused)
{
    g_autoptr(json_t) labels = json_pack("[s]", "Solvers");

    EXPECT("");
    self->cause.outline = "second";
    self->cause.labels = labels;
    self->cause.culprit = "abc";
    EXPECT("edit label culprit");
    become(self, FL_STATE_FIXED, 2);
    EXPECT("fixed");
    become(self, FL_STATE_FIXED, 3);
    EXPECT("close");
    become(self, FL_STATE_ACTIVE, 0);
    EXPECT("reopen back");
    become(self, FL_STATE_DISABLED, 30);
    EXPECT("disabled");
    become(self, FL_STATE_FIXED, 3);
    EXPECT("fixed close");
}

static void
test_what_keeps_it_open(World *self, gconstpointer unused)
{
    become(self, FL_STATE_STALE, 30);
    EXPECT("");
    become(self, FL_STATE_FIXED, 9);
    self->main->perhaps_flaky = TRUE;
    EXPECT("");
    self->main->perhaps_flaky = FALSE;
    self->main->some_disabled = TRUE;
    EXPECT("fixed");
    self->main->some_disabled = FALSE;

    g_autoptr(GPtrArray) fellows = g_ptr_array_new();
    g_autoptr(GArray) lately = g_array_copy(self->branches);
    FlIssueFellow fellow = {&(FlIssue){.told = FL_STATE_FIXED}, {FL_STATE_ACTIVE, lately}};

    g_ptr_array_add(fellows, &fellow);
    self->cause.fellows = fellows;
    EXPECT("");
    fellow.cause.state = FL_STATE_FIXED;
    g_array_index(lately, FlIssueBranch, 0).ended = self->main->last_run;
    EXPECT("");
    self->cause.fellows = NULL;
    g_array_append_vals(self->branches, &(FlIssueBranch){FL_STATE_STALE}, 1);
    EXPECT("");
    g_array_index(self->branches, FlIssueBranch, 1).abandoned = TRUE;
    EXPECT("close");
}

static void
test_people_are_not_fought(World *self, gconstpointer unused)
{
    person_sets(self, FL_ISSUE_CLOSED);
    self->cause.outline = "second";
    self->cause.culprit = "abc";
    EXPECT("");
    g_assert_true(fl_issue_is_flagged(self->issue->state, self->cause.state));
    become(self, FL_STATE_FIXED, 0);
    EXPECT("edit");
    become(self, FL_STATE_ACTIVE, 0);
    EXPECT("");
    become(self, FL_STATE_FIXED, 3);
    EXPECT("");
    become(self, FL_STATE_ACTIVE, 0);
    EXPECT("reopen back culprit");
    become(self, FL_STATE_FIXED, 3);
    EXPECT("fixed close");
    person_sets(self, FL_ISSUE_OPEN);
    EXPECT("");
}

static void
test_without_closing(World *self, gconstpointer unused)
{
    self->closes = FALSE;
    become(self, FL_STATE_FIXED, 9);
    EXPECT("fixed");
    person_sets(self, FL_ISSUE_CLOSED);
    become(self, FL_STATE_ACTIVE, 0);
    EXPECT("back");
}

static void
test_a_linked_issue_only_gets_comments(World *self, gconstpointer unused)
{
    self->issue->own = FALSE;
    self->cause.outline = "second";
    become(self, FL_STATE_FIXED, 9);
    EXPECT("fixed");
    person_sets(self, FL_ISSUE_CLOSED);
    become(self, FL_STATE_ACTIVE, 0);
    EXPECT("back");
}

static void
test_due_times(World *self, gconstpointer unused)
{
    self->issue->checked = 1000;
    g_assert_cmpint(fl_issue_get_due_time(self->issue, &self->cause, TRUE, FALSE), ==, 0);
    self->issue->seen = g_strdup(self->cause.outline);
    g_assert_cmpint(fl_issue_get_due_time(self->issue, &self->cause, TRUE, FALSE), ==, 1600);
    g_assert_cmpint(fl_issue_get_due_time(self->issue, &self->cause, TRUE, TRUE), ==, 0);
    self->issue->failing_since = 960;
    g_assert_cmpint(fl_issue_get_due_time(self->issue, &self->cause, TRUE, FALSE), ==, 1040);
}

int
main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add("/issues/care/filing", World, NULL, set_up, test_filing, tear_down);
    g_test_add("/issues/care/life", World, NULL, set_up, test_life, tear_down);
    g_test_add("/issues/care/kept-open", World, NULL, set_up, test_what_keeps_it_open, tear_down);
    g_test_add("/issues/care/not-fought", World, NULL, set_up, test_people_are_not_fought,
               tear_down);
    g_test_add("/issues/care/without-closing", World, NULL, set_up, test_without_closing,
               tear_down);
    g_test_add("/issues/care/linked", World, NULL, set_up, test_a_linked_issue_only_gets_comments,
               tear_down);
    g_test_add("/issues/care/due-times", World, NULL, set_up, test_due_times, tear_down);
    return g_test_run();
}
