#include "schema/facts/phrases.h"

FlValue
fl_phrase(FlStore *store, const char *text)
{
    if (text == NULL)
        return FL_NULL;

    FlValue hash = FL_INT(g_str_hash(text));
    gint64 id = fl_select_int(store, "SELECT id FROM phrase WHERE hash = ?1 AND text = ?2", hash,
                              FL_TEXT(text));

    if (id != 0)
        return FL_INT(id);
    fl_exec(store, "INSERT INTO phrase (hash, text) VALUES (?1, ?2)", hash, FL_TEXT(text));
    return FL_INT(fl_store_get_new_id(store));
}
