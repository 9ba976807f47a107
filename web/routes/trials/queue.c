/* The next trial for a worker: of the most pressing cause that it can build. */
#include "classifiers/causes/urgency.h"
#include "schema/conclusions/builds.h"
#include "schema/conclusions/editions.h"
#include "schema/conclusions/tasks.h"
#include "schema/decisions/investigations.h"
#include "schema/read/incidents.h"
#include "schema/read/investigations.h"
#include "schema/read/summaries.h"
#include "schema/records/error.h"
#include "web/routes/answers.h"
#include "web/routes/rows.h"
#include "web/routes/trials/orders.h"

/* So many causes share one trial at most, which keeps its run short beside its build. */
#define MOST_SHARING 10

typedef struct {
    const FlCall *call;
    char *rig;
    gboolean wait; /* some search that is the worker's has trials out */
} Asker;

static gboolean
can_build(const FlCall *call, const char *site, const char *name)
{
    g_auto(GStrv) globs = fl_json_dup_strv(json_object_get(call->body, "configurations"), NULL);
    g_autofree char *whole = g_strconcat(site, "/", name, NULL);

    for (char **glob = globs; *glob != NULL; glob++)
        if (g_pattern_match_simple(*glob, name) ||
            (strchr(*glob, '/') != NULL && g_pattern_match_simple(*glob, whole)))
            return TRUE;
    return globs[0] == NULL;
}

static gboolean
is_declined(const FlCall *call, gint64 investigation)
{
    json_t *id = NULL;
    gsize i = 0;

    json_array_foreach (json_object_get(call->body, "without"), i, id)
        if (json_integer_value(id) == investigation)
            return TRUE;
    return FALSE;
}

/* Of FlQuestion: the active incidents of a cause that no person and no proof has settled. */
static GPtrArray *
list_questions(FlStore *store, const FlTriage *triage)
{
    GPtrArray *questions = g_ptr_array_new_with_free_func((GDestroyNotify)fl_question_free);
    g_autoptr(GArray) ordinals = fl_read_unproven_incidents(store, triage->cause->id);

    for (guint i = 0; i < ordinals->len; i++) {
        gint64 ordinal = g_array_index(ordinals, gint64, i);
        g_autoptr(FlQuestion) question = ordinal > 0 || triage->culprit == NULL
                                             ? fl_question_new(store, triage->cause->id, ordinal)
                                             : NULL;

        if (question != NULL && fl_incident_is_searchable(question->incident))
            g_ptr_array_add(questions, g_steal_pointer(&question));
    }
    return questions;
}

/* The oldest of the workers' investigations that this one can build, or NULL. */
static FlInquiry *
dup_open_inquiry(const FlCall *call, const FlQuestion *question)
{
    g_autoptr(GPtrArray) inquiries = fl_inquiries_list(question);
    guint chosen = inquiries->len;

    /* One that has trials of the cause goes before one that merely fits it. */
    for (guint i = inquiries->len; i-- > 0;) {
        const FlInquiry *inquiry = inquiries->pdata[i];
        const json_t *plan = inquiry->investigation->plan;

        if (inquiry->investigation->cause == NULL && json_array_size(inquiry->failures) > 0 &&
            can_build(call, fl_json_get_string(plan, "site"),
                      fl_json_get_string(plan, "configuration")) &&
            (chosen == inquiries->len || json_array_size(inquiry->attempts) > 0 ||
             json_array_size(((FlInquiry *)inquiries->pdata[chosen])->attempts) == 0))
            chosen = i;
    }
    return chosen < inquiries->len ? g_ptr_array_steal_index(inquiries, chosen) : NULL;
}

/* The plan for a new investigation that the worker can build, and its BUILD; or NULL. */
static json_t *
dup_new_plan(const FlCall *call, const FlQuestion *question, gint64 *build)
{
    g_autoptr(json_t) builds =
        fl_read_first_failing_builds(call->store, question->cause, question->ordinal);
    json_t *first = NULL;
    gsize i = 0;

    json_array_foreach (builds, i, first) {
        if (!can_build(call, fl_json_get_string(first, "site"), fl_json_get_string(first, "name")))
            continue;
        *build = fl_json_get_integer(first, "id");

        g_autoptr(json_t) failures = fl_question_list_failures(question, *build);
        json_t *plan = json_array_size(failures) > 0
                           ? fl_question_dup_plan(question, first, NULL, NULL)
                           : NULL;

        if (plan != NULL)
            return plan;
    }
    return NULL;
}

static guint
choose_point(Asker *asker, const FlInquiry *inquiry)
{
    gboolean wait = FALSE;

    if (inquiry == NULL || is_declined(asker->call, inquiry->investigation->id))
        return FL_NO_POINT;

    guint point =
        fl_inquiry_choose(inquiry, asker->rig, fl_order_find_built(asker->call, inquiry), &wait);

    asker->wait |= wait;
    return point;
}

static gboolean
has_work(Asker *asker, const FlQuestion *question)
{
    g_autoptr(FlInquiry) inquiry = dup_open_inquiry(asker->call, question);
    g_autoptr(json_t) plan =
        inquiry == NULL ? dup_new_plan(asker->call, question, &(gint64){0}) : NULL;

    return plan != NULL || choose_point(asker, inquiry) != FL_NO_POINT;
}

static void
add_missing(json_t *task, const json_t *other, const char *key)
{
    json_t *item = NULL;
    gsize i = 0;

    json_array_foreach (json_object_get(other, key), i, item)
        if (!fl_json_holds(json_object_get(task, key), json_string_value(item)))
            json_array_append(json_object_get(task, key), item);
}

/* Adds to TASK what CAUSE needs, if it is searched for by HOST's investigation and would learn
 * something at POINT. A build of everything is not shared with that of a few targets. */
static gboolean
share_with(Asker *asker, const FlInquiry *host, guint point, const char *cause, json_t *task)
{
    g_autoptr(FlTriage) triage = fl_dup_triage(asker->call->store, cause);
    g_autoptr(GPtrArray) questions =
        triage != NULL ? list_questions(asker->call->store, triage) : g_ptr_array_new();

    for (guint i = 0; i < questions->len; i++) {
        g_autoptr(FlInquiry) guest = dup_open_inquiry(asker->call, questions->pdata[i]);

        if (guest == NULL || guest->investigation->id != host->investigation->id || guest->alone)
            continue;

        g_autoptr(json_t) wanted = fl_dup_task(guest->failures);
        gboolean open = FALSE;
        guint own = fl_inquiry_choose(guest, asker->rig, point, &open);
        gboolean alike =
            json_equal(json_object_get(wanted, "step"), json_object_get(task, "step")) &&
            (json_array_size(json_object_get(task, "tests")) > 0 ||
             json_array_size(json_object_get(task, "targets")) > 0);

        if (alike && open && (own == point || !fl_inquiry_has_tried(guest, point))) {
            add_missing(task, wanted, "tests");
            add_missing(task, wanted, "targets");
            return TRUE;
        }
    }
    return FALSE;
}

static json_t *
dup_shared_task(Asker *asker, const FlInquiry *host, guint point)
{
    json_t *task = fl_dup_task(host->failures);
    g_auto(GStrv) causes = fl_read_build_cause_ids(asker->call->store, host->investigation->build);
    guint sharing = 1;

    for (char **cause = causes; !host->alone && *cause != NULL && sharing < MOST_SHARING; cause++)
        if (!g_str_equal(*cause, host->question->cause))
            sharing += share_with(asker, host, point, *cause, task);
    fl_json_set(task, "shared", json_boolean(sharing > 1));
    return task;
}

/* NULL if another worker has taken the trial since has_work(). */
static json_t *
take(Asker *asker, const char *cause, gint64 ordinal)
{
    const FlCall *call = asker->call;
    g_autoptr(FlQuestion) question = fl_question_new(call->store, cause, ordinal);

    if (question == NULL || fl_order_must_wait(call))
        return NULL;

    g_autoptr(FlInquiry) inquiry = dup_open_inquiry(call, question);
    gint64 build = 0;
    g_autoptr(json_t) plan = inquiry == NULL ? dup_new_plan(call, question, &build) : NULL;

    if (plan != NULL)
        inquiry =
            fl_inquiry_new(question, fl_store_add_investigation(call->store, build, plan, NULL));

    guint point = choose_point(asker, inquiry);
    g_autoptr(json_t) task = point != FL_NO_POINT ? dup_shared_task(asker, inquiry, point) : NULL;

    return task != NULL ? fl_order_give(call, inquiry, point, asker->rig, task) : NULL;
}

/* The most pressing of KIND that has a trial for the worker, or NULL. */
static FlQuestion *
dup_question_of_kind(Asker *asker, FlCauseKind kind)
{
    FlStore *store = asker->call->store;
    g_autoptr(GPtrArray) triages = fl_list_triages(fl_read_summaries(
        store, &(FlCauseFilter){.state = FL_STATE_ACTIVE, .kind = kind, .not_standing = TRUE}));

    fl_urgency_sort(triages, fl_store_get_newest_start(store));
    for (guint i = 0; i < triages->len; i++) {
        g_autoptr(GPtrArray) questions = list_questions(store, triages->pdata[i]);

        for (guint j = 0; j < questions->len; j++)
            if (has_work(asker, questions->pdata[j]))
                return g_ptr_array_steal_index(questions, j);
    }
    return NULL;
}

static FlQuestion *
dup_next_question(Asker *asker)
{
    return dup_question_of_kind(asker, FL_CAUSE_FAILURE) ?: dup_question_of_kind(asker, FL_CAUSE_SLOWDOWN) ?: dup_question_of_kind(asker, FL_CAUSE_WARNING);
}

/* A mistyped pattern would otherwise look like a quiet night. */
static gboolean
check_configurations(const FlCall *call, GError **error)
{
    g_autoptr(json_t) all = fl_read_configuration_names(call->store);
    json_t *item = NULL;
    gsize i = 0;

    json_array_foreach (all, i, item)
        if (can_build(call, fl_json_get_string(item, "site"), fl_json_get_string(item, "name")))
            return TRUE;
    return i == 0 || fl_fail(error, FL_ERROR_INVALID,
                             "no configuration of the project matches; one of its names is \"%s\"",
                             fl_json_get_string(json_array_get(all, 0), "name"));
}

json_t *
fl_answer_next_trial(const FlCall *call, GError **error)
{
    g_autofree char *rig = g_strconcat(fl_json_get_string(call->body, "worker"), " ",
                                       fl_json_get_string(call->body, "command"), NULL);
    Asker asker = {call, rig, fl_store_count_result_tasks(call->store, call->project) > 0};

    if (!check_configurations(call, error))
        return NULL;

    g_autoptr(FlQuestion) question = fl_order_must_wait(call) ? NULL : dup_next_question(&asker);

    if (question == NULL)
        return json_pack("{s:n, s:b}", "trial", "wait", asker.wait);
    /* Going through every cause has kept no writer waiting. */
    if (!fl_store_commit(call->store, error))
        return NULL;
    fl_store_begin(call->store);
    fl_store_use_live_edition(call->store, call->project);
    return json_pack("{s:o?, s:b}", "trial", take(&asker, question->cause, question->ordinal),
                     "wait", TRUE);
}
