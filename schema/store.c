#include "schema/store.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gio.h>
#include <string.h>
#include <unistd.h>

#include "schema/ids.h"
#include "schema/records/error.h"
#include "schema/store-private.h"

#define APPLICATION_ID 0x466c744c /* "FltL" */
#define MIGRATIONS "/faultline/migrations"

/* For SQLite's own locks, which are held outside the turn as it recovers or removes its log, and by
 * other programs. */
static int
wait_for_lock(void *data, int attempts)
{
    g_usleep(1000);
    return attempts < FL_TURN_LIMIT_SECONDS * 1000;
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

static void
run_script(FlStore *self, const char *sql)
{
    if (self->error == NULL && sqlite3_exec(self->db, sql, NULL, NULL, NULL) != SQLITE_OK)
        fl_store_note_error(self);
}

/* The format that this version writes. */
static int
count_migrations(void)
{
    g_auto(GStrv) names =
        g_resources_enumerate_children(MIGRATIONS, G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);

    return (int)g_strv_length(names);
}

/* The number of migrations that the file has had, or -1 if it is not ours to touch. */
static gint64
read_format(FlStore *self, GError **error)
{
    g_autoptr(FlQuery) q = fl_query(self, "SELECT user_version, application_id, "
                                          "(SELECT count(*) FROM sqlite_schema) "
                                          "FROM pragma_user_version, pragma_application_id");

    if (!fl_query_next(q))
        fl_store_check(self, error);
    else if (fl_query_int(q, 1) != APPLICATION_ID && fl_query_int(q, 2) > 0)
        fl_fail(error, FL_ERROR_INVALID, "it is another program's database");
    else if (fl_query_int(q, 0) > count_migrations())
        fl_fail(error, FL_ERROR_INVALID,
                "a newer faultline wrote it (format %d; this version reads up to %d)",
                (int)fl_query_int(q, 0), count_migrations());
    else
        return fl_query_int(q, 0);
    return -1;
}

static gboolean
apply_migration(FlStore *self, int number, GError **error)
{
    g_autofree char *name = g_strdup_printf(MIGRATIONS "/%03d.sql", number);
    g_autoptr(GBytes) sql = g_resources_lookup_data(name, G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);
    g_autofree char *stamp = g_strdup_printf("PRAGMA application_id = %d; PRAGMA user_version = %d",
                                             APPLICATION_ID, number);

    fl_store_begin(self);
    /* Another process may have come first. */
    if (fl_select_int(self, "PRAGMA user_version") < number) {
        run_script(self, g_bytes_get_data(sql, NULL));
        run_script(self, stamp);
    }
    return fl_store_commit(self, error);
}

/* A file has no write-ahead log yet if it is new, or a backup that is opened for the first time. */
static gboolean
switch_to_wal(FlStore *self, gboolean is_backup, GError **error)
{
    if (fl_select_int(self, "SELECT journal_mode IN ('wal', 'memory') FROM pragma_journal_mode"))
        return TRUE;
    if (is_backup && !fl_store_skip_public_ids(self, error))
        return FALSE;
    if (fl_store_take_turn(self))
        run_script(self, "PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL");
    fl_store_yield_turn(self);
    return fl_store_check(self, error);
}

static gboolean
migrate(FlStore *self, GError **error)
{
    gint64 format = read_format(self, error);

    if (format < 0 || !switch_to_wal(self, format > 0, error))
        return FALSE;
    run_script(self, "PRAGMA synchronous = FULL;"
                     "PRAGMA journal_size_limit = 67108864; PRAGMA wal_autocheckpoint = 4000;"
                     "PRAGMA cache_size = -4096; PRAGMA secure_delete = OFF");
    while (format < count_migrations()) {
        if (!apply_migration(self, (int)++format, error))
            return FALSE;
    }
    return fl_store_check(self, error);
}

/* Keeping count of its memory makes SQLite take one lock, for all threads, in every allocation. */
static gpointer
configure_sqlite(gpointer data)
{
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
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
    return fl_store_check(self, error);
}

FlStore *
fl_store_new(const char *path, gboolean create, GError **error)
{
    g_autoptr(FlStore) self = g_new0(FlStore, 1);

    self->path = strcmp(path, FL_IN_MEMORY) == 0 && !create ? g_strdup(path)
                                                            : g_canonicalize_filename(path, NULL);
    self->queries =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)fl_query_destroy);
    if (!open_database(self, create, error) || !migrate(self, error)) {
        g_prefix_error(error, "cannot open %s: ", path);
        return NULL;
    }
    return g_steal_pointer(&self);
}

void
fl_store_free(FlStore *self)
{
    g_hash_table_unref(self->queries);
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
    fl_exec(self, "BEGIN IMMEDIATE");
}

void
fl_store_begin_read(FlStore *self)
{
    fl_exec(self, "BEGIN");
}

gboolean
fl_store_commit(FlStore *self, GError **error)
{
    fl_exec(self, "COMMIT");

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
    run_script(self, durable ? "PRAGMA synchronous = FULL" : "PRAGMA synchronous = NORMAL");
}

void
fl_store_tune_for_passes(FlStore *self)
{
    run_script(self, "PRAGMA cache_size = -49152; PRAGMA wal_autocheckpoint = 16000");
}

void
fl_store_checkpoint(FlStore *self)
{
    /* A checkpoint that fails loses nothing, and the next makes up for it. */
    if (fl_store_take_turn(self))
        sqlite3_wal_checkpoint(self->db, NULL);
    fl_store_yield_turn(self);
}
