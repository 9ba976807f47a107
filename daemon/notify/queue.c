#include "daemon/notify/queue.h"

#include "daemon/notify/digest.h"
#include "daemon/notify/message.h"
#include "daemon/notify/routing.h"
#include "daemon/system/dates.h"
#include "schema/conclusions/editions.h"
#include "schema/notify/outbox.h"
#include "schema/read/call.h"
#include "schema/records/error.h"
#include "web/routes/events.h"

/* All in seconds. */
#define LONGEST_PAUSE 900
/* Outlasts a receiver that is down or switched off over a long weekend. */
#define LIFETIME (7 * FL_DAY_SECONDS)
/* The least for which a refused message is kept. It is also the most, if the receiver takes newer
 * ones: then the fault is in the message, and its cause's later news has waited long enough. */
#define REFUSAL_LIFETIME FL_DAY_SECONDS
#define MOST_DOUBLINGS 10 /* of the pause; it keeps the shift in range */

/* One walk through the queue, oldest first. */
typedef struct {
    const FlQueue *queue;
    /* Each recipient and cause with an older message waiting: "fixed" never comes before "new". */
    GHashTable *held;
    gboolean down;
    GString *report; /* each line after a line feed */
    char *delay;     /* why the last message that was put off was */
} Pass;

static void
pass_clear(Pass *self)
{
    g_hash_table_unref(self->held);
    g_string_free(self->report, TRUE);
    g_free(self->delay);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pass, pass_clear)

static const char *const *
get_addresses(const FlNotifier *notifier, const FlOutboxEntry *entry)
{
    static const char *const receiver[] = {"", NULL};

    if (fl_notifier_is_personal(notifier))
        return (const char *const *)entry->recipients;
    return notifier->type == FL_NOTIFIER_MAIL ? (const char *const *)notifier->to : receiver;
}

static char *
dup_thread(const FlOutboxEntry *entry, const char *address)
{
    return g_strconcat(address, " ", entry->cause, NULL);
}

static gboolean
is_settled(const FlNotifier *notifier, const FlOutboxEntry *entry)
{
    for (const char *const *address = get_addresses(notifier, entry); *address != NULL; address++)
        if (!fl_json_holds(entry->settled, *address))
            return FALSE;
    return TRUE;
}

static void
hold_later_news(Pass *self, const FlOutboxEntry *entry)
{
    if (entry->cause == NULL)
        return;
    for (const char *const *address = get_addresses(self->queue->notifier, entry); *address != NULL;
         address++)
        if (!fl_json_holds(entry->settled, *address))
            g_hash_table_add(self->held, dup_thread(entry, *address));
}

static void
recipient_clear(FlRecipient *self)
{
    g_free(self->problem);
}

static GArray *
list_recipients(const Pass *self, const FlOutboxEntry *entry)
{
    GArray *recipients = g_array_new(FALSE, FALSE, sizeof(FlRecipient));

    g_array_set_clear_func(recipients, (GDestroyNotify)recipient_clear);
    for (const char *const *address = get_addresses(self->queue->notifier, entry); *address != NULL;
         address++) {
        g_autofree char *thread = dup_thread(entry, *address);
        FlRecipient recipient = {*address};

        if (!fl_json_holds(entry->settled, *address) && !g_hash_table_contains(self->held, thread))
            g_array_append_val(recipients, recipient);
    }
    return recipients;
}

static gboolean
has_fate(const FlDelivery *delivery, FlFate fate)
{
    for (guint i = 0; i < delivery->recipients->len; i++)
        if (g_array_index(delivery->recipients, FlRecipient, i).fate == fate)
            return TRUE;
    return FALSE;
}

static gboolean
is_hopeless(const Pass *self, const FlOutboxEntry *entry, const FlDelivery *delivery, FlFate fate)
{
    gboolean old = fl_now() - fl_json_get_integer(delivery->event, "time") > LIFETIME;

    if (fate == FL_FATE_DOWN)
        return old;
    /* A server that refuses every recipient may only want a login, or a mended address. */
    if (fate == FL_FATE_BOUNCED &&
        (has_fate(delivery, FL_FATE_DELIVERED) || json_array_size(entry->settled) > 0))
        return TRUE;
    if (entry->refused_since == 0 || fl_now() - entry->refused_since <= REFUSAL_LIFETIME)
        return FALSE;
    return old || (fate == FL_FATE_REJECTED && fl_outbox_is_overtaken(self->queue->store, entry));
}

/* Recipients mostly share theirs. */
static void
add_problem(GString *problems, const char *problem)
{
    if (strstr(problems->str, problem) == NULL)
        g_string_append_printf(problems, "%s%s", problems->len > 0 ? "; " : "", problem);
}

static void
put_off(Pass *self, FlOutboxEntry *entry, const FlDelivery *delivery, const char *problem)
{
    gint64 pause = MIN((gint64)1 << MIN(entry->attempts, MOST_DOUBLINGS), LONGEST_PAUSE);

    entry->attempts++;
    entry->due = fl_now() + MAX(pause, delivery->retry_after + 1);
    entry->refused_since = self->down ? 0 : entry->refused_since ?: fl_now();
    g_free(self->delay);
    self->delay = g_strdup(problem);
}

static gboolean
record(Pass *self, FlOutboxEntry *entry, const FlDelivery *delivery, GError **error)
{
    FlStore *store = self->queue->store;
    g_autoptr(GString) lost = g_string_new(NULL);
    g_autoptr(GString) delayed = g_string_new(NULL);

    for (guint i = 0; i < delivery->recipients->len; i++) {
        const FlRecipient *recipient = &g_array_index(delivery->recipients, FlRecipient, i);
        gboolean delivered = recipient->fate == FL_FATE_DELIVERED;
        gboolean settled = delivered || is_hopeless(self, entry, delivery, recipient->fate);

        if (settled)
            json_array_append_new(entry->settled, json_string(recipient->address));
        if (!delivered)
            add_problem(settled ? lost : delayed, recipient->problem);
    }
    self->down = has_fate(delivery, FL_FATE_DOWN);
    if (delayed->len > 0)
        put_off(self, entry, delivery, delayed->str);
    fl_store_begin(store);
    if (has_fate(delivery, FL_FATE_DELIVERED))
        fl_outbox_note_delivery(store, entry, fl_now());
    if (lost->len > 0) {
        fl_outbox_note_loss(store, entry, fl_now(), lost->str);
        g_string_append_printf(self->report, "\ngave up on event %" G_GINT64_FORMAT ": %s",
                               entry->event, lost->str);
    }
    if (is_settled(self->queue->notifier, entry))
        fl_outbox_remove(store, entry);
    else
        fl_outbox_keep(store, entry, delayed->len > 0 ? delayed->str : NULL);
    return fl_store_commit(store, error);
}

/* An event's number alone would repeat in a database that was started afresh. */
static char *
dup_delivery_id(const FlQueue *self, const json_t *event)
{
    g_autofree char *seed = g_strdup_printf(
        "%" G_GINT64_FORMAT " %" G_GINT64_FORMAT " %s", fl_json_get_integer(event, "id"),
        fl_json_get_integer(event, "time"), self->notifier->name);

    return g_compute_checksum_for_string(G_CHECKSUM_MD5, seed, -1);
}

static gboolean
deliver(Pass *self, FlOutboxEntry *entry, GArray *recipients, GError **error)
{
    const FlQueue *queue = self->queue;
    g_autoptr(json_t) event = fl_outbox_dup_event(queue->store, entry->event);
    g_autofree char *id = dup_delivery_id(queue, event);
    g_autofree char *link = fl_message_dup_link(queue->public_url, entry->cause);
    FlDelivery delivery = {
        event, id, link, queue->cancellable, get_addresses(queue->notifier, entry), recipients};

    fl_store_use_live_edition(queue->store, entry->project);
    fl_strike_event_suspects(queue->store, event);
    if (!fl_store_check(queue->store, error))
        return FALSE;
    if (queue->notifier->type == FL_NOTIFIER_MAIL)
        fl_notifier_mail(queue->notifier, &delivery);
    else
        fl_notifier_post(queue->notifier, &delivery);
    if (!has_fate(&delivery, FL_FATE_DELIVERED) &&
        g_cancellable_set_error_if_cancelled(queue->cancellable, error))
        return FALSE;
    return record(self, entry, &delivery, error);
}

static gboolean
visit(Pass *self, FlOutboxEntry *entry, gboolean eager, GError **error)
{
    FlStore *store = self->queue->store;
    g_autoptr(GArray) recipients = list_recipients(self, entry);

    /* Those who lacked it have left the configuration. */
    if (is_settled(self->queue->notifier, entry)) {
        fl_store_begin(store);
        fl_outbox_remove(store, entry);
        return fl_store_commit(store, error);
    }
    if (!eager && entry->due > fl_now())
        self->down = entry->refused_since == 0;
    else if (recipients->len > 0 && !deliver(self, entry, recipients, error))
        return FALSE;
    hold_later_news(self, entry);
    return TRUE;
}

gboolean
fl_queue_send(const FlQueue *self, gboolean eager, GError **error)
{
    g_auto(Pass) pass = {.queue = self,
                         .held = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                         .report = g_string_new(NULL)};
    g_autoptr(GPtrArray) entries = NULL;

    if (!fl_route_events(self->store, self->notifier, error) ||
        !fl_post_digest_if_due(self->store, self->notifier, self->public_url, error))
        return FALSE;
    entries = fl_outbox_list(self->store, self->notifier->name);
    for (guint i = 0; i < entries->len && !pass.down; i++)
        if (!visit(&pass, g_ptr_array_index(entries, i), eager, error))
            return FALSE;
    if (pass.delay != NULL)
        g_string_append_printf(pass.report, "\nwill try again: %s", pass.delay);
    if (pass.report->len > 0)
        return fl_fail(error, FL_ERROR_UNAVAILABLE, "%s", pass.report->str + 1);
    return fl_store_check(self->store, error);
}
