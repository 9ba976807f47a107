#include "schema/decisions/issued.h"

#include "schema/db/query.h"
#include "schema/records/occurrence.h"

gint64
fl_store_find_configuration_id(FlStore *store, gint64 project, const char *site, const char *name,
                               const char *branch)
{
    return fl_select_int(
        store,
        "SELECT id FROM configuration_id WHERE (project, site, name, branch) = (?1, ?2, ?3, ?4)",
        FL_INT(project), FL_TEXT(site), FL_TEXT(name), FL_TEXT(branch));
}

gint64
fl_store_issue_configuration_id(FlStore *store, gint64 project, const char *site, const char *name,
                                const char *branch)
{
    return fl_store_find_configuration_id(store, project, site, name, branch)
               ?: fl_select_int(store,
                                "INSERT INTO configuration_id (project, site, name, branch) "
                                "VALUES (?1, ?2, ?3, ?4) RETURNING id",
                                FL_INT(project), FL_TEXT(site), FL_TEXT(name), FL_TEXT(branch));
}

void
fl_store_issue_cause_ids(FlStore *store, gint64 project, const json_t *signatures)
{
    fl_exec(store,
            "INSERT OR IGNORE INTO cause_id SELECT j.key, ?1, s.fingerprint, n.failure, n.line, "
            "edition() "
            "FROM json_each(?2) j CROSS JOIN signature s ON s.id = j.value CROSS JOIN finding n "
            "ON (n.failure, n.ordinal) = (SELECT failure, ordinal FROM occurrence o "
            "  CROSS JOIN finding f USING (failure, ordinal) "
            "  WHERE o.signature = s.id AND o.role != ?3 AND f.signature = s.id)",
            FL_INT(project), FL_JSON(signatures), FL_INT(FL_ROLE_BLOCKED));
}

gboolean
fl_store_is_issued(FlStore *store, const char *id)
{
    return fl_select_int(store, "SELECT 1 FROM cause_id WHERE id = ?1", FL_TEXT(id)) != 0;
}

void
fl_store_add_renaming(FlStore *store, gint64 project, const FlRenaming *renaming)
{
    fl_exec(store,
            "INSERT OR IGNORE INTO renaming SELECT ?1, p.fingerprint, s.fingerprint, ?4, ?5 "
            "FROM signature p, signature s WHERE (p.id, s.id) = (?2, ?3)",
            FL_INT(project), FL_INT(renaming->predecessor), FL_INT(renaming->successor),
            FL_INT(renaming->test), FL_INT(renaming->build));
}

gboolean
fl_store_has_renaming(FlStore *store, gint64 project, const FlRenaming *renaming)
{
    return fl_select_int(store,
                         "SELECT 1 FROM signature p CROSS JOIN signature s CROSS JOIN renaming r "
                         "WHERE (p.id, s.id) = (?2, ?3) AND (r.project, r.predecessor, "
                         "r.successor, r.test, r.build) "
                         "= (?1, p.fingerprint, s.fingerprint, ?4, ?5)",
                         FL_INT(project), FL_INT(renaming->predecessor),
                         FL_INT(renaming->successor), FL_INT(renaming->test),
                         FL_INT(renaming->build)) != 0;
}

GArray *
fl_store_list_renamed(FlStore *store, gint64 project, const char *successor)
{
    return fl_select_ints(store,
                          "SELECT DISTINCT p.id FROM renaming r INDEXED BY renaming_by_successor "
                          "CROSS JOIN signature p ON p.fingerprint = r.predecessor "
                          "WHERE (r.project, r.successor) = (?1, ?2)",
                          FL_INT(project), FL_TEXT(successor));
}
