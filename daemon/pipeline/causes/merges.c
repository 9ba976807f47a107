#include "daemon/pipeline/causes/merges.h"

#include "classifiers/causes/merge.h"
#include "daemon/pipeline/causes/analysis.h"
#include "schema/conclusions/merges.h"

FlAnalysis *
fl_analyse_cause(FlEdition *edition, const char *cause)
{
    g_autoptr(GArray) parts = fl_store_list_merged_parts(edition->store, cause);
    g_autoptr(GHashTable) grown = g_hash_table_new(NULL, NULL);
    FlAnalysis *whole = NULL;

    for (guint i = 0; i < parts->len; i++) {
        g_autoptr(GArray) members =
            fl_store_list_part_members(edition->store, cause, g_array_index(parts, gint64, i));
        g_autoptr(FlAnalysis) part = fl_analyse(edition, members, NULL);

        if (whole == NULL)
            whole = g_steal_pointer(&part);
        else if (part != NULL)
            fl_merge_histories(whole, part, grown);
    }
    for (guint i = 0; whole != NULL && i < whole->incidents->len; i++) {
        if (g_hash_table_contains(grown, whole->incidents->pdata[i]))
            fl_store_recount_incident(edition->store, cause, whole->incidents->pdata[i]);
    }
    return whole;
}
