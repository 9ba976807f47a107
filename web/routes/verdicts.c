#include "web/routes/verdicts.h"

#include <time.h>

#include "schema/conclusions/causes.h"
#include "schema/conclusions/editions.h"
#include "schema/conclusions/tasks.h"
#include "schema/decisions/rules.h"
#include "schema/decisions/verdicts.h"
#include "schema/read/causes.h"
#include "schema/read/ranges.h"
#include "schema/read/verdicts.h"
#include "schema/records/error.h"
#include "web/routes/answers.h"
#include "web/routes/ranges.h"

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
    FlVerdict given = {call->project, kind, value, call->author, call->cause, .build = build};
    G_GNUC_UNUSED g_autofree char *fingerprint =
        fl_read_anchor(call->store, call->cause, &given.anchor);
    json_t *verdict = fl_read_verdict(call->store, fl_store_add_verdict(call->store, &given));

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
    g_autofree char *hash = fl_parse_commit(fl_json_get_string(value, "commit"), error);

    if (hash == NULL)
        return FALSE;

    g_autoptr(json_t) found =
        fl_read_matching_commits(call->store, call->cause, fl_json_get_string(value, "repo"), hash);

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
    if (fl_finding_get_lane(fl_store_get_cause_status(call->store, into).kind) !=
        fl_finding_get_lane(fl_store_get_cause_status(call->store, call->cause).kind))
        return fl_fail(error, FL_ERROR_INVALID, "\"into\" is a cause of another kind");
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
    FlCauseStatus status = fl_store_get_cause_status(call->store, call->cause);

    fl_json_set(value, "last_seen", json_integer(status.last_seen));
    fl_json_set(value, "test_count", json_integer(status.test_count));
    fl_json_set(value, "configuration_count", json_integer(status.configuration_count));
    if (g_str_equal(kind, "mute"))
        return complete_mute(value, error);
    return !g_str_equal(kind, "culprit") || complete_culprit(call, value, error);
}

json_t *
fl_answer_cause_verdict(const FlCall *call, GError **error)
{
    const char *kind = fl_json_get_string(call->body, "kind");
    g_autoptr(json_t) value = json_copy(call->body);

    return complete_value(call, kind, value, error) ? add_verdict(call, kind, value, 0) : NULL;
}

/* A second void would make undoing the first do nothing. */
json_t *
fl_answer_build_verdict(const FlCall *call, GError **error)
{
    gint64 held = fl_store_find_void(call->store, call->id);

    return held != 0 ? fl_read_verdict(call->store, held)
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
fl_keep_rule(const FlCall *call, const char *text, GError **error)
{
    const char *id = fl_json_get_string(call->body, "id");

    if (!check_may_change_rules(call, error))
        return NULL;
    if (!fl_store_keep_rule_file(call->store, id, text)) {
        fl_fail(error, FL_ERROR_INVALID, "\"id\": a rule %s was kept already; undo that first", id);
        return NULL;
    }
    return add_verdict(call, "rule", call->body, 0);
}

json_t *
fl_answer_undo(const FlCall *call, GError **error)
{
    g_autoptr(json_t) verdict = fl_read_verdict(call->store, call->id);

    if (fl_json_get_string(verdict, "undone_by") != NULL)
        return g_steal_pointer(&verdict);
    if (g_strcmp0(fl_json_get_string(verdict, "kind"), "rule") == 0) {
        if (!check_may_change_rules(call, error))
            return NULL;
        fl_store_drop_kept_rule_file(call->store,
                                     fl_json_get_string(fl_json_get(verdict, "value"), "id"));
    }
    fl_store_undo_verdict(call->store, call->id, call->author);
    queue_consequences(call, verdict);
    return fl_read_verdict(call->store, call->id);
}
