#include "classifiers/causes/urgency.h"

#include <string.h>

/* One night's builds start within a day of each other. */
#define NIGHT_SECONDS 86400
/* It takes nights to tell a slowdown from a busy node. */
#define SLOWDOWN_SECONDS ((gint64)7 * NIGHT_SECONDS)

gint64
fl_urgency_get_eve(gint64 newest)
{
    return newest - NIGHT_SECONDS;
}

gboolean
fl_urgency_is_new(const FlCauseSummary *cause, gint64 newest)
{
    gboolean slow = fl_cause_kind_of(cause->status.kind) == FL_CAUSE_SLOWDOWN;

    return cause->status.state == FL_STATE_ACTIVE && !cause->status.standing &&
           cause->status.onset > (slow ? newest - SLOWDOWN_SECONDS : fl_urgency_get_eve(newest));
}

const char *
fl_urgency_explain_fold(const FlTriage *triage)
{
    const FlCauseSummary *cause = triage->cause;

    if (triage->known)
        return "known";
    if (triage->mute != NULL)
        return "muted";
    /* A fault that a changed setting set off needs somebody, whatever its kind. */
    if (cause->changed_settings)
        return NULL;
    if (cause->status.kind == FL_FINDING_LAUNCHER)
        return "launcher";
    return g_strcmp0(cause->category, "resource") == 0 ? "resource" : NULL;
}

/* Compared in order; the lower comes first. */
typedef struct {
    gint64 keys[9];
} Rank;

/* What is on fire comes first: new, then nobody's, then steady, then large. */
static Rank
rank(const FlTriage *triage, gint64 newest)
{
    const FlCauseStatus *status = &triage->cause->status;
    gboolean over = status->state != FL_STATE_ACTIVE;

    return (Rank){{
        fl_urgency_explain_fold(triage) != NULL,
        over,
        over ? -status->last_seen : 0,
        !fl_urgency_is_new(triage->cause, newest),
        triage->owner != NULL || triage->issue != NULL,
        status->standing,
        status->flaky,
        -(gint64)triage->cause->failing,
        -status->onset,
    }};
}

static gint
compare(gconstpointer a, gconstpointer b, gpointer newest)
{
    const FlTriage *first = *(const FlTriage *const *)a;
    const FlTriage *second = *(const FlTriage *const *)b;
    Rank x = rank(first, *(gint64 *)newest);
    Rank y = rank(second, *(gint64 *)newest);

    for (gsize i = 0; i < G_N_ELEMENTS(x.keys); i++) {
        if (x.keys[i] != y.keys[i])
            return x.keys[i] < y.keys[i] ? -1 : 1;
    }
    return strcmp(first->cause->id, second->cause->id);
}

void
fl_urgency_sort(GPtrArray *triages, gint64 newest)
{
    g_ptr_array_sort_with_data(triages, compare, &newest);
}

guint
fl_urgency_count_new(const GArray *glimpses, gint64 newest)
{
    guint count = 0;

    for (guint i = 0; i < glimpses->len; i++) {
        const FlCauseGlimpse *own = &g_array_index(glimpses, FlCauseGlimpse, i);
        FlCauseSummary cause = {.status = {.state = own->active ? FL_STATE_ACTIVE : FL_STATE_NONE,
                                           .kind = own->kind,
                                           .onset = own->onset,
                                           .standing = own->standing}};

        count += fl_urgency_is_new(&cause, newest);
    }
    return count;
}

/* Plain ones come last, in the order that rank() gives them. */
static int
compare_glimpses(gconstpointer left, gconstpointer right)
{
    const FlCauseGlimpse *a = left;
    const FlCauseGlimpse *b = right;
    const gint64 leads[] = {
        a->plain - b->plain,
        b->active - a->active,
        a->active ? 0 : b->last_seen - a->last_seen,
        a->standing - b->standing,
        b->onset - a->onset,
    };

    for (gsize i = 0; i < G_N_ELEMENTS(leads); i++) {
        if (leads[i] != 0)
            return leads[i] < 0 ? -1 : 1;
    }
    return strcmp(a->id, b->id);
}

guint
fl_urgency_thin_out(GArray *glimpses, gint64 most)
{
    guint all = glimpses->len;

    g_array_sort(glimpses, compare_glimpses);
    for (guint i = 0; i < all && !g_array_index(glimpses, FlCauseGlimpse, i).plain; i++)
        most++;
    g_array_set_size(glimpses, (guint)MIN(all, most));
    return all - glimpses->len;
}
