#include "web/gate/warnings.h"

#include <string.h>

#include "classifiers/warnings/identity.h"
#include "schema/conclusions/warnings.h"
#include "schema/facts/tests.h"
#include "schema/facts/warnings.h"
#include "schema/read/causes.h"
#include "schema/read/warnings.h"
#include "schema/records/error.h"
#include "web/routes/answers.h"
#include "web/routes/results.h"
#include "web/routes/warnings.h"

#define WARNINGS_NAMED 20
/* Far more than a fingerprint, a gist and the name of a test take. */
#define LINE_LIMIT 65536

/* What the branch showed at a request's base. */
typedef struct {
    FlStore *store;
    FlRequestBuild *request;
    gint64 configuration;
    int positions[FL_PART_BUILD + 1]; /* by step, of the nearest build that shows all it has */
    gint64 start;                     /* of the nearest build that ran tests, */
    FlResults *results;               /* and those; NULL if there is none */
} Base;

static void
base_clear(Base *self)
{
    g_clear_pointer(&self->results, fl_results_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Base, base_clear)

static Base
read_base(FlStore *store, FlRequestBuild *request)
{
    const GArray *before = request != NULL ? fl_request_build_get_before(request) : NULL;
    Base self = {store,
                 request,
                 request != NULL ? fl_request_build_get_namesake(request) : 0,
                 {FL_NO_POSITION, FL_NO_POSITION, FL_NO_POSITION}};

    for (guint i = 0; before != NULL && i < before->len; i++) {
        const FlNeighbour *build = &g_array_index(before, FlNeighbour, i);

        for (FlPartKind step = FL_PART_CONFIGURE; step <= FL_PART_BUILD; step++) {
            if (self.positions[step] == FL_NO_POSITION)
                self.positions[step] =
                    fl_read_covering_position(store, self.configuration, build->id, step);
        }
    }
    return self;
}

static gboolean
is_new_in_step(const Base *self, FlPartKind step, gint64 signature, const char *fingerprint)
{
    return self->positions[step] != FL_NO_POSITION &&
           !fl_read_has_stood(self->store, signature, fingerprint, self->configuration,
                              self->positions[step]);
}

/* Whether the base lacks the test, or has a pass of it with all of its output. */
static gboolean
would_have_reported(Base *self, gint64 test)
{
    const GArray *before = fl_request_build_get_before(self->request);

    for (guint i = 0; before != NULL && i < before->len && self->results == NULL; i++) {
        self->start = g_array_index(before, FlNeighbour, i).start;
        self->results = fl_dup_results(g_array_index(before, FlNeighbour, i).id, NULL, self->store);
        if (self->results->passed == 0)
            base_clear(self);
    }

    const FlWinner *winner = self->results != NULL ? fl_results_get(self->results, test) : NULL;

    if (winner == NULL || winner->attempt.status != FL_STATUS_PASSED)
        return winner == NULL && self->results != NULL;
    return fl_pass_is_whole(self->store, self->results, winner);
}

static gboolean
is_new(Base *self, gint64 project, const json_t *warning)
{
    const char *fingerprint = fl_json_get_string(warning, "fingerprint") ?: "";
    const char *test = fl_json_get_string(warning, "test");

    if (test == NULL)
        return is_new_in_step(
            self, fl_json_get_boolean(warning, "configure") ? FL_PART_CONFIGURE : FL_PART_BUILD, 0,
            fingerprint);

    g_autofree char *cause =
        fl_read_cause_of_fingerprint(self->store, fingerprint)
            ?: fl_read_cause_of_gist(self->store, fl_json_get_string(warning, "gist"), test);

    return would_have_reported(self, fl_store_find_test(self->store, project, test)) &&
           !fl_read_was_on_branch(self->store, cause, self->start);
}

/* Most are the branch's own, and known by their key without being read. */
static void
add_place(const Base *base, const FlWarningPlace *place, json_t *found)
{
    FlWarningKey key = {0};

    if (base->request != NULL &&
        fl_store_find_warning_key(base->store, place->warning, &key, NULL) &&
        !is_new_in_step(base, key.step, key.signature, NULL))
        return;

    g_autofree char *stored = fl_store_dup_warning(base->store, place->warning);
    g_autofree char *text = fl_warning_dup_text(stored, place->line);
    g_autoptr(FlFinding) finding = fl_warning_dup_finding(text, NULL, &key.step);

    if (finding == NULL ||
        (base->request != NULL && !is_new_in_step(base, key.step, 0, finding->fingerprint)))
        return;

    const char *other = fl_json_get_string(json_object_get(found, finding->fingerprint), "text");

    if (other == NULL || strverscmp(finding->text, other) < 0)
        json_object_set_new(found, finding->fingerprint,
                            json_pack("{s:s, s:s, s:s, s:b}", "fingerprint", finding->fingerprint,
                                      "title", finding->title, "text", finding->text, "configure",
                                      key.step == FL_PART_CONFIGURE));
}

json_t *
fl_list_request_warnings(FlStore *store, gint64 build, FlRequestBuild *request)
{
    g_autoptr(GArray) places = fl_list_warning_places(store, build, NULL);
    g_autoptr(json_t) reports = fl_read_build_reports(store, build);
    gboolean any = (places != NULL && places->len > 0) || json_array_size(reports) > 0;
    g_auto(Base) base = read_base(store, any ? request : NULL);
    g_autoptr(json_t) found = json_object();
    g_autoptr(GList) fingerprints = NULL;
    json_t *warnings = json_array();
    const char *fingerprint = NULL;
    json_t *item = NULL;
    gsize i = 0;

    json_array_foreach (reports, i, item) {
        if (request == NULL || is_new(&base, fl_request_build_get_project(request), item))
            json_array_append(warnings, item);
    }
    for (guint j = 0; places != NULL && j < places->len; j++)
        add_place(&base, &g_array_index(places, FlWarningPlace, j), found);
    json_object_foreach (found, fingerprint, item)
        fingerprints = g_list_prepend(fingerprints, (gpointer)fingerprint);
    fingerprints = g_list_sort(fingerprints, (GCompareFunc)g_strcmp0);
    for (const GList *link = fingerprints; link != NULL; link = link->next)
        json_array_append(warnings, json_object_get(found, link->data));
    return warnings;
}

void
fl_judgement_add_warnings(json_t *judgement, json_t *seen, const json_t *build,
                          const json_t *warnings)
{
    json_t *list = json_object_get(judgement, "new_warnings");
    json_t *warning = NULL;
    gsize i = 0;

    json_array_foreach (warnings, i, warning) {
        const char *fingerprint = fl_json_get_string(warning, "fingerprint");

        if (json_object_get(seen, fingerprint) != NULL)
            continue;
        json_object_set_new(seen, fingerprint, json_true());
        fl_json_add(list, "count", 1);
        if (json_array_size(json_object_get(list, "items")) < WARNINGS_NAMED)
            json_array_append_new(
                json_object_get(list, "items"),
                json_pack("{s:O, s:O?, s:O?, s:O}", "title", fl_json_get(warning, "title"), "text",
                          fl_json_get(warning, "text"), "test", fl_json_get(warning, "test"),
                          "build", fl_json_get(build, "name")));
    }
}

json_t *
fl_answer_new_warnings(const FlCall *call, GError **error)
{
    g_autoptr(FlRequestBuild) request = fl_request_build_new_unstored(call);
    g_auto(Base) base = read_base(call->store, request);
    g_autoptr(json_t) new = json_array();
    gsize size = 0;
    const char *line = call->text != NULL ? g_bytes_get_data(call->text, &size) : NULL;

    for (int index = 0; size > 0; index++) {
        const char *end = memchr(line, '\n', size);
        gsize length = end != NULL ? (gsize)(end + 1 - line) : size;
        g_autoptr(json_t) warning = length <= LINE_LIMIT ? json_loadb(line, length, 0, NULL) : NULL;

        if (!json_is_object(warning)) {
            fl_fail(error, FL_ERROR_INVALID, "line %d is not a JSON object of at most %d bytes",
                    index + 1, LINE_LIMIT);
            return NULL;
        }
        if (is_new(&base, call->project, warning))
            json_array_append_new(new, json_integer(index));
        line += length;
        size -= length;
    }
    return json_pack("{s:O}", "new", new);
}
