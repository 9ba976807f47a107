#include "daemon/system/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "schema/records/error.h"

#define RETRY_MICROSECONDS 5000

struct FlLock {
    int fd;
};

static FlLock *
take(FlStore *store, const char *name, int how, GError **error)
{
    g_autofree char *path = g_strdup_printf("%s.%s.lock", fl_store_get_real_path(store), name);
    g_autoptr(FlLock) self = g_new(FlLock, 1);

    self->fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (self->fd >= 0 && flock(self->fd, how) == 0)
        return g_steal_pointer(&self);
    if (errno == EWOULDBLOCK)
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_BUSY, "another process holds %s", path);
    else
        fl_fail(error, FL_ERROR_STORAGE, "cannot lock %s: %s", path, g_strerror(errno));
    return NULL;
}

FlLock *
fl_lock_try(FlStore *store, const char *name, GError **error)
{
    return take(store, name, LOCK_EX | LOCK_NB, error);
}

FlLock *
fl_lock_share(FlStore *store, const char *name, GError **error)
{
    return take(store, name, LOCK_SH, error);
}

FlLock *
fl_lock_wait(FlStore *store, const char *name, GCancellable *cancellable, GError **error)
{
    while (!g_cancellable_set_error_if_cancelled(cancellable, error)) {
        g_autoptr(GError) refusal = NULL;
        FlLock *self = fl_lock_try(store, name, &refusal);

        if (self != NULL)
            return self;
        if (!g_error_matches(refusal, G_IO_ERROR, G_IO_ERROR_BUSY)) {
            g_propagate_error(error, g_steal_pointer(&refusal));
            break;
        }
        g_usleep(RETRY_MICROSECONDS);
    }
    return NULL;
}

void
fl_lock_free(FlLock *self)
{
    if (self->fd >= 0)
        close(self->fd);
    g_free(self);
}
