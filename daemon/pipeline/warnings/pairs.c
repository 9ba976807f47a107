#include "daemon/pipeline/warnings/pairs.h"

#include "classifiers/warnings/spells.h"
#include "schema/conclusions/warnings.h"

gboolean
fl_warnings_add_pairs(FlEdition *edition, const GArray *signatures, gint64 configuration,
                      GPtrArray *pairs)
{
    for (guint i = 0; i < signatures->len; i++) {
        gint64 signature = g_array_index(signatures, gint64, i);
        g_autoptr(GArray) spells = fl_store_list_spells(edition->store, signature, configuration);

        if (spells->len == 0)
            continue;

        g_autoptr(GArray) proofs = fl_store_list_proofs(edition->store, configuration, spells);
        FlPair *pair = fl_warning_spells_dup_pair(
            fl_cache_get_configuration(edition->cache, configuration), spells,
            fl_store_get_horizon(edition->store, signature), proofs);

        if (pair != NULL)
            g_ptr_array_add(pairs, pair);
    }
    return pairs->len > 0;
}
