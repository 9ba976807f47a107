#include "classifiers/suspects/suspects.h"

#include <math.h>

#include "classifiers/suspects/kinship.h"
#include "classifiers/suspects/paths.h"
#include "classifiers/suspects/points.h"

/* A leader whose odds are this many times those of all its rivals together is seldom wrong. */
#define CLEAR_ODDS 6.0
/* A page that the error itself names may be what was built or tested. */
#define PAGE_AT_FAULT 0.75
/* Of the score of the best commit in it. A merge is to blame itself only when two changes that each
 * work clash. */
#define MERGE_SHARE 0.5

/* Candidates of one score stand in this order. */
typedef enum {
    STANDING_RIVAL,
    STANDING_MERGE,  /* it would only repeat its commits */
    STANDING_INERT,  /* it changes only comments, white space and documentation */
    STANDING_UNDONE, /* it is not in the build */
} Standing;

typedef struct {
    const FlProfile *profile;
    GPtrArray *patches;
    const FlKinship *kin;
    Standing *standings;
} Range;

static gboolean
is_inert(const FlPatch *patch)
{
    for (char **path = patch->paths; *path != NULL; path++) {
        if (!fl_path_is_documentation(*path))
            return FALSE;
    }
    /* In a clone without trees, no commit has any path. */
    return patch->paths[0] != NULL || (patch->cosmetic != NULL && patch->cosmetic[0] != NULL);
}

static Standing
get_standing(const Range *range, guint index)
{
    const FlPatch *patch = range->patches->pdata[index];

    if (range->kin[index].undone >= 0)
        return STANDING_UNDONE;
    if (is_inert(patch) &&
        fl_profile_find_best_file(range->profile, patch->paths).mention.weight < PAGE_AT_FAULT)
        return STANDING_INERT;
    return range->kin[index].merged != NULL ? STANDING_MERGE : STANDING_RIVAL;
}

static FlSuspect *
suspect_new(const Range *range, const FlPoints *points, guint index)
{
    g_autoptr(GStrvBuilder) reasons = g_strv_builder_new();
    FlSuspect *self = g_new0(FlSuspect, 1);

    self->patch = range->patches->pdata[index];
    self->index = index;
    if (range->standings[index] == STANDING_UNDONE) {
        const FlPatch *other = range->patches->pdata[range->kin[index].undone];
        g_autofree char *reason =
            g_strdup_printf("cancels out with %.10s, also in the range", other->hash);

        g_strv_builder_add(reasons, reason);
    } else if (range->standings[index] == STANDING_RIVAL) {
        self->score = fl_points_count(points, index, reasons) / FL_POINTS_MOST;
    }
    self->reasons = g_strv_builder_end(reasons);
    return self;
}

static void
suspect_free(FlSuspect *self)
{
    g_strfreev(self->reasons);
    g_free(self);
}

static void
place_merge(const Range *range, GPtrArray *suspects, FlSuspect *merge)
{
    const GArray *merged = range->kin[merge->index].merged;
    const FlSuspect *best = NULL;

    for (guint i = 0; i < merged->len; i++) {
        const FlSuspect *inner = suspects->pdata[g_array_index(merged, guint, i)];

        if (range->standings[inner->index] == STANDING_RIVAL &&
            (best == NULL || inner->score > best->score))
            best = inner;
    }
    if (best == NULL)
        return;
    merge->score = best->score * MERGE_SHARE;
    g_strfreev(merge->reasons);
    merge->reasons = g_new0(char *, 2);
    merge->reasons[0] = g_strdup_printf("merges %.10s", best->patch->hash);
}

static int
compare_suspects(gconstpointer left, gconstpointer right, gpointer data)
{
    const FlSuspect *a = *(FlSuspect *const *)left, *b = *(FlSuspect *const *)right;
    const Standing *standings = data;

    if (a->score != b->score)
        return a->score < b->score ? 1 : -1;
    return (int)standings[a->index] - (int)standings[b->index];
}

/* A linter or a compiler's warning can object to a comment too. */
static gboolean
casts_doubt(const Range *range, const FlSuspect *other)
{
    Standing standing = range->standings[other->index];

    return standing == STANDING_RIVAL ||
           (standing == STANDING_INERT &&
            fl_profile_find_best_file(range->profile, other->patch->cosmetic).path != NULL);
}

/* A partial clone has none. */
static gboolean
has_diffs(const Range *range)
{
    for (guint i = 0; i < range->patches->len; i++) {
        const FlPatch *patch = range->patches->pdata[i];

        if (*patch->diff != '\0' || (patch->cosmetic != NULL && patch->cosmetic[0] != NULL))
            return TRUE;
    }
    return FALSE;
}

static gboolean
leads_clearly(const Range *range, GPtrArray *suspects)
{
    const FlSuspect *leader = suspects->pdata[0];
    double doubt = 0;

    if (range->standings[leader->index] != STANDING_RIVAL || is_inert(leader->patch))
        return FALSE;
    /* For all that is known, it renews the year in each file's copyright notice. */
    if (g_strv_length(leader->patch->paths) > FL_PATCH_DIFFED_FILES || !has_diffs(range))
        return FALSE;
    for (guint i = 1; i < suspects->len; i++) {
        const FlSuspect *other = suspects->pdata[i];

        if (casts_doubt(range, other))
            doubt += exp((other->score - leader->score) * FL_POINTS_MOST);
    }
    /* Size alone makes no clear suspect. */
    return doubt == 0 || (doubt * CLEAR_ODDS <= 1 && leader->reasons[0] != NULL);
}

GPtrArray *
fl_suspects_rank(const FlClues *clues, GPtrArray *patches)
{
    g_autoptr(FlProfile) profile = fl_profile_new(clues);
    g_autoptr(GArray) kinship = fl_kinship_find(patches);
    g_autofree Standing *standings = g_new(Standing, patches->len);
    const Range range = {profile, patches, (const FlKinship *)(gpointer)kinship->data, standings};
    g_autoptr(GPtrArray) rivals = g_ptr_array_new();
    GPtrArray *suspects = g_ptr_array_new_with_free_func((GDestroyNotify)suspect_free);

    if (patches->len == 0)
        return suspects;
    for (guint i = 0; i < patches->len; i++) {
        standings[i] = get_standing(&range, i);
        g_ptr_array_add(rivals, standings[i] == STANDING_RIVAL ? patches->pdata[i] : NULL);
    }

    g_autoptr(FlPoints) points = fl_points_new(profile, rivals);

    for (guint i = 0; i < patches->len; i++)
        g_ptr_array_add(suspects, suspect_new(&range, points, i));
    for (guint i = 0; i < patches->len; i++) {
        if (standings[i] == STANDING_MERGE)
            place_merge(&range, suspects, suspects->pdata[i]);
    }
    g_ptr_array_sort_with_data(suspects, compare_suspects, standings);
    ((FlSuspect *)suspects->pdata[0])->clear = leads_clearly(&range, suspects);
    return suspects;
}
