#include "daemon/bisect/search.h"

#include <math.h>

#include "collectors/git/bisection.h"

#define UNDECIDED (-1)
/* So many skips in a row mean a broken script, which should not be run on every commit. */
#define SKIPS_LIMIT 20

const char *
fl_answer_to_string(FlAnswer answer)
{
    return (const char *[]){"good", "bad", "skip"}[answer];
}

guint
fl_search_count_runs(double rate)
{
    /* The rate comes from a few nights, and may be too high by a quarter. */
    return (guint)ceil(log(0.001) / log(1 - CLAMP(rate * 0.75, 0.02, 0.75)));
}

static const char *
get_commit(const json_t *trial)
{
    return json_string_value(json_object_get(trial, "commit")) ?: "";
}

static json_int_t
count(const json_t *trial, FlAnswer answer)
{
    return json_integer_value(json_object_get(trial, fl_answer_to_string(answer)));
}

/* An FlAnswer, or UNDECIDED. */
static int
get_outcome(const FlSearch *self, const json_t *trial)
{
    if (count(trial, FL_ANSWER_BAD) > 0)
        return FL_ANSWER_BAD;
    if (count(trial, FL_ANSWER_GOOD) >= self->runs)
        return FL_ANSWER_GOOD;
    return count(trial, FL_ANSWER_SKIP) > count(trial, FL_ANSWER_GOOD) ? FL_ANSWER_SKIP : UNDECIDED;
}

static size_t
find_trial(const FlSearch *self, const char *commit)
{
    size_t i = 0;

    while (i < json_array_size(self->trials) &&
           strcmp(get_commit(json_array_get(self->trials, i)), commit) != 0)
        i++;
    return i;
}

static gboolean
is_untried(const FlSearch *self, const char *commit)
{
    return find_trial(self, commit) == json_array_size(self->trials);
}

gboolean
fl_search_answer(const FlSearch *self, const char *commit, FlAnswer answer)
{
    size_t index = find_trial(self, commit);
    json_t *trial = json_array_get(self->trials, index);

    if (trial == NULL)
        return FALSE;
    /* A late failure overturns a commit's passes, and so every choice that was made since. */
    if (answer == FL_ANSWER_BAD && count(trial, FL_ANSWER_BAD) == 0)
        while (json_array_size(self->trials) > index + 1)
            json_array_remove(self->trials, index + 1);
    json_object_set_new(trial, fl_answer_to_string(answer), json_integer(count(trial, answer) + 1));
    return TRUE;
}

/* What the trials add up to. Its strings are theirs. */
typedef struct {
    const char *bad;       /* the oldest bad commit; may be NULL */
    const char *undecided; /* may be NULL */
    gboolean any_good;
    guint skips; /* in a row, at the end */
} Tally;

static Tally
tally_trials(const FlSearch *self, GStrvBuilder *goods)
{
    Tally tally = {NULL};
    json_t *trial = NULL;
    size_t i = 0;

    json_array_foreach (self->trials, i, trial) {
        int outcome = get_outcome(self, trial);

        tally.skips = outcome == FL_ANSWER_SKIP ? tally.skips + 1 : 0;
        tally.any_good |= outcome == FL_ANSWER_GOOD;
        if (outcome == FL_ANSWER_GOOD)
            g_strv_builder_add(goods, get_commit(trial));
        else if (outcome == FL_ANSWER_BAD)
            tally.bad = get_commit(trial);
        else if (outcome == UNDECIDED)
            tally.undecided = get_commit(trial);
    }
    return tally;
}

/* The neighbours of a commit that does not build seldom do, so after each skip the choice moves
 * further from the middle: by a quarter of the list, a half, three quarters, and round again. */
static const char *
choose_halving(const FlSearch *self, GPtrArray *left, guint skips)
{
    g_autoptr(GPtrArray) untried = g_ptr_array_new();

    for (guint i = 0; i < left->len; i++)
        if (is_untried(self, left->pdata[i]))
            g_ptr_array_add(untried, left->pdata[i]);
    return untried->len > 0 ? untried->pdata[untried->len * (skips % 4) / 4] : NULL;
}

/* The commit to try, or NULL. */
static char *
dup_choice(const FlSearch *self, const Tally *tally, GPtrArray *left)
{
    gboolean suspect_failed = self->suspect != NULL && g_strcmp0(tally->bad, self->suspect) == 0;

    if (tally->undecided != NULL)
        return g_strdup(tally->undecided);
    if (self->suspect != NULL && is_untried(self, self->suspect) &&
        g_ptr_array_find_with_equal_func(left, self->suspect, g_str_equal, NULL))
        return g_strdup(self->suspect);
    /* A command that has never passed may fail everywhere, so it must pass before the culprit. */
    if (tally->bad != NULL && !tally->any_good && (suspect_failed || left->len == 1)) {
        g_autofree char *name = g_strconcat(tally->bad, "^", NULL);
        g_autofree char *parent = fl_repo_dup_hash(self->repo, name, NULL);

        if (parent != NULL && is_untried(self, parent))
            return g_steal_pointer(&parent);
    }
    return tally->skips < SKIPS_LIMIT ? g_strdup(choose_halving(self, left, tally->skips)) : NULL;
}

static FlStep *
step_new(FlStepKind kind, const char *commit, guint left)
{
    FlStep *step = g_new0(FlStep, 1);

    *step = (FlStep){kind, g_ptr_array_new_with_free_func(g_free), left};
    if (commit != NULL)
        g_ptr_array_add(step->commits, g_strdup(commit));
    return step;
}

FlStep *
fl_search_step(const FlSearch *self, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    const Tally tally = tally_trials(self, builder);
    const char *const bad[] = {tally.bad, NULL};
    g_auto(GStrv) goods = NULL;
    g_autoptr(GPtrArray) left = NULL;
    g_autofree char *choice = NULL;
    FlStep *step = NULL;

    g_strv_builder_addv(builder, (const char **)self->goods);
    goods = g_strv_builder_end(builder);
    left = fl_repo_list_halving(self->repo, tally.bad != NULL ? bad : self->tips,
                                (const char *const *)goods, error);
    if (left == NULL)
        return NULL;
    if (left->len == 0)
        return step_new(tally.bad != NULL ? FL_STEP_OLDER : FL_STEP_NOT_REPRODUCED, tally.bad, 0);
    choice = dup_choice(self, &tally, left);
    if (choice != NULL && is_untried(self, choice))
        json_array_append_new(self->trials, json_pack("{ss}", "commit", choice));
    if (choice != NULL)
        return step_new(FL_STEP_TRY, choice, left->len);
    step = step_new(tally.bad != NULL && left->len == 1 ? FL_STEP_CULPRIT : FL_STEP_SKIPPED, NULL,
                    left->len);
    g_ptr_array_extend_and_steal(step->commits, g_steal_pointer(&left));
    return step;
}

void
fl_step_free(FlStep *self)
{
    g_ptr_array_unref(self->commits);
    g_free(self);
}
