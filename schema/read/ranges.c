#include "schema/read/causes.h"
#include "schema/read/sql.h"
#include "schema/records/error.h"
#include "schema/records/links.h"

#define CAUSES_PER_RANGE 10
#define PROJECT_RANGE_COMMITS "range_commit x JOIN cause c ON c.id = x.cause AND c.project = ?1 "

json_t *
fl_read_request_commits(FlStore *store, gint64 project, const char *number)
{
    guint64 wanted = g_ascii_strtoull(number + strspn(number, "#! "), NULL, 10);
    g_autoptr(FlQuery) q =
        fl_query(store,
                 "SELECT k.hash, coalesce(p.message, k.subject) AS said "
                 "FROM (SELECT DISTINCT x.repo, x.hash FROM " PROJECT_RANGE_COMMITS ") x "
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

/* The hashes, whole or begun, that the call asks about; JSON's null if it asks about none. */
static json_t *
dup_wanted(const FlCall *call, GError **error)
{
    const char *commit = fl_call_get_string(call, "commit");
    const char *request = fl_call_get_string(call, "pull_request");

    if (commit != NULL) {
        g_autofree char *hash = g_strstrip(g_ascii_strdown(commit, -1));

        if (g_regex_match_simple("^[0-9a-f]{4,64}$", hash, 0, 0))
            return json_pack("[s]", hash);
        fl_fail(error, FL_ERROR_INVALID, "\"commit\" must be 4 or more digits of a hash");
        return NULL;
    }
    if (request == NULL)
        return json_null();
    if (g_regex_match_simple("^ *[#!]?[0-9]{1,9} *$", request, 0, 0))
        return fl_read_request_commits(call->store, call->project, request);
    fl_fail(error, FL_ERROR_INVALID, "\"pull_request\" must be a number");
    return NULL;
}

/* Several causes may have several culprits, so each gives only its first suspect. */
static void
add_suspects(json_t *group, const json_t *incident)
{
    gint64 wanted = fl_json_get_integer(group, "cause_count") > 1 ? 1 : 3;
    const char *repo = fl_json_get_string(json_object_get(group, "range"), "repo");
    json_t *listed = json_object_get(group, "suspects");
    json_t *suspects = json_object_get(incident, "suspects");
    gboolean clear = fl_json_get_boolean(incident, "clear_suspect") &&
                     g_strcmp0(fl_json_get_string(json_array_get(suspects, 0), "repo"), repo) == 0;
    json_t *suspect = NULL;
    gsize i = 0;

    json_array_foreach (suspects, i, suspect) {
        gboolean held = FALSE;

        if (g_strcmp0(fl_json_get_string(suspect, "repo"), repo) != 0 || wanted-- <= 0)
            continue;
        for (gsize j = 0; j < json_array_size(listed); j++)
            held |= json_equal(json_object_get(json_array_get(listed, j), "commit"),
                               json_object_get(suspect, "commit"));
        if (!held)
            json_array_append(listed, suspect);
    }
    if (!clear || (fl_json_get_integer(group, "cause_count") > 1 && json_array_size(listed) > 1))
        fl_json_set(group, "clear_suspect", json_false());
}

static void
fill_group(FlStore *store, json_t *group)
{
    g_autoptr(json_t) members = json_incref(json_object_get(group, "causes"));
    json_t *rows = json_array();

    fl_json_set(group, "causes", rows);
    fl_json_set(group, "suspects", json_array());
    fl_json_set(group, "clear_suspect", json_true());
    for (gsize i = 0; i < MIN(json_array_size(members), CAUSES_PER_RANGE); i++) {
        json_t *member = json_array_get(members, i);
        json_t *row = fl_read_cause_row(store, fl_json_get_string(member, "id"));
        gint64 ordinal = fl_json_get_integer(member, "ordinal");
        g_autoptr(json_t) incident = ordinal == 0 ? json_incref(json_object_get(row, "incident"))
                                                  : fl_read_incident(store, row, ordinal, FALSE);

        add_suspects(group, incident);
        json_array_append_new(rows, row);
    }
}

/* clang-format off */
static const char groups_sql[] =
    "WITH hit AS ("
    "  SELECT id AS cause, 0 AS ordinal, NULL AS repo, summary AS incident FROM cause "
    "  WHERE ?2 = 'null' AND project = ?1 AND ?3 IN ('all', state) AND state != 'withdrawn' "
    "  UNION ALL SELECT cause, ordinal, repo, i.json FROM ("
    "    SELECT DISTINCT x.cause, x.ordinal, x.repo "
    "    FROM json_each(?2) w CROSS JOIN " PROJECT_RANGE_COMMITS
    "    WHERE x.hash >= w.value AND x.hash < w.value || 'g') "
    "  JOIN incident i USING (cause, ordinal)) "
    "SELECT json_remove(r.value, '$.commits', '$.merges', '$.reported') AS 'range:json', "
    "min(json_extract(incident, '$.onset')) AS onset, cause, ordinal AS incident, "
    "count(*) AS cause_count, "
    "json_group_array(json_object('id', cause, 'ordinal', ordinal)) AS 'causes:json' "
    "FROM hit, json_each(hit.incident, '$.ranges') r "
    "WHERE coalesce(hit.repo = json_extract(r.value, '$.repo'), 1) "
    "AND json_extract(r.value, '$.good') != json_extract(r.value, '$.bad') "
    "GROUP BY json_extract(r.value, '$.repo', '$.good', '$.bad', '$.commit_count') "
    "ORDER BY onset DESC, 1 LIMIT ?4 + 1 OFFSET ?5";
/* clang-format on */

json_t *
fl_read_ranges(const FlCall *call, GError **error)
{
    g_autoptr(json_t) wanted = dup_wanted(call, error);
    json_t *group = NULL;
    gsize i = 0;

    if (wanted == NULL)
        return NULL;

    json_t *page = fl_call_make_page(
        call, fl_select_array(call->store, groups_sql, FL_INT(call->project), FL_JSON(wanted),
                              FL_TEXT(fl_call_get_string(call, "state")), FL_INT(call->limit),
                              FL_INT(call->cursor[0])));

    json_array_foreach (json_object_get(page, "items"), i, group)
        fill_group(call->store, group);
    return page;
}

static void
describe_commit(const FlCall *call, json_t *item, const json_t *triage)
{
    const char *hash = fl_json_get_string(item, "commit");
    g_autoptr(json_t) known = fl_select_object(
        call->store,
        "SELECT k.subject, k.author, k.time, r.web_url, coalesce(p.message, k.subject, '') AS said "
        "FROM (SELECT 1) LEFT JOIN repo r ON r.project = ?1 AND r.name = ?2 "
        "LEFT JOIN repo_commit k ON k.repo = r.id AND k.hash = ?3 "
        "LEFT JOIN patch p ON p.repo = r.id AND p.hash = ?3",
        FL_INT(call->project), FL_TEXT(fl_json_get_string(item, "repo")), FL_TEXT(hash));

    if (known == NULL)
        return;

    g_autofree char *url = fl_link_dup_commit(fl_json_get_string(known, "web_url"), hash);
    guint request = fl_link_find_request(fl_json_get_string(known, "said"));
    const char *verdict = NULL;

    if (g_strcmp0(fl_json_get_string(json_object_get(triage, "culprit"), "commit"), hash) == 0)
        verdict = "confirmed";
    else if (fl_json_holds(json_object_get(triage, "ruled_out"), hash))
        verdict = "ruled-out";
    json_object_del(known, "web_url");
    json_object_del(known, "said");
    json_object_update_missing(item, known);
    fl_json_set(item, "url", json_string(url));
    fl_json_set(item, "pull_request", request > 0 ? json_integer(request) : NULL);
    fl_json_set(item, "verdict", json_string(verdict));
}

json_t *
fl_read_commits(const FlCall *call, GError **error)
{
    const char *repo = fl_call_get_string(call, "repo");
    gint64 ordinal = fl_call_get_integer(call, "incident");
    g_autoptr(json_t) row = fl_read_cause_row(call->store, call->cause);
    g_autoptr(json_t) incident = fl_read_incident(call->store, row, ordinal, TRUE);
    g_autoptr(json_t) all = json_array();
    json_t *range = NULL;
    json_t *item = NULL;
    gsize i = 0;
    gsize j = 0;

    if (incident == NULL && ordinal > 0) {
        fl_fail(error, FL_ERROR_NOT_FOUND, "the cause has no incident %d", (int)ordinal);
        return NULL;
    }
    json_array_foreach (
        json_object_get(incident, fl_call_get_boolean(call, "fix") ? "fix_ranges" : "ranges"), i,
        range) {
        if (repo != NULL && g_strcmp0(repo, fl_json_get_string(range, "repo")) != 0)
            continue;
        json_array_foreach (json_object_get(range, "commits"), j, item) {
            const char *hash = json_string_value(item);
            json_t *commit =
                json_pack("{s:O, s:O, s:O?}", "repo", json_object_get(range, "repo"), "commit",
                          item, "merge", json_object_get(json_object_get(range, "merges"), hash));

            json_object_update(commit, json_object_get(json_object_get(range, "reported"), hash));
            json_array_append_new(all, commit);
        }
    }

    json_t *page = fl_call_cut_page(call, all);

    json_array_foreach (json_object_get(page, "items"), i, item)
        describe_commit(call, item, json_object_get(row, "triage"));
    return page;
}
