#include "schema/store.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gio.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

#include "schema/records/error.h"
#include "schema/store-private.h"

#define APPLICATION_ID 0x466c744c /* "FltL" */
#define MIGRATIONS "/faultline/migrations"

/* ctest gives up on a reply after 120 s. */
#define BUSY_LIMIT_MS 100000

/* SQLite makes a waiting writer poll, so a busy one can starve the rest. Within a process they
 * take turns in the order they came instead. */
static struct {
    pthread_mutex_t mutex;
    pthread_cond_t moved;
    guint64 issued;
    guint64 served;
} turns = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};

static void
take_turn(FlStore *self)
{
    pthread_mutex_lock(&turns.mutex);
    for (guint64 mine = turns.issued++; mine != turns.served;)
        pthread_cond_wait(&turns.moved, &turns.mutex);
    pthread_mutex_unlock(&turns.mutex);
    self->writing = TRUE;
}

static void
end_turn(FlStore *self)
{
    if (!self->writing)
        return;
    self->writing = FALSE;
    pthread_mutex_lock(&turns.mutex);
    turns.served++;
    pthread_cond_broadcast(&turns.moved);
    pthread_mutex_unlock(&turns.mutex);
}

/* Polls often, to get into the gaps between another process's transactions. */
static int
wait_for_lock(void *data, int attempts)
{
    g_usleep(1000);
    return attempts < BUSY_LIMIT_MS;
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

/* Two processes that make one file at once can each hold the other off; SQLite then refuses one
 * without calling the busy handler. */
static void
switch_to_wal(FlStore *self)
{
    for (int attempts = 0;
         sqlite3_exec(self->db, "PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL", NULL,
                      NULL, NULL) != SQLITE_OK;
         attempts++) {
        if (sqlite3_errcode(self->db) != SQLITE_BUSY || !wait_for_lock(NULL, attempts)) {
            fl_store_note_error(self);
            return;
        }
    }
}

static gboolean
migrate(FlStore *self, GError **error)
{
    gint64 format = read_format(self, error);

    if (format < 0)
        return FALSE;
    if (format == 0)
        switch_to_wal(self);
    run_script(self, "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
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
    if (sqlite3_open_v2(self->path, &self->db, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL) !=
        SQLITE_OK)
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
    sqlite3_close(self->db);
    end_turn(self);
    g_clear_error(&self->error);
    g_free(self->path);
    g_free(self);
}

const char *
fl_store_get_path(const FlStore *self)
{
    return self->path;
}

void
fl_store_begin(FlStore *self)
{
    g_assert(!self->writing);
    take_turn(self);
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
    end_turn(self);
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
    /* One that fails loses nothing, and the next makes up for it. */
    sqlite3_wal_checkpoint(self->db, NULL);
}
