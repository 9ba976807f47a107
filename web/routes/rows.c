#include "web/routes/rows.h"

#include <time.h>

#include "classifiers/causes/shortlist.h"
#include "classifiers/causes/urgency.h"
#include "schema/conclusions/builds.h"
#include "schema/read/branches.h"
#include "schema/read/causes.h"
#include "schema/read/incidents.h"
#include "schema/read/investigations.h"
#include "schema/read/ranges.h"
#include "schema/read/summaries.h"
#include "schema/read/warnings.h"
#include "web/routes/answers.h"
#include "web/routes/issues.h"
#include "web/routes/mutes.h"
#include "web/routes/owners.h"
#include "web/routes/slowdown.h"
#include "web/routes/trials/investigation.h"

FlTriage *
fl_dup_triage(FlStore *store, const char *cause)
{
    FlCauseSummary *summary = fl_read_summary(store, cause);

    return summary != NULL ? fl_triage_new(summary, time(NULL)) : NULL;
}

GPtrArray *
fl_list_triages(GPtrArray *summaries)
{
    gint64 now = time(NULL);

    for (guint i = 0; i < summaries->len; i++)
        summaries->pdata[i] = fl_triage_new(summaries->pdata[i], now);
    g_ptr_array_set_free_func(summaries, (GDestroyNotify)fl_triage_free);
    return summaries;
}

FlShortlist *
fl_dup_shortlist(FlStore *store, const FlTriage *triage, gint64 ordinal)
{
    FlShortlist *shortlist = fl_read_shortlist(store, triage->cause->id, ordinal);

    fl_shortlist_strike(shortlist, triage);
    return shortlist;
}

static json_t *
describe_triage(FlStore *store, const FlTriage *triage)
{
    const FlCauseVerdict *issue = triage->issue;
    const FlCauseVerdict *mute = triage->mute;
    const FlCauseVerdict *culprit = triage->culprit;
    json_t *object = json_object();
    json_t *ruled_out = json_array();

    for (guint i = 0; i < triage->ruled_out->len; i++)
        json_array_append_new(ruled_out, json_string(triage->ruled_out->pdata[i]));
    fl_add_owner(store, triage, object);
    fl_json_set(object, "issue",
                issue != NULL ? json_pack("{s:s, s:s?}", "url", issue->url, "label", issue->label)
                              : NULL);
    fl_add_issue_state(store, triage, object);
    fl_json_set(object, "known", json_boolean(triage->known));
    fl_json_set(object, "muted", json_boolean(mute != NULL));
    fl_json_set(object, "mute",
                mute != NULL ? json_pack("{s:o, s:b}", "until", fl_json_id(mute->until), "spreads",
                                         mute->spreads)
                             : NULL);
    fl_json_set(object, "mute_ended", fl_describe_mute_end(triage->ended_mute));
    fl_json_set(object, "notes", json_integer(triage->notes));
    fl_json_set(object, "culprit",
                culprit != NULL ? fl_read_commit(store, culprit->repo, culprit->commit) : NULL);
    fl_json_set(object, "ruled_out", ruled_out);
    return object;
}

json_t *
fl_describe_cause(FlStore *store, const FlTriage *triage)
{
    const FlCauseSummary *cause = triage->cause;
    gint64 newest = fl_store_get_newest_start(store);
    const char *fold = fl_urgency_explain_fold(triage);
    g_autoptr(FlShortlist) shortlist = fl_dup_shortlist(store, triage, cause->incident);
    json_t *incident = fl_read_incident(store, cause->id, cause->incident, FALSE);
    json_t *row = fl_read_cause_row(store, cause->id, cause->branch, newest);

    fl_add_shortlist(incident, shortlist, FL_BRIEF_SUSPECTS);
    fl_json_set(row, "failing", json_integer(cause->failing));
    fl_count_warning_row(store, row, cause->branch, newest);
    fl_json_set(row, "always_there", json_boolean(cause->status.standing));
    fl_json_set(row, "new", json_boolean(fl_urgency_is_new(cause, newest)));
    fl_json_set(row, "folded", json_boolean(fold != NULL));
    fl_json_set(row, "folded_reason", json_string(fold));
    fl_json_set(row, "triage", describe_triage(store, triage));
    fl_json_set(row, "incident", incident);
    fl_json_set(row, "slowdown",
                fl_cause_kind_of(cause->status.kind) == FL_CAUSE_SLOWDOWN
                    ? fl_describe_slowdown(store, cause->id)
                    : NULL);
    fl_json_set(row, "investigation",
                fl_dup_investigation(store, cause->id, cause->incident, incident, FALSE));
    return row;
}

json_t *
fl_dup_cause_row(FlStore *store, const char *cause)
{
    g_autoptr(FlTriage) triage = fl_dup_triage(store, cause);

    return triage != NULL ? fl_describe_cause(store, triage) : NULL;
}

static gboolean
is_asked_for(const FlCall *call, const FlTriage *triage)
{
    const json_t *folded = json_object_get(call->params, "folded");
    const json_t *launcher = json_object_get(call->params, "launcher");
    const char *owner = fl_call_get_string(call, "owner");

    if (folded != NULL && json_is_true(folded) != (fl_urgency_explain_fold(triage) != NULL))
        return FALSE;
    if (launcher != NULL &&
        json_is_true(launcher) != (triage->cause->status.kind == FL_FINDING_LAUNCHER))
        return FALSE;
    return owner == NULL || fl_is_owned_by(call->store, triage, owner);
}

/* Of warnings there may be too many to read. Those that come after the call's page are then counted
 * in *LEFT_OUT, if it is known without reading them that they are asked for. */
static GPtrArray *
list_summaries(const FlCall *call, const FlCauseFilter *filter, guint *left_out)
{
    if (filter->kind == FL_CAUSE_FAILURE || fl_call_get_string(call, "owner") != NULL ||
        fl_call_get_boolean(call, "tried"))
        return fl_read_summaries(call->store, filter);

    g_autoptr(GStringChunk) strings = g_string_chunk_new(4096);
    g_autoptr(GArray) glimpses = fl_read_glimpses(call->store, filter, strings);
    guint dropped = fl_urgency_thin_out(glimpses, fl_call_get_reach(call));

    *left_out = fl_call_get_boolean(call, "folded") ? 0 : dropped;
    return fl_read_glimpsed(call->store, glimpses, filter->branch);
}

json_t *
fl_answer_causes(const FlCall *call, GError **error)
{
    g_autofree char *branch = NULL;

    if (!fl_read_chosen_branch(call, &branch, error))
        return NULL;

    FlCauseFilter filter = {
        .state = fl_state_from_string(fl_call_get_string(call, "state")),
        .branch = branch,
        .since = fl_call_get_integer(call, "since"),
        .configuration = fl_call_get_integer(call, "configuration"),
        .group = fl_call_get_string(call, "group"),
        .package = fl_call_get_string(call, "package"),
        .text = fl_call_get_string(call, "q"),
        .kind = fl_cause_kind_from_string(fl_call_get_string(call, "kind")),
    };
    guint left_out = 0;
    g_autoptr(GPtrArray) triages = fl_list_triages(list_summaries(call, &filter, &left_out));
    g_autoptr(json_t) indexes = json_array();
    g_auto(GStrv) tried =
        fl_call_get_boolean(call, "tried") ? fl_read_tried_causes(call->store) : NULL;

    fl_urgency_sort(triages, fl_store_get_newest_start(call->store));
    for (guint i = 0; i < triages->len; i++) {
        const FlTriage *triage = triages->pdata[i];

        if (is_asked_for(call, triage) &&
            (tried == NULL || g_strv_contains((const char *const *)tried, triage->cause->id)))
            json_array_append_new(indexes, json_integer(i));
    }

    json_t *page = fl_call_cut_page(call, indexes);
    json_t *items = json_object_get(page, "items");
    json_t *index = NULL;
    gsize i = 0;

    fl_json_add(page, "total", left_out);
    json_array_foreach (items, i, index)
        json_array_set_new(
            items, i, fl_describe_cause(call->store, triages->pdata[json_integer_value(index)]));
    return page;
}
