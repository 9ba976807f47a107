#include "daemon/gate/unstored.h"

#include "schema/facts/logs.h"
#include "schema/facts/projects.h"
#include "web/gate/judgement.h"
#include "web/gate/pushes.h"
#include "web/gate/warnings.h"

typedef struct {
    json_t *judgement;
    FlBackend *project;
    FlBackend *holder;
    const char *target;
    json_t *entries; /* for fl_judgement_add_item() */
    json_t *warned;  /* for fl_judgement_add_warnings() */
    /* Of one build. */
    const json_t *build;
    json_t *replies; /* a failure's id to the reply of `explain` */
} Judge;

/* What the project needs to know of the build. */
static json_t *
describe_build(const Judge *judge)
{
    return json_pack("{s:O, s:O, s:s*, s:s*}", "build", fl_json_get(judge->build, "name"), "start",
                     fl_json_get(judge->build, "start"), "revision",
                     fl_pushes_get_revision(judge->build), "branch", judge->target);
}

static json_t *
list_in_build(const Judge *judge, const char *what, const char *cause, GError **error)
{
    g_autofree char *path = g_strdup_printf("/builds/%" G_GINT64_FORMAT "/%s",
                                            fl_json_get_integer(judge->build, "id"), what);
    g_autoptr(json_t) params = json_pack("{s:s*}", "cause", cause);

    return fl_backend_get_items(judge->holder, path, params, error);
}

static json_t *
explain(const Judge *judge, const json_t *failure, const char *path, GError **error)
{
    g_autoptr(json_t) whole = fl_backend_get(judge->holder, path, NULL, error);
    g_autoptr(json_t) params = describe_build(judge);
    g_autoptr(GBytes) log =
        fl_store_dup_failure_log(judge->holder->store, fl_json_get_integer(failure, "id"));

    if (whole == NULL || !fl_store_check(judge->holder->store, error))
        return NULL;
    for (const char *const *key =
             (const char *[]){"test", "detail", "status", "pull_request", NULL};
         *key != NULL; key++)
        json_object_set(params, *key, fl_json_get(whole, *key));
    return fl_backend_explain(judge->project, params, log, error);
}

static json_t *
find_item(const json_t *list, const char *key, const json_t *value)
{
    for (gsize i = 0; i < json_array_size(list); i++) {
        if (json_equal(fl_json_get(json_array_get(list, i), key), value))
            return json_array_get(list, i);
    }
    return NULL;
}

/* Ids of the scratch database mean nothing to the reader. */
static json_t *
forget_ids(json_t *object)
{
    for (const char *const *key =
             (const char *[]){"id", "build_id", "configuration", "cause", NULL};
         *key != NULL; key++) {
        if (json_object_get(object, *key) != NULL)
            fl_json_set(object, *key, NULL);
    }
    return object;
}

/* Adds FAILURE under FINDING, which is one of REPLY's. */
static void
add_finding(const Judge *judge, const json_t *reply, const json_t *finding, const json_t *failure)
{
    json_t *known = find_item(fl_json_get(reply, "causes"), "id", fl_json_get(finding, "cause"));
    g_autoptr(json_t) unknown = json_pack("{s:n}", "id");
    json_t *sample = forget_ids(json_deep_copy(failure));

    for (const char *const *key =
             (const char *[]){"fingerprint", "rule", "title", "category", "evidence", NULL};
         *key != NULL; key++)
        fl_json_set(unknown, *key, json_incref(fl_json_get(finding, *key)));
    if (g_strcmp0(fl_json_get_string(failure, "role"), "evidence") == 0)
        fl_json_set(sample, "evidence", json_incref(fl_json_get(finding, "evidence")));

    g_autoptr(json_t) item =
        json_pack("{s:O, s:O?, s:O?, s:i, s:[o]}", "cause", known ?: unknown, "standing",
                  fl_json_get(finding, "standing"), "reason",
                  fl_json_get(finding, "standing_reason"), "failure_count", 1, "failures", sample);

    fl_judgement_add_item(judge->judgement, judge->entries, judge->build, item);
}

/* The project's own rules may read FAILURE's log in another way, so all that it finds there counts.
 * Returns its reply. */
static const json_t *
add_own_failure(const Judge *judge, const json_t *failure, GError **error)
{
    g_autofree char *path =
        g_strdup_printf("/failures/%" G_GINT64_FORMAT, fl_json_get_integer(failure, "id"));

    if (json_object_get(judge->replies, path) != NULL)
        return json_object_get(judge->replies, path);

    json_t *reply = explain(judge, failure, path, error);
    const json_t *findings = fl_json_get(reply, "findings");

    json_object_set_new(judge->replies, path, reply);
    for (gsize i = 0; i < json_array_size(findings); i++)
        add_finding(judge, reply, json_array_get(findings, i), failure);
    return reply;
}

/* A failure without evidence of its own goes where the build error or the launcher's fault goes.
 * REPLY is for the log of that, or NULL; then ITEM needs no branch to judge it by. */
static void
add_follower(const Judge *judge, const json_t *item, const json_t *reply, const json_t *failure)
{
    const json_t *findings = fl_json_get(reply, "findings");
    const json_t *fingerprint = fl_json_get(fl_json_get(item, "cause"), "fingerprint");

    if (reply != NULL) {
        add_finding(judge, reply,
                    find_item(findings, "fingerprint", fingerprint) ?: json_array_get(findings, 0),
                    failure);
        return;
    }

    g_autoptr(json_t) copy = json_deep_copy(item);

    forget_ids(json_object_get(copy, "cause"));
    json_object_update_new(copy, json_pack("{s:i, s:[o]}", "failure_count", 1, "failures",
                                           forget_ids(json_deep_copy(failure))));
    fl_judgement_add_item(judge->judgement, judge->entries, judge->build, copy);
}

/* ITEM is of the scratch database, which knows the build but not the branch. */
static gboolean
add_item(const Judge *judge, const json_t *item, GError **error)
{
    g_autoptr(json_t) failures = list_in_build(
        judge, "failures", fl_json_get_string(fl_json_get(item, "cause"), "id"), error);
    const json_t *leading = NULL;
    json_t *failure = NULL;
    gsize i = 0;

    json_array_foreach (failures, i, failure) {
        if (g_strcmp0(fl_json_get_string(failure, "role"), "evidence") != 0)
            continue;

        const json_t *reply = add_own_failure(judge, failure, error);

        if (reply == NULL)
            return FALSE;
        leading = leading ?: reply;
    }
    json_array_foreach (failures, i, failure) {
        if (g_strcmp0(fl_json_get_string(failure, "role"), "evidence") != 0)
            add_follower(judge, item, leading, failure);
    }
    return failures != NULL;
}

/* Warnings decide nothing, so a daemon that cannot tell which are new is no reason to fail. */
static void
add_warnings(const Judge *judge, json_t *params)
{
    g_autoptr(json_t) all = fl_list_request_warnings(judge->holder->store,
                                                     fl_json_get_integer(judge->build, "id"), NULL);
    g_autoptr(json_t) new = json_array();
    GString *lines = g_string_new(NULL);
    json_t *item = NULL;
    gsize i = 0;

    json_array_foreach (all, i, item) {
        g_autoptr(json_t) brief = json_copy(item);

        json_object_del(brief, "title");
        json_object_del(brief, "text");

        g_autofree char *line = json_dumps(brief, JSON_COMPACT);

        g_string_append_printf(lines, "%s\n", line);
    }

    g_autoptr(GBytes) text = g_string_free_to_bytes(lines);
    g_autoptr(json_t) reply =
        i > 0 ? fl_backend_ask(judge->project, "new-warnings", params, text, NULL) : NULL;

    json_array_foreach (fl_json_get(reply, "new"), i, item)
        json_array_append(new, json_array_get(all, json_integer_value(item)));
    fl_judgement_add_warnings(judge->judgement, judge->warned, judge->build, new);
}

static gboolean
add_build(Judge *judge, const json_t *builds, gsize index, gboolean *has_branch, GError **error)
{
    g_autoptr(json_t) replies = json_object();
    FlStore *store = judge->holder->store;

    judge->build = json_array_get(builds, index);
    judge->replies = replies;

    g_autoptr(json_t) params = describe_build(judge);
    g_autoptr(json_t) expected = fl_backend_get(judge->project, "expected-tests", params, error);
    g_autoptr(json_t) items = expected != NULL ? list_in_build(judge, "causes", NULL, error) : NULL;

    if (items == NULL)
        return FALSE;
    *has_branch = fl_json_get_boolean(expected, "has_branch");
    fl_judgement_check_causes(judge->judgement, judge->build, items);
    for (gsize i = 0; i < json_array_size(items); i++) {
        if (!add_item(judge, json_array_get(items, i), error))
            return FALSE;
    }
    add_warnings(judge, params);
    if (fl_judgement_can_tell_dropped(builds, index))
        fl_judgement_add_dropped(judge->judgement, store,
                                 fl_store_find_project(store, judge->holder->project), builds,
                                 index, fl_json_get(expected, "tests"));
    return fl_store_check(store, error);
}

json_t *
fl_unstored_judge(FlBackend *project, FlBackend *holder, json_t *builds, const char *target,
                  GError **error)
{
    g_autoptr(json_t) judgement = fl_judgement_new();
    g_autoptr(json_t) entries = json_object();
    g_autoptr(json_t) warned = json_object();
    Judge judge = {judgement, project, holder, target, entries, warned};
    gboolean has_branch = FALSE;

    fl_judgement_add_builds(judgement, builds);
    for (gsize i = 0; i < json_array_size(builds); i++) {
        if (!add_build(&judge, builds, i, &has_branch, error))
            return NULL;
    }
    for (gsize i = 0; i < json_array_size(builds); i++)
        forget_ids(json_array_get(builds, i));
    fl_judgement_conclude(judgement, has_branch);
    return g_steal_pointer(&judgement);
}
