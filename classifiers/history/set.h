/* Sets of names. */
#pragma once
#include <glib.h>

/* The keys of NAMES in order, which does not depend on that of their arrival. */
static inline GStrv
fl_set_dup_sorted(GHashTable *names)
{
    g_autoptr(GList) sorted = g_list_sort(g_hash_table_get_keys(names), (GCompareFunc)g_strcmp0);
    g_autoptr(GStrvBuilder) list = g_strv_builder_new();

    for (const GList *item = sorted; item != NULL; item = item->next)
        g_strv_builder_add(list, item->data);
    return g_strv_builder_end(list);
}
