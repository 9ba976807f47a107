#include "schema/read/ranges.h"

#include "schema/facts/trackers.h"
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

json_t *
fl_read_stored_commits(FlStore *store, const char *repo, const char *prefix)
{
    return fl_select_array(store,
                           "SELECT r.name AS repo, r.id AS repo_id, k.hash AS 'commit' FROM repo r "
                           "CROSS JOIN repo_commit k ON k.repo = r.id "
                           "WHERE r.project = " PROJECT_ID " AND coalesce(r.name = ?1, 1) "
                           "AND hash >= ?2 AND hash < ?2 || 'g' GROUP BY k.hash LIMIT 2",
                           FL_TEXT(repo), FL_TEXT(prefix));
}

json_t *
fl_read_newest_revisions(FlStore *store, const char *repo)
{
    return fl_select_array(
        store,
        "SELECT v.hash, (SELECT tip FROM branch WHERE branch = c.branch) AS tip, "
        "count(*) AS configurations FROM configuration c "
        "CROSS JOIN build_revision v ON (v.build, v.repo) = (c.last_build, ?1) "
        "WHERE NOT c.stale GROUP BY 1, 2",
        FL_TEXT(repo));
}

gboolean
fl_read_range_holds(FlStore *store, const char *cause, gint64 ordinal, const char *hash)
{
    return fl_select_int(store,
                         "SELECT 1 FROM range_commit "
                         "WHERE (cause, incident, hash) = (?1, ?2, ?3) AND NOT fix",
                         FL_TEXT(cause), FL_INT(ordinal), FL_TEXT(hash)) != 0;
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

    const char *web = fl_json_get_string(known, "web_url");
    FlForge forge = fl_store_get_forge(call->store, call->project, web);
    guint request = fl_link_find_request(fl_json_get_string(known, "said"));
    g_autofree char *url = fl_link_dup_commit(forge, web, hash);
    g_autofree char *request_url = fl_link_dup_request(forge, web, request);

    json_object_del(known, "web_url");
    json_object_del(known, "said");
    json_object_update(item, known);
    fl_json_set(item, "url", json_string(url));
    fl_json_set(item, "pull_request", fl_json_id(request));
    fl_json_set(item, "pull_request_url", json_string(request_url));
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
