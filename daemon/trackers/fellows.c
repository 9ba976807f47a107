#include "daemon/trackers/fellows.h"

#include "schema/decisions/issues.h"
#include "schema/read/issues.h"
#include "web/routes/rows.h"

typedef struct {
    FlIssueFellow fellow; /* first, since that is what callers see; it borrows from the rest */
    FlTriage *triage;
    GArray *branches;
} Fellow;

static void
fellow_free(gpointer data)
{
    Fellow *self = data;

    fl_issue_free(self->fellow.issue);
    fl_triage_free(self->triage);
    g_array_unref(self->branches);
    g_free(self);
}

GPtrArray *
fl_fellows_list(FlStore *store, const FlIssue *issue)
{
    g_autoptr(GArray) ids = fl_store_list_fellow_issues(store, issue);
    GPtrArray *fellows = g_ptr_array_new_with_free_func(fellow_free);

    for (guint i = 0; i < ids->len; i++) {
        g_autoptr(FlIssue) link = fl_store_dup_issue(store, g_array_index(ids, gint64, i));
        g_autoptr(FlTriage) triage = link != NULL && g_strcmp0(link->cause, issue->cause) != 0
                                         ? fl_dup_triage(store, link->cause)
                                         : NULL;

        /* Its cause may since have been linked to another issue. */
        if (triage == NULL || triage->issue == NULL ||
            fl_store_find_linked_issue(store, link->cause, triage->issue->url) != link->id)
            continue;

        Fellow *self = g_new(Fellow, 1);

        self->branches = fl_read_issue_branches(store, link->cause);
        self->fellow.cause = fl_describe_issue_cause(triage, self->branches);
        self->fellow.issue = g_steal_pointer(&link);
        self->triage = g_steal_pointer(&triage);
        g_ptr_array_add(fellows, self);
    }
    return fellows;
}
