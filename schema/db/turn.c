#include "schema/db/turn.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

#include "schema/records/error.h"

/* The file is empty. Whoever has the turn locks its first byte. A process that waits marks its
 * place in the line by locking the byte whose offset is the time at which it came. */
#define TURN_BYTE 0

/* A place lapses, so that a process that was suspended as it waited does not hold up the line. One
 * that still runs takes a new place well before that. */
#define PLACE_LAPSES_MICROSECONDS ((gint64)4 * G_USEC_PER_SEC)
#define PLACE_RENEWED_MICROSECONDS (PLACE_LAPSES_MICROSECONDS / 2)

/* The kernel has no wait for a lock with a time limit. This is about one short transaction. */
#define POLL_MICROSECONDS 500

struct FlTurn {
    char *path;
    int fd;
    gboolean taken;
};

/* The threads of a process line up here first, so that only one of them polls. */
static struct {
    pthread_mutex_t mutex;
    pthread_cond_t moved;
    guint64 issued;
    guint64 served;
} threads = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};

static void
wait_for_threads(void)
{
    pthread_mutex_lock(&threads.mutex);
    for (guint64 mine = threads.issued++; mine != threads.served;)
        pthread_cond_wait(&threads.moved, &threads.mutex);
    pthread_mutex_unlock(&threads.mutex);
}

static void
admit_next_thread(void)
{
    pthread_mutex_lock(&threads.mutex);
    threads.served++;
    pthread_cond_broadcast(&threads.moved);
    pthread_mutex_unlock(&threads.mutex);
}

static gboolean
set_lock(const FlTurn *self, short type, gint64 byte)
{
    struct flock lock = {.l_type = type, .l_start = byte, .l_len = 1};

    return fcntl(self->fd, F_OFD_SETLK, &lock) == 0;
}

static gboolean
is_first_in_line(const FlTurn *self, gint64 place)
{
    struct flock ahead = {.l_type = F_WRLCK,
                          .l_start = place - PLACE_LAPSES_MICROSECONDS,
                          .l_len = PLACE_LAPSES_MICROSECONDS};

    return fcntl(self->fd, F_OFD_GETLK, &ahead) != 0 || ahead.l_type == F_UNLCK;
}

/* Returns 0 with the turn, EAGAIN when it is time for a new place, or another errno. */
static int
stand_in_line(const FlTurn *self)
{
    gint64 came = g_get_monotonic_time();
    gint64 place = TURN_BYTE + 1 + PLACE_LAPSES_MICROSECONDS + came;
    int outcome = set_lock(self, F_RDLCK, place) ? EAGAIN : errno;

    while (outcome == EAGAIN && g_get_monotonic_time() < came + PLACE_RENEWED_MICROSECONDS) {
        if (is_first_in_line(self, place))
            outcome = set_lock(self, F_WRLCK, TURN_BYTE) ? 0 : errno;
        if (outcome == EAGAIN)
            g_usleep(POLL_MICROSECONDS);
    }
    set_lock(self, F_UNLCK, place);
    return outcome;
}

/* As SQLite does for its own files: one that root made must not shut the daemon's user out. */
static gboolean
share_like(int fd, const char *database)
{
    struct stat model;

    return stat(database, &model) == 0 && fchmod(fd, model.st_mode & 0666) == 0 &&
           fchown(fd, geteuid() == 0 ? model.st_uid : (uid_t)-1, model.st_gid) == 0;
}

FlTurn *
fl_turn_new(const char *database, GError **error)
{
    g_autoptr(FlTurn) self = g_new0(FlTurn, 1);

    self->path = g_strconcat(database, ".write.lock", NULL);
    self->fd = open(self->path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (self->fd < 0 && errno == EEXIST)
        self->fd = open(self->path, O_RDWR | O_CLOEXEC);
    else if (self->fd >= 0 && !share_like(self->fd, database))
        g_debug("%s stays this user's: %s", self->path, g_strerror(errno));
    if (self->fd >= 0)
        return g_steal_pointer(&self);
    fl_fail(error, FL_ERROR_STORAGE, "cannot lock %s: %s", self->path, g_strerror(errno));
    return NULL;
}

void
fl_turn_free(FlTurn *self)
{
    fl_turn_end(self);
    if (self->fd >= 0)
        close(self->fd);
    g_free(self->path);
    g_free(self);
}

gboolean
fl_turn_take(FlTurn *self, GError **error)
{
    if (self->taken)
        return TRUE;
    wait_for_threads();

    gint64 deadline = g_get_monotonic_time() + (gint64)FL_TURN_LIMIT_SECONDS * G_USEC_PER_SEC;
    int outcome = EAGAIN;

    while (outcome == EAGAIN && g_get_monotonic_time() < deadline)
        outcome = stand_in_line(self);
    self->taken = outcome == 0;
    if (self->taken)
        return TRUE;
    admit_next_thread();
    return fl_fail(error, FL_ERROR_STORAGE, "cannot lock %s: %s", self->path,
                   outcome == EAGAIN ? "another process keeps it locked" : g_strerror(outcome));
}

void
fl_turn_end(FlTurn *self)
{
    if (!self->taken)
        return;
    self->taken = FALSE;
    set_lock(self, F_UNLCK, TURN_BYTE);
    admit_next_thread();
}
