#include "schema/read/verdicts.h"

#include <time.h>

#include "schema/conclusions/editions.h"
#include "schema/conclusions/tasks.h"
#include "schema/decisions/verdicts.h"
#include "schema/read/projects.h"
#include "schema/read/sql.h"
#include "schema/records/error.h"

#define VERDICT_COLUMNS                                                                            \
    "id, kind, value AS 'value:json', (SELECT cause FROM verdict_cause WHERE verdict = id) AS "    \
    "cause, "                                                                                      \
    "build, author, time, undone_by, undone_time"
#define KEPT_NAME "'kept:' || ?1"

json_t *
fl_read_cause_verdicts(FlStore *store, const char *cause)
{
    return fl_select_array(
        store, "SELECT " VERDICT_COLUMNS " FROM cause_verdict WHERE cause = ?1 ORDER BY id DESC",
        FL_TEXT(cause));
}

json_t *
fl_read_build_verdicts(FlStore *store, gint64 build)
{
    return fl_select_array(
        store, "SELECT " VERDICT_COLUMNS " FROM verdict WHERE build = ?1 ORDER BY id DESC",
        FL_INT(build));
}

json_t *
fl_read_verdicts(const FlCall *call, GError **error)
{
    return fl_call_make_page(
        call, fl_select_array(call->store,
                              "SELECT " VERDICT_COLUMNS ", CAST(id AS TEXT) AS cursor FROM verdict "
                              "WHERE project = ?1 AND id < ?2 AND (?3 IS NULL OR kind = ?3) "
                              "ORDER BY id DESC LIMIT ?4 + 1",
                              FL_INT(call->project), FL_INT(fl_call_get_ceiling(call, 0)),
                              FL_TEXT(fl_call_get_string(call, "kind")), FL_INT(call->limit)));
}

/* Of two verdicts on one commit the later holds. A culprit is that of one incident, so it lapses
 * when the cause comes back. */
json_t *
fl_read_culprits(FlStore *store, const char *cause)
{
    g_autoptr(FlQuery) q =
        fl_query(store,
                 "SELECT said.repo, said.hash, k.subject, k.author, confirmed FROM ("
                 "  SELECT max(v.id) AS id, v.project, json_extract(value, '$.repo') AS repo, "
                 "  json_extract(value, '$.commit') AS hash, "
                 "  json_extract(value, '$.confirmed') AS confirmed "
                 "  FROM cause_verdict v JOIN cause c ON c.id = v.cause "
                 "  WHERE v.cause = ?1 AND v.kind = 'culprit' AND undone_time IS NULL "
                 "  AND NOT (c.regression AND c.onset > json_extract(value, '$.last_seen')) "
                 "  GROUP BY hash) said "
                 "LEFT JOIN repo r ON (r.project, r.name) = (said.project, said.repo) "
                 "LEFT JOIN repo_commit k ON (k.repo, k.hash) = (r.id, said.hash) ORDER BY said.id",
                 FL_TEXT(cause));
    json_t *culprits = json_pack("{s:n, s:[]}", "culprit", "ruled_out");

    while (fl_query_next(q)) {
        if (fl_query_int(q, 4))
            fl_json_set(culprits, "culprit",
                        json_pack("{s:s, s:s, s:s?, s:s?}", "repo", fl_query_text(q, 0), "commit",
                                  fl_query_text(q, 1), "subject", fl_query_text(q, 2), "author",
                                  fl_query_text(q, 3)));
        else
            json_array_append_new(json_object_get(culprits, "ruled_out"),
                                  json_string(fl_query_text(q, 1)));
    }
    return culprits;
}

static json_t *
read_verdict(FlStore *store, gint64 id)
{
    return fl_select_object(store, "SELECT " VERDICT_COLUMNS " FROM verdict WHERE id = ?1",
                            FL_INT(id));
}

static void
queue_consequences(const FlCall *call, const json_t *verdict)
{
    const char *kind = fl_json_get_string(verdict, "kind");

    if (g_strcmp0(kind, "merge") == 0)
        fl_store_add_task(call->store, FL_TASK_REGROUP, call->project, 0);
    else if (g_strcmp0(kind, "void") == 0)
        fl_store_add_task(call->store, FL_TASK_BUILD, call->project,
                          fl_json_get_integer(verdict, "build"));
    else if (g_strcmp0(kind, "rule") == 0)
        fl_store_request_rebuild(call->store, 0);
}

/* One about a cause is anchored to the cause's newest finding. */
static json_t *
add_verdict(const FlCall *call, const char *kind, const json_t *value, gint64 build)
{
    g_autoptr(FlQuery) q = fl_query(call->store,
                                    "SELECT s.fingerprint, n.failure, n.line FROM cause c "
                                    "CROSS JOIN finding n USING (failure, ordinal) CROSS JOIN "
                                    "signature s ON s.id = n.signature "
                                    "WHERE c.id = ?1",
                                    FL_TEXT(call->cause));
    FlVerdict given = {call->project, kind, value, call->author, call->cause, .build = build};

    if (fl_query_next(q))
        given.anchor =
            (FlAnchor){fl_query_text(q, 0), fl_query_int(q, 1), (guint)fl_query_int(q, 2)};

    json_t *verdict = read_verdict(call->store, fl_store_add_verdict(call->store, &given));

    queue_consequences(call, verdict);
    return verdict;
}

static gboolean
complete_issue(json_t *value, GError **error)
{
    g_autofree char *url = g_strstrip(g_strdup(fl_json_get_string(value, "url")));

    fl_json_set(value, "url", json_string(url));
    return g_regex_match_simple("^https?://[^\\s/][^\\s<>\"]*$", url, G_REGEX_CASELESS, 0) ||
           fl_fail(error, FL_ERROR_INVALID, "\"url\" must begin with https:// or http://");
}

static gboolean
complete_mute(json_t *value, GError **error)
{
    json_t *until = json_object_get(value, "until");

    fl_json_set(value, "spreads", json_boolean(fl_json_get_boolean(value, "spreads")));
    if (until == NULL)
        return fl_json_get_boolean(value, "spreads") ||
               fl_fail(error, FL_ERROR_INVALID, "a mute must end: give \"until\" or \"spreads\"");
    return json_integer_value(until) > time(NULL) ||
           fl_fail(error, FL_ERROR_INVALID, "\"until\" must be in the future");
}

/* The commit need not be in a range: a person may know better. */
static gboolean
complete_culprit(const FlCall *call, json_t *value, GError **error)
{
    g_autofree char *hash = g_strstrip(g_ascii_strdown(fl_json_get_string(value, "commit"), -1));

    if (!g_regex_match_simple("^[0-9a-f]{4,64}$", hash, 0, 0))
        return fl_fail(error, FL_ERROR_INVALID, "\"commit\" must be 4 or more digits of a hash");

    g_autoptr(json_t) found = fl_select_array(
        call->store,
        "SELECT * FROM (SELECT repo, hash AS 'commit' FROM range_commit WHERE cause = ?1 AND NOT "
        "fix "
        "AND hash >= ?3 AND hash < ?3 || 'g' UNION SELECT r.name, k.hash FROM repo r "
        "CROSS JOIN repo_commit k ON k.repo = r.id WHERE r.project = ?2 AND hash >= ?3 "
        "AND hash < ?3 || 'g') WHERE ?4 IS NULL OR repo = ?4 LIMIT 2",
        FL_TEXT(call->cause), FL_INT(call->project), FL_TEXT(hash),
        FL_TEXT(fl_json_get_string(value, "repo")));

    if (json_array_size(found) > 1)
        return fl_fail(error, FL_ERROR_INVALID,
                       "\"commit\" %s is ambiguous: give more digits, or \"repo\"", hash);
    if (json_array_size(found) == 0 && strlen(hash) != 40 && strlen(hash) != 64)
        return fl_fail(error, FL_ERROR_INVALID, "\"commit\" %s is not known: give its full hash",
                       hash);
    fl_json_set(value, "commit", json_string(hash));
    json_object_update(value, json_array_get(found, 0));
    return json_object_update_missing_new(value,
                                          json_pack("{s:s, s:b}", "repo", "", "confirmed", 1)) == 0;
}

static gboolean
complete_merge(const FlCall *call, json_t *value, GError **error)
{
    g_autofree char *id = g_strstrip(g_strdup(fl_json_get_string(value, "into")));
    g_autofree char *into = fl_read_todays_id(call->store, id);

    if (into == NULL)
        return fl_fail(error, FL_ERROR_INVALID, "\"into\": this project has no cause \"%s\"", id);
    if (g_str_equal(into, call->cause))
        return fl_fail(error, FL_ERROR_INVALID, "\"into\" is this very cause");
    return json_object_set_new(value, "into", json_string(into)) == 0;
}

static gboolean
complete_value(const FlCall *call, const char *kind, json_t *value, GError **error)
{
    if (g_str_equal(kind, "issue"))
        return complete_issue(value, error);
    if (g_str_equal(kind, "merge"))
        return complete_merge(call, value, error);
    if (g_str_equal(kind, "owner")) {
        g_autofree char *owner = g_strstrip(g_strdup(fl_json_get_string(value, "owner")));

        fl_json_set(value, "owner", json_string(owner));
    }
    if (g_str_equal(kind, "owner") || g_str_equal(kind, "note"))
        return TRUE;
    /* The rest lapse when the cause changes, so they keep how it stood. */
    json_object_update_new(value, fl_select_object(call->store,
                                                   "SELECT last_seen, test_count, "
                                                   "configuration_count FROM cause WHERE id = ?1",
                                                   FL_TEXT(call->cause)));
    if (g_str_equal(kind, "mute"))
        return complete_mute(value, error);
    return !g_str_equal(kind, "culprit") || complete_culprit(call, value, error);
}

json_t *
fl_write_cause_verdict(const FlCall *call, GError **error)
{
    const char *kind = fl_json_get_string(call->body, "kind");
    g_autoptr(json_t) value = json_copy(call->body);

    return complete_value(call, kind, value, error) ? add_verdict(call, kind, value, 0) : NULL;
}

/* A second void would make undoing the first do nothing. */
json_t *
fl_write_build_verdict(const FlCall *call, GError **error)
{
    gint64 held = fl_select_int(
        call->store,
        "SELECT id FROM verdict WHERE build = ?1 AND kind = 'void' AND undone_time IS NULL",
        FL_INT(call->id));

    return held != 0 ? read_verdict(call->store, held)
                     : add_verdict(call, "void", call->body, call->id);
}

static gboolean
check_may_change_rules(const FlCall *call, GError **error)
{
    return !call->limited ||
           fl_fail(error, FL_ERROR_DENIED,
                   "rules hold for every project, and %s is limited to some", call->author);
}

json_t *
fl_write_rule(const FlCall *call, const char *text, GError **error)
{
    const char *id = fl_json_get_string(call->body, "id");

    if (!check_may_change_rules(call, error))
        return NULL;
    if (fl_exec(call->store,
                "INSERT INTO rule_file (name, text, kept) SELECT " KEPT_NAME ", ?2, 1 "
                "WHERE NOT EXISTS (SELECT 1 FROM rule_file WHERE kept AND name = " KEPT_NAME ")",
                FL_TEXT(id), FL_TEXT(text)) == 0) {
        fl_fail(error, FL_ERROR_INVALID, "\"id\": a rule %s was kept already; undo that first", id);
        return NULL;
    }
    return add_verdict(call, "rule", call->body, 0);
}

json_t *
fl_write_undo(const FlCall *call, GError **error)
{
    g_autoptr(json_t) verdict = read_verdict(call->store, call->id);

    if (fl_json_get_string(verdict, "undone_by") != NULL)
        return g_steal_pointer(&verdict);
    if (g_strcmp0(fl_json_get_string(verdict, "kind"), "rule") == 0) {
        if (!check_may_change_rules(call, error))
            return NULL;
        fl_exec(call->store, "DELETE FROM rule_file WHERE kept AND name = " KEPT_NAME,
                FL_TEXT(fl_json_get_string(json_object_get(verdict, "value"), "id")));
    }
    fl_exec(call->store, "UPDATE verdict SET undone_by = ?2, undone_time = ?3 WHERE id = ?1",
            FL_INT(call->id), FL_TEXT(call->author), FL_INT(time(NULL)));
    queue_consequences(call, verdict);
    return read_verdict(call->store, call->id);
}
