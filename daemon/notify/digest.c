#include "daemon/notify/digest.h"

#include "classifiers/causes/triage.h"
#include "daemon/notify/message.h"
#include "daemon/system/dates.h"
#include "schema/conclusions/editions.h"
#include "schema/decisions/events.h"
#include "schema/facts/projects.h"
#include "schema/notify/collected.h"
#include "schema/notify/outbox.h"
#include "schema/read/causes.h"
#include "schema/read/summaries.h"
#include "web/routes/events.h"

/* Some megabyte of JSON. The rest are only counted. */
#define MOST_ITEMS 200

/* The last time that the notifier's time of day came, up to NOW. */
static gint64
find_last_due(const FlNotifier *notifier, gint64 now)
{
    g_autoptr(GDateTime) utc = g_date_time_new_from_unix_utc(now);
    g_autoptr(GDateTime) local = g_date_time_to_timezone(utc, notifier->digest_zone);

    for (int days = 0;; days--) {
        g_autoptr(GDateTime) day = g_date_time_add_days(local, days);
        g_autoptr(GDateTime) due = g_date_time_new(
            notifier->digest_zone, g_date_time_get_year(day), g_date_time_get_month(day),
            g_date_time_get_day_of_month(day), notifier->digest_hour, notifier->digest_minute, 0);

        if (g_date_time_to_unix(due) <= now)
            return g_date_time_to_unix(due);
    }
}

static gboolean
is_muted(FlStore *store, const char *cause)
{
    FlCauseSummary *summary = fl_read_summary(store, cause);
    g_autoptr(FlTriage) triage = summary != NULL ? fl_triage_new(summary, fl_now()) : NULL;

    return triage != NULL && fl_triage_is_silent(triage);
}

/* ITEMS has the last event of each cause, which lists the kinds of those before it. */
static void
add_event(FlStore *store, gint64 id, const char *public_url, json_t *items)
{
    g_autoptr(json_t) event = fl_outbox_dup_event(store, id);

    fl_store_use_live_edition(store,
                              fl_store_find_project(store, fl_json_get_string(event, "project")));

    g_autofree char *cause = fl_read_todays_id(store, fl_json_get_string(event, "cause"));
    g_autofree char *link = fl_message_dup_link(public_url, cause);
    g_autofree char *key =
        cause != NULL ? g_strdup(cause) : g_strdup_printf("#%" G_GINT64_FORMAT, id);
    const json_t *before = json_object_get(items, key);

    if (event == NULL || (g_strcmp0(fl_json_get_string(event, "kind"), FL_EVENT_ASSIGNED) != 0 &&
                          is_muted(store, cause)))
        return;

    json_t *earlier = json_copy(json_object_get(before, "earlier")) ?: json_array();

    json_array_append(earlier, json_object_get(before, "kind"));
    fl_strike_event_suspects(store, event);
    fl_update_event_owner(store, event);
    json_object_set_new(event, "earlier", earlier);
    json_object_set_new(event, "url", json_pack("s?", link));
    json_object_set(items, key, event);
}

static gboolean
is_over(const json_t *event)
{
    const char *state = fl_json_get_string(fl_json_get(event, "data"), "state");

    return state != NULL && !g_str_equal(state, "active");
}

/* {total, items}, with what still needs somebody first; NULL if there is nothing to tell. */
static json_t *
dup_data(FlStore *store, const GArray *events, const char *public_url)
{
    g_autoptr(json_t) items = json_object();
    g_autoptr(json_t) ordered = json_array();
    const char *key = NULL;
    json_t *item = NULL;

    for (guint i = 0; i < events->len; i++)
        add_event(store, g_array_index(events, gint64, i), public_url, items);
    for (int over = FALSE; over <= TRUE; over++) {
        json_object_foreach (items, key, item) {
            if (is_over(item) == over && json_array_size(ordered) < MOST_ITEMS)
                json_array_append(ordered, item);
        }
    }
    return json_array_size(ordered) > 0
               ? json_pack("{s:I, s:O}", "total", (json_int_t)json_object_size(items), "items",
                           ordered)
               : NULL;
}

static gboolean
release(FlStore *store, const char *notifier, GError **error)
{
    g_autoptr(GArray) events = fl_collected_list(store, notifier);

    if (events->len == 0)
        return fl_store_check(store, error);
    fl_store_begin(store);
    for (guint i = 0; i < events->len; i++)
        fl_outbox_add(store, notifier, g_array_index(events, gint64, i), NULL);
    fl_collected_clear(store, notifier);
    return fl_store_commit(store, error);
}

/* A new notifier's day begins with its first round. */
gboolean
fl_post_digest_if_due(FlStore *store, const FlNotifier *notifier, const char *public_url,
                      GError **error)
{
    if (notifier->digest_zone == NULL)
        return release(store, notifier->name, error);

    gint64 now = fl_now();
    gint64 last = fl_collected_get_time(store, notifier->name);

    if (last >= find_last_due(notifier, now))
        return fl_store_check(store, error);

    g_autoptr(GArray) events = fl_collected_list(store, notifier->name);
    g_autoptr(json_t) data = last != 0 ? dup_data(store, events, public_url) : NULL;
    const json_t *first = json_array_get(json_object_get(data, "items"), 0);

    fl_store_begin(store);
    if (data != NULL)
        fl_collected_post(store, notifier->name, fl_json_get_string(first, "project"), data, now);
    if (last != 0)
        fl_collected_clear(store, notifier->name);
    fl_collected_set_time(store, notifier->name, now);
    return fl_store_commit(store, error);
}
