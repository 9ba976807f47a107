#include "schema/open.h"

#include <gio/gio.h>

#include "schema/db/store-private.h"
#include "schema/migrations/migrate.h"
#include "schema/records/terms.h"

/* The SQL function edition(). It is called deterministic so that indexes can be searched with it:
 * it does not change while a statement runs. */
static void
get_edition(sqlite3_context *context, int count, sqlite3_value **values)
{
    sqlite3_result_int64(context, ((FlStore *)sqlite3_user_data(context))->edition);
}

/* The SQL function admits(filter, phrase), whose second argument is the text of some FlWords. */
static void
ask_filter(sqlite3_context *context, int count, sqlite3_value **values)
{
    const char *words = (const char *)sqlite3_value_text(values[1]);
    const guint8 *filter = sqlite3_value_blob(values[0]);

    sqlite3_result_int(context,
                       fl_terms_filter_admits(filter, sqlite3_value_bytes(values[0]), words));
}

/* The cache is 4 MB, since a daemon has many connections. The log is copied back every 4,000
 * pages, so that few commits pay for it, and is cut to 64 MB after a large transaction. */
static gboolean
prepare_connection(FlStore *self, GError **error)
{
    g_autoptr(GBytes) views =
        g_resources_lookup_data("/faultline/db/views.sql", G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);

    sqlite3_create_function(self->db, "edition", 0, SQLITE_UTF8 | SQLITE_DETERMINISTIC, self,
                            get_edition, NULL, NULL);
    sqlite3_create_function(self->db, "admits", 2, SQLITE_UTF8 | SQLITE_DETERMINISTIC, NULL,
                            ask_filter, NULL, NULL);
    fl_store_run_script(self,
                        "PRAGMA synchronous = FULL; PRAGMA cache_size = -4096;"
                        "PRAGMA journal_size_limit = 67108864; PRAGMA wal_autocheckpoint = 4000;"
                        "PRAGMA secure_delete = OFF");
    fl_store_run_script(self, g_bytes_get_data(views, NULL));
    return fl_store_check(self, error);
}

FlStore *
fl_store_new(const char *path, gboolean create, GError **error)
{
    g_autoptr(FlStore) self = fl_store_connect(path, create, error);

    if (self == NULL || !fl_store_migrate(self, error) || !prepare_connection(self, error)) {
        g_prefix_error(error, "cannot open %s: ", path);
        return NULL;
    }
    return g_steal_pointer(&self);
}
