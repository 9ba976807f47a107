#include "schema/db/store.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "schema/db/store-private.h"
#include "schema/records/error.h"

#define LOCK_TRIES_PER_SECOND 1000 /* such locks are mostly held for moments */

/* For SQLite's own locks, which are held outside the turn as it recovers or removes its log, and by
 * other programs. */
static int
wait_for_lock(void *data, int attempts)
{
    g_usleep(G_USEC_PER_SEC / LOCK_TRIES_PER_SECOND);
    return attempts < FL_TURN_LIMIT_SECONDS * LOCK_TRIES_PER_SECOND;
}

gboolean
fl_store_take_turn(FlStore *self)
{
    if (self->error != NULL)
        return FALSE;
    if (strcmp(self->path, FL_IN_MEMORY) == 0)
        return TRUE;
    if (self->turn == NULL)
        self->turn = fl_turn_new(fl_store_get_real_path(self), &self->error);
    return self->turn != NULL && fl_turn_take(self->turn, &self->error);
}

void
fl_store_yield_turn(FlStore *self)
{
    if (self->turn != NULL && sqlite3_txn_state(self->db, NULL) != SQLITE_TXN_WRITE)
        fl_turn_end(self->turn);
}

void
fl_store_note_error(FlStore *self)
{
    int code = sqlite3_errcode(self->db);
    int cause =
        code == SQLITE_IOERR || code == SQLITE_CANTOPEN ? sqlite3_system_errno(self->db) : 0;

    if (self->error == NULL)
        fl_fail(&self->error, FL_ERROR_STORAGE, "%s%s%s", sqlite3_errmsg(self->db),
                cause != 0 ? ": " : "", cause != 0 ? g_strerror(cause) : "");
}

void
fl_store_run_script(FlStore *self, const char *sql)
{
    if (self->error == NULL && sqlite3_exec(self->db, sql, NULL, NULL, NULL) != SQLITE_OK)
        fl_store_note_error(self);
}

/* Keeping count of its memory makes SQLite take one lock, for all threads, in every allocation.
 * And it would set up twenty pages for each DISTINCT or IN, of which most need one. */
static gpointer
configure_sqlite(gpointer data)
{
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    sqlite3_config(SQLITE_CONFIG_PAGECACHE, NULL, 0, 0);
    return NULL;
}

static gboolean
open_database(FlStore *self, gboolean create, GError **error)
{
    static GOnce configured = G_ONCE_INIT;

    g_once(&configured, configure_sqlite, NULL);

    /* Made here for its mode, which SQLite gives the files beside it too. An existing file is not
     * opened: closing it would drop the locks of this process's other connections. */
    int fd = create ? open(self->path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600) : -1;

    if (fd >= 0)
        close(fd);
    else if ((create && errno != EEXIST) || (*self->path == '/' && access(self->path, R_OK) != 0))
        return fl_fail(error, FL_ERROR_NOT_FOUND, "%s", g_strerror(errno));
    if (sqlite3_open_v2(self->path, &self->db,
                        SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | SQLITE_OPEN_URI,
                        NULL) != SQLITE_OK)
        fl_store_note_error(self);
    sqlite3_busy_handler(self->db, wait_for_lock, NULL);
    /* Otherwise a statement whose value may suit a partial index is compiled anew for each run. */
    if (self->db != NULL)
        sqlite3_db_config(self->db, SQLITE_DBCONFIG_ENABLE_QPSG, 1, NULL);
    return fl_store_check(self, error);
}

FlStore *
fl_store_connect(const char *path, gboolean create, GError **error)
{
    g_autoptr(FlStore) self = g_new0(FlStore, 1);

    self->path = strcmp(path, FL_IN_MEMORY) == 0 && !create ? g_strdup(path)
                                                            : g_canonicalize_filename(path, NULL);
    return open_database(self, create, error) ? g_steal_pointer(&self) : NULL;
}

void
fl_store_free(FlStore *self)
{
    g_clear_pointer(&self->queries, g_hash_table_unref);
    /* This checkpoints only if it can lock the whole file against every other connection, in any
     * process. So it needs no turn, and a reader never waits for one. */
    sqlite3_close(self->db);
    g_clear_pointer(&self->turn, fl_turn_free);
    g_clear_error(&self->error);
    g_free(self->path);
    g_free(self);
}

const char *
fl_store_get_path(const FlStore *self)
{
    return self->path;
}

const char *
fl_store_get_real_path(const FlStore *self)
{
    return sqlite3_db_filename(self->db, "main");
}

void
fl_store_begin(FlStore *self)
{
    g_assert(sqlite3_txn_state(self->db, NULL) != SQLITE_TXN_WRITE);
    if (fl_store_take_turn(self))
        fl_store_run_script(self, "BEGIN IMMEDIATE");
    fl_store_yield_turn(self);
}

void
fl_store_begin_read(FlStore *self)
{
    fl_store_run_script(self, "BEGIN");
}

gboolean
fl_store_commit(FlStore *self, GError **error)
{
    fl_store_run_script(self, "COMMIT");

    gboolean committed = fl_store_check(self, error);

    fl_store_rollback(self);
    return committed;
}

void
fl_store_rollback(FlStore *self)
{
    if (!sqlite3_get_autocommit(self->db))
        sqlite3_exec(self->db, "ROLLBACK", NULL, NULL, NULL);
    g_clear_error(&self->error);
    fl_store_yield_turn(self);
}

gboolean
fl_store_check(FlStore *self, GError **error)
{
    if (self->error == NULL)
        return TRUE;
    g_propagate_error(error, g_steal_pointer(&self->error));
    return FALSE;
}

void
fl_store_set_durable(FlStore *self, gboolean durable)
{
    fl_store_run_script(self,
                        durable ? "PRAGMA synchronous = FULL" : "PRAGMA synchronous = NORMAL");
}

/* 48 MB of cache for the rows that it goes over, and four times the usual log between
 * checkpoints. */
void
fl_store_tune_for_passes(FlStore *self)
{
    fl_store_run_script(self, "PRAGMA cache_size = -49152; PRAGMA wal_autocheckpoint = 16000");
}

void
fl_store_release_memory(FlStore *self)
{
    sqlite3_db_release_memory(self->db);
}

void
fl_store_checkpoint(FlStore *self)
{
    /* A checkpoint that fails loses nothing, and the next makes up for it. */
    if (fl_store_take_turn(self))
        sqlite3_wal_checkpoint(self->db, NULL);
    fl_store_yield_turn(self);
}

/* What has left the write-ahead log was synced as it did. */
gboolean
fl_store_sync(FlStore *self, GError **error)
{
    sqlite3_file *log = NULL;

    sqlite3_file_control(self->db, "main", SQLITE_FCNTL_JOURNAL_POINTER, (void *)&log);
    return log == NULL || log->pMethods == NULL ||
           log->pMethods->xSync(log, SQLITE_SYNC_NORMAL) == SQLITE_OK ||
           fl_fail(error, FL_ERROR_STORAGE, "cannot write to the database: %s", g_strerror(errno));
}
