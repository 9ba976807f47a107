#include "web/routes/verdicts.h"

#include <time.h>

#include "schema/conclusions/causes.h"
#include "schema/conclusions/editions.h"
#include "schema/conclusions/tasks.h"
#include "schema/decisions/events.h"
#include "schema/decisions/rules.h"
#include "schema/decisions/verdicts.h"
#include "schema/read/causes.h"
#include "schema/read/mutes.h"
#include "schema/read/ranges.h"
#include "schema/read/verdicts.h"
#include "schema/records/error.h"
#include "web/routes/answers.h"
#include "web/routes/issues.h"
#include "web/routes/mutes.h"
#include "web/routes/ranges.h"
#include "web/routes/rows.h"

/* The same note, merge or split within this time is a double click, or a request sent again. */
#define REPEAT_SECONDS 10

/* Giving or undoing either kind of verdict may change whose the cause is. */
static void
tell_owner(const FlCall *call, const json_t *verdict, gboolean undone)
{
    const char *kind = fl_json_get_string(verdict, "kind");
    const char *cause = fl_json_get_string(verdict, "cause");
    const char *owner = fl_json_get_string(fl_json_get(verdict, "value"), "owner");
    g_autoptr(json_t) data = json_pack("{s:s?, s:s?}", "owner", owner, "assigned_by", call->author);

    if ((g_strcmp0(kind, "owner") != 0 && g_strcmp0(kind, "culprit") != 0) || cause == NULL ||
        !fl_store_has_listeners(call->store))
        return;
    if (!undone && owner != NULL && *owner != '\0')
        fl_store_add_assignment(call->store, call->project, cause, data);
    fl_store_add_echo(call->store, cause);
}

static void
queue_consequences(const FlCall *call, const json_t *verdict)
{
    const char *kind = fl_json_get_string(verdict, "kind");

    if (g_strcmp0(kind, "merge") == 0 || g_strcmp0(kind, "split") == 0)
        fl_store_add_task(call->store, FL_TASK_REGROUP, call->project, 0);
    else if (g_strcmp0(kind, "void") == 0)
        fl_store_add_task(call->store, FL_TASK_BUILD, call->project,
                          fl_json_get_integer(verdict, "build"));
    else if (g_strcmp0(kind, "culprit") == 0) /* its files are read with those that trials prove */
        fl_store_add_task(call->store, FL_TASK_TRIALS, call->project, 0);
    else if (g_strcmp0(kind, "rule") == 0)
        fl_store_request_rebuild(call->store, 0);
    else if (g_strcmp0(kind, "issue") == 0)
        fl_watch_links(call->store, call->project, fl_json_get_string(verdict, "cause"));
}

/* One about a cause is anchored to the cause's newest finding, and a split to what it splits off.
 */
static json_t *
add_verdict(const FlCall *call, const char *kind, const json_t *value, gint64 build)
{
    FlVerdict given = {call->project, kind, value, call->author, call->cause, .build = build};
    G_GNUC_UNUSED g_autofree char *fingerprint =
        fl_read_anchor(call->store, call->cause, &given.anchor);
    const char *split = fl_json_get_string(value, "fingerprint");
    g_autoptr(json_t) member =
        split != NULL ? fl_read_member(call->store, call->cause, split) : NULL;

    if (member != NULL)
        given.anchor = (FlAnchor){split, fl_json_get_integer(member, "failure"),
                                  (guint)fl_json_get_integer(member, "line")};

    json_t *verdict = fl_read_verdict(call->store, fl_store_add_verdict(call->store, &given));

    queue_consequences(call, verdict);
    tell_owner(call, verdict, FALSE);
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
complete_split(const FlCall *call, json_t *value, GError **error)
{
    g_autoptr(json_t) member =
        fl_read_member(call->store, call->cause, fl_json_get_string(value, "fingerprint"));

    if (member == NULL)
        return fl_fail(error, FL_ERROR_INVALID, "\"fingerprint\" is none of this cause's");
    if (fl_json_get(member, "joined") == NULL)
        return fl_fail(error, FL_ERROR_INVALID,
                       "\"fingerprint\" leads this cause: split off those that were joined to it");
    return json_object_set(value, "title", json_object_get(member, "title")) == 0;
}

static gboolean
complete_value(const FlCall *call, const char *kind, json_t *value, GError **error)
{
    if (g_str_equal(kind, "issue"))
        return complete_issue(value, error);
    if (g_str_equal(kind, "merge"))
        return complete_merge(call, value, error);
    if (g_str_equal(kind, "split"))
        return complete_split(call, value, error);
    if (g_str_equal(kind, "mute"))
        return complete_mute(value, error);
    if (g_str_equal(kind, "owner")) {
        g_autofree char *owner = g_strstrip(g_strdup(fl_json_get_string(value, "owner")));

        fl_json_set(value, "owner", json_string(owner));
    }
    return !g_str_equal(kind, "culprit") || complete_culprit(call, value, error);
}

/* The verdicts that lapse when the cause changes keep how it stood. */
static json_t *
dup_standing(const FlCall *call, const char *kind)
{
    if (g_str_equal(kind, "mute"))
        return fl_read_mute_start(call->store, call->cause);
    if (!g_str_equal(kind, "known") && !g_str_equal(kind, "culprit"))
        return json_object();

    FlCauseStatus status = fl_store_get_cause_status(call->store, call->cause);

    return json_pack("{s:I}", "last_seen", (json_int_t)status.last_seen);
}

/* Whether VERDICT is in force and says what VALUE does. Undoing a second would do nothing. */
static gboolean
is_repeated(const FlCall *call, const json_t *verdict, json_t *value, json_t *standing)
{
    const char *kind = fl_json_get_string(verdict, "kind");
    gint64 id = fl_json_get_integer(verdict, "id");
    g_autoptr(json_t) said = json_copy(json_object_get(verdict, "value"));

    fl_json_set(said, "kind", json_string(kind));
    json_object_update(said, standing);
    if (!json_equal(said, value))
        return FALSE;
    if (g_strv_contains((const char *[]){"note", "merge", "split", NULL}, kind))
        return g_strcmp0(fl_json_get_string(verdict, "author"), call->author) == 0 &&
               time(NULL) - fl_json_get_integer(verdict, "time") <= REPEAT_SECONDS &&
               !fl_read_other_kind_since(call->store, id);

    g_autoptr(FlTriage) triage = fl_dup_triage(call->store, call->cause);
    const FlCauseVerdict *held = triage != NULL ? fl_triage_find_verdict(triage, id) : NULL;

    return held != NULL && !fl_triage_has_lapsed(triage, held);
}

json_t *
fl_answer_cause_verdict(const FlCall *call, GError **error)
{
    const char *kind = fl_json_get_string(call->body, "kind");
    g_autoptr(json_t) value = json_copy(call->body);

    if (!complete_value(call, kind, value, error))
        return NULL;

    g_autoptr(json_t) standing = dup_standing(call, kind);
    g_autoptr(json_t) last = fl_read_last_verdict(call->store, call->cause, kind);

    json_object_update(value, standing);
    return last != NULL && is_repeated(call, last, value, standing)
               ? g_steal_pointer(&last)
               : add_verdict(call, kind, value, 0);
}

json_t *
fl_answer_verdicts(const FlCall *call, GError **error)
{
    json_t *page = fl_read_verdicts(call);

    fl_add_mute_ends(call->store, json_object_get(page, "items"));
    return page;
}

/* A second void would make undoing the first do nothing. */
json_t *
fl_answer_build_verdict(const FlCall *call, GError **error)
{
    gint64 held = fl_store_find_void(call->store, call->id);

    return held != 0 ? fl_read_verdict(call->store, held)
                     : add_verdict(call, "void", call->body, call->id);
}

gboolean
fl_check_may_change_rules(const FlCall *call, GError **error)
{
    return !call->limited ||
           fl_fail(error, FL_ERROR_DENIED,
                   "rules hold for every project, and %s is limited to some", call->author);
}

json_t *
fl_keep_rule(const FlCall *call, const char *text)
{
    fl_store_keep_rule_file(call->store, fl_json_get_string(call->body, "id"), text);
    return add_verdict(call, "rule", call->body, 0);
}

static gboolean
undo(const FlCall *call, gint64 id, GError **error)
{
    g_autoptr(json_t) verdict = fl_read_verdict(call->store, id);

    if (fl_json_get_string(verdict, "undone_by") != NULL)
        return TRUE;
    if (g_strcmp0(fl_json_get_string(verdict, "kind"), "rule") == 0) {
        if (!fl_check_may_change_rules(call, error))
            return FALSE;
        fl_store_drop_kept_rule_file(call->store,
                                     fl_json_get_string(fl_json_get(verdict, "value"), "id"));
    }
    fl_store_undo_verdict(call->store, id, call->author);
    queue_consequences(call, verdict);
    tell_owner(call, verdict, TRUE);
    return TRUE;
}

json_t *
fl_answer_undo(const FlCall *call, GError **error)
{
    g_autoptr(GArray) ids = fl_store_list_batch(call->store, call->id);

    for (guint i = 0; i < ids->len; i++) {
        gint64 id = g_array_index(ids, gint64, i);

        if ((id == call->id || fl_call_get_boolean(call, "batch")) && !undo(call, id, error))
            return NULL;
    }
    return fl_read_verdict(call->store, call->id);
}
