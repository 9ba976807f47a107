#include "daemon/notify/notify.h"

#include "daemon/dates.h"
#include "daemon/lock.h"
#include "daemon/notify/notifier.h"
#include "schema/notify/outbox.h"
#include "schema/records/error.h"

/* All in seconds. */
#define POLL_INTERVAL 2
#define LONGEST_PAUSE 900
#define LIFETIME (7 * FL_DAY_SECONDS)

#define MOST_REFUSALS 3

/* Serves one notifier. */
typedef struct {
    FlNotify *owner;
    const FlNotifier *notifier;
    FlStore *store;
    GThread *thread;
    gboolean woken;
    gboolean has_tried; /* in this process */
    GError *failure;    /* of fl_notify_run_once() */
} Courier;

struct FlNotify {
    GPtrArray *notifiers;
    char *public_url; /* without a final slash */
    GPtrArray *couriers;
    GCancellable *stop;
    GMutex mutex;
    GCond wake;
};

static void
courier_free(Courier *self)
{
    if (self->thread != NULL)
        g_thread_join(self->thread);
    g_clear_pointer(&self->store, fl_store_free);
    g_clear_error(&self->failure);
    g_free(self);
}

static gboolean
add_courier(FlNotify *self, const FlNotifier *notifier, const char *db, GError **error)
{
    Courier *courier = g_new0(Courier, 1);

    g_ptr_array_add(self->couriers, courier);
    courier->owner = self;
    courier->notifier = notifier;
    courier->store = fl_store_new(db, FALSE, error);
    if (courier->store == NULL)
        return FALSE;
    fl_store_begin(courier->store);
    fl_outbox_enrol(courier->store, notifier->name);
    return fl_store_commit(courier->store, error);
}

FlNotify *
fl_notify_new(GPtrArray *notifiers, const char *db, const char *public_url, GError **error)
{
    g_autoptr(FlNotify) self = g_new0(FlNotify, 1);

    self->notifiers = g_ptr_array_ref(notifiers);
    if (public_url != NULL)
        self->public_url =
            g_strndup(public_url, strlen(public_url) - g_str_has_suffix(public_url, "/"));
    self->couriers = g_ptr_array_new_with_free_func((GDestroyNotify)courier_free);
    self->stop = g_cancellable_new();
    g_mutex_init(&self->mutex);
    g_cond_init(&self->wake);
    for (guint i = 0; i < notifiers->len; i++)
        if (!add_courier(self, g_ptr_array_index(notifiers, i), db, error))
            return NULL;
    return g_steal_pointer(&self);
}

void
fl_notify_free(FlNotify *self)
{
    g_cancellable_cancel(self->stop);
    fl_notify_wake(self);
    g_ptr_array_unref(self->couriers);
    g_ptr_array_unref(self->notifiers);
    g_object_unref(self->stop);
    g_mutex_clear(&self->mutex);
    g_cond_clear(&self->wake);
    g_free(self->public_url);
    g_free(self);
}

void
fl_notify_wake(FlNotify *self)
{
    g_mutex_lock(&self->mutex);
    for (guint i = 0; i < self->couriers->len; i++)
        ((Courier *)self->couriers->pdata[i])->woken = TRUE;
    g_cond_broadcast(&self->wake);
    g_mutex_unlock(&self->mutex);
}

static char *
dup_link(const FlNotify *self, const json_t *event)
{
    const char *cause = fl_json_get_string(event, "cause");

    if (self->public_url == NULL)
        return NULL;
    return g_strconcat(self->public_url, cause != NULL ? "/causes/" : "/", cause, NULL);
}

/* An event's number alone would repeat in a database that was started afresh. */
static char *
dup_delivery_id(const Courier *self, const json_t *event)
{
    g_autofree char *seed = g_strdup_printf(
        "%" G_GINT64_FORMAT " %" G_GINT64_FORMAT " %s", fl_json_get_integer(event, "id"),
        fl_json_get_integer(event, "time"), self->notifier->name);

    return g_compute_checksum_for_string(G_CHECKSUM_MD5, seed, -1);
}

/* Puts ENTRY off, or drops it if it is hopeless. Takes FAILURE over, and fails with it. */
static gboolean
settle_failure(Courier *self, const FlOutboxEntry *entry, const FlDelivery *delivery,
               GError *failure, GError **error)
{
    gint64 age = fl_now() - fl_json_get_integer(entry->event, "time");
    gint64 pause = MIN((gint64)1 << MIN(entry->attempts, 10), LONGEST_PAUSE);

    if (age > LIFETIME || (delivery->refused && entry->attempts + 1 >= MOST_REFUSALS)) {
        fl_outbox_remove(self->store, entry->id, NULL);
        g_propagate_prefixed_error(error, failure, "gave up on event %" G_GINT64_FORMAT ": ",
                                   fl_json_get_integer(entry->event, "id"));
        return FALSE;
    }
    fl_outbox_postpone(self->store, entry->id, fl_now() + MAX(pause, delivery->retry_after + 1),
                       failure->message, NULL);
    g_propagate_prefixed_error(error, failure, "will try again: ");
    return FALSE;
}

static gboolean
deliver(Courier *self, const FlOutboxEntry *entry, GError **error)
{
    g_autofree char *id = dup_delivery_id(self, entry->event);
    g_autofree char *link = dup_link(self->owner, entry->event);
    FlDelivery delivery = {
        .event = entry->event, .id = id, .link = link, .cancellable = self->owner->stop};
    gboolean by_mail = self->notifier->type == FL_NOTIFIER_MAIL;
    g_autoptr(GError) failure = NULL;

    self->has_tried = TRUE;
    if ((by_mail ? fl_notifier_mail : fl_notifier_post)(self->notifier, &delivery, &failure))
        return fl_outbox_remove(self->store, entry->id, error);
    if (g_cancellable_set_error_if_cancelled(self->owner->stop, error))
        return FALSE;
    return settle_failure(self, entry, &delivery, g_steal_pointer(&failure), error);
}

static gboolean
is_wanted(const json_t *event, gconstpointer notifier)
{
    return fl_notifier_wants(notifier, event);
}

/* In order, so that "fixed" never comes before "new". */
static gboolean
empty_outbox(Courier *self, GError **error)
{
    if (!fl_outbox_route(self->store, self->notifier->name, is_wanted, self->notifier, error))
        return FALSE;
    for (;;) {
        g_autoptr(FlOutboxEntry) entry = fl_outbox_dup_oldest(self->store, self->notifier->name);

        /* A new process does not sit out the pause: its configuration may have been mended. */
        if (entry == NULL || (self->has_tried && entry->due > fl_now()))
            return fl_store_check(self->store, error);
        if (!deliver(self, entry, error))
            return FALSE;
    }
}

/* Does nothing while another process serves this notifier. */
static gboolean
run_round(Courier *self, GError **error)
{
    g_autofree char *name = g_strdup_printf("notify-%08x", g_str_hash(self->notifier->name));
    g_autoptr(GError) failure = NULL;
    g_autoptr(FlLock) lock = fl_lock_try(self->store, name, &failure);

    if (lock != NULL ? empty_outbox(self, &failure)
                     : g_error_matches(failure, G_IO_ERROR, G_IO_ERROR_BUSY))
        return TRUE;
    g_propagate_prefixed_error(error, g_steal_pointer(&failure),
                               "notifier %s: ", self->notifier->name);
    return FALSE;
}

static void
wait_for_work(Courier *self)
{
    FlNotify *owner = self->owner;
    gint64 deadline = g_get_monotonic_time() + (gint64)POLL_INTERVAL * G_USEC_PER_SEC;

    g_mutex_lock(&owner->mutex);
    while (!self->woken && g_cond_wait_until(&owner->wake, &owner->mutex, deadline))
        ;
    self->woken = FALSE;
    g_mutex_unlock(&owner->mutex);
}

static gpointer
serve(gpointer data)
{
    Courier *self = data;

    while (!g_cancellable_is_cancelled(self->owner->stop)) {
        g_autoptr(GError) error = NULL;

        if (!run_round(self, &error) && !g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
            g_message("%s", error->message);
        wait_for_work(self);
    }
    return NULL;
}

static gpointer
serve_once(gpointer data)
{
    Courier *self = data;

    run_round(self, &self->failure);
    return NULL;
}

static void
start_threads(FlNotify *self, GThreadFunc work)
{
    for (guint i = 0; i < self->couriers->len; i++) {
        Courier *courier = g_ptr_array_index(self->couriers, i);

        courier->thread = g_thread_new("notify", work, courier);
    }
}

void
fl_notify_start(FlNotify *self)
{
    start_threads(self, serve);
}

gboolean
fl_notify_run_once(FlNotify *self, GError **error)
{
    g_autoptr(GString) failures = g_string_new(NULL);

    start_threads(self, serve_once);
    for (guint i = 0; i < self->couriers->len; i++) {
        Courier *courier = g_ptr_array_index(self->couriers, i);

        g_thread_join(g_steal_pointer(&courier->thread));
        if (courier->failure != NULL)
            g_string_append_printf(failures, "\n%s", courier->failure->message);
        g_clear_error(&courier->failure);
    }
    return failures->len == 0 || fl_fail(error, FL_ERROR_UNAVAILABLE, "%s", failures->str + 1);
}
