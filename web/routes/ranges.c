#include "web/routes/ranges.h"

#include "classifiers/causes/shortlist.h"
#include "schema/read/branches.h"
#include "schema/read/extent.h"
#include "schema/read/incidents.h"
#include "schema/read/range-groups.h"
#include "schema/read/ranges.h"
#include "schema/records/error.h"
#include "web/routes/answers.h"
#include "web/routes/rows.h"
#include "web/routes/sought.h"

/* A row takes a dozen queries, and one range may have begun hundreds of causes. */
#define CAUSES_PER_RANGE 10

char *
fl_parse_commit(const char *text, GError **error)
{
    g_autofree char *hash = g_strstrip(g_ascii_strdown(text, -1));

    if (g_regex_match_simple("^[0-9a-f]{4,64}$", hash, 0, 0))
        return g_steal_pointer(&hash);
    fl_fail(error, FL_ERROR_INVALID, "\"commit\" must be 4 or more digits of a hash");
    return NULL;
}

/* The row of a cause as it stood in the incident ORDINAL. */
static json_t *
describe_member(FlStore *store, FlTriage *triage, gint64 ordinal)
{
    static const char *const own[] = {"state", "onset", "last_seen", "regression", "origin"};

    triage->cause->incident = (guint)ordinal;
    if (ordinal > 0 && triage->culprit != NULL &&
        !fl_read_range_holds(store, triage->cause->id, ordinal, triage->culprit->commit))
        triage->culprit = NULL;

    json_t *row = fl_describe_cause(store, triage);
    const json_t *incident = fl_json_get(row, "incident");

    fl_json_set(row, "state_today", json_incref(json_object_get(row, "state")));
    if (ordinal == 0)
        return row;
    for (gsize i = 0; i < G_N_ELEMENTS(own); i++)
        json_object_set(row, own[i], json_object_get(incident, own[i]));
    fl_json_set(row, "current", fl_dup_extent(incident));
    fl_json_set(row, "new", json_false());
    return row;
}

static void
fill_group(FlStore *store, json_t *group)
{
    const json_t *members = json_object_get(group, "causes");
    json_t *range =
        fl_read_range(store, fl_json_get_string(group, "cause"),
                      fl_json_get_integer(group, "incident"), fl_json_get_integer(group, "range"));
    g_autoptr(FlShortlist) shortlist = fl_shortlist_new(TRUE);
    json_t *rows = json_array();

    for (gsize i = 0; i < MIN(json_array_size(members), CAUSES_PER_RANGE); i++) {
        const json_t *member = json_array_get(members, i);
        g_autoptr(FlTriage) triage = fl_dup_triage(store, fl_json_get_string(member, "id"));

        if (triage == NULL)
            continue;

        g_autoptr(FlShortlist) own =
            fl_dup_shortlist(store, triage, fl_json_get_integer(member, "ordinal"));

        fl_shortlist_join(shortlist, own, fl_json_get_string(range, "repo"),
                          (guint)json_array_size(members));
        json_array_append_new(
            rows, describe_member(store, triage, fl_json_get_integer(member, "ordinal")));
    }
    /* The causes that were left out may have other suspects. */
    shortlist->clear &= json_array_size(members) <= CAUSES_PER_RANGE;
    fl_json_set(group, "range", range);
    fl_json_set(group, "causes", rows);
    fl_add_shortlist(group, shortlist, G_MAXUINT);
}

json_t *
fl_answer_ranges(const FlCall *call, GError **error)
{
    g_autoptr(json_t) sought = fl_dup_sought(call, error);
    g_autofree char *branch = NULL;

    if (sought == NULL || !fl_read_chosen_branch(call, &branch, error))
        return NULL;

    json_t *page = fl_read_range_groups(call, sought, branch);
    json_t *group = NULL;
    gsize i = 0;

    json_array_foreach (json_object_get(page, "items"), i, group)
        fill_group(call->store, group);
    json_object_del(sought, "hashes");
    json_object_del(sought, "keys");
    json_object_set(page, "sought",
                    fl_call_get_string(call, "commit") != NULL ? sought : json_null());
    fl_json_add(page, "rangeless", fl_read_rangeless_count(call, branch));
    return page;
}

json_t *
fl_answer_range_causes(const FlCall *call, GError **error)
{
    g_autoptr(json_t) sought = fl_dup_sought(call, error);
    g_autofree char *branch = NULL;

    if (sought == NULL || !fl_read_chosen_branch(call, &branch, error))
        return NULL;

    g_autoptr(json_t) members = fl_read_range_members(call, sought, branch);
    json_t *page = fl_call_cut_page(call, members);
    json_t *items = json_object_get(page, "items");
    json_t *member = NULL;
    gsize i = 0;

    json_array_foreach (items, i, member) {
        g_autoptr(FlTriage) triage = fl_dup_triage(call->store, fl_json_get_string(member, "id"));

        if (triage != NULL)
            json_array_set_new(
                items, i,
                describe_member(call->store, triage, fl_json_get_integer(member, "ordinal")));
    }
    return page;
}

static const char *
name_verdict(const FlTriage *triage, const char *hash)
{
    if (triage->culprit != NULL && g_str_equal(triage->culprit->commit, hash))
        return "confirmed";
    return fl_triage_rules_out(triage, hash) ? "ruled-out" : NULL;
}

json_t *
fl_answer_commits(const FlCall *call, GError **error)
{
    g_autoptr(FlTriage) triage = fl_dup_triage(call->store, call->cause);

    if (triage == NULL)
        return NULL;

    json_t *page = fl_read_commits(call, error);
    json_t *item = NULL;
    gsize i = 0;

    json_array_foreach (json_object_get(page, "items"), i, item)
        fl_json_set(item, "verdict",
                    json_string(name_verdict(triage, fl_json_get_string(item, "commit"))));
    return page;
}
