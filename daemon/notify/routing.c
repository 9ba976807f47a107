#include "daemon/notify/routing.h"

#include "classifiers/causes/news.h"
#include "classifiers/causes/triage.h"
#include "daemon/system/dates.h"
#include "schema/conclusions/editions.h"
#include "schema/notify/outbox.h"
#include "schema/notify/unrouted.h"
#include "schema/read/branches.h"
#include "schema/read/causes.h"
#include "schema/read/summaries.h"
#include "schema/records/branch.h"
#include "web/routes/events.h"

/* One transaction's worth. */
#define BATCH_EVENTS 50

static FlTriage *
dup_triage(FlStore *store, const char *cause)
{
    FlCauseSummary *summary = fl_read_summary(store, cause);

    return summary != NULL ? fl_triage_new(summary, fl_now()) : NULL;
}

/* The event's data for CAUSE, its id today; NULL if the rest of its builds made it void. A cause
 * that has since changed its state has a later event for that, so this one stays as it was. */
static json_t *
describe_anew(FlStore *store, const FlUnrouted *unrouted, const char *cause)
{
    g_autoptr(json_t) event = fl_outbox_dup_event(store, unrouted->event);
    json_t *was = fl_json_get(event, "data");
    g_autoptr(json_t) is =
        fl_dup_event_data(store, cause, (FlAudience){unrouted->whole, unrouted->branch});

    if (!fl_news_is_on_branch(fl_state_from_string(fl_json_get_string(is, "state"))) ||
        (g_strcmp0(fl_json_get_string(event, "kind"), "cause.flaky") == 0 &&
         fl_unrouted_follows_doubt(store, unrouted->event)))
        return NULL;
    if (g_str_has_suffix(fl_json_get_string(event, "kind") ?: "", ".culprit"))
        return json_incref(was);
    return json_incref(json_equal(fl_json_get(was, "state"), fl_json_get(is, "state")) ? is : was);
}

/* BRANCH is as it is stored. */
static gboolean
has_chosen(FlStore *store, const FlNotifier *notifier, const char *branch)
{
    g_autofree char *name = fl_read_branch_name(store, branch);

    return fl_notifier_follows(notifier, name) ||
           (*branch == '\0' && fl_notifier_follows(notifier, "HEAD"));
}

static gboolean
is_in_audience(FlStore *store, const FlNotifier *notifier, const FlUnrouted *unrouted,
               const json_t *event)
{
    const json_t *missing = fl_json_get(fl_json_get(event, "data"), "configurations");

    if (*notifier->branches == NULL)
        return unrouted->whole;
    for (gsize i = 0; unrouted->cause == NULL && i < json_array_size(missing); i++) {
        if (has_chosen(store, notifier,
                       fl_json_get_string(json_array_get(missing, i), "branch")
                           ?: FL_DEFAULT_BRANCH))
            return TRUE;
    }
    return unrouted->branch != NULL && has_chosen(store, notifier, unrouted->branch);
}

static void
route(FlStore *store, const FlNotifier *notifier, const FlUnrouted *unrouted)
{
    fl_store_use_live_edition(store, unrouted->project);

    g_autofree char *cause = fl_read_todays_id(store, unrouted->cause);
    g_autoptr(FlTriage) triage = dup_triage(store, cause);

    if (fl_unrouted_is_draft(store, unrouted->event)) {
        g_autoptr(json_t) data = describe_anew(store, unrouted, cause);

        fl_unrouted_finish(store, unrouted->event, data);
    }

    g_autoptr(json_t) event = fl_outbox_dup_event(store, unrouted->event);

    fl_unrouted_end(store, notifier->name, unrouted->event,
                    (triage == NULL || !fl_triage_is_silent(triage)) &&
                        is_in_audience(store, notifier, unrouted, event) &&
                        fl_notifier_wants(notifier, event));
}

gboolean
fl_route_events(FlStore *store, const FlNotifier *notifier, GError **error)
{
    if (!fl_unrouted_gather(store, notifier->name, error))
        return FALSE;

    g_autoptr(GArray) events =
        fl_unrouted_list(store, notifier->name, fl_news_get_quiet_time(fl_now()));
    g_autoptr(GHashTable) waiting = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) ready = g_ptr_array_new();

    /* One cause's events keep their order. */
    for (guint i = 0; i < events->len; i++) {
        FlUnrouted *event = &g_array_index(events, FlUnrouted, i);

        if (event->waits)
            g_hash_table_add(waiting, event->cause);
        else if (event->cause == NULL || !g_hash_table_contains(waiting, event->cause))
            g_ptr_array_add(ready, event);
    }
    for (guint first = 0; first < ready->len; first += BATCH_EVENTS) {
        fl_store_begin(store);
        for (guint i = first; i < MIN(first + BATCH_EVENTS, ready->len); i++)
            route(store, notifier, ready->pdata[i]);
        if (!fl_store_commit(store, error))
            return FALSE;
    }
    return fl_store_check(store, error);
}
