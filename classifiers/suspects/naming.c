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

/* One a line. The ranking speaks of a failure, and of an error in its log. */
static char *
dup_reasons(const FlSuspect *suspect, const FlClues *clues)
{
    const FlFinding *finding =
        clues->findings != NULL && clues->findings->len > 0 ? clues->findings->pdata[0] : NULL;
    FlCauseKind kind = finding != NULL ? fl_cause_kind_of(finding->kind) : FL_CAUSE_FAILURE;
    g_autofree char *noun = g_strconcat("the ", fl_cause_kind_to_string(kind), NULL);
    GString *all = g_string_new(NULL);

    for (char **reason = suspect->reasons; reason != NULL && *reason != NULL; reason++) {
        g_autoptr(GString) text = g_string_new(*reason);

        /* Only the first is ours: the reason may end in a quotation. */
        if (kind != FL_CAUSE_FAILURE && g_string_replace(text, "the failure", noun, 1) == 0)
            g_string_replace(text, "the error", noun, 1);
        g_string_append_printf(all, "%s%s", all->len > 0 ? "\n" : "", text->str);
    }
    return g_string_free(all, FALSE);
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
        commit->reasons = dup_reasons(suspect, clues);
        g_ptr_array_add(incident->suspects, commit);
        incident->clear_suspect |= suspect->clear && by_commit;
    }
}
