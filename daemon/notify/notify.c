#include "daemon/notify/notify.h"

#include "daemon/notify/queue.h"
#include "daemon/system/lock.h"
#include "schema/open.h"
#include "schema/records/error.h"

#define POLL_INTERVAL 2 /* seconds */

/* Serves one notifier. */
typedef struct {
    FlNotify *owner;
    const FlNotifier *notifier;
    FlStore *store;
    GThread *thread;
    gboolean woken;
    gboolean has_served; /* in this process */
    GError *failure;     /* of fl_notify_run_once() */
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
    return courier->store != NULL;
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

/* A new process does not sit out a pause: its configuration may have been mended. */
static gboolean
send_waiting(Courier *self, GError **error)
{
    FlQueue queue = {self->notifier, self->store, self->owner->public_url, self->owner->stop};
    gboolean eager = !self->has_served;

    self->has_served = TRUE;
    return fl_queue_send(&queue, eager, error);
}

/* Does nothing while another process serves this notifier. Each line of ERROR names it. */
static gboolean
run_round(Courier *self, GError **error)
{
    g_autofree char *name = g_strdup_printf("notify-%08x", g_str_hash(self->notifier->name));
    g_autoptr(GError) failure = NULL;
    g_autoptr(FlLock) lock = fl_lock_try(self->store, name, &failure);

    if (lock != NULL ? send_waiting(self, &failure)
                     : g_error_matches(failure, G_IO_ERROR, G_IO_ERROR_BUSY))
        return TRUE;

    g_autofree char *line_start = g_strdup_printf("\nnotifier %s: ", self->notifier->name);
    g_autoptr(GString) lines = g_string_new(failure->message);

    g_string_replace(lines, "\n", line_start, 0);
    g_set_error(error, failure->domain, failure->code, "%s%s", line_start + 1, lines->str);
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
