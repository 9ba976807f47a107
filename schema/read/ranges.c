#include "schema/read/ranges.h"

#include "schema/read/causes.h"
#include "schema/read/incidents.h"
#include "schema/read/sql.h"
#include "schema/read/verdicts.h"
#include "schema/records/error.h"
#include "schema/records/links.h"

#define CAUSES_PER_RANGE 10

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

    fl_json_set(group, "range",
                fl_read_range(store, fl_json_get_string(group, "cause"),
                              fl_json_get_integer(group, "incident"),
                              fl_json_get_integer(group, "range")));
    fl_json_set(group, "causes", rows);
    fl_json_set(group, "suspects", json_array());
    fl_json_set(group, "clear_suspect", json_true());
    for (gsize i = 0; i < MIN(json_array_size(members), CAUSES_PER_RANGE); i++) {
        json_t *member = json_array_get(members, i);
        const char *id = fl_json_get_string(member, "id");
        json_t *row = fl_read_cause_row(store, id);
        g_autoptr(json_t) incident =
            fl_read_incident(store, &(FlIncidentChoice){id, fl_json_get_integer(member, "ordinal"),
                                                        fl_row_get_ruled_out(row)});

        add_suspects(group, incident);
        json_array_append_new(rows, row);
    }
}

/* clang-format off */
static const char groups_sql[] =
    "WITH hit AS MATERIALIZED ("
    "  SELECT id AS cause, 0 AS incident, NULL AS repo FROM cause "
    "  WHERE ?1 = 'null' AND ?2 IN ('all', state) "
    "  UNION ALL SELECT DISTINCT x.cause, x.incident, x.repo FROM json_each(?1) w "
    "  CROSS JOIN range_commit x ON x.hash >= w.value AND x.hash < w.value || 'g' AND NOT fix "
    "  ORDER BY 1, 2) " /* or the order of arrival would be that of a group's causes */
    "SELECT r.position AS range, min(i.onset) AS onset, hit.cause, hit.incident, "
    "count(*) AS cause_count, "
    "json_group_array(json_object('id', hit.cause, 'ordinal', hit.incident)) AS 'causes:json' "
    "FROM hit CROSS JOIN incident i USING (cause, incident) "
    "CROSS JOIN commit_range r USING (cause, incident) "
    "WHERE r.fix = 0 AND coalesce(hit.repo = r.repo, 1) AND r.good != r.bad "
    "GROUP BY r.repo, r.good, r.bad, r.commit_count "
    "ORDER BY 2 DESC, r.repo, r.good, r.bad, r.commit_count LIMIT ?3 + 1 OFFSET ?4";
/* clang-format on */

json_t *
fl_read_ranges(const FlCall *call, GError **error)
{
    g_autoptr(json_t) wanted = dup_wanted(call, error);
    json_t *group = NULL;
    gsize i = 0;

    if (wanted == NULL)
        return NULL;

    json_t *page =
        fl_call_make_page(call, fl_select_array(call->store, groups_sql, FL_JSON(wanted),
                                                FL_TEXT(fl_call_get_string(call, "state")),
                                                FL_INT(call->limit), FL_INT(call->cursor[0])));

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
    const char *verdict = NULL;

    if (g_strcmp0(fl_json_get_string(json_object_get(triage, "culprit"), "commit"), hash) == 0)
        verdict = "confirmed";
    else if (fl_json_holds(json_object_get(triage, "ruled_out"), hash))
        verdict = "ruled-out";
    json_object_del(known, "web_url");
    json_object_del(known, "said");
    json_object_update(item, known);
    fl_json_set(item, "url", json_string(url));
    fl_json_set(item, "pull_request", request > 0 ? json_integer(request) : NULL);
    fl_json_set(item, "verdict", json_string(verdict));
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

    g_autoptr(json_t) culprits = fl_read_culprits(call->store, call->cause);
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
        describe_commit(call, item, culprits);
    return page;
}
