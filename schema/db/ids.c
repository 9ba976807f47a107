#include "schema/db/ids.h"

#include "schema/db/query.h"

void
fl_store_skip_ids(FlStore *store, const char *table)
{
    gint64 now = g_get_real_time();

    if (fl_exec(store, "UPDATE sqlite_sequence SET seq = max(seq, ?2) WHERE name = ?1",
                FL_TEXT(table), FL_INT(now)) == 0)
        fl_exec(store, "INSERT INTO sqlite_sequence VALUES (?1, ?2)", FL_TEXT(table), FL_INT(now));
}

gboolean
fl_store_skip_public_ids(FlStore *store, GError **error)
{
    static const char *const tables[] = {"received_build", "failure", "verdict", "token"};

    fl_store_begin(store);
    for (gsize i = 0; i < G_N_ELEMENTS(tables); i++)
        fl_store_skip_ids(store, tables[i]);
    return fl_store_commit(store, error);
}
