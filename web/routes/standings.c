#include "web/routes/standings.h"

#include "classifiers/causes/standing.h"
#include "schema/conclusions/causes.h"
#include "schema/read/branch.h"
#include "schema/read/failures.h"
#include "schema/read/ranges.h"
#include "web/routes/answers.h"
#include "web/routes/results.h"
#include "web/routes/rows.h"

#define SAMPLE_FAILURES 5

typedef struct {
    FlRequestBuild build;
    const char *request; /* NULL on the branch */
    const char *cause;
    json_t *merges; /* the commits that merged the request, once needed */
} Subject;

static gboolean
is_merged_in_range(gpointer data)
{
    Subject *self = data;

    if (self->merges == NULL)
        self->merges =
            fl_read_request_commits(self->build.store, self->build.project, self->request);
    return fl_read_is_in_range(self->build.store, self->cause, self->merges);
}

static gint64
count_other_requests(gint64 from, gint64 until, gpointer data)
{
    const Subject *self = data;

    return fl_read_other_requests(self->build.store, self->cause, self->request, from, until);
}

static GArray *
list_last_builds(gint64 shown_until, gpointer self)
{
    return fl_read_last_builds(&((Subject *)self)->build, ((Subject *)self)->cause, shown_until);
}

static GArray *
list_tests(gpointer self)
{
    return fl_read_cause_tests(((Subject *)self)->build.store, ((Subject *)self)->cause);
}

static FlResults *
dup_results(gint64 build, GArray *tests, gpointer self)
{
    return fl_dup_results(build, tests, ((Subject *)self)->build.store);
}

static GArray *
list_lineages(gint64 ordinal, gint64 clearing, gpointer self)
{
    return fl_read_lineages(&((Subject *)self)->build, ((Subject *)self)->cause, ordinal, clearing);
}

/* ITEM has {cause, category}, and gets its standing, and its reason as the member REASON_KEY. */
static FlStanding
judge(Subject *self, json_t *item, gboolean launcher, const char *reason_key)
{
    self->cause = fl_json_get_string(item, "cause");

    g_autoptr(GArray) spans = fl_read_spans(self->build.store, self->cause);
    g_autofree char *reason = NULL;
    FlStandingCase subject = {
        .start = self->build.start,
        .request = self->request,
        .launcher = launcher,
        .flaky = fl_store_get_cause_status(self->build.store, self->cause).flaky,
        .category = fl_json_get_string(item, "category"),
        .spans = spans,
        .is_merged_in_range = is_merged_in_range,
        .count_other_requests = count_other_requests,
        .list_last_builds = list_last_builds,
        .list_tests = list_tests,
        .dup_results = dup_results,
        .list_lineages = list_lineages,
        .data = self,
    };
    FlStanding standing = fl_standing_judge(&subject, &reason);

    fl_json_set(item, "standing", json_string(fl_standing_to_string(standing)));
    fl_json_set(item, reason_key, json_string(reason));
    return standing;
}

json_t *
fl_list_standings(const FlCall *call)
{
    g_autoptr(json_t) build = fl_read_request_build(call->store, call->id);
    g_autoptr(json_t) causes = fl_read_build_causes(call->store, call->id);
    g_autofree FlStanding *standings = g_new0(FlStanding, json_array_size(causes));
    Subject subject = {{call->store, call->project, fl_json_get_integer(build, "start"),
                        fl_json_get_string(build, "configuration"),
                        fl_json_get(build, "revisions")},
                       fl_json_get_string(build, "pull_request")};
    json_t *sorted = json_array();
    json_t *cause = NULL;
    gsize i = 0;

    json_array_foreach (causes, i, cause) {
        standings[i] = judge(&subject, cause, fl_json_get_boolean(cause, "launcher"), "reason");
        json_object_del(cause, "launcher");
        json_object_del(cause, "category");
    }
    for (FlStanding standing = FL_STANDING_NEW; standing <= FL_STANDING_ENVIRONMENT; standing++) {
        json_array_foreach (causes, i, cause) {
            if (standings[i] == standing)
                json_array_append(sorted, cause);
        }
    }
    json_decref(subject.merges);
    return sorted;
}

void
fl_add_standing(const FlCall *call, json_t *finding, gboolean launcher, const char *configuration)
{
    g_autoptr(json_t) revisions =
        json_pack("[{s:s?}]", "hash", fl_call_get_string(call, "revision"));
    gint64 start = fl_call_get_integer(call, "start") ?: g_get_real_time() / G_USEC_PER_SEC;
    Subject subject = {{call->store, call->project, start, configuration, revisions},
                       fl_call_get_string(call, "pull_request") ?: ""};

    judge(&subject, finding, launcher, "standing_reason");
    json_decref(subject.merges);
}

json_t *
fl_answer_build_causes(const FlCall *call, GError **error)
{
    g_autoptr(json_t) standings = fl_list_standings(call);
    json_t *page = fl_call_cut_page(call, standings);
    json_t *item = NULL;
    gsize i = 0;

    json_array_foreach (json_object_get(page, "items"), i, item) {
        const char *cause = fl_json_get_string(item, "cause");

        fl_json_set(item, "failures",
                    fl_read_failures_in_build(call->store, call->id, cause, SAMPLE_FAILURES));
        fl_json_set(item, "cause", fl_dup_cause_row(call->store, cause));
    }
    return page;
}
