#include "daemon/intake/intake.h"

#include <string.h>

#include "classifiers/builds/baseline.h"
#include "classifiers/builds/names.h"
#include "classifiers/causes/news.h"
#include "collectors/redact-records.h"
#include "daemon/intake/staging.h"
#include "daemon/system/dates.h"
#include "schema/conclusions/builds.h"
#include "schema/conclusions/editions.h"
#include "schema/conclusions/tasks.h"
#include "schema/decisions/issued.h"
#include "schema/facts/arrivals.h"
#include "schema/facts/parts.h"
#include "schema/facts/projects.h"
#include "schema/facts/sources.h"
#include "schema/facts/tests.h"
#include "schema/records/error.h"
#include "web/routes/results.h"

#define PROJECT_NAME_LIMIT 200

struct FlIntake {
    FlStore *store;
    char *project_name;
    gint64 project;
    gboolean news;
    char *gate_run;
    gboolean expects_more;
    gint64 round;
    FlNames *names;
    FlRedactor *redactor;
    FlStaging *staging; /* NULL while no part waits */
    GError *failure;    /* that dropped the parts which waited */
    GArray *builds;
    guint parts_read;
    guint parts_stored;
};

gboolean
fl_check_project_name(const char *name, GError **error)
{
    if (strlen(name) <= PROJECT_NAME_LIMIT && g_utf8_validate(name, -1, NULL) &&
        g_regex_match_simple("^(?!\\.+$)[^/\\\\[:cntrl:]]+\\z", name, 0, 0))
        return TRUE;
    return fl_fail(
        error, FL_ERROR_INVALID,
        "a project's name has 1 to %d bytes of text, without slashes or control characters",
        PROJECT_NAME_LIMIT);
}

FlIntake *
fl_intake_new(FlStore *store, const char *project, gboolean news, GError **error)
{
    g_autoptr(FlIntake) self = g_new0(FlIntake, 1);

    self->store = store;
    self->project_name = g_strdup(project);
    self->project = fl_store_find_project(store, project);
    self->news = news;
    self->builds = g_array_new(FALSE, FALSE, sizeof(gint64));

    g_autoptr(json_t) settings = fl_store_dup_project(store, self->project);

    if (!fl_store_check(store, error) || !fl_check_project_name(project, error))
        return NULL;
    self->names = fl_names_new(fl_json_get(settings, "name_rules"), error);
    if (self->names != NULL)
        self->redactor = fl_redactor_new(fl_json_get(settings, "redact_patterns"), error);
    return self->redactor != NULL ? g_steal_pointer(&self) : NULL;
}

void
fl_intake_free(FlIntake *self)
{
    g_clear_pointer(&self->staging, fl_staging_free);
    g_clear_error(&self->failure);
    g_free(self->project_name);
    g_free(self->gate_run);
    g_clear_pointer(&self->names, fl_names_free);
    g_clear_pointer(&self->redactor, fl_redactor_free);
    g_array_unref(self->builds);
    g_free(self);
}

void
fl_intake_set_gate_run(FlIntake *self, const char *run)
{
    g_free(self->gate_run);
    self->gate_run = g_strdup(run);
}

void
fl_intake_expect_more(FlIntake *self, gint64 round)
{
    self->expects_more = TRUE;
    self->round = round;
}

static void
set_apart(FlPart *part, const char *run)
{
    g_autofree char *stamp = part->stamp;

    part->stamp = g_strconcat(stamp, FL_GATE_MARK, run, NULL);
    g_free(part->group);
    part->group = g_strdup("Pull Request");
}

static FlIdentity *
identify(const FlIntake *self, const FlPart *part)
{
    return fl_names_identify(self->names, part->site, part->name,
                             part->group ?: fl_stamp_get_group(part->stamp), part->change_id);
}

/* A branch that the user named comes as both ref and base, and only one of them is true. */
static void
choose_ref_or_base(const FlIntake *self, FlPart *part)
{
    g_autoptr(FlIdentity) identity = part->base != NULL ? identify(self, part) : NULL;
    g_autofree char *target = g_strconcat("refs/heads/", part->base, NULL);

    if (identity == NULL || !identity->is_request)
        g_clear_pointer(&part->base, g_free);
    else if (g_strcmp0(part->ref, target) == 0)
        g_clear_pointer(&part->ref, g_free);
}

/* As in fl_store_find_build(). */
static char *
dup_line(const FlIntake *self, const FlPart *part)
{
    g_autoptr(FlIdentity) identity =
        part->ref != NULL || part->change_id != NULL ? identify(self, part) : NULL;

    if (identity != NULL && identity->is_request)
        return g_strdup(identity->request ?: "");
    return g_strdup(part->ref ?: "");
}

gboolean
fl_intake_take_part(FlPart *part, gpointer intake, GError **error)
{
    FlIntake *self = intake;

    if (self->gate_run != NULL)
        set_apart(part, self->gate_run);

    char *hash = fl_part_dup_hash(part);

    choose_ref_or_base(self, part);
    fl_redact_part(self->redactor, part);

    g_autofree char *line = dup_line(self, part);
    gint64 build = fl_store_find_build(self->store, self->project, part, line);
    gint64 stored = fl_store_find_part(self->store, build, part->kind, hash);
    g_autoptr(GError) failure = NULL;

    self->parts_read++;
    self->staging =
        self->staging ?: fl_staging_new(self->store, self->project_name, self->redactor);
    if (fl_staging_add(self->staging, part, hash, stored, &failure))
        return TRUE;
    g_clear_pointer(&self->staging, fl_staging_free);
    self->failure = self->failure ?: g_error_copy(failure);
    g_propagate_error(error, g_steal_pointer(&failure));
    return FALSE;
}

gboolean
fl_intake_is_full(const FlIntake *self)
{
    return self->staging != NULL && fl_staging_is_full(self->staging);
}

/* What one transaction publishes. */
typedef struct {
    gint64 project;
    GArray *builds; /* of gint64, one for each part */
    GArray *parts;  /* likewise */
    guint stored;
} Publication;

static void
show_part(const FlIntake *self, gint64 project, const FlStagedPart *staged, gint64 build)
{
    const FlPart *part = staged->part;
    const char *group = part->group ?: fl_stamp_get_group(part->stamp);
    gint64 start = part->start ?: fl_stamp_get_time(part->stamp);
    g_autoptr(FlIdentity) identity = identify(self, part);

    fl_store_publish_part(self->store, staged->id, build);
    fl_store_show_build(self->store, build,
                        fl_store_issue_configuration_id(self->store, project, identity->site,
                                                        identity->name, FL_DEFAULT_BRANCH),
                        start, group);
    fl_store_add_build_task(self->store, project, build, self->news);
    if (self->expects_more && self->news && !identity->is_request)
        fl_store_open_build(self->store, build, self->round, fl_news_get_quiet_time(fl_now()));
}

static void
publish_part(const FlIntake *self, const FlStagedPart *staged, Publication *out)
{
    g_autofree char *line = dup_line(self, staged->part);
    gint64 build = fl_store_add_build(self->store, out->project, staged->part, line);
    gint64 twin = fl_store_find_part(self->store, build, staged->part->kind, staged->hash);

    for (guint i = 0; i < staged->tests->len; i++) {
        const FlNamedTest *test = &g_array_index(staged->tests, FlNamedTest, i);

        fl_store_publish_test(self->store, test->id, test->subproject, test->labels,
                              staged->part->start ?: fl_stamp_get_time(staged->part->stamp));
    }
    if (twin == 0)
        show_part(self, out->project, staged, build);
    else if (twin != staged->id)
        fl_store_drop_part(self->store, staged->id); /* another with its content got there first */

    gboolean warned = staged->warnings != NULL &&
                      fl_store_add_warnings(self->store, twin ?: staged->id, staged->warnings);

    if (twin != 0 && (fl_store_label_part(self->store, twin, staged->part) || warned))
        fl_store_add_build_task(self->store, out->project, build, self->news);
    out->stored += twin == 0;
    g_array_append_val(out->builds, build);
    g_array_append_vals(out->parts, twin != 0 ? &twin : &staged->id, 1);
}

static void
note_builds(FlIntake *self, const GArray *builds)
{
    for (guint i = 0; i < builds->len; i++) {
        guint known = self->builds->len;

        while (known > 0 &&
               g_array_index(self->builds, gint64, known - 1) != g_array_index(builds, gint64, i))
            known--;
        if (known == 0)
            g_array_append_val(self->builds, g_array_index(builds, gint64, i));
    }
}

/* The build on CDash whose pulled parts those that wait take the place of. */
typedef struct {
    const char *server;
    gint64 cdash_id;
    const char *fingerprint;
} Pull;

static gboolean
publish(FlIntake *self, const Pull *pull, GError **error)
{
    g_autoptr(FlStaging) staging = g_steal_pointer(&self->staging);
    g_autoptr(GArray) builds = g_array_new(FALSE, FALSE, sizeof(gint64));
    g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(gint64));

    if (self->failure != NULL) {
        g_propagate_error(error, g_steal_pointer(&self->failure));
        return FALSE;
    }
    if (staging == NULL && pull == NULL)
        return TRUE;
    fl_store_begin(self->store);

    Publication out = {fl_store_add_project(self->store, self->project_name), builds, parts};
    const GArray *staged = staging != NULL ? fl_staging_write(staging) : NULL;

    for (guint i = 0; staged != NULL && i < staged->len; i++)
        publish_part(self, &g_array_index(staged, FlStagedPart, i), &out);
    if (pull != NULL && builds->len > 0 &&
        fl_store_replace_pulled_parts(self->store, g_array_index(builds, gint64, 0), parts))
        fl_store_add_task(self->store, FL_TASK_BUILD, out.project,
                          g_array_index(builds, gint64, 0));
    if (pull != NULL)
        fl_store_record_pull(self->store, out.project, pull->server, pull->cdash_id,
                             pull->fingerprint);
    if (!fl_store_commit(self->store, error)) {
        g_prefix_error(error, "cannot write to the database: ");
        return FALSE;
    }
    self->project = out.project;
    self->parts_stored += out.stored;
    note_builds(self, builds);
    return TRUE;
}

gboolean
fl_intake_publish(FlIntake *self, GError **error)
{
    return publish(self, NULL, error);
}

gboolean
fl_intake_replace_pulled(FlIntake *self, GPtrArray *parts, const char *server, gint64 cdash_id,
                         const char *fingerprint, GError **error)
{
    while (parts->len > 0 && self->failure == NULL)
        fl_intake_take_part(g_ptr_array_steal_index(parts, 0), self, NULL);
    return publish(self, &(Pull){server, cdash_id, fingerprint}, error);
}

gboolean
fl_intake_wants_passing_log(FlIntake *self, const char *site, const char *build, gint64 start,
                            const char *test)
{
    gint64 id =
        fl_store_find_test(self->store, self->project, fl_redactor_get_name(self->redactor, test));

    if (!fl_store_has_failed(self->store, id))
        return FALSE;

    g_autoptr(FlIdentity) identity =
        fl_names_identify(self->names, fl_redactor_get_name(self->redactor, site),
                          fl_redactor_get_name(self->redactor, build), NULL, NULL);

    fl_store_use_live_edition(self->store, self->project);

    g_autoptr(GArray) builds = fl_store_list_builds(
        self->store,
        fl_store_find_configuration_id(self->store, self->project, identity->site, identity->name,
                                       FL_DEFAULT_BRANCH),
        FALSE);

    return !identity->is_request &&
           fl_baseline_would_be(&(FlRuns){builds, fl_dup_results, self->store}, start, id);
}

gint64
fl_intake_get_project(const FlIntake *self)
{
    return self->project;
}

const GArray *
fl_intake_get_builds(const FlIntake *self)
{
    return self->builds;
}

guint
fl_intake_count_parts(const FlIntake *self, gboolean new_only)
{
    return new_only ? self->parts_stored : self->parts_read;
}
