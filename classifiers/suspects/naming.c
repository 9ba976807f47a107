#include "classifiers/suspects/naming.h"

/* Nobody reads further, and the rest are still listed as the range's commits. */
#define SUSPECTS_KEPT 10

/* A range with no good revision is ranked only while the history is this short. */
#define OPEN_RANGE_LIMIT 50

static gboolean
is_open(const FlIncident *incident)
{
    for (guint i = 0; i < incident->ranges->len; i++) {
        if (((const FlRange *)incident->ranges->pdata[i])->open)
            return TRUE;
    }
    return FALSE;
}

char *
fl_suspects_dup_obstacle(const FlIncident *incident)
{
    guint count = 0;

    for (guint i = 0; i < incident->ranges->len; i++)
        count += ((const FlRange *)incident->ranges->pdata[i])->commits->len;
    if (is_open(incident) && count > OPEN_RANGE_LIMIT)
        return g_strdup("with no good revision, any earlier commit may be the one");
    if (count > FL_SUSPECTS_LIMIT)
        return g_strdup_printf("more than %d commits are not ranked", FL_SUSPECTS_LIMIT);
    return NULL;
}

void
fl_suspects_name(const FlClues *clues, GPtrArray *patches, GPtrArray *commits, FlIncident *incident)
{
    g_autoptr(GPtrArray) ranked = fl_suspects_rank(clues, patches);
    /* A changed setting is named ahead of any commit, and an open range may lack the culprit. */
    gboolean by_commit = incident->origin == FL_ORIGIN_COMMIT && !is_open(incident);

    for (guint i = 0; i < MIN(ranked->len, SUSPECTS_KEPT); i++) {
        const FlSuspect *suspect = ranked->pdata[i];
        FlSuspectCommit *commit = g_steal_pointer(&commits->pdata[suspect->index]);

        commit->score = suspect->score;
        commit->reasons =
            suspect->reasons != NULL ? g_strjoinv("\n", suspect->reasons) : g_strdup("");
        g_ptr_array_add(incident->suspects, commit);
        incident->clear_suspect |= suspect->clear && by_commit;
    }
}
