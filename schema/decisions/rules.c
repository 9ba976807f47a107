#include "schema/decisions/rules.h"

#include "schema/db/query.h"

GPtrArray *
fl_store_list_rule_files(FlStore *store, gboolean kept_only)
{
    g_autoptr(FlQuery) q =
        fl_query(store, "SELECT name, text FROM rule_file WHERE kept >= ?1 ORDER BY kept, position",
                 FL_INT(kept_only));
    GPtrArray *files = g_ptr_array_new_with_free_func((GDestroyNotify)fl_note_free);

    while (fl_query_next(q))
        g_ptr_array_add(files, fl_note_new(fl_query_text(q, 0), fl_query_text(q, 1)));
    return files;
}

void
fl_store_set_rule_files(FlStore *store, GPtrArray *files)
{
    fl_exec(store, "DELETE FROM rule_file WHERE NOT kept");
    for (guint i = 0; i < files->len; i++) {
        const FlNote *file = g_ptr_array_index(files, i);

        fl_exec(store, "INSERT INTO rule_file (name, text, kept) VALUES (?1, ?2, 0)",
                FL_TEXT(file->name), FL_TEXT(file->text));
    }
}

#define KEPT_NAME "'kept:' || ?1"

void
fl_store_keep_rule_file(FlStore *store, const char *id, const char *text)
{
    fl_exec(store, "INSERT INTO rule_file (name, text, kept) VALUES (" KEPT_NAME ", ?2, 1)",
            FL_TEXT(id), FL_TEXT(text));
}

void
fl_store_drop_kept_rule_file(FlStore *store, const char *id)
{
    fl_exec(store, "DELETE FROM rule_file WHERE kept AND name = " KEPT_NAME, FL_TEXT(id));
}
