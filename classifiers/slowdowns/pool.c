#include "classifiers/slowdowns/pool.h"

#include <math.h>

#include "classifiers/slowdowns/step.h"
#include "classifiers/slowdowns/votes.h"

/* Noise has a chance to fake a step in each run of each test, so the more tests there are, the
 * longer the odds on a step must be: so much for each. In bench-slowdowns, this gives well under
 * one false slowdown a month. */
#define ODDS_A_TEST 75.0
/* A smaller suite is held to the standard of so many tests. */
#define FEWEST_TESTS 100
/* A suite as a whole is held to that of so many: its noise comes in spells. */
#define SUITE_TESTS 10
/* A further witness is one of many that could have been, which costs so much of its evidence. */
#define WITNESS_PRICE 3.0
/* A test that is known to have two speeds may favour the slower more than its own runs have shown.
 */
#define TWO_SPEED_PRICE 3.0
/* A spike or two just before a step put its onset out by this much in one configuration. */
#define SLACK_SECONDS ((gint64)36 * 3600)
/* Where so many agree, another configuration's step within a week is theirs, seen through noise. */
#define CROWD 3
#define STRAGGLING_SECONDS ((gint64)7 * 86400)
/* Two speeds are told from four weeks of runs, and are taken to last for as long again. */
#define TWO_SPEED_SECONDS ((gint64)2 * FL_TIMESHEET_LAPS * 86400)

gboolean
fl_pool_is_alike(const FlRise *a, const FlRise *b)
{
    return a->good_start == b->good_start && a->first_start == b->first_start &&
           a->good_line == b->good_line && a->first_line == b->first_line &&
           a->reconfigured == b->reconfigured && a->evidence == b->evidence &&
           a->witness == b->witness && a->tests == b->tests && a->young == b->young &&
           a->two_speeds == b->two_speeds;
}

static gboolean
began_together(const FlRise *a, const FlRise *b, gint64 slack)
{
    if (fl_votes_has_commits(a) && fl_votes_has_commits(b) && a->good_line < b->first_line &&
        b->good_line < a->first_line)
        return TRUE;
    return a->good_start < b->first_start + slack && b->good_start < a->first_start + slack;
}

static int
compare_evidence(gconstpointer left, gconstpointer right)
{
    const FlRise *a = &(*(FlPooledRise *const *)left)->rise;
    const FlRise *b = &(*(FlPooledRise *const *)right)->rise;

    if (a->young != b->young)
        return a->young ? 1 : -1;
    return a->evidence != b->evidence
               ? (int)(b->evidence - a->evidence)
               : (a->first_start > b->first_start) - (a->first_start < b->first_start);
}

static const FlRise *
get_member(const GPtrArray *group, guint index)
{
    return &((const FlPooledRise *)group->pdata[index])->rise;
}

static gboolean
has_configuration(gconstpointer member, gconstpointer other)
{
    return ((const FlPooledRise *)member)->configuration ==
           ((const FlPooledRise *)other)->configuration;
}

/* Moves to GROUP those of LEFT that began with CENTRE, one to a configuration. */
static void
gather_around(GPtrArray *group, const FlRise *centre, GPtrArray *left)
{
    guint kept = 0;

    for (guint i = 0; i < left->len; i++) {
        FlPooledRise *other = left->pdata[i];

        if (began_together(centre, &other->rise, other->rise.young ? 0 : SLACK_SECONDS) &&
            !g_ptr_array_find_with_equal_func(group, other, has_configuration, NULL))
            g_ptr_array_add(group, other);
        else
            left->pdata[kept++] = other;
    }
    g_ptr_array_set_size(left, (int)kept);
}

static int
compare_starts(gconstpointer left, gconstpointer right)
{
    gint64 a = (*(FlPooledRise *const *)left)->rise.first_start;
    gint64 b = (*(FlPooledRise *const *)right)->rise.first_start;

    return (a > b) - (a < b);
}

/* Takes from LEFT the first, and those that began with it. It may be a night out itself, so those
 * that began with the middle one of these are taken too. */
static GPtrArray *
take_group(GPtrArray *left)
{
    GPtrArray *group = g_ptr_array_new();

    g_ptr_array_add(group, g_ptr_array_remove_index(left, 0));
    gather_around(group, get_member(group, 0), left);
    if (group->len >= CROWD) {
        g_autoptr(GPtrArray) sorted = g_ptr_array_copy(group, NULL, NULL);

        g_ptr_array_sort(sorted, compare_starts);
        gather_around(group, get_member(sorted, sorted->len / 2), left);
    }
    return group;
}

/* Moves to CROWD those of the smaller group OTHER that straggle behind it, or ahead. */
static void
gather_stragglers(GPtrArray *crowd, GPtrArray *other)
{
    const FlRise *leader = get_member(crowd, 0);

    for (guint i = other->len; i-- > 0;) {
        if (fl_votes_has_commits(leader) && fl_votes_has_commits(get_member(other, i)) &&
            !get_member(other, i)->young &&
            began_together(leader, get_member(other, i), STRAGGLING_SECONDS) &&
            !g_ptr_array_find_with_equal_func(crowd, other->pdata[i], has_configuration, NULL))
            g_ptr_array_add(crowd, g_ptr_array_remove_index(other, i));
    }
}

/* Whether one of RISES (of FlPooledRise) shows that the test had two speeds around STEP. */
static gboolean
has_two_speeds(const GArray *rises, const FlRise *step)
{
    for (guint i = 0; i < rises->len; i++) {
        const FlRise *rise = &g_array_index(rises, FlPooledRise, i).rise;

        if (rise->two_speeds && rise->first_start <= step->first_start &&
            step->first_start < rise->first_start + TWO_SPEED_SECONDS)
            return TRUE;
    }
    return FALSE;
}

static gboolean
is_believed(const GPtrArray *group, const GArray *rises)
{
    const FlRise *leader = get_member(group, 0);
    gint64 tests = leader->test == FL_WHOLE_SUITE ? SUITE_TESTS : MAX(leader->tests, FEWEST_TESTS);
    double evidence = has_two_speeds(rises, leader)
                          ? (double)leader->witness / FL_EVIDENCE_UNIT - TWO_SPEED_PRICE
                          : (double)leader->evidence / FL_EVIDENCE_UNIT;

    /* A test that has two speeds has them everywhere, so that is ruled out only once. */
    for (guint i = 1; i < group->len; i++)
        evidence +=
            MAX((double)get_member(group, i)->witness / FL_EVIDENCE_UNIT - WITNESS_PRICE, 0);
    return !leader->young && evidence >= log(ODDS_A_TEST * (double)tests);
}

/* A range is what all its witnesses allow, so one that is a night out would spoil it. Such a one
 * is made to allow what most do. */
static void
agree_on_commits(GPtrArray *group)
{
    g_autoptr(GArray) rises = g_array_sized_new(FALSE, FALSE, sizeof(FlRise), group->len);

    for (guint i = 0; i < group->len; i++)
        g_array_append_vals(rises, get_member(group, i), 1);

    FlLines agreed = fl_votes_find_possible(rises);

    for (guint i = 0; i < group->len; i++) {
        FlPooledRise *member = group->pdata[i];

        if (!fl_votes_has_commits(&member->rise))
            continue;
        member->good_line = member->rise.good_line > agreed.good ? agreed.good : 0;
        member->slow_line = member->rise.first_line < agreed.bad ? agreed.bad : 0;
    }
}

static int
compare_sizes(gconstpointer left, gconstpointer right)
{
    return (int)(*(GPtrArray *const *)right)->len - (int)(*(GPtrArray *const *)left)->len;
}

static int
compare_onsets(gconstpointer left, gconstpointer right)
{
    gint64 a = get_member(*(GPtrArray *const *)left, 0)->first_start;
    gint64 b = get_member(*(GPtrArray *const *)right, 0)->first_start;

    return (a > b) - (a < b);
}

void
fl_pool_rises(GArray *rises)
{
    g_autoptr(GPtrArray) left = g_ptr_array_new();
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GPtrArray) believed = g_ptr_array_new();

    for (guint i = 0; i < rises->len; i++) {
        FlPooledRise *pooled = &g_array_index(rises, FlPooledRise, i);

        /* Being near a limit is a plain fact, and the same trouble each time. */
        *pooled = (FlPooledRise){pooled->configuration, pooled->rise, pooled->rise.near_limit};
        if (!pooled->rise.near_limit && !pooled->rise.two_speeds)
            g_ptr_array_add(left, pooled);
    }
    g_ptr_array_sort(left, compare_evidence);
    while (left->len > 0)
        g_ptr_array_add(groups, take_group(left));
    g_ptr_array_sort(groups, compare_sizes);
    for (guint i = 0; i < groups->len; i++) {
        GPtrArray *group = groups->pdata[i];
        guint size = group->len;

        if (size == 0 || !is_believed(group, rises))
            continue;
        for (guint j = i + 1; size >= CROWD && j < groups->len; j++) {
            if (2 * ((GPtrArray *)groups->pdata[j])->len <= size)
                gather_stragglers(group, groups->pdata[j]);
        }
        g_ptr_array_add(believed, group);
    }
    g_ptr_array_sort(believed, compare_onsets);
    for (guint i = 0; i < believed->len; i++) {
        GPtrArray *group = believed->pdata[i];

        agree_on_commits(group);
        for (guint j = 0; j < group->len; j++)
            ((FlPooledRise *)group->pdata[j])->episode = i + 1;
    }
}
