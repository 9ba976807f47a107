#include "schema/conclusions/merges.h"

#include "schema/db/query.h"

GArray *
fl_store_list_merged_parts(FlStore *store, const char *cause)
{
    return fl_select_ints(store,
                          "SELECT merged FROM signature WHERE cause = ?1 GROUP BY +merged "
                          "ORDER BY merged != 0, min(first_seen), min(fingerprint)",
                          FL_TEXT(cause));
}

GArray *
fl_store_list_part_members(FlStore *store, const char *cause, gint64 part)
{
    return fl_select_ints(store,
                          "SELECT id FROM signature WHERE (cause, merged) = (?1, ?2) "
                          "ORDER BY joined NOT NULL AND id != merged, fingerprint",
                          FL_TEXT(cause), FL_INT(part));
}

void
fl_store_recount_incident(FlStore *store, const char *cause, FlIncident *incident)
{
    g_autoptr(FlQuery) q = fl_query(
        store,
        "SELECT count(DISTINCT failure), count(DISTINCT nullif(test, 0)), count(DISTINCT k.id) "
        "FROM signature s CROSS JOIN occurrence o ON (o.signature, o.off_branch) = (s.id, 0) "
        "CROSS JOIN configuration k ON k.id = o.configuration "
        "WHERE s.cause = ?1 AND k.branch = ?2 AND o.start BETWEEN ?3 AND ?4",
        FL_TEXT(cause), FL_TEXT(incident->branch), FL_INT(incident->first_bad.start),
        FL_INT(incident->last_seen));

    if (!fl_query_next(q))
        return;
    incident->failures = (guint)fl_query_int(q, 0);
    incident->test_count = (guint)fl_query_int(q, 1);
    incident->configuration_count = (guint)fl_query_int(q, 2);
}
