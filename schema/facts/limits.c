#include "schema/facts/limits.h"

#include "schema/db/query.h"
#include "schema/facts/logs.h"
#include "schema/facts/tests.h"
#include "schema/records/part.h"
#include "schema/records/rise.h"

/* A test that is listed again keeps its first limit. */
static void
read_note(FlStore *store, gint64 project, gint64 log, GHashTable *seen, GArray *limits)
{
    g_autoptr(GBytes) text = fl_store_dup_log(store, log);
    g_auto(GStrv) lines = g_strsplit(text != NULL ? g_bytes_get_data(text, NULL) : "", "\n", -1);

    for (char **line = lines; *line != NULL; line++) {
        char *name = NULL;
        FlTime limit = {.millis = g_ascii_strtoll(*line, &name, 10)};

        limit.test = *name == ' ' ? fl_store_find_test(store, project, name + 1) : 0;
        if (limit.test != 0 && g_hash_table_add(seen, GSIZE_TO_POINTER(limit.test)))
            g_array_append_val(limits, limit);
    }
}

GArray *
fl_store_list_stated_limits(FlStore *store, gint64 project, gint64 build)
{
    g_autoptr(GArray) logs =
        fl_select_ints(store,
                       "SELECT log FROM part p CROSS JOIN note n ON n.part = p.id "
                       "WHERE build = ?1 AND n.name = ?2 AND NOT replaced "
                       "ORDER BY start DESC, hash DESC",
                       FL_INT(build), FL_TEXT(FL_NOTE_LIMITS));
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    GArray *limits = g_array_new(FALSE, FALSE, sizeof(FlTime));

    for (guint i = 0; i < logs->len; i++)
        read_note(store, project, g_array_index(logs, gint64, i), seen, limits);
    return limits;
}
