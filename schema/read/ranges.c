#include "schema/read/ranges.h"

#include "schema/read/sql.h"
#include "schema/records/error.h"
#include "schema/records/links.h"

json_t *
fl_read_request_commits(FlStore *store, gint64 project, const char *number)
{
    guint64 wanted = g_ascii_strtoull(number + strspn(number, "#! "), NULL, 10);
    g_autoptr(FlQuery) q =
        fl_query(store,
                 "SELECT k.hash, coalesce(p.message, k.subject) AS said "
                 "FROM (SELECT DISTINCT repo, hash FROM range_commit WHERE NOT fix) x "
                 "CROSS JOIN repo r ON r.project = ?1 AND r.name = x.repo "
                 "CROSS JOIN repo_commit k ON (k.repo, k.hash) = (r.id, x.hash) "
                 "LEFT JOIN patch p ON (p.repo, p.hash) = (r.id, x.hash) WHERE instr(said, ?2)",
                 FL_INT(project), FL_INT(wanted));
    json_t *hashes = json_array();

    while (wanted > 0 && fl_query_next(q)) {
        if (fl_link_find_request(fl_query_text(q, 1)) == wanted)
            json_array_append_new(hashes, json_string(fl_query_text(q, 0)));
    }
    return hashes;
}

json_t *
fl_read_matching_commits(FlStore *store, const char *cause, const char *repo, const char *prefix)
{
    return fl_select_array(
        store,
        "SELECT * FROM (SELECT repo, hash AS 'commit' FROM range_commit "
        "  WHERE cause = ?1 AND NOT fix AND hash >= ?3 AND hash < ?3 || 'g' "
        "  UNION SELECT r.name, k.hash FROM repo r CROSS JOIN repo_commit k ON k.repo = r.id "
        "  WHERE r.project = " PROJECT_ID " AND hash >= ?3 AND hash < ?3 || 'g') "
        "WHERE ?2 IS NULL OR repo = ?2 LIMIT 2",
        FL_TEXT(cause), FL_TEXT(repo), FL_TEXT(prefix));
}

json_t *
fl_read_commit(FlStore *store, const char *repo, const char *hash)
{
    return fl_select_object(
        store,
        "SELECT ?1 AS repo, ?2 AS 'commit', k.subject, k.author FROM (SELECT 1) "
        "LEFT JOIN repo r ON r.project = " PROJECT_ID " AND r.name = ?1 "
        "LEFT JOIN repo_commit k ON k.repo = r.id AND k.hash = ?2",
        FL_TEXT(repo), FL_TEXT(hash));
}

/* clang-format off */
static const char groups_sql[] =
    "WITH hit AS MATERIALIZED ("
    "  SELECT id AS cause, 0 AS incident, NULL AS repo FROM cause c "
    "  WHERE ?1 = 'null' AND ?5 IS NULL AND state = ?2 AND " IS_OF_KIND("?6")
    "  UNION ALL SELECT id, 0, NULL FROM cause WHERE ?1 = 'null' AND ?5 IS NULL AND ?2 = 'all' "
    "  UNION ALL SELECT cause, incident, NULL FROM cause_branch "
    "  WHERE ?1 = 'null' AND ?5 NOT NULL AND branch = ?5 AND ?2 IN (state, 'all') "
    "  UNION ALL SELECT DISTINCT x.cause, x.incident, x.repo FROM json_each(?1) w "
    "  CROSS JOIN range_commit x ON x.hash >= w.value AND x.hash < w.value || 'g' AND NOT fix "
    "  ORDER BY 1, 2) " /* or the order of arrival would be that of a group's causes */
    "SELECT r.position AS range, min(i.onset) AS onset, hit.cause, hit.incident, "
    "count(*) AS cause_count, "
    "json_group_array(json_object('id', hit.cause, 'ordinal', hit.incident)) AS 'causes:json' "
    "FROM hit CROSS JOIN incident i USING (cause, incident) "
    "CROSS JOIN commit_range r USING (cause, incident) "
    "CROSS JOIN cause c ON c.id = hit.cause AND " IS_OF_KIND("?6") " "
    "WHERE r.fix = 0 AND coalesce(hit.repo = r.repo, 1) AND r.good != r.bad "
    "AND coalesce(i.branch = ?5, 1) "
    "GROUP BY r.repo, r.good, r.bad, r.commit_count "
    "ORDER BY 2 DESC, r.repo, r.good, r.bad, r.commit_count LIMIT ?3 + 1 OFFSET ?4";
/* clang-format on */

json_t *
fl_read_range_groups(const FlCall *call, const json_t *hashes, const char *branch)
{
    return fl_call_make_page(call, fl_select_array(call->store, groups_sql, FL_JSON(hashes),
                                                   FL_TEXT(fl_call_get_string(call, "state")),
                                                   FL_INT(call->limit), FL_INT(call->cursor[0]),
                                                   FL_TEXT(branch),
                                                   FL_TEXT(fl_call_get_string(call, "kind"))));
}

static void
describe_commit(const FlCall *call, json_t *item)
{
    const char *hash = fl_json_get_string(item, "commit");
    g_autoptr(json_t) known = fl_select_object(
        call->store,
        "SELECT coalesce(?4, k.subject) AS subject, coalesce(?5, k.author) AS author, k.time, "
        " r.web_url, coalesce(p.message, k.subject, '') AS said "
        "FROM (SELECT 1) LEFT JOIN repo r ON r.project = ?1 AND r.name = ?2 "
        "LEFT JOIN repo_commit k ON k.repo = r.id AND k.hash = ?3 "
        "LEFT JOIN patch p ON p.repo = r.id AND p.hash = ?3",
        FL_INT(call->project), FL_TEXT(fl_json_get_string(item, "repo")), FL_TEXT(hash),
        FL_TEXT(fl_json_get_string(item, "subject")), FL_TEXT(fl_json_get_string(item, "author")));

    if (known == NULL)
        return;

    g_autofree char *url = fl_link_dup_commit(fl_json_get_string(known, "web_url"), hash);
    guint request = fl_link_find_request(fl_json_get_string(known, "said"));

    json_object_del(known, "web_url");
    json_object_del(known, "said");
    json_object_update(item, known);
    fl_json_set(item, "url", json_string(url));
    fl_json_set(item, "pull_request", fl_json_id(request));
}

#define COMMITS                                                                                    \
    "FROM range_commit WHERE (cause, incident, fix) = (?1, ?2, ?3) AND (?4 IS NULL OR repo = ?4) "

json_t *
fl_read_commits(const FlCall *call, GError **error)
{
    FlValue cause = FL_TEXT(call->cause);
    FlValue ordinal = FL_INT(fl_call_get_integer(call, "incident"));
    FlValue fix = FL_INT(fl_call_get_boolean(call, "fix"));
    FlValue repo = FL_TEXT(fl_call_get_string(call, "repo"));

    if (ordinal.integer > 0 &&
        !fl_select_int(call->store, "SELECT 1 FROM incident WHERE (cause, incident) = (?1, ?2)",
                       cause, ordinal)) {
        fl_fail(error, FL_ERROR_NOT_FOUND, "the cause has no incident %d", (int)ordinal.integer);
        return NULL;
    }

    json_t *page = fl_call_make_page(
        call,
        fl_select_array(call->store,
                        "SELECT repo, hash AS 'commit', merge, subject, author " COMMITS
                        "ORDER BY position, place LIMIT ?5 + 1 OFFSET ?6",
                        cause, ordinal, fix, repo, FL_INT(call->limit), FL_INT(call->cursor[0])));
    json_t *item = NULL;
    gsize i = 0;

    fl_json_set(page, "total",
                json_integer(fl_select_int(call->store, "SELECT count(*) " COMMITS, cause, ordinal,
                                           fix, repo)));
    json_array_foreach (json_object_get(page, "items"), i, item)
        describe_commit(call, item);
    return page;
}
