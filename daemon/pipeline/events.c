/* Which changes of a cause are worth telling. */
#include <string.h>

#include "daemon/pipeline/stages.h"
#include "schema/causes.h"

/* One night's builds arrive over hours, and each shows the cause in one more place. That is one
 * piece of news, so a spread is told only this long after the last event. */
#define SPREAD_SECONDS ((gint64)20 * 3600)

static gboolean
has_grown(const json_t *before, const json_t *tally, const char *count)
{
    return fl_json_get_integer(tally, count) > fl_json_get_integer(before, count);
}

static gboolean
has_spread(const json_t *before, const json_t *tally, gboolean flaky)
{
    /* Launcher faults and flaky causes turn up in new places by chance. */
    if (fl_json_get_integer(tally, "kind") == FL_FINDING_LAUNCHER ||
        fl_json_get_integer(tally, "last_seen") - fl_json_get_integer(before, "announced") <
            SPREAD_SECONDS)
        return FALSE;
    return has_grown(before, tally, "configuration_count") ||
           (!flaky && has_grown(before, tally, "test_count"));
}

/* A configuration that is behind the others shows the old incident, though they have the fix. */
static gboolean
has_reached_a_laggard(const json_t *before, const json_t *tally, const json_t *analysis)
{
    const json_t *newest = json_array_get(json_object_get(analysis, "incidents"), 0);

    return !fl_json_get_boolean(newest, "regression") &&
           has_grown(before, tally, "configuration_count");
}

static const char *
name_change(const json_t *before, const json_t *tally, const json_t *analysis)
{
    const char *was = fl_json_get_string(before, "state") ?: "pull-request";
    const char *state = fl_json_get_string(analysis, "state");
    gboolean was_over = strcmp(was, "fixed") == 0 || strcmp(was, "disabled") == 0;

    if (strcmp(was, "pull-request") == 0 || strcmp(was, "withdrawn") == 0)
        return strcmp(state, "active") == 0 ? "cause.new" : NULL;
    if (strcmp(state, "active") == 0 && was_over)
        return has_reached_a_laggard(before, tally, analysis) ? "cause.spread" : "cause.regressed";
    if (strcmp(state, "active") == 0)
        return has_spread(before, tally, fl_json_get_boolean(analysis, "flaky")) ? "cause.spread"
                                                                                 : NULL;
    if (strcmp(state, was) == 0)
        return NULL;
    if (strcmp(state, "fixed") == 0)
        return "cause.fixed";
    return strcmp(state, "disabled") == 0 ? "cause.disabled" : NULL;
}

void
fl_announce(FlProject *project, const char *cause, const json_t *before, const json_t *tally,
            const json_t *analysis, gboolean news)
{
    const char *kind = name_change(before, tally, analysis);
    const json_t *newest = json_array_get(json_object_get(analysis, "incidents"), 0);

    /* An old cause can get a new id, from new rules, a join, or a join that no longer holds. */
    if (g_strcmp0(kind, "cause.new") == 0) {
        news =
            news && fl_json_get_integer(newest, "onset") > project->oldest_news - FL_NEWS_SECONDS;
        if (fl_json_get_boolean(newest, "regression"))
            kind = "cause.regressed";
        else if (fl_store_was_announced(project->store, cause))
            kind = NULL;
    }
    if (kind != NULL)
        fl_store_add_cause_event(project->store, cause, kind, !news);
}
