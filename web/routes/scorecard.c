/* How a project has fared over a period, which people know as its Health page. */
#include "schema/read/scorecard.h"

#include "classifiers/scorecard/score.h"
#include "classifiers/scorecard/stints.h"
#include "classifiers/scorecard/trend.h"
#include "schema/conclusions/builds.h"
#include "schema/read/branches.h"
#include "schema/read/packages.h"
#include "schema/read/summaries.h"
#include "web/routes/answers.h"
#include "web/routes/owners.h"
#include "web/routes/rows.h"
#include "web/routes/slowdown.h"

/* Where tests have no subprojects, each prefix of a name is a package. */
#define LISTED_GROUPS 100

typedef struct {
    const FlCall *call;
    char *branch;
    FlPeriod period;
    GHashTable *request_builds; /* as fl_read_request_builds() gives them */
    FlScore *totals;
    FlTrend *trend;
    GHashTable *packages; /* these two are from a name, or "" for none, to its FlScore */
    GHashTable *owners;
    GPtrArray *flaky; /* these two are of items whose `cause` is still an id */
    GPtrArray *disabled;
    gint64 launcher_faults;
} Scorecard;

static void
clear_scorecard(Scorecard *self)
{
    g_free(self->branch);
    g_clear_pointer(&self->request_builds, g_hash_table_unref);
    g_clear_pointer(&self->totals, fl_score_free);
    g_clear_pointer(&self->trend, fl_trend_free);
    g_clear_pointer(&self->packages, g_hash_table_unref);
    g_clear_pointer(&self->owners, g_hash_table_unref);
    g_clear_pointer(&self->flaky, g_ptr_array_unref);
    g_clear_pointer(&self->disabled, g_ptr_array_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Scorecard, clear_scorecard)

static GPtrArray *
new_items(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)json_decref);
}

static void
begin(Scorecard *self)
{
    const FlCall *call = self->call;
    FlPeriod *period = &self->period;

    period->first_build = fl_read_first_start(call->store, self->branch);
    period->as_of = fl_store_get_newest_start(call->store);
    period->since = fl_json_get(call->params, "since") != NULL
                        ? fl_call_get_integer(call, "since")
                        : (period->as_of / FL_DAY - fl_call_get_integer(call, "days") + 1) * FL_DAY;
    period->since = MAX(period->since, period->first_build ?: period->as_of);
    self->request_builds = fl_read_request_builds(call->store, self->branch, period->since);
    self->totals = fl_score_new(period);
    self->trend = fl_trend_new(period);
    self->packages =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)fl_score_free);
    self->owners =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)fl_score_free);
    self->flaky = new_items();
    self->disabled = new_items();
}

static void
add_to_group(const Scorecard *self, GHashTable *groups, const char *name, const GArray *stints)
{
    if (!g_hash_table_contains(groups, name))
        g_hash_table_insert(groups, g_strdup(name), fl_score_new(&self->period));
    fl_score_add(g_hash_table_lookup(groups, name), stints);
}

/* How many pull requests BUILDS are of, which is a table like `request_builds`. */
static int
count_requests(GHashTable *builds)
{
    g_autoptr(GHashTable) requests = g_hash_table_new(g_str_hash, g_str_equal);
    GHashTableIter iter;
    gpointer request = NULL;

    g_hash_table_iter_init(&iter, builds);
    while (g_hash_table_iter_next(&iter, NULL, &request))
        g_hash_table_add(requests, request);
    g_hash_table_remove(requests, "");
    return (int)g_hash_table_size(requests);
}

static void
add_flaky(Scorecard *self, const char *cause, gboolean even_harmless)
{
    g_autoptr(GArray) failed = fl_read_failed_builds(self->call->store, cause, self->period.since);
    g_autoptr(GHashTable) blocked = g_hash_table_new(NULL, NULL);

    for (guint i = 0; i < failed->len; i++) {
        gpointer build = GSIZE_TO_POINTER(g_array_index(failed, gint64, i));
        char *request = g_hash_table_lookup(self->request_builds, build);

        if (request != NULL)
            g_hash_table_insert(blocked, build, request);
    }
    if (even_harmless || g_hash_table_size(blocked) > 0)
        g_ptr_array_add(self->flaky, json_pack("{s:s, s:i, s:i}", "cause", cause, "requests",
                                               count_requests(blocked), "builds",
                                               (int)g_hash_table_size(blocked)));
}

static void
add_disabled(Scorecard *self, const FlTriage *triage)
{
    json_t *item = fl_read_disabled_tests(self->call->store, triage->cause->id, self->branch);
    gint64 off = fl_json_get_integer(item, "since") ?: self->period.as_of;

    if (item == NULL)
        return;
    fl_json_set(item, "cause", json_string(triage->cause->id));
    fl_json_set(item, "age", json_integer(self->period.as_of - off));
    fl_json_set(item, "forgotten",
                json_boolean(fl_is_forgotten(off, triage->issue != NULL, self->period.as_of)));
    g_ptr_array_add(self->disabled, item);
}

static GStrv
list_packages(FlStore *store, const char *cause)
{
    g_autoptr(json_t) packages = fl_read_cause_packages(store, cause);

    return fl_json_dup_strv(packages, NULL);
}

static gboolean
is_asked_for(const FlCall *call, const FlTriage *triage, GStrv packages)
{
    const char *package = fl_call_get_string(call, "package");
    const char *owner = fl_call_get_string(call, "owner");

    return (package == NULL || g_strv_contains((const char *const *)packages, package)) &&
           (owner == NULL || fl_is_owned_by(call->store, triage, owner));
}

static void
add_cause(Scorecard *self, const char *cause)
{
    FlStore *store = self->call->store;
    g_autoptr(FlTriage) triage = fl_dup_triage(store, cause);
    g_auto(GStrv) packages = list_packages(store, cause);
    g_autoptr(GArray) stints = fl_read_stints(store, cause, self->branch);

    if (triage == NULL || stints->len == 0 || !is_asked_for(self->call, triage, packages))
        return;
    fl_stints_merge(stints);

    const FlStint *latest = &g_array_index(stints, FlStint, stints->len - 1);
    gboolean of_launcher = triage->cause->status.kind == FL_FINDING_LAUNCHER;

    if (latest->flaky)
        add_flaky(self, cause, latest->state == FL_STATE_ACTIVE && !of_launcher);
    /* Such a fault strikes every package, and ends with no fix. */
    if (of_launcher) {
        self->launcher_faults += fl_stint_reaches(latest, &self->period);
        return;
    }
    add_disabled(self, triage);
    fl_trend_add(self->trend, stints);
    if (!fl_stint_reaches(latest, &self->period))
        return;
    fl_score_add(self->totals, stints);

    g_autoptr(FlOwner) owner = fl_dup_owner(store, triage);

    for (GStrv name = owner->names; *name != NULL; name++)
        add_to_group(self, self->owners, *name, stints);
    if (owner->name == NULL)
        add_to_group(self, self->owners, "", stints);
    for (GStrv package = packages; *package != NULL; package++)
        add_to_group(self, self->packages, *package, stints);
    if (packages[0] == NULL)
        add_to_group(self, self->packages, "", stints);
}

/* KEYS name what orders the items: numbers or booleans, the greatest first, and then a text. */
static int
compare_items(gconstpointer left, gconstpointer right, gpointer keys)
{
    for (const char *const *key = keys; *key != NULL; key++) {
        const json_t *a = json_object_get(*(json_t *const *)left, *key);
        const json_t *b = json_object_get(*(json_t *const *)right, *key);
        double lead =
            json_number_value(b) + json_is_true(b) - json_number_value(a) - json_is_true(a);

        if (lead != 0)
            return lead > 0 ? 1 : -1;
        if (key[1] == NULL)
            return g_strcmp0(json_string_value(a), json_string_value(b));
    }
    return 0;
}

#define KEYS(...) ((const char *[]){__VA_ARGS__, NULL})

/* {total, items}, with the first LIMIT of ITEMS in the order of KEYS. */
static json_t *
rank(GPtrArray *items, const char **keys, guint limit)
{
    json_t *first = json_array();

    g_ptr_array_sort_with_data(items, compare_items, keys);
    for (guint i = 0; i < MIN(items->len, limit); i++)
        json_array_append(first, items->pdata[i]);
    return json_pack("{s:i, s:o}", "total", (int)items->len, "items", first);
}

static json_t *
rank_groups(GHashTable *groups)
{
    g_autoptr(GPtrArray) items = new_items();
    GHashTableIter iter;
    const char *name = NULL;
    FlScore *score = NULL;

    g_hash_table_iter_init(&iter, groups);
    while (g_hash_table_iter_next(&iter, (gpointer *)&name, (gpointer *)&score))
        g_ptr_array_add(items, fl_score_describe(score, *name != '\0' ? name : NULL));
    return rank(items, KEYS("open", "began", "name"), LISTED_GROUPS);
}

static json_t *
rank_causes(const Scorecard *self, GPtrArray *items, const char **keys)
{
    json_t *list = rank(items, keys, (guint)self->call->limit);
    json_t *item = NULL;
    gsize i = 0;

    json_array_foreach (json_object_get(list, "items"), i, item)
        fl_json_set(item, "cause",
                    fl_dup_cause_row(self->call->store, fl_json_get_string(item, "cause")));
    return list;
}

static json_t *
describe_flaky(const Scorecard *self)
{
    json_t *list = rank_causes(self, self->flaky, KEYS("requests", "builds", "cause"));

    fl_json_add(list, "requests", count_requests(self->request_builds));
    return list;
}

static json_t *
describe_disabled(const Scorecard *self)
{
    json_t *list = rank_causes(self, self->disabled, KEYS("forgotten", "age", "cause"));
    gint64 forgotten = 0;

    for (guint i = 0; i < self->disabled->len; i++)
        forgotten += fl_json_get_boolean(self->disabled->pdata[i], "forgotten");
    fl_json_add(list, "forgotten", forgotten);
    return list;
}

static json_t *
describe_slowdowns(const Scorecard *self)
{
    FlStore *store = self->call->store;
    FlCauseFilter filter = {
        .state = FL_STATE_ACTIVE, .branch = self->branch, .kind = FL_CAUSE_SLOWDOWN};
    g_autoptr(GPtrArray) triages = fl_list_triages(fl_read_summaries(store, &filter));
    g_autoptr(GPtrArray) items = new_items();
    double total = 0;

    for (guint i = 0; i < triages->len; i++) {
        const FlTriage *triage = triages->pdata[i];
        g_auto(GStrv) packages = list_packages(store, triage->cause->id);
        g_autoptr(json_t) slowdown = is_asked_for(self->call, triage, packages)
                                         ? fl_describe_slowdown(store, triage->cause->id)
                                         : NULL;

        if (slowdown == NULL)
            continue;

        double seconds = json_number_value(json_object_get(slowdown, "seconds_per_night"));

        total += seconds;
        g_ptr_array_add(items, json_pack("{s:s, s:f, s:O}", "cause", triage->cause->id,
                                         "seconds_per_night", seconds, "limit_share",
                                         json_object_get(slowdown, "limit_share")));
    }

    json_t *list = rank_causes(self, items, KEYS("seconds_per_night", "limit_share", "cause"));

    fl_json_set(list, "seconds_per_night", json_real(total));
    return list;
}

json_t *
fl_answer_scorecard(const FlCall *call, GError **error)
{
    g_auto(Scorecard) self = {.call = call};

    if (!fl_read_chosen_branch(call, &self.branch, error))
        return NULL;
    begin(&self);

    g_auto(GStrv) causes = fl_read_scored_causes(call->store, self.branch, self.period.since);
    json_t *reply = json_object();

    for (GStrv cause = causes; *cause != NULL; cause++)
        add_cause(&self, *cause);
    fl_json_set(reply, "first_build", fl_json_id(self.period.first_build));
    fl_json_set(reply, "as_of", fl_json_id(self.period.as_of));
    fl_json_set(reply, "since", json_integer(self.period.since));
    fl_json_set(reply, "totals", fl_score_describe(self.totals, NULL));
    fl_json_set(reply, "launcher_faults", json_integer(self.launcher_faults));
    fl_json_set(reply, "trend", fl_trend_describe(self.trend));
    fl_json_set(reply, "durations", fl_score_describe_durations(self.totals));
    fl_json_set(reply, "packages", rank_groups(self.packages));
    fl_json_set(reply, "owners", rank_groups(self.owners));
    fl_json_set(reply, "flaky", describe_flaky(&self));
    fl_json_set(reply, "disabled", describe_disabled(&self));
    fl_json_set(reply, "slowdowns", describe_slowdowns(&self));
    return reply;
}
