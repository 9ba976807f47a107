#include "classifiers/slowdowns/together.h"

#include <string.h>

#include "classifiers/history/outline.h"

/* Noise hides a step in some configurations, but seldom in more than half. */
#define ALIKE_CONFIGURATIONS 0.5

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

/* A cause's range is what all its members allow. Two commits of one night may each slow a test, so
 * no member may narrow the group's, and one that is narrowed by it needs a further likeness. */
static gboolean
belongs_to(const FlCompanion *companion, const GPtrArray *group)
{
    const FlIncidentOutline *own = get_outline(companion);
    const FlIncidentOutline *core = get_outline(group->pdata[0]);
    double alike = 0;

    if (own->commits != NULL && !holds_commits(own->commits, core->commits))
        return FALSE;

    double needed = get_width(own) == get_width(core) ? G_MINDOUBLE : ALIKE_CONFIGURATIONS;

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

    g_array_sort(companions, compare_companions);
    for (guint i = 0; i < companions->len; i++) {
        FlCompanion *companion = &g_array_index(companions, FlCompanion, i);
        guint place = groups->len;

        /* With no good build, its onset is only where the records begin. */
        if (get_outline(companion)->good == 0)
            continue;
        while (place > 0 && !belongs_to(companion, groups->pdata[place - 1]))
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
