/* How each cause in a build stands against the branch and against other pull requests. */
#include "schema/read/branch.h"
#include "schema/read/builds.h"
#include "schema/read/causes.h"
#include "schema/read/failures.h"
#include "schema/read/sql.h"

#define SAMPLE_FAILURES 5

typedef enum {
    NEW,
    OTHER_REQUESTS,
    BRANCH,
    FLAKY,
    ENVIRONMENT,
    STANDING_COUNT
} Standing;

static const char *const standing_names[] = {"new", "other-requests", "branch", "flaky",
                                             "environment"};

typedef struct {
    const FlCall *call;
    gint64 start;
    const char *request;       /* NULL on the branch */
    const char *configuration; /* these two as in FlRequestBuild */
    const json_t *revisions;
    json_t *merges; /* the commits that merged the request, once needed */
} Subject;

/* Of the incidents that began by UNTIL, one that was still open at START, else the last:
 * {ordinal, onset, open}. One that was not fixed is over once it falls silent. */
static json_t *
find_incident(FlStore *store, const char *cause, gint64 start, gint64 until)
{
    return fl_select_object(
        store,
        "SELECT ordinal, json_extract(text, '$.onset') AS onset, "
        "json_extract(text, '$.state') = 'active' OR coalesce(json_extract(text, '$.ended'), "
        "json_extract(text, '$.last_seen')) >= ?2 AS 'open:bool' FROM "
        "(SELECT i.ordinal, iif(i.ordinal = 0, c.summary, i.json) AS text FROM cause c "
        "JOIN incident i ON i.cause = c.id WHERE c.id = ?1 AND c.state != 'pull-request') "
        "WHERE onset <= ?3 ORDER BY 3 DESC, onset > ?2, ordinal LIMIT 1",
        FL_TEXT(cause), FL_INT(start), FL_INT(until));
}

static gboolean
is_merged_in_range(Subject *subject, const char *cause)
{
    const FlCall *call = subject->call;

    if (subject->merges == NULL)
        subject->merges = fl_read_request_commits(call->store, call->project, subject->request);
    return fl_select_int(call->store,
                         "SELECT 1 FROM range_commit WHERE cause = ?1 "
                         "AND hash IN (SELECT value FROM json_each(?2))",
                         FL_TEXT(cause), FL_JSON(subject->merges)) != 0;
}

/* Requests that the branch's own failure explains are no witnesses for this one. */
static gint64
count_other_requests(const Subject *subject, const char *cause)
{
    return fl_select_int(
        subject->call->store,
        "SELECT count(DISTINCT b.pull_request) FROM signature_build x "
        "CROSS JOIN build b ON b.id = x.build WHERE x.signature IN " SIGNATURES
        " AND x.pull_request = 1 AND x.start BETWEEN ?2 AND ?3 AND b.pull_request NOT IN ('', ?4) "
        "AND x.start > (SELECT coalesce(iif(onset <= ?5, json_extract(summary, '$.ended'), 0), 0) "
        "FROM cause WHERE id = ?1)",
        FL_TEXT(cause), FL_INT(subject->start - 7 * FL_DAY), FL_INT(subject->start + FL_DAY),
        FL_TEXT(subject->request), FL_INT(subject->start));
}

/* Why the fault of an INCIDENT that is not flaky is the branch's; NULL if it is not. An incident
 * stays open while any configuration has yet to pass, though the request's own may have. */
static const char *
blame_branch(const Subject *subject, const char *cause, const json_t *incident)
{
    FlRequestBuild request = {subject->call->store, subject->call->project, subject->start,
                              subject->configuration, subject->revisions};
    gboolean open = fl_json_get_boolean(incident, "open");

    if (incident == NULL || subject->request == NULL)
        return open ? "An earlier build showed it." : NULL;

    gint64 clearing =
        open ? fl_read_clearing_build(&request, cause, fl_json_get_integer(incident, "onset")) : 0;

    if (open && clearing == 0)
        return "The branch fails in the same way.";
    return fl_read_predates_fix(&request, cause, fl_json_get_integer(incident, "ordinal"), clearing)
               ? "The request is based on code from before the branch's fix: rebase it."
               : NULL;
}

/* The branch is tested about once a day, so it may show its own fault only after a request has. */
static Standing
judge(Subject *subject, const json_t *cause, char **reason)
{
    const char *id = fl_json_get_string(cause, "cause");
    gint64 until = subject->request != NULL ? subject->start + FL_DAY : subject->start - 1;

    if (fl_json_get_boolean(cause, "launcher")) {
        *reason = g_strdup("The launcher or the scheduler failed, so the tests had no chance.");
        return ENVIRONMENT;
    }

    g_autoptr(json_t) incident = find_incident(subject->call->store, id, subject->start, until);
    gboolean open = fl_json_get_boolean(incident, "open");

    if (fl_json_get_integer(incident, "onset") > subject->start &&
        is_merged_in_range(subject, id)) {
        *reason = g_strdup("The branch began to show it when this request was merged.");
        return NEW;
    }
    if (open && fl_json_get_boolean(cause, "flaky")) {
        *reason = g_strdup("It comes and goes on the branch.");
        return FLAKY;
    }

    *reason = g_strdup(blame_branch(subject, id, incident));
    if (*reason != NULL)
        return BRANCH;

    if (subject->request != NULL && g_strcmp0(fl_json_get_string(cause, "category"), "code") != 0) {
        *reason = g_strdup(
            "This points to the machine or its limits. If it recurs, suspect the request.");
        return ENVIRONMENT;
    }

    gint64 others = subject->request != NULL && *subject->request != '\0'
                        ? count_other_requests(subject, id)
                        : 0;

    if (others > 0) {
        *reason = g_strdup_printf("%d other pull request%s in the same way.", (int)others,
                                  others == 1 ? " fails" : "s fail");
        return OTHER_REQUESTS;
    }
    if (open)
        *reason = g_strdup("The branch shows it only elsewhere, and passes in this configuration.");
    else if (incident != NULL)
        *reason = g_strdup("The branch once showed it, but no longer did when this build ran.");
    else
        *reason = g_strdup(subject->request != NULL
                               ? "Neither the branch nor another pull request shows it."
                               : "No earlier build showed it.");
    return NEW;
}

json_t *
fl_read_standings(const FlCall *call)
{
    g_autoptr(json_t) build = fl_select_object(
        call->store,
        "SELECT b.start, b.pull_request, c.name, "
        "(SELECT json_group_array(json_object('repo', repo, 'hash', hash)) "
        "  FROM build_revision WHERE build = b.id) AS 'revisions:json' "
        "FROM build b JOIN configuration c ON c.id = b.configuration WHERE b.id = ?1",
        FL_INT(call->id));
    g_autoptr(json_t) causes = fl_select_array(
        call->store,
        "SELECT cause, failure_count, " IS_LAUNCHER " AS 'launcher:bool', c.flaky AS 'flaky:bool', "
        "(SELECT category FROM finding n "
        "  WHERE (n.failure, n.ordinal) = (c.failure, c.ordinal)) AS category "
        "FROM (SELECT s.cause, count(DISTINCT o.failure) AS failure_count FROM occurrence o "
        "  CROSS JOIN signature s ON s.id = o.signature WHERE o.build = ?1 GROUP BY s.cause) "
        "JOIN cause c ON c.id = cause ORDER BY failure_count DESC, cause",
        FL_INT(call->id));
    Subject subject = {call, fl_json_get_integer(build, "start"),
                       fl_json_get_string(build, "pull_request"), fl_json_get_string(build, "name"),
                       fl_json_get(build, "revisions")};
    json_t *by_standing[STANDING_COUNT];
    json_t *cause = NULL;
    gsize i = 0;

    for (int standing = 0; standing < STANDING_COUNT; standing++)
        by_standing[standing] = json_array();
    json_array_foreach (causes, i, cause) {
        g_autofree char *reason = NULL;
        Standing standing = judge(&subject, cause, &reason);

        json_object_del(cause, "launcher");
        json_object_del(cause, "flaky");
        json_object_del(cause, "category");
        fl_json_set(cause, "standing", json_string(standing_names[standing]));
        fl_json_set(cause, "reason", json_string(reason));
        json_array_append(by_standing[standing], cause);
    }
    for (int standing = 1; standing < STANDING_COUNT; standing++) {
        json_array_extend(by_standing[0], by_standing[standing]);
        json_decref(by_standing[standing]);
    }
    json_decref(subject.merges);
    return by_standing[0];
}

void
fl_add_standing(const FlCall *call, json_t *finding, gboolean launcher, const char *configuration)
{
    g_autoptr(json_t) revisions =
        json_pack("[{s:s?}]", "hash", fl_call_get_string(call, "revision"));
    const char *id = fl_json_get_string(finding, "cause");
    gboolean flaky =
        fl_select_int(call->store, "SELECT flaky FROM cause WHERE id = ?1", FL_TEXT(id)) != 0;
    g_autoptr(json_t) cause =
        json_pack("{s:s?, s:s?, s:b, s:b}", "cause", id, "category",
                  fl_json_get_string(finding, "category"), "launcher", launcher, "flaky", flaky);
    Subject subject = {call,
                       fl_call_get_integer(call, "start") ?: g_get_real_time() / G_USEC_PER_SEC,
                       fl_call_get_string(call, "pull_request") ?: "", configuration, revisions};
    g_autofree char *reason = NULL;
    Standing standing = judge(&subject, cause, &reason);

    fl_json_set(finding, "standing", json_string(standing_names[standing]));
    fl_json_set(finding, "standing_reason", json_string(reason));
    json_decref(subject.merges);
}

json_t *
fl_read_build_causes(const FlCall *call, GError **error)
{
    g_autoptr(json_t) standings = fl_read_standings(call);
    json_t *page = fl_call_cut_page(call, standings);
    json_t *item = NULL;
    gsize i = 0;

    json_array_foreach (json_object_get(page, "items"), i, item) {
        const char *cause = fl_json_get_string(item, "cause");

        fl_json_set(item, "failures",
                    fl_read_failures_in_build(call->store, call->id, cause, SAMPLE_FAILURES));
        fl_json_set(item, "cause", fl_read_cause_row(call->store, cause));
    }
    return page;
}
