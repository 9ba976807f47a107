#include "schema/decisions/issues.h"

#include "schema/db/query.h"

/* These are about issue i and its verdict v. */
#define URL "json_extract(v.value, '$.url')"
#define GIVEN_TO "coalesce((SELECT cause FROM redirect WHERE id = i.given_to), i.given_to)"
#define ISSUES_OF_LINKS "cause_verdict v CROSS JOIN issue i ON i.verdict = v.id "

#define FIRST_LINK(cause, url)                                                                     \
    "(SELECT min(j.id) FROM cause_verdict w CROSS JOIN issue j ON j.verdict = w.id "               \
    "WHERE w.cause = " cause " AND w.undone_time IS NULL "                                         \
    "AND json_extract(w.value, '$.url') = " url ")"

void
fl_store_add_issue(FlStore *store, gint64 project, FlIssue *issue)
{
    g_free(issue->key);
    /* A database that is put back to an earlier copy makes the same key, and finds the issue. */
    issue->key = fl_select_text(store,
                                "SELECT ?2 || iif(?3, '.', '.link') || (count(*) + 1) FROM issue "
                                "WHERE (project, given_to, own) = (?1, ?2, ?3)",
                                FL_INT(project), FL_TEXT(issue->cause), FL_INT(issue->own));
    issue->id =
        fl_select_int(store,
                      "INSERT INTO issue (project, given_to, own, key, author, asked, told) "
                      "VALUES (?1, ?2, ?3, ?4, ?5, ?6, '') RETURNING id",
                      FL_INT(project), FL_TEXT(issue->cause), FL_INT(issue->own),
                      FL_TEXT(issue->key), FL_TEXT(issue->author), FL_INT(issue->asked));
    fl_store_update_issue(store, issue);
}

void
fl_store_update_issue(FlStore *store, const FlIssue *issue)
{
    fl_exec(store,
            "UPDATE issue SET verdict = ?2, filed = ?3, address = ?4, state = ?5, settled = ?6, "
            "told = ?7, culprit = ?8, comments = ?9, labels = coalesce(?10, '[]'), seen = ?11, "
            "written = ?12, sending = ?13, awaited = ?14, checked = ?15, problem = ?16, "
            "failing_since = ?17 WHERE id = ?1",
            FL_INT(issue->id), FL_ID(issue->verdict), FL_ID(issue->filed), FL_TEXT(issue->address),
            FL_TEXT(fl_issue_state_to_string(issue->state)), FL_INT(issue->settled),
            FL_TEXT(fl_state_to_string(issue->told)), FL_TEXT(issue->culprit),
            FL_INT(issue->comments), FL_JSON(issue->labels), FL_TEXT(issue->seen),
            FL_TEXT(issue->written), FL_TEXT(issue->sending), FL_ID(issue->awaited),
            FL_ID(issue->checked), FL_TEXT(issue->problem), FL_ID(issue->failing_since));
}

void
fl_store_drop_issue(FlStore *store, gint64 id)
{
    fl_exec(store, "DELETE FROM issue WHERE id = ?1", FL_INT(id));
}

FlIssue *
fl_store_dup_issue(FlStore *store, gint64 id)
{
    // clang-format off
    g_autoptr(FlQuery) q = fl_query(store,
        "SELECT (SELECT id FROM cause WHERE id = iif(i.verdict IS NULL, " GIVEN_TO ", "
        "  (SELECT cause FROM verdict_cause WHERE verdict = i.verdict))), "
        "i.verdict, " URL ", own, key, i.author, asked, filed, address, state, settled, told, "
        "culprit, comments, labels, seen, written, sending, awaited, checked, problem, "
        "failing_since FROM issue i LEFT JOIN verdict v ON v.id = i.verdict WHERE i.id = ?1",
        FL_INT(id));
    // clang-format on

    if (!fl_query_next(q))
        return NULL;

    FlIssue issue = {
        .id = id,
        .cause = fl_query_dup_text(q, 0),
        .verdict = fl_query_int(q, 1),
        .url = fl_query_dup_text(q, 2),
        .own = fl_query_int(q, 3) != 0,
        .key = fl_query_dup_text(q, 4),
        .author = fl_query_dup_text(q, 5),
        .asked = fl_query_int(q, 6),
        .filed = fl_query_int(q, 7),
        .address = fl_query_dup_text(q, 8),
        .state = fl_issue_state_from_string(fl_query_text(q, 9)),
        .settled = fl_query_int(q, 10) != 0,
        .told = fl_state_from_string(fl_query_text(q, 11)),
        .culprit = fl_query_dup_text(q, 12),
        .comments = (guint)fl_query_int(q, 13),
        .labels = fl_query_dup_json(q, 14),
        .seen = fl_query_dup_text(q, 15),
        .written = fl_query_dup_text(q, 16),
        .sending = fl_query_dup_text(q, 17),
        .awaited = fl_query_int(q, 18),
        .checked = fl_query_int(q, 19),
        .problem = fl_query_dup_text(q, 20),
        .failing_since = fl_query_int(q, 21),
    };

    return g_memdup2(&issue, sizeof issue);
}

GArray *
fl_store_list_issues(FlStore *store, gint64 project, gint64 read_after)
{
    // clang-format off
    return fl_select_ints(store,
        "SELECT i.id FROM issue i LEFT JOIN verdict v ON v.id = i.verdict "
        "LEFT JOIN verdict_cause p ON p.verdict = i.verdict LEFT JOIN cause c ON c.id = p.cause "
        "WHERE i.project = ?1 AND (i.verdict IS NULL OR "
        "  (i.state, i.told, c.state, i.checked > ?2, i.problem) "
        "    IS NOT ('closed', 'fixed', 'fixed', 1, NULL) "
        "  AND i.id = " FIRST_LINK("p.cause", URL) ") "
        "ORDER BY i.verdict NOT NULL, i.author IS NULL, i.id",
        FL_INT(project), FL_INT(read_after));
    // clang-format on
}

GArray *
fl_store_list_fellow_issues(FlStore *store, const FlIssue *issue)
{
    // clang-format off
    return fl_select_ints(store,
        "SELECT i.id FROM issue i CROSS JOIN verdict v ON v.id = i.verdict "
        "WHERE i.project = (SELECT project FROM issue WHERE id = ?1) AND i.id != ?1 "
        "AND v.undone_time IS NULL AND (i.address = ?2 OR " URL " = ?3) ORDER BY i.id",
        FL_INT(issue->id), FL_TEXT(issue->address), FL_TEXT(issue->url));
    // clang-format on
}

gint64
fl_store_find_linked_issue(FlStore *store, const char *cause, const char *url)
{
    return fl_select_int(store, "SELECT " FIRST_LINK("?1", "?2"), FL_TEXT(cause), FL_TEXT(url));
}

gint64
fl_store_find_asked_issue(FlStore *store, const char *cause)
{
    return fl_select_int(store,
                         "SELECT id FROM issue i WHERE verdict IS NULL AND " GIVEN_TO " = ?1",
                         FL_TEXT(cause));
}

gint64
fl_store_find_unlinked_issue(FlStore *store, const char *cause)
{
    return fl_select_int(store,
                         "SELECT max(i.id) FROM " ISSUES_OF_LINKS "WHERE v.cause = ?1 AND own "
                         "AND undone_time NOT NULL AND state IS NOT 'gone'",
                         FL_TEXT(cause));
}

/* clang-format off */
#define UNWATCHED(condition)                                                                       \
    "SELECT min(v.id) AS verdict, v.cause FROM cause_verdict v WHERE " condition " "               \
    "AND kind = 'issue' AND undone_time IS NULL AND " FIRST_LINK("v.cause", URL) " IS NULL "       \
    "GROUP BY v.cause, " URL
/* clang-format on */

json_t *
fl_store_list_unwatched_links(FlStore *store, const char *cause)
{
    return fl_select_array(
        store, cause != NULL ? UNWATCHED("v.cause = ?1") : UNWATCHED("?1 IS NULL"), FL_TEXT(cause));
}

void
fl_store_move_issue_links(FlStore *store, gint64 project, const char *from, const char *to)
{
    fl_exec(store,
            "UPDATE verdict AS v SET value = json_set(value, '$.url', ?3) "
            "WHERE project = ?1 AND kind = 'issue' AND " URL " = ?2",
            FL_INT(project), FL_TEXT(from), FL_TEXT(to));
}

gint64
fl_store_count_unasked_issues(FlStore *store, gint64 project, gint64 after)
{
    return fl_select_int(store,
                         "SELECT count(*) FROM issue WHERE project = ?1 AND own AND author IS NULL "
                         "AND coalesce(filed > ?2, 1)",
                         FL_INT(project), FL_INT(after));
}

void
fl_store_add_news_build(FlStore *store, gint64 build)
{
    fl_exec(store, "INSERT OR IGNORE INTO news_build VALUES (?1)", FL_INT(build));
}
