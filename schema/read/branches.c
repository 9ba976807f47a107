#include "schema/read/branches.h"

#include "schema/read/sql.h"
#include "schema/records/error.h"

/* As many digits as git shows. */
#define HASH_DIGITS 7

gboolean
fl_read_chosen_branch(const FlCall *call, char **branch, GError **error)
{
    const char *name = fl_call_get_string(call, "branch");

    *branch = fl_select_text(call->store,
                             "SELECT branch FROM branch WHERE ?1 IN (name, 'refs/heads/' || name) "
                             "OR (?1, branch) = ('HEAD', '')",
                             FL_TEXT(name));
    if (name == NULL || *branch != NULL)
        return TRUE;

    g_autofree char *known = fl_select_text(
        call->store, "SELECT group_concat(coalesce(name, 'HEAD'), ', ') FROM branch");

    return fl_fail(error, FL_ERROR_NOT_FOUND, "no branch \"%s\" is followed, only %s", name,
                   known ?: "HEAD");
}

char *
fl_read_branch_name(FlStore *store, const char *branch)
{
    return fl_select_text(store, "SELECT " BRANCH_NAME("?1"), FL_TEXT(branch));
}

#define BRANCH_COLUMNS "r.name, r.branch = '' AS 'default:bool', r.deleted AS 'deleted:bool'"

json_t *
fl_read_branches_in_brief(FlStore *store)
{
    return fl_select_array(
        store,
        "SELECT " BRANCH_COLUMNS ", "
        "(SELECT max(last_start) FROM configuration WHERE branch = r.branch) AS last_start, "
        "(SELECT count(*) FROM cause c CROSS JOIN cause_branch x "
        "  ON (x.cause, x.branch) = (c.id, r.branch) "
        "  WHERE c.state = 'active' AND x.state = 'active' AND " IS_FAILURE ") AS active_causes "
        "FROM branch r WHERE r.branch = '' OR last_start NOT NULL ORDER BY r.branch");
}

#define FIX_COMMITS "FROM commit_range WHERE (cause, incident, fix) = (x.cause, x.incident, 1)"

/* clang-format off */
static const char branches_sql[] =
    "SELECT " BRANCH_COLUMNS ", x.state, x.flaky AS 'flaky:bool', "
    "x.perhaps_flaky AS 'perhaps_flaky:bool', x.rate, x.incident, i.onset, "
    "i.last_seen, i.ended, x.lacks_fix AS 'lacks_fix:bool', "
    "(SELECT iif(sum(commit_count) = 1 AND NOT max(open), max(iif(commit_count, good, NULL)), NULL) "
    FIX_COMMITS ") AS fixed_by "
    "FROM cause_branch x CROSS JOIN branch r ON r.branch = x.branch "
    "CROSS JOIN incident i ON (i.cause, i.incident) = (x.cause, x.incident) "
    "WHERE x.cause = ?1 ORDER BY x.branch";
/* clang-format on */

/* EARLIER_FIX is what to call the fix that TEXT has told of, or NULL. */
static void
describe_branch(GString *text, const json_t *branch, const char *active, const char *earlier_fix)
{
    const char *state = fl_json_get_string(branch, "state");
    const char *fix = fl_json_get_string(branch, "fixed_by");
    gboolean is_active = g_str_equal(state, "active");

    if (is_active)
        state = fl_json_get_boolean(branch, "flaky") ? "flaky" : active;
    g_string_append_printf(text, "%s%s%s on %s", text->len > 0 ? ", " : "",
                           earlier_fix != NULL && is_active ? "still " : "",
                           g_str_equal(state, "stale") ? "no longer reported" : state,
                           fl_json_get_string(branch, "name") ?: "the default branch");
    if (fl_json_get_boolean(branch, "deleted"))
        g_string_append(text, " (deleted)");
    if (fl_json_get_boolean(branch, "perhaps_flaky"))
        g_string_append(text, " (perhaps by chance)");
    else if (fix != NULL)
        g_string_append_printf(text, " by %.*s", HASH_DIGITS, fix);
    if (fl_json_get_boolean(branch, "lacks_fix"))
        g_string_append_printf(text, ", which lacks %s", earlier_fix ?: "the fix");
}

/* The fixes come first, since what follows refers to them. */
static json_t *
summarize(const json_t *branches, const char *active)
{
    g_autoptr(GString) text = g_string_new(NULL);
    const char *fix = NULL;
    json_t *branch = NULL;
    gsize i = 0;

    json_array_foreach (branches, i, branch) {
        if (!g_str_equal(fl_json_get_string(branch, "state"), "fixed"))
            continue;
        describe_branch(text, branch, active, NULL);
        fix = fl_json_get_string(branch, "fixed_by") != NULL ? "it" : "the fix";
    }
    json_array_foreach (branches, i, branch) {
        if (!g_str_equal(fl_json_get_string(branch, "state"), "fixed"))
            describe_branch(text, branch, active, fix);
    }
    return text->len > 0 ? json_string(text->str) : NULL;
}

void
fl_add_cause_branches(FlStore *store, json_t *row, const char *cause)
{
    json_t *branches = fl_select_array(store, branches_sql, FL_TEXT(cause));
    gboolean several = fl_select_int(store, "SELECT 1 FROM configuration WHERE branch != ''") != 0;
    static const char *const active[] = {[FL_CAUSE_FAILURE] = "failing",
                                         [FL_CAUSE_SLOWDOWN] = "slow",
                                         [FL_CAUSE_WARNING] = "present"};
    FlCauseKind kind = fl_cause_kind_from_string(fl_json_get_string(row, "kind"));

    fl_json_set(row, "branch_summary", several ? summarize(branches, active[kind]) : NULL);
    fl_json_set(row, "branches", branches);
}

/* The rows t of a tally that are of the cause ?1 on the branch ?2, and their configurations k. */
#define ON_BRANCH(tally)                                                                           \
    "FROM signature s CROSS JOIN " tally " t ON t.signature = s.id AND s.cause = ?1 "              \
    "CROSS JOIN configuration k ON k.id = t.configuration AND k.branch = ?2 "

/* clang-format off */
static const char narrow_sql[] =
    "SELECT x.state, x.flaky AS 'flaky:bool', x.perhaps_flaky AS 'perhaps_flaky:bool', "
    "x.rate, i.regression AS 'regression:bool', i.origin, "
    "i.onset, (SELECT min(onset) FROM incident WHERE (cause, branch) = (?1, ?2)) AS first_seen, "
    "i.last_seen, (SELECT sum(failures) " ON_BRANCH("signature_configuration") ") AS failures, "
    "(SELECT count(DISTINCT k.id) " ON_BRANCH("signature_configuration") ") AS configuration_count, "
    "(SELECT count(DISTINCT nullif(test, 0)) " ON_BRANCH("signature_pair") ") AS test_count "
    "FROM cause_branch x CROSS JOIN incident i ON (i.cause, i.incident) = (x.cause, x.incident) "
    "WHERE (x.cause, x.branch) = (?1, ?2)";
/* clang-format on */

json_t *
fl_read_cause_on_branch(FlStore *store, const char *cause, const char *branch)
{
    return fl_select_object(store, narrow_sql, FL_TEXT(cause), FL_TEXT(branch));
}

void
fl_narrow_cause_row(FlStore *store, json_t *row, const char *branch, gint64 first_day)
{
    FlValue cause = FL_TEXT(fl_json_get_string(row, "id"));
    json_t *trend = json_object_get(row, "trend");
    g_autoptr(FlQuery) q =
        fl_query(store,
                 "SELECT start / 86400 - ?3, sum(failures) " ON_BRANCH(
                     "signature_build") "WHERE off_branch = 0 AND start >= ?3 * 86400 GROUP BY 1",
                 cause, FL_TEXT(branch), FL_INT(first_day));

    for (gsize day = 0; day < json_array_size(trend); day++)
        json_array_set_new(trend, day, json_integer(0));
    while (fl_query_next(q))
        json_array_set_new(trend, fl_query_int(q, 0), json_integer(fl_query_int(q, 1)));
    json_object_update_new(row, fl_select_object(store, narrow_sql, cause, FL_TEXT(branch)));
}
