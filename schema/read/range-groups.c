#include "schema/read/range-groups.h"

#include "schema/read/sql.h"

/* These two are about the range r. An open one has no good end. */
#define KEY "printf('%s %s..%s %d', r.repo, r.good, r.bad, r.commit_count)"
#define IS_ONSET "r.fix = 0 AND r.good IS NOT r.bad "
#define ENDS "SELECT DISTINCT " KEY " AS key, good, bad FROM commit_range r WHERE " IS_ONSET

json_t *
fl_read_long_ranges(FlStore *store, const char *repo, guint least)
{
    return fl_select_array(
        store, ENDS "AND repo = ?1 AND commit_count >= ?2 AND (open OR problem NOT NULL)",
        FL_TEXT(repo), FL_INT(least));
}

json_t *
fl_read_blind_ranges(FlStore *store, const char *repo)
{
    return fl_select_array(store,
                           ENDS "AND coalesce(repo = ?1, 1) AND commit_count = 0 AND NOT EXISTS ("
                                "SELECT 1 FROM repo n CROSS JOIN repo_commit k ON k.repo = n.id "
                                "WHERE (n.project, n.name, k.hash) = (" PROJECT_ID
                                ", r.repo, r.bad))",
                           FL_TEXT(repo));
}

/* The incidents that are asked for: ?1 is what is sought, ?2 a state, ?3 a branch and ?4 a kind. */
/* clang-format off */
#define HITS                                                                                       \
    "WITH asked AS MATERIALIZED ("                                                                 \
    "  SELECT id AS cause, 0 AS incident, NULL AS repo, 0 AS suspected FROM cause c "              \
    "  WHERE ?1 = 'null' AND ?3 IS NULL AND state = ?2 AND " IS_OF_KIND("?4")                      \
    "  UNION SELECT id, 0, NULL, 0 FROM cause "                                                    \
    "  WHERE ?1 = 'null' AND ?3 IS NULL AND ?2 = 'all' AND state != 'withdrawn' "                  \
    "  UNION SELECT cause, incident, NULL, 0 FROM cause_branch "                                   \
    "  WHERE ?1 = 'null' AND ?3 NOT NULL AND branch = ?3 AND ?2 IN (state, 'all') "                \
    "  UNION SELECT c.id, i.incident, NULL, 0 FROM cause c CROSS JOIN incident i ON i.cause = c.id " \
    "  WHERE ?1 = 'null' AND ?2 IN ('active', 'all') AND c.state = 'active' "                      \
    "  AND " IS_OF_KIND("?4") " AND i.state = 'active' AND coalesce(i.branch = ?3, 1) "            \
    "  UNION SELECT x.cause, x.incident, x.repo, EXISTS (SELECT 1 FROM suspect "                   \
    "    WHERE (cause, incident, position, hash) = (x.cause, x.incident, 0, x.hash)) "             \
    "  FROM json_each(?1, '$.hashes') w CROSS JOIN range_commit x "                                \
    "  ON x.hash >= w.value AND x.hash < w.value || 'g' AND NOT fix "                              \
    "  UNION SELECT r.cause, r.incident, r.repo, 0 FROM commit_range r "                           \
    "  WHERE json_array_length(?1, '$.keys') > 0 AND r.fix = 0 "                                   \
    "  AND " KEY " IN (SELECT value FROM json_each(?1, '$.keys'))), "                         \
    "hit AS MATERIALIZED (SELECT a.* FROM asked a CROSS JOIN cause c ON c.id = a.cause "           \
    "  WHERE " IS_OF_KIND("?4") ") "
/* Each cause once in each range, though several branches share it. Without the order, that of
 * arrival would be that of a range's causes. */
#define MEMBERS                                                                                    \
    HITS ", placed AS MATERIALIZED (SELECT " KEY " AS key, hit.cause, hit.incident, r.position, "  \
    "  i.onset, max(hit.suspected) AS suspected "                                                  \
    "  FROM hit CROSS JOIN incident i USING (cause, incident) "                                    \
    "  CROSS JOIN commit_range r USING (cause, incident) "                                         \
    "  WHERE " IS_ONSET "AND coalesce(hit.repo = r.repo, 1) AND coalesce(i.branch = ?3, 1) "       \
    "  GROUP BY 1, 2, 3), "                                                                        \
    "member AS MATERIALIZED (SELECT key, cause, min(incident) AS incident, position, onset, "      \
    "  suspected FROM placed GROUP BY key, cause ORDER BY key, suspected DESC, cause) "

static const char groups_sql[] =
    MEMBERS "SELECT key, position AS range, min(onset) AS onset, cause, incident, "
    "count(*) AS cause_count, "
    "json_group_array(json_object('id', cause, 'ordinal', incident)) AS 'causes:json' "
    "FROM member GROUP BY key ORDER BY sum(suspected) = 0, 3 DESC, key LIMIT ?5 + 1 OFFSET ?6";
/* clang-format on */

#define ASKED(call, sought, branch)                                                                \
    FL_JSON(sought), FL_TEXT(fl_call_get_string(call, "state")), FL_TEXT(branch),                  \
        FL_TEXT(fl_call_get_string(call, "kind"))

json_t *
fl_read_range_groups(const FlCall *call, const json_t *sought, const char *branch)
{
    return fl_call_make_page(call,
                             fl_select_array(call->store, groups_sql, ASKED(call, sought, branch),
                                             FL_INT(call->limit), FL_INT(call->cursor[0])));
}

json_t *
fl_read_range_members(const FlCall *call, const json_t *sought, const char *branch)
{
    return fl_select_array(call->store,
                           MEMBERS "SELECT cause AS id, incident AS ordinal FROM member "
                                   "WHERE key = ?5 ORDER BY suspected DESC, cause",
                           ASKED(call, sought, branch), FL_TEXT(fl_call_get_string(call, "key")));
}

gint64
fl_read_rangeless_count(const FlCall *call, const char *branch)
{
    return fl_select_int(call->store,
                         MEMBERS "SELECT count(DISTINCT cause) FROM hit "
                                 "WHERE cause NOT IN (SELECT cause FROM member)",
                         ASKED(call, json_null(), branch));
}
