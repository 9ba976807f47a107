#include "schema/conclusions/redirects.h"

#include "schema/conclusions/regrouped.h"
#include "schema/db/query.h"

static FlAnchor
read_anchor(FlQuery *q, int column, GStringChunk *strings)
{
    return (FlAnchor){fl_query_keep_text(q, column, strings), fl_query_int(q, column + 1),
                      (guint)fl_query_int(q, column + 2)};
}

GArray *
fl_store_list_followers(FlStore *store, gint64 project, GStringChunk *strings)
{
    g_autoptr(FlQuery) q = fl_query(
        store,
        "SELECT id, 0 AS verdict, fingerprint, anchor, anchor_line, "
        "coalesce((SELECT cause FROM redirect WHERE id = i.id), (SELECT id FROM cause WHERE id = "
        "i.id)), "
        "NULL, NULL, NULL, issued_in < edition(), "
        "EXISTS (SELECT 1 FROM told WHERE (cause, audience) = (i.id, '*')), 0, 0 "
        "FROM cause_id i WHERE id IN " REGROUPED_IDS
        "UNION ALL SELECT * FROM (SELECT given_to, v.id, v.fingerprint, v.anchor, v.anchor_line, "
        "  (SELECT cause FROM verdict_cause WHERE verdict = v.id), i.fingerprint, i.anchor, "
        "  i.anchor_line, 0, 0, kind = 'split', "
        "  (SELECT bond FROM verdict_cause WHERE verdict = v.id) "
        "  FROM verdict v LEFT JOIN cause_id i ON kind IN ('merge', 'split') "
        "  AND undone_time IS NULL AND i.project = ?1 "
        "  AND i.id = iif(kind = 'split', given_to, json_extract(value, '$.into')) "
        "  WHERE v.project = ?1 AND v.anchor NOT NULL) ORDER BY verdict",
        FL_INT(project));
    GArray *followers = g_array_new(FALSE, FALSE, sizeof(FlFollower));

    while (fl_query_next(q)) {
        FlFollower follower = {fl_query_keep_text(q, 0, strings), fl_query_int(q, 1),
                               read_anchor(q, 2, strings),        fl_query_keep_text(q, 5, strings),
                               read_anchor(q, 6, strings),        fl_query_int(q, 9) != 0,
                               fl_query_int(q, 10) != 0,          fl_query_int(q, 11) != 0,
                               (FlBond)fl_query_int(q, 12)};

        g_array_append_val(followers, follower);
    }
    return followers;
}

void
fl_store_set_follower(FlStore *store, const FlFollower *follower, const char *cause)
{
    if (follower->verdict != 0)
        fl_exec(store,
                "INSERT OR REPLACE INTO edition_verdict_cause VALUES (edition(), ?1, ?2, ?3)",
                FL_INT(follower->verdict), FL_TEXT(cause), FL_INT(follower->bond));
    else if (g_str_equal(follower->id, cause))
        fl_exec(store, "DELETE FROM edition_redirect WHERE (edition, id) = (edition(), ?1)",
                FL_TEXT(cause));
    else
        fl_exec(store, "INSERT OR REPLACE INTO edition_redirect VALUES (edition(), ?1, ?2)",
                FL_TEXT(follower->id), FL_TEXT(cause));
}

GStrv
fl_store_dup_empty_causes(FlStore *store)
{
    return fl_select_strv(store, "SELECT id FROM cause c "
                                 "WHERE id IN " REGROUPED_IDS
                                 "AND NOT EXISTS (SELECT 1 FROM signature WHERE cause = c.id)");
}
