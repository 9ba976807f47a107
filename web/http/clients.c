#include "web/http/clients.h"

#include <sys/socket.h>

#include "web/http/metrics.h"

/* What a client is credited with for having just come, in bytes. */
#define HEAD_START 1024
/* How long a newcomer is held up for each dropped client that has yet to go. */
#define PAUSE_MICROSECONDS 500

struct FlClient {
    int socket;
    gint64 since;
    guint64 bytes;
    FlClientState state;
};

struct FlClients {
    GMutex mutex;
    GCond changed;
    GPtrArray *open; /* of FlClient, without those dropped */
    guint dropped;   /* and not yet removed */
    guint limit;
};

FlClients *
fl_clients_new(guint limit)
{
    FlClients *self = g_new0(FlClients, 1);

    g_mutex_init(&self->mutex);
    g_cond_init(&self->changed);
    self->open = g_ptr_array_new();
    self->limit = limit;
    return self;
}

void
fl_clients_free(FlClients *self)
{
    g_mutex_clear(&self->mutex);
    g_cond_clear(&self->changed);
    g_ptr_array_unref(self->open);
    g_free(self);
}

static void
drop_slowest(FlClients *self, gint64 now)
{
    FlClient *slowest = NULL;
    double lowest = G_MAXDOUBLE;

    for (guint i = 0; i < self->open->len; i++) {
        FlClient *client = self->open->pdata[i];
        double rate = (double)(client->bytes + HEAD_START) / (double)(now - client->since + 1);

        if (client->state != FL_CLIENT_WAITING && rate < lowest) {
            slowest = client;
            lowest = rate;
        }
    }
    if (slowest == NULL)
        return;
    shutdown(slowest->socket, SHUT_RDWR);
    g_ptr_array_remove_fast(self->open, slowest);
    self->dropped++;
    fl_metrics_count_eviction();
}

FlClient *
fl_clients_add(FlClients *self, int socket)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->mutex);
    FlClient *client = g_new0(FlClient, 1);

    client->socket = socket;
    client->since = g_get_monotonic_time();
    if (self->open->len >= self->limit)
        drop_slowest(self, client->since);
    g_ptr_array_add(self->open, client);

    gulong pause = (gulong)self->dropped * PAUSE_MICROSECONDS;

    /* Otherwise a burst comes faster than the dropped ones end, and the server has no room left
     * for anybody. Meanwhile the rest wait in the kernel's queue. */
    g_clear_pointer(&locker, g_mutex_locker_free);
    if (pause > 0)
        g_usleep(pause);
    return client;
}

void
fl_clients_remove(FlClients *self, FlClient *client)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->mutex);

    if (!g_ptr_array_remove_fast(self->open, client))
        self->dropped--;
    g_cond_broadcast(&self->changed);
    g_free(client);
}

void
fl_clients_count_bytes(FlClients *self, FlClient *client, gsize bytes)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->mutex);

    client->bytes += bytes;
}

void
fl_clients_set_state(FlClients *self, FlClient *client, FlClientState state)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->mutex);

    client->state = state;
    g_cond_broadcast(&self->changed);
}

static gboolean
owes_reply(const FlClients *self)
{
    for (guint i = 0; i < self->open->len; i++) {
        if (((FlClient *)self->open->pdata[i])->state != FL_CLIENT_SENDING)
            return TRUE;
    }
    return FALSE;
}

void
fl_clients_drain(FlClients *self, guint seconds)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->mutex);
    gint64 deadline = g_get_monotonic_time() + seconds * G_TIME_SPAN_SECOND;

    while (owes_reply(self) && g_cond_wait_until(&self->changed, &self->mutex, deadline))
        continue;
}
