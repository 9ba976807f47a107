#include "schema/migrations/migrate.h"

#include <gio/gio.h>

#include "schema/db/ids.h"
#include "schema/db/query.h"
#include "schema/db/store-private.h"
#include "schema/migrations/002.h"
#include "schema/records/error.h"

#define APPLICATION_ID 0x466c744c /* "FltL" */
#define MIGRATIONS "/faultline/migrations"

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

    /* Debian's SQLite would otherwise write zeros over every page of a dropped table. */
    fl_store_run_script(self, "PRAGMA secure_delete = OFF");
    fl_store_begin(self);
    /* Another process may have come first. */
    if (fl_select_int(self, "PRAGMA user_version") < number) {
        fl_store_run_script(self, g_bytes_get_data(sql, NULL));
        if (number == 2)
            fl_migrate_passing_logs(self);
        fl_store_run_script(self, stamp);
    }
    return fl_store_commit(self, error);
}

static gboolean
switch_to_wal(FlStore *self, GError **error)
{
    if (fl_store_take_turn(self))
        fl_store_run_script(self, "PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL");
    fl_store_yield_turn(self);
    return fl_store_check(self, error);
}

gboolean
fl_store_migrate(FlStore *self, GError **error)
{
    gint64 format = read_format(self, error);

    if (format < 0)
        return FALSE;

    /* A file has no write-ahead log if it is new, or a backup that is opened for the first time. */
    gboolean plain =
        !fl_select_int(self, "SELECT journal_mode IN ('wal', 'memory') FROM pragma_journal_mode");
    gboolean restored = plain && format > 0;

    if (plain && !restored && !switch_to_wal(self, error))
        return FALSE;
    while (format < count_migrations()) {
        if (!apply_migration(self, (int)++format, error))
            return FALSE;
    }
    return !restored || (fl_store_skip_public_ids(self, error) && switch_to_wal(self, error));
}
