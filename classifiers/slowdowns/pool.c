#include "classifiers/slowdowns/pool.h"

#include <math.h>

#include "classifiers/slowdowns/step.h"

/* Noise has a chance to fake a step in each run of each test. A month of nights on twenty
 * configurations has so many runs of one, and is to give about this many false slowdowns. */
#define RUNS_A_MONTH (30 * 20)
#define FALSE_A_MONTH 0.3
/* A whole suite is held to the standard of so many tests: its noise comes in spells. */
#define SUITE_TESTS 4
/* A further witness is one of many that could have been, which costs so much of its evidence. */
#define WITNESS_PRICE 3.5
/* Among so many one is often wrong, so it takes two of them to clear a commit. */
#define MANY_WITNESSES 6
/* A spike or two just before a step put its onset out by this much in one configuration. */
#define SLACK_SECONDS ((gint64)36 * 3600)
/* Where so many agree, another configuration's step within a week is theirs, seen through noise. */
#define CROWD 3
#define STRAGGLING_SECONDS ((gint64)7 * 86400)

gboolean
fl_pool_is_alike(const FlRise *a, const FlRise *b)
{
    return a->good_start == b->good_start && a->first_start == b->first_start &&
           a->good_line == b->good_line && a->first_line == b->first_line &&
           a->reconfigured == b->reconfigured && a->evidence == b->evidence &&
           a->witness == b->witness && a->tests == b->tests;
}

/* Whether the onset of RISE says something of the commits. */
static gboolean
has_commits(const FlRise *rise)
{
    return rise->good_line > 0 && rise->first_line > rise->good_line && !rise->reconfigured;
}

static gboolean
began_together(const FlRise *a, const FlRise *b, gint64 slack)
{
    if (has_commits(a) && has_commits(b) && a->good_line < b->first_line &&
        b->good_line < a->first_line)
        return TRUE;
    return a->good_start < b->first_start + slack && b->good_start < a->first_start + slack;
}

static int
compare_evidence(gconstpointer left, gconstpointer right)
{
    const FlRise *a = &(*(FlPooledRise *const *)left)->rise;
    const FlRise *b = &(*(FlPooledRise *const *)right)->rise;

    return a->evidence != b->evidence
               ? (int)(b->evidence - a->evidence)
               : (a->first_start > b->first_start) - (a->first_start < b->first_start);
}

/* Takes from LEFT the first, and those that began with it, one to a configuration. */
static GPtrArray *
take_group(GPtrArray *left)
{
    const FlRise *leader = &((FlPooledRise *)left->pdata[0])->rise;
    g_autoptr(GHashTable) configurations = g_hash_table_new(NULL, NULL);
    GPtrArray *group = g_ptr_array_new();
    guint kept = 0;

    for (guint i = 0; i < left->len; i++) {
        FlPooledRise *other = left->pdata[i];

        if ((i == 0 || began_together(leader, &other->rise, SLACK_SECONDS)) &&
            g_hash_table_add(configurations, GSIZE_TO_POINTER(other->configuration)))
            g_ptr_array_add(group, other);
        else
            left->pdata[kept++] = other;
    }
    g_ptr_array_set_size(left, (int)kept);
    return group;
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

/* Moves to CROWD those of the smaller group OTHER that straggle behind it, or ahead. */
static void
gather_stragglers(GPtrArray *crowd, GPtrArray *other)
{
    const FlRise *leader = get_member(crowd, 0);

    for (guint i = other->len; i-- > 0;) {
        if (has_commits(leader) && has_commits(get_member(other, i)) &&
            began_together(leader, get_member(other, i), STRAGGLING_SECONDS) &&
            !g_ptr_array_find_with_equal_func(crowd, other->pdata[i], has_configuration, NULL))
            g_ptr_array_add(crowd, g_ptr_array_remove_index(other, i));
    }
}

static gboolean
is_believed(const GPtrArray *group)
{
    double tests = (double)get_member(group, 0)->tests ?: SUITE_TESTS;
    double evidence = (double)get_member(group, 0)->evidence / FL_EVIDENCE_UNIT;

    /* A test that has two speeds has them everywhere, so that is ruled out only once. */
    for (guint i = 1; i < group->len; i++)
        evidence +=
            MAX((double)get_member(group, i)->witness / FL_EVIDENCE_UNIT - WITNESS_PRICE, 0);
    return evidence >= log(tests * RUNS_A_MONTH / FALSE_A_MONTH);
}

/* How many of GROUP allow that the commit at LINE did it. */
static guint
count_votes(const GPtrArray *group, gint64 line)
{
    guint votes = 0;

    for (guint i = 0; i < group->len; i++) {
        const FlRise *rise = get_member(group, i);

        votes += has_commits(rise) && rise->good_line < line && line <= rise->first_line;
    }
    return votes;
}

/* The commits that bound an onset: the first of a member's, or with an odd INDEX the last. */
static gint64
get_bound(const GPtrArray *group, guint index)
{
    const FlRise *rise = get_member(group, index / 2);

    return !has_commits(rise) ? 0 : index % 2 == 0 ? rise->good_line + 1 : rise->first_line;
}

/* A range is what all its witnesses allow, so one that is a night out would spoil it. Such a one
 * is made to allow what most do. */
static void
agree_on_commits(GPtrArray *group)
{
    g_autofree guint *votes = g_new(guint, 2 * group->len);
    gint64 good = G_MAXINT64;
    gint64 slow = 0;
    guint most = 0;

    for (guint i = 0; i < 2 * group->len; i++) {
        votes[i] = count_votes(group, get_bound(group, i));
        most = MAX(most, votes[i]);
    }
    for (guint i = 0; i < 2 * group->len; i++) {
        if (votes[i] == 0 || votes[i] + (most >= MANY_WITNESSES) < most)
            continue;
        good = MIN(good, get_bound(group, i) - 1);
        slow = MAX(slow, get_bound(group, i));
    }
    for (guint i = 0; i < group->len; i++) {
        FlPooledRise *member = group->pdata[i];

        if (!has_commits(&member->rise))
            continue;
        member->good_line = member->rise.good_line > good ? good : 0;
        member->slow_line = member->rise.first_line < slow ? slow : 0;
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
        if (!pooled->rise.near_limit)
            g_ptr_array_add(left, pooled);
    }
    g_ptr_array_sort(left, compare_evidence);
    while (left->len > 0)
        g_ptr_array_add(groups, take_group(left));
    g_ptr_array_sort(groups, compare_sizes);
    for (guint i = 0; i < groups->len; i++) {
        GPtrArray *group = groups->pdata[i];
        guint size = group->len;

        if (size == 0 || !is_believed(group))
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
