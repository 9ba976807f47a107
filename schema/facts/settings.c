#include "schema/facts/settings.h"

#include "schema/db/query.h"

gint64
fl_store_add_settings(FlStore *store, const GPtrArray *settings)
{
    g_autoptr(json_t) list = json_array();

    if (settings->len == 0)
        return 0;
    for (guint i = 0; i < settings->len; i++) {
        const FlSetting *setting = settings->pdata[i];

        json_array_append_new(list,
                              json_pack("[sss]", setting->kind, setting->name, setting->value));
    }

    g_autofree char *text = json_dumps(list, JSON_COMPACT);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_MD5, text, -1);

    fl_exec(store, "INSERT OR IGNORE INTO settings (hash, json) VALUES (?1, ?2)", FL_TEXT(hash),
            FL_TEXT(text));
    return fl_select_int(store, "SELECT id FROM settings WHERE hash = ?1", FL_TEXT(hash));
}

GPtrArray *
fl_store_list_settings(FlStore *store, gint64 settings)
{
    g_autoptr(FlQuery) q = fl_query(store,
                                    "SELECT json_extract(value, '$[0]'), "
                                    "json_extract(value, '$[1]'), json_extract(value, '$[2]') "
                                    "FROM settings s, json_each(s.json) WHERE s.id = ?1",
                                    FL_INT(settings));
    GPtrArray *list = g_ptr_array_new_with_free_func((GDestroyNotify)fl_setting_free);

    while (fl_query_next(q))
        g_ptr_array_add(
            list, fl_setting_new(fl_query_text(q, 0), fl_query_text(q, 1), fl_query_text(q, 2)));
    return list;
}
