#include "daemon/notify/routing.h"

#include "classifiers/causes/news.h"
#include "classifiers/causes/triage.h"
#include "classifiers/owners/teams.h"
#include "daemon/notify/filters.h"
#include "daemon/system/dates.h"
#include "schema/conclusions/editions.h"
#include "schema/decisions/events.h"
#include "schema/notify/collected.h"
#include "schema/notify/outbox.h"
#include "schema/notify/unrouted.h"
#include "schema/read/branches.h"
#include "schema/read/causes.h"
#include "schema/read/owners.h"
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

/* The same for an assignment, which is void once it was undone, and for an echo, which is once its
 * cause is over. */
static json_t *
describe_internal(FlStore *store, const FlUnrouted *unrouted, const char *cause)
{
    g_autoptr(json_t) event = fl_outbox_dup_event(store, unrouted->event);
    json_t *was = fl_json_get(event, "data");
    g_autoptr(json_t) is = fl_dup_event_data(store, cause, (FlAudience){TRUE});

    if (unrouted->assignment ? !json_equal(fl_json_get(was, "owner"), fl_json_get(is, "owner"))
                             : g_strcmp0(fl_json_get_string(is, "state"), "active") != 0)
        return NULL;
    json_object_update(is, was);
    return g_steal_pointer(&is);
}

/* BRANCH is as it is stored. */
static gboolean
has_chosen(FlStore *store, const FlNotifier *notifier, const char *branch)
{
    g_autofree char *name = fl_read_branch_name(store, branch);

    return fl_notifier_follows(notifier, name) ||
           (*branch == '\0' && fl_notifier_follows(notifier, "HEAD"));
}

/* An assignment or an echo is of no one branch, but of those where the cause is active. */
static gboolean
follows_any(const FlNotifier *notifier, const json_t *branches)
{
    for (gsize i = 0; i < json_array_size(branches); i++) {
        const json_t *branch = json_array_get(branches, i);

        if (g_strcmp0(fl_json_get_string(branch, "state"), "active") == 0 &&
            (fl_notifier_follows(notifier, fl_json_get_string(branch, "name")) ||
             (fl_json_get_boolean(branch, "default") && fl_notifier_follows(notifier, "HEAD"))))
            return TRUE;
    }
    return FALSE;
}

static gboolean
is_in_audience(FlStore *store, const FlNotifier *notifier, const FlUnrouted *unrouted,
               const json_t *event)
{
    const json_t *missing = fl_json_get(fl_json_get(event, "data"), "configurations");

    if (*notifier->branches == NULL)
        return unrouted->whole;
    if (unrouted->internal)
        return follows_any(notifier, fl_json_get(fl_json_get(event, "data"), "branches"));
    for (gsize i = 0; unrouted->cause == NULL && i < json_array_size(missing); i++) {
        if (has_chosen(store, notifier,
                       fl_json_get_string(json_array_get(missing, i), "branch")
                           ?: FL_DEFAULT_BRANCH))
            return TRUE;
    }
    return unrouted->branch != NULL && has_chosen(store, notifier, unrouted->branch);
}

/* A missing build is of its configuration's group, and concerns that configuration's owner. */
static void
describe_missing(FlStore *store, json_t *data)
{
    const json_t *missing = fl_json_get(data, "configurations");
    g_autoptr(json_t) groups = fl_unrouted_dup_last_groups(store, missing);
    g_auto(GStrv) names = fl_json_dup_strv(groups, "name");
    g_autoptr(json_t) teams = fl_read_teams(store);
    json_t *owners = json_array();

    for (gsize i = 0; i < json_array_size(missing); i++) {
        const json_t *item = json_array_get(missing, i);
        FlTeamMatch match = fl_teams_find_configuration(teams, fl_json_get_string(item, "site"),
                                                        fl_json_get_string(item, "name"));

        json_array_append_new(owners, json_string(match.team));
    }
    json_object_set_new(data, "groups", fl_json_from_strv((const char *const *)names));
    json_object_set_new(data, "owners", owners);
}

/* Only a proof names an author, and only while no person has said otherwise. */
static char *
dup_author(FlStore *store, const FlUnrouted *unrouted, const json_t *event, const FlTriage *triage)
{
    const json_t *culprit = fl_json_get(fl_json_get(event, "data"), "culprit");
    const char *commit = fl_json_get_string(culprit, "commit");

    if (!g_str_has_suffix(fl_json_get_string(event, "kind") ?: "", ".culprit") || commit == NULL ||
        triage == NULL || fl_triage_rules_out(triage, commit) ||
        (triage->culprit != NULL && !g_str_equal(triage->culprit->commit, commit)))
        return NULL;
    return fl_unrouted_dup_email(store, unrouted->project, culprit);
}

/* As fl_notifier_list_recipients(), but empty if the notifier does not want it. */
static json_t *
list_recipients(FlStore *store, const FlNotifier *notifier, const FlUnrouted *unrouted,
                const FlTriage *triage)
{
    g_autoptr(json_t) event = fl_outbox_dup_event(store, unrouted->event);

    if (unrouted->cause == NULL)
        describe_missing(store, fl_json_get(event, "data"));
    if (!is_in_audience(store, notifier, unrouted, event) || !fl_notifier_wants(notifier, event))
        return json_array();

    g_autofree char *author = dup_author(store, unrouted, event, triage);

    return fl_notifier_list_recipients(notifier, event, author);
}

/* An echo is only for those who have heard nothing of this incident. */
static void
drop_informed(FlStore *store, const FlNotifier *notifier, const FlUnrouted *echo,
              const FlTriage *triage, json_t *recipients)
{
    g_autoptr(GArray) earlier = fl_unrouted_list_earlier(
        store, echo, fl_store_find_opening(store, echo->cause, echo->event));

    for (guint i = 0; i < earlier->len && json_array_size(recipients) > 0; i++) {
        g_autoptr(json_t) informed =
            list_recipients(store, notifier, &g_array_index(earlier, FlUnrouted, i), triage);

        for (gsize j = json_array_size(recipients); j-- > 0;)
            if (fl_json_holds(informed, json_string_value(json_array_get(recipients, j))))
                json_array_remove(recipients, j);
    }
}

static void
route(FlStore *store, const FlNotifier *notifier, const FlUnrouted *unrouted)
{
    fl_store_use_live_edition(store, unrouted->project);

    g_autofree char *cause = fl_read_todays_id(store, unrouted->cause);
    g_autoptr(FlTriage) triage = dup_triage(store, cause);

    if (fl_unrouted_is_draft(store, unrouted->event)) {
        g_autoptr(json_t) data = unrouted->internal ? describe_internal(store, unrouted, cause)
                                                    : describe_anew(store, unrouted, cause);

        fl_unrouted_finish(store, unrouted->event, data);
    }
    fl_unrouted_end(store, notifier->name, unrouted->event);
    if (!unrouted->assignment && triage != NULL && fl_triage_is_silent(triage))
        return;

    g_autoptr(json_t) recipients = list_recipients(store, notifier, unrouted, triage);

    if (unrouted->internal && !unrouted->assignment)
        drop_informed(store, notifier, unrouted, triage, recipients);
    if (json_array_size(recipients) == 0)
        return;
    if (notifier->digest_zone != NULL)
        fl_collected_add(store, notifier->name, unrouted->event);
    else
        fl_outbox_add(store, notifier->name, unrouted->event,
                      fl_notifier_is_personal(notifier) ? recipients : NULL);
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
