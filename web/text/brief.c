#include "web/text/brief.h"

#include <string.h>

#include "web/text/investigation.h"

#define SHOWN_CHANGES 3

char *
fl_brief_dup_link(const char *dashboard, const json_t *cause)
{
    const char *id = fl_json_get_string(cause, "id");

    return dashboard != NULL && id != NULL ? g_strconcat(dashboard, "/causes/", id, NULL) : NULL;
}

gboolean
fl_brief_blames_commits(const json_t *incident)
{
    const char *origin = fl_json_get_string(incident, "origin");

    return g_strcmp0(origin, "configuration") != 0 && g_strcmp0(origin, "environment") != 0;
}

void
fl_brief_write_head(FlPage *page, const char *dashboard, const json_t *cause)
{
    const char *id = fl_json_get_string(cause, "id");
    const char *evidence = fl_json_get_string(fl_json_get(cause, "evidence"), "text");
    g_autofree char *link = fl_brief_dup_link(dashboard, cause);

    fl_page_begin(page, FL_BLOCK_ITEM);
    if (id != NULL)
        fl_page_add(page, "&: ", id, link);
    fl_page_add(page, "$", fl_json_get_string(cause, "title"));
    if (evidence != NULL)
        fl_page_write(page, FL_BLOCK_EVIDENCE, "$", evidence + strspn(evidence, " \t"));
}

void
fl_brief_add_issue(FlPage *page, const json_t *triage)
{
    const char *url = fl_json_get_string(fl_json_get(triage, "issue"), "url");
    const char *state = fl_json_get_string(triage, "issue_state");

    fl_page_add(page, "Issue: &", url, url);
    if (fl_json_get_boolean(triage, "issue_closed_early"))
        fl_page_add(page, " (closed, though the cause goes on)");
    else if (state != NULL)
        fl_page_add(page, " (~)", state);
}

static void
write_triage(FlPage *page, const json_t *cause)
{
    const json_t *triage = fl_json_get(cause, "triage");
    const json_t *issue = fl_json_get(triage, "issue");

    if (fl_json_get_string(triage, "owner") != NULL) {
        fl_page_write(page, FL_BLOCK_DETAIL, "Owner: $", fl_json_get_string(triage, "owner"));
        if (fl_json_get_string(triage, "owner_reason") != NULL)
            fl_page_write(page, FL_BLOCK_REASON, "~", fl_json_get_string(triage, "owner_reason"));
    }
    if (issue != NULL) {
        fl_page_begin(page, FL_BLOCK_DETAIL);
        fl_brief_add_issue(page, triage);
    }
}

static void
add_reach(FlPage *page, const json_t *cause)
{
    const json_t *extent = fl_json_get(cause, "current") ?: cause;
    gint64 tests = fl_json_get_integer(extent, "test_count");

    if (tests == 1 && fl_json_get_string(cause, "test") != NULL)
        fl_page_add(page, "$", fl_json_get_string(cause, "test"));
    else if (tests > 0)
        fl_page_add(page, "# test(s)", tests);
    else
        fl_page_add(page, fl_json_get(cause, "slowdown") != NULL ? "All tests" : "The build");
    fl_page_add(page, " in # configuration(s)", fl_json_get_integer(extent, "configuration_count"));
}

void
fl_brief_write_status(FlPage *page, const json_t *cause)
{
    const char *state = fl_json_get_string(cause, "state");
    const json_t *triage = fl_json_get(cause, "triage");
    gint64 ended = fl_json_get_integer(fl_json_get(cause, "incident"), "ended");
    gint64 blocked = fl_json_get_integer(cause, "blocked_requests");
    double rate = json_number_value(json_object_get(cause, "rate"));

    fl_page_begin(page, FL_BLOCK_DETAIL);
    if (g_strcmp0(state, "pull-request") == 0) {
        fl_page_add(page, "Seen only in pull requests");
    } else if (g_strcmp0(state, "aside") == 0) {
        fl_page_add(page, "Seen only in builds of no followed branch");
    } else {
        add_reach(page, cause);
        fl_page_add(page, fl_json_get_boolean(cause, "regression") ? "; back since @" : "; since @",
                    fl_json_get_integer(cause, "onset"));
        if (g_strcmp0(fl_json_get_string(cause, "origin"), "unknown") == 0)
            fl_page_add(page, " or before");
        if (ended != 0)
            fl_page_add(page, "; ~ on @", state, ended);
        else if (g_strcmp0(state, "active") != 0)
            fl_page_add(page, "; ~, last seen on @", state,
                        fl_json_get_integer(cause, "last_seen"));
    }
    if (fl_json_get_boolean(cause, "flaky"))
        fl_page_add(page, rate > 0 ? "; flaky, in #% of runs" : "; flaky",
                    MAX((gint64)(100 * rate + 0.5), 1));
    if (fl_json_get_boolean(cause, "perhaps_flaky"))
        fl_page_add(page, "; perhaps flaky");
    if (fl_json_get_boolean(triage, "known"))
        fl_page_add(page, "; marked as known");
    if (fl_json_get_boolean(triage, "muted"))
        fl_page_add(page, "; muted");
    if (fl_json_get(triage, "mute_ended") != NULL)
        fl_page_add(page, "; no longer muted, since ~",
                    fl_json_get_string(fl_json_get(triage, "mute_ended"), "text"));
    if (blocked > 0)
        fl_page_add(page, "; blocks # pull request(s)", blocked);
    if (fl_json_get_string(cause, "branch_summary") != NULL)
        fl_page_write(page, FL_BLOCK_DETAIL, "Branches: ~",
                      fl_json_get_string(cause, "branch_summary"));
    write_triage(page, cause);
}

/* A fix range runs from bad to good. */
static void
write_range(FlPage *page, const json_t *range, gboolean fix)
{
    const char *from = fl_json_get_string(range, fix ? "bad" : "good");
    const char *to = fl_json_get_string(range, fix ? "good" : "bad");
    const char *repo = fl_json_get_string(range, "repo");
    const char *problem = fl_json_get_string(range, "problem");
    gint64 count = fl_json_get_integer(range, "commit_count");
    gboolean open = from == NULL || fl_json_get_boolean(range, "open");

    fl_page_write(page, FL_BLOCK_DETAIL, fix ? "Fix" : "Range");
    if (repo != NULL && *repo != '\0')
        fl_page_add(page, " in $", repo);
    if (open)
        fl_page_add(page, ": open, at or before ^; no ~ revision is known", to,
                    fix ? "failing" : "good");
    else if (g_strcmp0(from, to) == 0)
        fl_page_add(page, ": unchanged at ^", to);
    else
        fl_page_add(page, count > 0 ? ": ^..^, # commit(s)" : ": ^..^", from, to, count);
    if (!open && problem != NULL)
        fl_page_add(page, " (~)", problem);
}

static void
write_changes(FlPage *page, const json_t *changes, const char *words)
{
    for (gsize i = 0; i < MIN(json_array_size(changes), SHOWN_CHANGES); i++) {
        const json_t *change = json_array_get(changes, i);

        fl_page_write(page, FL_BLOCK_DETAIL, "~: $ from $ to $", words,
                      fl_json_get_string(change, "name"), fl_json_get_string(change, "before"),
                      fl_json_get_string(change, "after"));
    }
    if (json_array_size(changes) > SHOWN_CHANGES)
        fl_page_add(page, ", and # more", (gint64)json_array_size(changes) - SHOWN_CHANGES);
}

void
fl_brief_write_ranges(FlPage *page, const json_t *incident)
{
    const json_t *ranges = fl_json_get(incident, "ranges");
    const json_t *fixes = fl_json_get(incident, "fix_ranges");
    const json_t *last_good = fl_json_get(incident, "last_good");

    write_changes(page, fl_json_get(incident, "changes"),
                  fl_json_get(incident, "compared_with") != NULL ? "Differs from a passing build"
                                                                 : "Changed at onset");
    for (gsize i = 0; i < json_array_size(ranges); i++)
        write_range(page, json_array_get(ranges, i), FALSE);
    if (json_array_size(ranges) == 0 && last_good != NULL)
        fl_page_write(page, FL_BLOCK_DETAIL, "No range of commits; it last passed on @",
                      fl_json_get_integer(last_good, "start"));
    write_changes(page, fl_json_get(incident, "fix_changes"), "Changed at the fix");
    for (gsize i = 0; i < json_array_size(fixes); i++)
        write_range(page, json_array_get(fixes, i), TRUE);
}

void
fl_brief_add_commit(FlPage *page, const json_t *commit)
{
    g_autofree char *hash = g_strndup(fl_json_get_string(commit, "commit"), FL_SHORT_HASH);

    fl_page_add(page, "&", hash, fl_json_get_string(commit, "url"));
    if (fl_json_get_string(commit, "subject") != NULL)
        fl_page_add(page, ": $", fl_json_get_string(commit, "subject"));
    if (fl_json_get_string(commit, "author") != NULL)
        fl_page_add(page, " ($)", fl_json_get_string(commit, "author"));
}

void
fl_brief_write_suspect(FlPage *page, const json_t *cause)
{
    const json_t *incident = fl_json_get(cause, "incident");
    const json_t *culprit = fl_json_get(fl_json_get(cause, "triage"), "culprit");
    const json_t *suspect = fl_brief_blames_commits(incident)
                                ? json_array_get(fl_json_get(incident, "suspects"), 0)
                                : NULL;

    if (culprit != NULL) {
        fl_page_write(page, FL_BLOCK_DETAIL, "Confirmed culprit: ");
        fl_brief_add_commit(page, culprit);
    } else if (suspect != NULL && fl_json_get_boolean(incident, "clear_suspect")) {
        fl_page_write(page, FL_BLOCK_DETAIL, "Suspect: ");
        fl_brief_add_commit(page, suspect);
    } else if (suspect != NULL) {
        fl_page_write(page, FL_BLOCK_DETAIL, "No clear suspect");
    }
}

void
fl_brief_write(FlPage *page, const char *dashboard, const json_t *cause)
{
    fl_brief_write_head(page, dashboard, cause);
    fl_brief_write_status(page, cause);
    fl_brief_write_ranges(page, fl_json_get(cause, "incident"));
    fl_brief_write_suspect(page, cause);
    fl_investigation_write_outcome(page, cause);
}

void
fl_brief_write_sources(FlPage *page, const json_t *overview)
{
    const json_t *source = NULL;
    gsize i = 0;

    json_array_foreach (fl_json_get(overview, "sources"), i, source) {
        const char *state = fl_json_get_string(source, "state");

        if (g_strcmp0(state, "failing") == 0)
            fl_page_write(page, FL_BLOCK_PARAGRAPH, "Results may be missing: $ failed: $",
                          fl_json_get_string(source, "name"),
                          fl_json_get_string(source, "last_error"));
        else if (g_strcmp0(state, "starting") == 0)
            fl_page_write(page, FL_BLOCK_PARAGRAPH,
                          "Results may be missing: $ has not been read through yet.",
                          fl_json_get_string(source, "name"));
    }
}
