#include "web/routes/trials/orders.h"

#include "schema/conclusions/tasks.h"
#include "schema/decisions/investigations.h"
#include "schema/facts/trials.h"
#include "schema/records/error.h"
#include "web/routes/answers.h"

guint
fl_order_find_built(const FlCall *call, const FlInquiry *inquiry)
{
    gint64 trial = fl_json_get_integer(call->body, "at");
    g_autofree char *key =
        trial != 0 ? fl_store_dup_leased_point(call->store, inquiry->investigation->id, trial)
                   : NULL;

    return fl_course_find_key(inquiry->course, key);
}

json_t *
fl_order_give(const FlCall *call, const FlInquiry *inquiry, guint point, const char *rig,
              const json_t *task)
{
    const json_t *plan = inquiry->investigation->plan;
    const json_t *setup = json_object_get(plan, "setup");
    json_t *order = fl_course_dup_state(inquiry->course, point);
    const FlLease lease = {inquiry->investigation->id,
                           fl_course_get_key(inquiry->course, point),
                           order,
                           task,
                           rig,
                           fl_json_get_string(call->body, "worker"),
                           call->author,
                           fl_order_find_built(call, inquiry) != point,
                           (guint)fl_json_get_integer(call->body, "seconds")};
    gint64 id = fl_store_add_lease(call->store, &lease);

    json_object_update(order, (json_t *)task);
    json_object_del(order, "shared");
    json_object_update_new(
        order, json_pack("{s:I, s:I, s:s, s:O, s:O, s:O, s:o, s:O, s:O}", "id", (json_int_t)id,
                         "investigation", (json_int_t)lease.investigation, "cause",
                         inquiry->question->cause, "site", json_object_get(plan, "site"),
                         "configuration", json_object_get(plan, "configuration"), "home",
                         json_object_get(plan, "home"), "options",
                         fl_course_dup_options(inquiry->course, json_object_get(order, "changed")),
                         "modules", json_object_get(setup, "modules"), "variables",
                         json_object_get(setup, "variables")));
    return order;
}

gboolean
fl_order_must_wait(const FlCall *call)
{
    g_autoptr(GArray) tasks = fl_store_list_tasks(call->store, FL_TASK_TRIALS);

    return tasks->len > 0;
}

static json_t *
dup_own_lease(const FlCall *call, GError **error)
{
    g_autoptr(json_t) lease = fl_store_dup_lease(call->store, call->id);

    if (g_strcmp0(fl_json_get_string(lease, "holder"), call->author) == 0)
        return g_steal_pointer(&lease);
    fl_fail(error, FL_ERROR_DENIED, "this trial was given to another token than %s", call->author);
    return NULL;
}

json_t *
fl_answer_renewal(const FlCall *call, GError **error)
{
    g_autoptr(json_t) lease = dup_own_lease(call, error);

    if (lease == NULL)
        return NULL;
    if (!fl_json_get_boolean(lease, "answered"))
        fl_store_renew_lease(call->store, call->id,
                             (guint)fl_json_get_integer(call->body, "seconds"),
                             fl_json_get_boolean(call->body, "spent"));
    return json_pack("{s:O}", "answered", json_object_get(lease, "answered"));
}

/* A run is a fact, so its answer counts even if the lease has lapsed. */
json_t *
fl_answer_trial_output(const FlCall *call, GError **error)
{
    g_autoptr(json_t) lease = dup_own_lease(call, error);
    const FlTrialEnd end = {fl_answer_from_string(fl_call_get_string(call, "said")),
                            (int)fl_call_get_integer(call, "exit_status"),
                            (guint)fl_call_get_integer(call, "seconds"),
                            fl_call_get_integer(call, "millis")};

    if (lease == NULL)
        return NULL;
    if (end.said != FL_ANSWER_AWAITED && !fl_json_get_boolean(lease, "bisection")) {
        fl_fail(error, FL_ERROR_INVALID, "\"said\" is only for a bisection: send the output");
        return NULL;
    }
    if (!fl_json_get_boolean(lease, "answered")) {
        fl_store_add_trial(call->store, call->id, end, call->output);
        fl_store_renew_lease(call->store, call->id, 0, FALSE);
        fl_store_add_task(call->store, FL_TASK_TRIALS, call->project,
                          fl_json_get_integer(lease, "build"));
    }
    return json_pack("{s:b}", "new", !fl_json_get_boolean(lease, "answered"));
}

json_t *
fl_answer_trial_log(const FlCall *call, GError **error)
{
    g_autoptr(GBytes) log = fl_store_dup_trial_log(call->store, call->id);

    if (log == NULL) {
        fl_fail(error, FL_ERROR_NOT_FOUND, "this trial has not been answered");
        return NULL;
    }

    g_autofree char *text =
        g_utf8_make_valid(g_bytes_get_data(log, NULL) ?: "", (gssize)g_bytes_get_size(log));

    return json_string(text);
}
