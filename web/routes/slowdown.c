#include "web/routes/slowdown.h"

#include "classifiers/slowdowns/words.h"
#include "schema/conclusions/causes.h"
#include "schema/conclusions/laps.h"

typedef struct {
    FlStore *store;
    GHashTable *runs; /* a configuration to a double */
} Counter;

static double
count_runs(gint64 configuration, gpointer data)
{
    const Counter *counter = data;
    double *runs = g_hash_table_lookup(counter->runs, GSIZE_TO_POINTER(configuration));

    if (runs == NULL) {
        runs = g_new(double, 1);
        *runs = fl_store_count_laps_a_night(counter->store, configuration);
        g_hash_table_insert(counter->runs, GSIZE_TO_POINTER(configuration), runs);
    }
    return *runs;
}

json_t *
fl_describe_slowdown(FlStore *store, const char *cause)
{
    g_autoptr(GStringChunk) strings = g_string_chunk_new(4096);
    g_autoptr(GArray) rises = fl_store_list_cause_rises(store, cause, strings);
    g_autoptr(GHashTable) runs = g_hash_table_new_full(NULL, NULL, NULL, g_free);

    if (rises->len == 0)
        return NULL;
    return fl_slowdown_describe(rises,
                                fl_store_get_cause_status(store, cause).state == FL_STATE_ACTIVE,
                                count_runs, &(Counter){store, runs});
}
