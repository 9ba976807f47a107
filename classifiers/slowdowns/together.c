#include "classifiers/slowdowns/together.h"

#include <string.h>

#include "classifiers/history/outline.h"

/* So many tests with one range are no coincidence: one change slowed them, and likely more. */
#define AGREEING_TESTS 3
/* Noise hides a step in some configurations, but seldom in more than half, and mostly in few. */
#define ALIKE_CONFIGURATIONS 0.5
#define SAME_CONFIGURATIONS 0.75
/* Where slowdowns began on so many days of the week before, two on one night are no surprise. */
#define CROWDED_DAYS 2
#define WEEK_DAYS 7
#define DAY 86400

static const FlIncidentOutline *
get_outline(const FlCompanion *companion)
{
    return &g_array_index(companion->outlines, FlIncidentOutline, companion->outlines->len - 1);
}

/* A range whose commits are not known is the widest. */
static gsize
get_width(const FlIncidentOutline *outline)
{
    return outline->commits != NULL ? strlen(outline->commits) : G_MAXSIZE;
}

/* The narrowest range comes first, so that it is its group's. */
static int
compare_companions(gconstpointer left, gconstpointer right)
{
    const FlIncidentOutline *a = get_outline(left);
    const FlIncidentOutline *b = get_outline(right);

    if (get_width(a) != get_width(b))
        return get_width(a) < get_width(b) ? -1 : 1;
    if (a->onset != b->onset)
        return a->onset < b->onset ? -1 : 1;
    return strcmp(((const FlCompanion *)left)->signature->fingerprint,
                  ((const FlCompanion *)right)->signature->fingerprint);
}

/* The configurations that both have, as a share of those of the one that has more. */
static double
compare_configurations(const FlIncidentOutline *a, const FlIncidentOutline *b)
{
    g_auto(GStrv) ours = g_strsplit(a->configurations, "\n", -1);
    g_auto(GStrv) theirs = g_strsplit(b->configurations, "\n", -1);
    double shared = 0;

    for (char **name = ours; *name != NULL; name++)
        shared += g_strv_contains((const char *const *)theirs, *name);
    return shared / MAX(MAX(g_strv_length(ours), g_strv_length(theirs)), 1);
}

/* Both are sorted. */
static gboolean
holds_commits(const char *wide, const char *narrow)
{
    for (; *wide != '\0' && *narrow != '\0'; wide += FL_OUTLINE_HASH)
        narrow += memcmp(wide, narrow, FL_OUTLINE_HASH) == 0 ? FL_OUTLINE_HASH : 0;
    return *narrow == '\0';
}

/* Whether one commit fits the runs of both as well as any other does. */
static gboolean
fit_alike(const FlIncidentOutline *a, const FlIncidentOutline *b)
{
    return a->likely_good < b->likely_bad && b->likely_good < a->likely_bad;
}

/* DAYS is the set of those on which slowdowns began. Later ones do not count, so that they split no
 * old cause. */
static gboolean
is_crowded(const FlIncidentOutline *outline, GHashTable *days)
{
    guint count = 0;

    for (gint64 age = 0; age < WEEK_DAYS; age++)
        count += g_hash_table_contains(days, GSIZE_TO_POINTER(outline->good / DAY - age));
    return count >= CROWDED_DAYS;
}

/* The share of configurations that OWN must have in common with one of GROUP. Joining takes from it
 * the commits that the group's range lacks. Two commits of one night may each slow a test, so that
 * needs grounds to rule out a coincidence. */
static double
find_needed_likeness(const FlIncidentOutline *own, const GPtrArray *group, GHashTable *days)
{
    const FlIncidentOutline *core = get_outline(group->pdata[0]);
    gsize width = get_width(core);

    if (get_width(own) == width)
        return G_MINDOUBLE;
    if (group->len >= AGREEING_TESTS &&
        get_width(get_outline(group->pdata[AGREEING_TESTS - 1])) == width)
        return ALIKE_CONFIGURATIONS;
    return fit_alike(own, core) || !is_crowded(own, days) ? SAME_CONFIGURATIONS : G_MAXDOUBLE;
}

/* A cause's range is what all its members allow, so no member may narrow the group's. */
static gboolean
belongs_to(const FlCompanion *companion, const GPtrArray *group, GHashTable *days)
{
    const FlIncidentOutline *own = get_outline(companion);
    const FlIncidentOutline *core = get_outline(group->pdata[0]);
    double alike = 0;

    if (own->commits != NULL && !holds_commits(own->commits, core->commits))
        return FALSE;

    double needed = find_needed_likeness(own, group, days);

    for (guint i = 0; i < group->len; i++) {
        const FlCompanion *member = group->pdata[i];

        if (member->signature->kind != companion->signature->kind ||
            !fl_outlines_overlap(own, get_outline(member)))
            return FALSE;
        if (alike < needed)
            alike = compare_configurations(own, get_outline(member));
    }
    return alike >= needed;
}

/* The least fingerprint leads, since further builds move onsets and the id would move with them. */
static void
choose_leader(const GPtrArray *group)
{
    const FlSignature *leader = ((const FlCompanion *)group->pdata[0])->signature;

    for (guint i = 1; i < group->len; i++) {
        const FlSignature *other = ((const FlCompanion *)group->pdata[i])->signature;

        leader = strcmp(other->fingerprint, leader->fingerprint) < 0 ? other : leader;
    }
    for (guint i = 0; i < group->len; i++) {
        FlCompanion *member = group->pdata[i];

        member->leader = member->signature != leader ? leader : NULL;
    }
}

void
fl_together_find(GArray *companions)
{
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) days = g_hash_table_new(NULL, NULL);

    for (guint i = 0; i < companions->len; i++)
        g_hash_table_add(
            days,
            GSIZE_TO_POINTER(get_outline(&g_array_index(companions, FlCompanion, i))->onset / DAY));
    g_array_sort(companions, compare_companions);
    for (guint i = 0; i < companions->len; i++) {
        FlCompanion *companion = &g_array_index(companions, FlCompanion, i);
        guint place = groups->len;

        /* With no good build, its onset is only where the records begin. */
        if (get_outline(companion)->good == 0)
            continue;
        while (place > 0 && !belongs_to(companion, groups->pdata[place - 1], days))
            place--;
        if (place == 0) {
            g_ptr_array_add(groups, g_ptr_array_new());
            place = groups->len;
        }
        g_ptr_array_add(groups->pdata[place - 1], companion);
    }
    for (guint i = 0; i < groups->len; i++)
        choose_leader(groups->pdata[i]);
}
