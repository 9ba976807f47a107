#include "web/gate/standings.h"

#include "schema/facts/digests.h"
#include "schema/facts/tests.h"
#include "schema/read/failures.h"
#include "schema/read/standings.h"
#include "schema/read/warnings.h"
#include "schema/records/result.h"
#include "web/routes/answers.h"
#include "web/routes/rows.h"
#include "web/routes/warnings.h"

#define SAMPLE_FAILURES 5

/* What one build shows of one cause. */
typedef struct {
    GArray *failed;  /* of FlFailedCase */
    gboolean stands; /* some failure of it was not followed by a pass */
    gboolean incomplete;
} Charge;

static void
free_charge(gpointer data)
{
    g_array_unref(((Charge *)data)->failed);
    g_free(data);
}

static Charge *
get_charge(GHashTable *charges, const char *cause)
{
    Charge *charge = g_hash_table_lookup(charges, cause);

    if (charge == NULL) {
        charge = g_new0(Charge, 1);
        charge->failed = g_array_new(FALSE, FALSE, sizeof(FlFailedCase));
        g_hash_table_insert(charges, (gpointer)cause, charge);
    }
    return charge;
}

/* SHOWN are the COUNT findings of one log, and LIST is its cases. A failed case without a finding
 * of its own, as when two fail alike, goes with the main one. */
static void
charge_log(GHashTable *charges, const FlShownCause *shown, guint count, const char *list,
           GStringChunk *strings)
{
    g_autoptr(GHashTable) named = g_hash_table_new(g_str_hash, g_str_equal);
    g_auto(GStrv) listed = fl_cases_dup_failed(list);

    for (guint i = 0; i < count; i++) {
        Charge *charge = get_charge(charges, shown[i].cause);

        charge->stands |= shown[i].role != FL_ROLE_RETRIED;
        if (shown[i].role != FL_ROLE_OWN)
            continue;
        charge->incomplete |= shown[i].incomplete;
        g_array_append_vals(
            charge->failed,
            &(FlFailedCase){shown[i].test, shown[i].test_case, TRUE, shown[i].status}, 1);
        if (shown[i].test_case != NULL)
            g_hash_table_add(named, (gpointer)shown[i].test_case);
    }
    for (char **name = listed; shown->role == FL_ROLE_OWN && *name != NULL; name++) {
        if (!g_hash_table_contains(named, *name))
            g_array_append_vals(get_charge(charges, shown->cause)->failed,
                                &(FlFailedCase){shown->test, g_string_chunk_insert(strings, *name)},
                                1);
    }
}

static json_t *
describe_reason(FlStore *store, FlRuling ruling)
{
    g_autofree char *test = NULL;
    g_autofree char *package = NULL;

    if (ruling.example == NULL ||
        !fl_store_describe_test(store, ruling.example->test, &test, &package))
        return json_pack("{s:s, s:n}", "reason", ruling.reason, "unexcused");
    return json_pack("{s:s, s:{s:s, s:s?}}", "reason", ruling.reason, "unexcused", "test", test,
                     "test_case", ruling.example->name);
}

static FlRuling
judge(FlRequestBuild *request, const json_t *item, const Charge *charge, gboolean launcher)
{
    return fl_request_build_judge(request, fl_json_get_string(item, "cause"),
                                  (FlStandingCase){.launcher = launcher,
                                                   .retried = !charge->stands,
                                                   .incomplete = charge->incomplete,
                                                   .category = fl_json_get_string(item, "category"),
                                                   .failed = charge->failed});
}

/* A cause's id to its Charge. */
static GHashTable *
charge_build(FlStore *store, gint64 build, GStringChunk *strings)
{
    g_autoptr(GArray) all = fl_read_shown_causes(store, build, strings);
    const FlShownCause *shown = (const FlShownCause *)all->data;
    GHashTable *charges = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_charge);

    for (guint first = 0, next = 0; first < all->len; first = next) {
        g_autofree char *list = fl_store_dup_cases(store, shown[first].cases);

        while (next < all->len && shown[next].failure == shown[first].failure)
            next++;
        charge_log(charges, &shown[first], next - first, list, strings);
    }
    return charges;
}

json_t *
fl_list_standings(const FlCall *call, gint64 build)
{
    g_autoptr(json_t) causes = fl_read_build_causes(call->store, build);

    if (json_array_size(causes) == 0)
        return json_array();

    g_autoptr(json_t) facts = fl_read_request_build(call->store, build);
    g_autoptr(FlRequestBuild) request = fl_request_build_new(call, facts);
    g_autoptr(GStringChunk) strings = g_string_chunk_new(4096);
    g_autoptr(GHashTable) charges = charge_build(call->store, build, strings);
    g_autofree FlStanding *standings = g_new0(FlStanding, json_array_size(causes));
    json_t *sorted = json_array();
    json_t *item = NULL;
    gsize i = 0;

    json_array_foreach (causes, i, item) {
        FlRuling ruling =
            judge(request, item, get_charge(charges, fl_json_get_string(item, "cause")),
                  fl_json_get_boolean(item, "launcher"));

        standings[i] = ruling.standing;
        fl_json_set(item, "standing", json_string(fl_standing_to_string(ruling.standing)));
        json_object_update_new(item, describe_reason(call->store, ruling));
        json_object_del(item, "launcher");
        json_object_del(item, "category");
    }
    for (FlStanding standing = FL_STANDING_NEW; standing <= FL_STANDING_ENVIRONMENT; standing++) {
        json_array_foreach (causes, i, item) {
            if (standings[i] == standing)
                json_array_append(sorted, item);
        }
    }
    return sorted;
}

static FlStatus
get_status(const FlCall *call)
{
    FlStatus status = FL_STATUS_FAILED;

    fl_status_from_string(fl_call_get_string(call, "status") ?: "failed", &status);
    return status;
}

static gint64
find_test(const FlCall *call)
{
    if (!fl_status_is_test(get_status(call)))
        return 0;
    return fl_store_find_test(call->store, call->project, fl_call_get_string(call, "test"))
               ?: FL_UNKNOWN_TEST;
}

void
fl_add_standings(const FlCall *call, FlRequestBuild *request, GBytes *log, const GPtrArray *found,
                 json_t *described)
{
    g_autoptr(GStringChunk) strings = g_string_chunk_new(4096);
    g_autoptr(GHashTable) charges =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_charge);
    g_autofree FlShownCause *shown = g_new0(FlShownCause, found->len);
    g_autofree char *list = fl_cases_dup_list(log);
    gint64 test = find_test(call);

    for (guint i = 0; i < found->len; i++) {
        const FlFinding *finding = found->pdata[i];

        shown[i] = (FlShownCause){0,
                                  test,
                                  finding->fingerprint,
                                  finding->test_case,
                                  FL_ROLE_OWN,
                                  .incomplete = finding->incomplete,
                                  .status = get_status(call)};
    }
    charge_log(charges, shown, found->len, list, strings);
    for (guint i = 0; i < found->len; i++) {
        const FlFinding *finding = found->pdata[i];
        json_t *item = json_array_get(described, i);
        FlRuling ruling = judge(request, item, get_charge(charges, finding->fingerprint),
                                finding->kind == FL_FINDING_LAUNCHER);

        fl_json_set(item, "standing", json_string(fl_standing_to_string(ruling.standing)));
        fl_json_set(item, "standing_reason", json_string(ruling.reason));
    }
}

void
fl_describe_standing(FlStore *store, gint64 build, json_t *item)
{
    const char *cause = fl_json_get_string(item, "cause");

    fl_json_set(item, "failures", fl_read_failures_in_build(store, build, cause, SAMPLE_FAILURES));
    fl_json_set(item, "cause", fl_dup_cause_row(store, cause));
}

/* Adds the build's slowdowns or warnings to STANDINGS, up to the end of the call's page. Returns
 * how many more there are. */
static gint64
add_notices(const FlCall *call, FlCauseKind kind, json_t *standings)
{
    g_autoptr(GArray) places =
        kind != FL_CAUSE_SLOWDOWN ? fl_list_warning_places(call->store, call->id, NULL) : NULL;
    gint64 left_out = 0;
    g_autoptr(json_t) notices = fl_read_build_notices(call->store, call->id, kind, places,
                                                      fl_call_get_reach(call), &left_out);
    g_autoptr(json_t) old =
        json_pack("{s:s, s:s, s:n}", "standing", "branch", "reason",
                  "It is not known to have begun with this build.", "unexcused");
    g_autoptr(json_t) new = json_pack("{s:s, s:s, s:n}", "standing", "new", "reason",
                                      "The branch did not have it before this build.", "unexcused");
    json_t *item = NULL;
    gsize i = 0;

    json_array_foreach (notices, i, item) {
        json_object_update(item, fl_json_get_boolean(item, "new") ? new : old);
        json_object_del(item, "new");
    }
    json_array_extend(standings, notices);
    return left_out;
}

json_t *
fl_answer_build_causes(const FlCall *call, GError **error)
{
    FlCauseKind kind = fl_cause_kind_from_string(fl_call_get_string(call, "kind"));
    g_autoptr(json_t) standings = kind == FL_CAUSE_FAILURE || kind == FL_CAUSE_ANY
                                      ? fl_list_standings(call, call->id)
                                      : json_array();
    gint64 left_out = kind != FL_CAUSE_FAILURE ? add_notices(call, kind, standings) : 0;
    json_t *page = fl_call_cut_page(call, standings);
    json_t *item = NULL;
    gsize i = 0;

    fl_json_add(page, "total", left_out);
    json_array_foreach (json_object_get(page, "items"), i, item)
        fl_describe_standing(call->store, call->id, item);
    return page;
}
