#include "web/routes/trials/question.h"

#include "classifiers/trials/setup.h"
#include "schema/read/incidents.h"
#include "schema/read/investigations.h"
#include "schema/records/part.h"
#include "web/routes/trials/timings.h"

/* One test would do if it failed for certain. A few more cost little beside the build. */
#define TESTS_PER_CAUSE 3

static gboolean
is_warning(const json_t *item)
{
    return fl_cause_kind_of(fl_json_get_integer(item, "kind")) == FL_CAUSE_WARNING;
}

FlQuestion *
fl_question_new(FlStore *store, const char *cause, gint64 ordinal)
{
    g_autoptr(json_t) head = fl_read_investigable(store, cause, ordinal);

    if (head == NULL)
        return NULL;

    FlQuestion self = {store,
                       g_strdup(cause),
                       ordinal,
                       g_strcmp0(fl_json_get_string(head, "state"), "active") == 0,
                       fl_json_get_integer(head, "first_bad"),
                       fl_json_get_boolean(head, "flaky"),
                       json_number_value(json_object_get(head, "rate")),
                       fl_read_incident(store, cause, ordinal, TRUE),
                       g_hash_table_new(g_str_hash, g_str_equal),
                       fl_read_shortlist(store, cause, ordinal),
                       fl_json_get_integer(head, "kind") == FL_FINDING_SLOWDOWN,
                       is_warning(head)};
    json_t *range = NULL;
    gsize i = 0;

    json_array_foreach (json_object_get(self.incident, "ranges"), i, range) {
        const json_t *commits = json_object_get(range, "commits");
        gboolean certain = !fl_json_get_boolean(range, "open") && !fl_json_get(range, "reported");

        for (gsize j = 0; certain && j < json_array_size(commits); j++)
            g_hash_table_add(self.range, (gpointer)json_string_value(json_array_get(commits, j)));
    }
    return g_memdup2(&self, sizeof self);
}

void
fl_question_free(FlQuestion *self)
{
    g_free(self->cause);
    json_decref(self->incident);
    g_hash_table_unref(self->range);
    fl_shortlist_free(self->suspects);
    g_free(self);
}

json_t *
fl_question_list_failures(const FlQuestion *self, gint64 build)
{
    return self->timed ? fl_list_timed_failures(self->store, self->cause, build)
                       : fl_read_shown_failures(self->store, self->cause, build);
}

gboolean
fl_is_whole_hash(const char *text)
{
    gsize digits = text != NULL ? strspn(text, "0123456789abcdef") : 0;

    return (digits == 40 || digits == 64) && text[digits] == '\0';
}

static gboolean
has_two_ends(const json_t *range)
{
    return fl_is_whole_hash(fl_json_get_string(range, "good")) &&
           fl_is_whole_hash(fl_json_get_string(range, "bad"));
}

static gboolean
can_be_flipped(const json_t *change)
{
    const char *name = fl_json_get_string(change, "name");

    return g_strcmp0(fl_json_get_string(change, "kind"), "option") == 0 &&
           fl_setup_is_exact(name, fl_json_get_string(change, "before")) &&
           fl_setup_is_exact(name, fl_json_get_string(change, "after"));
}

gboolean
fl_incident_has_commits(const json_t *incident)
{
    json_t *range = NULL;
    gsize i = 0;

    json_array_foreach (json_object_get(incident, "ranges"), i, range)
        if (has_two_ends(range) && fl_json_get_integer(range, "commit_count") > 0)
            return TRUE;
    return FALSE;
}

json_t *
fl_incident_list_flips(const json_t *incident)
{
    json_t *flips = json_array();
    json_t *change = NULL;
    gsize i = 0;

    json_array_foreach (json_object_get(incident, "changes"), i, change)
        if (can_be_flipped(change))
            json_array_append(flips, change);
    return flips;
}

/* After any other change, the last good commit can be run again, if there is one. */
gboolean
fl_incident_is_searchable(const json_t *incident)
{
    g_autoptr(json_t) flips = fl_incident_list_flips(incident);

    return fl_incident_has_commits(incident) || json_array_size(flips) > 0 ||
           (json_array_size(json_object_get(incident, "changes")) > 0 &&
            fl_json_get(incident, "compared_with") == NULL);
}

json_t *
fl_dup_build_setup(FlStore *store, gint64 build, const json_t *sources)
{
    g_autoptr(GPtrArray) settings = fl_read_build_settings(store, build);
    g_autofree char *command = fl_read_configure_command(store, build);
    g_auto(GStrv) repos = fl_json_dup_strv(sources, "repo");

    return fl_setup_new(settings, command, (const char *const *)repos);
}

/* NULL if it is not known where the repository was. */
static json_t *
dup_leg(const FlQuestion *self, const char *name, const char *built, const json_t *given,
        gboolean moves)
{
    const json_t *range =
        given ?: fl_json_find(json_object_get(self->incident, "ranges"), "repo", name);
    const char *bad = has_two_ends(range) ? fl_json_get_string(range, "bad") : built;

    if (!fl_is_whole_hash(bad))
        return NULL;
    if (!moves || !has_two_ends(range))
        return json_pack("{s:s, s:s, s:s, s:[]}", "name", name, "good", bad, "bad", bad, "commits");
    return json_pack("{s:s, s:O, s:s, s:o}", "name", name, "good", json_object_get(range, "good"),
                     "bad", bad, "commits",
                     given != NULL
                         ? json_incref(json_object_get(given, "commits"))
                         : fl_read_range_graph(self->store, self->cause, self->ordinal, name));
}

/* Those of SOURCES, and any other that a person gave a range for. */
static json_t *
list_legs(const FlQuestion *self, const json_t *sources, const json_t *ranges, const char *only)
{
    g_autoptr(json_t) all = json_copy((json_t *)sources);
    json_t *legs = json_array();
    json_t *item = NULL;
    gsize i = 0;

    json_array_foreach (ranges, i, item)
        if (fl_json_find(all, "repo", fl_json_get_string(item, "repo")) == NULL)
            json_array_append(all, item);
    json_array_foreach (all, i, item) {
        const char *name = fl_json_get_string(item, "repo");
        json_t *leg =
            dup_leg(self, name, fl_json_get_string(item, "commit"),
                    fl_json_find(ranges, "repo", name), only == NULL || g_str_equal(name, only));

        if (leg != NULL)
            json_array_append_new(legs, leg);
    }
    return legs;
}

json_t *
fl_question_dup_plan(const FlQuestion *self, const json_t *build, const json_t *ranges,
                     const char *only)
{
    gint64 id = fl_json_get_integer(build, "id");
    g_autoptr(json_t) sources = fl_read_build_sources(self->store, id);
    g_autoptr(json_t) legs = list_legs(self, sources, ranges, only);
    const char *home =
        only ?: fl_json_get_string(json_array_get(sources, 0) ?: json_array_get(ranges, 0), "repo");

    if (home == NULL || fl_json_find(legs, "name", home) == NULL)
        return NULL;
    return json_pack(
        "{s:O, s:O, s:o, s:s, s:O, s:o, s:b}", "site", json_object_get(build, "site"),
        "configuration", json_object_get(build, "name"), "setup",
        fl_dup_build_setup(self->store, id, sources), "home", home, "repos", legs, "changes",
        only != NULL ? json_array() : fl_incident_list_flips(self->incident), "compared",
        ranges == NULL && fl_json_get(self->incident, "compared_with") != NULL);
}

gboolean
fl_question_fits(const FlQuestion *self, gint64 build, const json_t *plan)
{
    g_autoptr(json_t) sources = fl_read_build_sources(self->store, build);
    g_autoptr(json_t) legs = list_legs(self, sources, NULL, NULL);
    g_autoptr(json_t) flips = fl_incident_list_flips(self->incident);

    return json_equal(legs, json_object_get(plan, "repos")) &&
           json_equal(flips, json_object_get(plan, "changes"));
}

static void
add_once(json_t *list, const char *text)
{
    if (text != NULL && *text != '\0' && !fl_json_holds(list, text))
        json_array_append_new(list, json_string(text));
}

json_t *
fl_dup_task(const json_t *failures)
{
    const json_t *first = json_array_get(failures, 0);
    gboolean in_build = fl_json_get_string(first, "test") == NULL;
    gboolean in_configure =
        g_strcmp0(fl_json_get_string(first, "status"), "configure-error") == 0 ||
        fl_json_get_integer(first, "step") == FL_PART_CONFIGURE;
    const char *early = in_configure ? "configure" : "build";
    json_t *tests = json_array();
    json_t *targets = json_array();

    for (gsize i = 0; i < MIN(json_array_size(failures), TESTS_PER_CAUSE); i++) {
        const json_t *failure = json_array_get(failures, i);
        g_autofree char *program = fl_setup_dup_target(fl_json_get_string(failure, "command"));

        add_once(tests, in_build ? NULL : fl_json_get_string(failure, "test"));
        add_once(targets, in_build ? fl_json_get_string(failure, "target") : program);
    }
    return json_pack("{s:s, s:o, s:o, s:o*}", "step", in_build ? early : "test", "tests", tests,
                     "targets", targets, "warning",
                     is_warning(first) ? json_pack("{s:O?}", "source", fl_json_get(first, "file"))
                                       : NULL);
}
