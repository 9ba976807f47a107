#include "classifiers/slowdowns/together.h"

#include <string.h>

#include "classifiers/history/outline.h"

static const FlIncidentOutline *
get_outline(const FlCompanion *companion)
{
    return &g_array_index(companion->outlines, FlIncidentOutline, companion->outlines->len - 1);
}

static int
compare_onsets(gconstpointer left, gconstpointer right)
{
    const FlCompanion *a = left;
    const FlCompanion *b = right;

    if (get_outline(a)->onset != get_outline(b)->onset)
        return get_outline(a)->onset < get_outline(b)->onset ? -1 : 1;
    return strcmp(a->signature->fingerprint, b->signature->fingerprint);
}

static gboolean
share_configuration(const FlIncidentOutline *a, const FlIncidentOutline *b)
{
    g_auto(GStrv) ours = g_strsplit(a->configurations, "\n", -1);
    g_auto(GStrv) theirs = g_strsplit(b->configurations, "\n", -1);

    for (char **name = ours; *name != NULL; name++) {
        if (g_strv_contains((const char *const *)theirs, *name))
            return TRUE;
    }
    return FALSE;
}

/* Its range must meet that of each member, or a wide one would tie two changes together. */
static gboolean
belongs_to(const FlCompanion *companion, const GPtrArray *group)
{
    const FlIncidentOutline *own = get_outline(companion);
    gboolean beside = FALSE;

    for (guint i = 0; i < group->len; i++) {
        const FlCompanion *member = group->pdata[i];

        if (member->signature->kind != companion->signature->kind ||
            !fl_outlines_overlap(own, get_outline(member)))
            return FALSE;
        beside = beside || share_configuration(own, get_outline(member));
    }
    return beside;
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

    g_array_sort(companions, compare_onsets);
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
