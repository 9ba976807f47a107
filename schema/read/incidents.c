#include "schema/read/incidents.h"

#include "schema/facts/trackers.h"
#include "schema/read/sql.h"
#include "schema/read/warnings.h"

#define OF_INCIDENT " WHERE (cause, incident) = (?1, ?2) "

#define NAMED(column)                                                                              \
    "(SELECT json_object('id', id, 'site', site, 'name', name, 'stamp', stamp, 'start', start) "   \
    "FROM build WHERE id = " column ") AS '" column ":json'"
#define TESTS(flaky)                                                                               \
    "(SELECT json_group_array(name) FROM incident_test" OF_INCIDENT "AND flaky = " flaky ")"
#define CHANGES(fix)                                                                               \
    "(SELECT json_group_array(json_object('kind', kind, 'name', name, 'before', old, "             \
    "'after', new)) FROM changed_setting" OF_INCIDENT "AND fix = " fix ")"

#define RANGES                                                                                     \
    "SELECT repo, good, bad, commit_count, open AS 'open:bool', problem, url FROM commit_range"

/* clang-format off */
static const char incident_sql[] =
    "SELECT state, state_reason, regression AS 'regression:bool', one_off AS 'one_off:bool', "
    "origin, origin_reason, onset, last_seen, ended, failures, test_count, configuration_count, "
    NAMED("first_bad") ", " NAMED("last_good") ", " NAMED("first_fixed") ", "
    NAMED("compared_with") ", "
    TESTS("0") " AS 'disabled_tests:json', " TESTS("1") " AS 'flaky_tests:json', "
    CHANGES("0") " AS 'changes:json', " CHANGES("1") " AS 'fix_changes:json', "
    "suspects_problem, " BRANCH_NAME("incident.branch") " FROM incident" OF_INCIDENT;
/* clang-format on */

json_t *
fl_read_range(FlStore *store, const char *cause, gint64 ordinal, gint64 position)
{
    return fl_select_object(store, RANGES OF_INCIDENT "AND (fix, position) = (0, ?3)",
                            FL_TEXT(cause), FL_INT(ordinal), FL_INT(position));
}

static void
add_commits(FlStore *store, const char *cause, gint64 ordinal, gboolean fix, gsize position,
            json_t *range)
{
    g_autoptr(FlQuery) q =
        fl_query(store,
                 "SELECT hash, merge, subject, author FROM range_commit" OF_INCIDENT
                 "AND (fix, position) = (?3, ?4) ORDER BY place",
                 FL_TEXT(cause), FL_INT(ordinal), FL_INT(fix), FL_INT(position));
    g_autoptr(json_t) reported = json_object();
    json_t *commits = json_array();
    json_t *merges = json_object();

    while (fl_query_next(q)) {
        const char *hash = fl_query_text(q, 0);

        json_array_append_new(commits, json_string(hash));
        if (!fl_query_is_null(q, 1))
            json_object_set_new(merges, hash, json_string(fl_query_text(q, 1)));
        if (!fl_query_is_null(q, 2) || !fl_query_is_null(q, 3))
            json_object_set_new(reported, hash,
                                json_pack("{ss? ss?}", "subject", fl_query_text(q, 2), "author",
                                          fl_query_text(q, 3)));
    }
    fl_json_set(range, "commits", commits);
    fl_json_set(range, "merges", merges);
    if (json_object_size(reported) > 0)
        json_object_set(range, "reported", reported);
}

static json_t *
list_ranges(FlStore *store, const char *cause, gint64 ordinal, gboolean fix, gboolean commits)
{
    json_t *ranges = fl_select_array(store, RANGES OF_INCIDENT "AND fix = ?3 ORDER BY position",
                                     FL_TEXT(cause), FL_INT(ordinal), FL_INT(fix));

    for (gsize i = 0; commits && i < json_array_size(ranges); i++)
        add_commits(store, cause, ordinal, fix, i, json_array_get(ranges, i));
    return ranges;
}

json_t *
fl_read_incident(FlStore *store, const char *cause, gint64 ordinal, gboolean commits)
{
    json_t *incident = fl_select_object(store, incident_sql, FL_TEXT(cause), FL_INT(ordinal));

    if (incident == NULL)
        return NULL;
    fl_count_warning_incident(store, cause, ordinal, incident);
    fl_json_set(incident, "ranges", list_ranges(store, cause, ordinal, FALSE, commits));
    fl_json_set(incident, "fix_ranges", list_ranges(store, cause, ordinal, TRUE, commits));
    return incident;
}

FlShortlist *
fl_read_shortlist(FlStore *store, const char *cause, gint64 ordinal)
{
    FlShortlist *shortlist = fl_shortlist_new(
        fl_select_int(store,
                      "SELECT clear_suspect AND NOT EXISTS (SELECT 1 FROM cause_branch" OF_INCIDENT
                      "AND perhaps_flaky) FROM incident" OF_INCIDENT,
                      FL_TEXT(cause), FL_INT(ordinal)) != 0);
    g_autoptr(FlQuery) q = fl_query(
        store,
        "SELECT repo, hash, subject, author, url, pull_request, score, reasons, " PROJECT_ID
        ", (SELECT web_url FROM repo r WHERE (project, name) = (" PROJECT_ID ", suspect.repo)) "
        "FROM suspect" OF_INCIDENT "ORDER BY position",
        FL_TEXT(cause), FL_INT(ordinal));

    while (fl_query_next(q)) {
        FlSuspectCommit suspect = {
            .repo = fl_query_dup_utf8(q, 0),
            .hash = fl_query_dup_utf8(q, 1),
            .subject = fl_query_dup_utf8(q, 2),
            .author = fl_query_dup_utf8(q, 3),
            .url = fl_query_dup_utf8(q, 4),
            .pull_request = (guint)fl_query_int(q, 5),
            .score = fl_query_real(q, 6),
            .reasons = fl_query_dup_utf8(q, 7),
        };

        if (suspect.pull_request != 0)
            suspect.request_url = fl_link_dup_request(
                fl_store_get_forge(store, fl_query_int(q, 8), fl_query_text(q, 9)),
                fl_query_text(q, 9), suspect.pull_request);
        g_ptr_array_add(shortlist->suspects, g_memdup2(&suspect, sizeof suspect));
    }
    return shortlist;
}

static json_t *
describe_suspect(const FlSuspectCommit *suspect)
{
    g_auto(GStrv) lines = g_strsplit(suspect->reasons, "\n", -1);
    json_t *reasons = json_array();

    for (char **line = lines; *line != NULL; line++)
        json_array_append_new(reasons, json_string(*line));
    return json_pack("{s:s, s:s, s:s, s:s, s:s?, s:o?, s:s?, s:f, s:o}", "repo", suspect->repo,
                     "commit", suspect->hash, "subject", suspect->subject, "author",
                     suspect->author, "url", suspect->url, "pull_request",
                     fl_json_id(suspect->pull_request), "pull_request_url", suspect->request_url,
                     "score", suspect->score, "reasons", reasons);
}

void
fl_add_shortlist(json_t *object, const FlShortlist *shortlist, guint limit)
{
    json_t *suspects = json_array();

    for (guint i = 0; i < MIN(shortlist->suspects->len, limit); i++)
        json_array_append_new(suspects, describe_suspect(shortlist->suspects->pdata[i]));
    fl_json_set(object, "suspects", suspects);
    fl_json_set(object, "clear_suspect", json_boolean(shortlist->clear));
}
