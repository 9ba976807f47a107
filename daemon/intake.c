#include "daemon/intake.h"

#include <string.h>

#include "classifiers/builds/names.h"
#include "daemon/staging.h"
#include "schema/projects.h"
#include "schema/records/error.h"
#include "schema/sources.h"

#define PROJECT_NAME_LIMIT 200

struct FlIntake {
    FlStore *store;
    char *project_name;
    gint64 project;
    gboolean news;
    char *gate_run;
    FlNames *names;
    FlRedactor *redactor;
    GHashTable *tests; /* a name to its id, for tests without a subproject */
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
    self->tests = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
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
    g_free(self->project_name);
    g_free(self->gate_run);
    g_clear_pointer(&self->names, fl_names_free);
    g_clear_pointer(&self->redactor, fl_redactor_free);
    g_hash_table_unref(self->tests);
    g_array_unref(self->builds);
    g_free(self);
}

/* After a transaction that failed, the ids that it handed out are void. */
static void
forget_ids(FlIntake *self)
{
    g_hash_table_remove_all(self->tests);
    self->project = fl_store_find_project(self->store, self->project_name);
    fl_store_check(self->store, NULL);
}

static gboolean
commit(FlIntake *self, GError **error)
{
    if (fl_store_commit(self->store, error))
        return TRUE;
    forget_ids(self);
    g_prefix_error(error, "cannot write to the database: ");
    return FALSE;
}

static gboolean
open_part(FlIntake *self, FlStaging *staging, FlPart *part, const FlIdentity *identity,
          const char *hash, GError **error)
{
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func((GDestroyNotify)fl_packed_log_free);

    for (guint i = 0; i < part->notes->len; i++) {
        const FlNote *note = g_ptr_array_index(part->notes, i);
        g_autoptr(GBytes) text = g_bytes_new_static(note->text, strlen(note->text));

        g_ptr_array_add(notes, fl_packed_log_new(text));
    }
    fl_store_begin(self->store);
    if (self->project == 0)
        self->project = fl_store_add_project(self->store, self->project_name);
    staging->project = self->project;
    staging->configuration =
        fl_store_add_configuration(self->store, self->project, identity->site, identity->name);
    staging->build = fl_store_add_build(self->store, self->project, part, staging->configuration);
    staging->part = fl_store_open_part(self->store, part, hash);
    for (guint i = 0; i < notes->len; i++)
        fl_store_add_note(self->store, staging->part, i,
                          ((FlNote *)g_ptr_array_index(part->notes, i))->name,
                          g_ptr_array_index(notes, i));
    return commit(self, error);
}

typedef struct {
    gint64 build;
    gint64 part;
    gboolean hidden; /* else it was stored before */
} Staged;

/* Writes all of PART, hidden. Nothing here waits for the disk: publishing it does. */
static gboolean
stage(FlIntake *self, FlPart *part, Staged *staged, GError **error)
{
    g_autofree char *hash = fl_part_dup_hash(part);

    fl_redact_part(self->redactor, part);
    self->parts_read++;
    staged->build = fl_store_find_build(self->store, self->project, part);
    staged->part = fl_store_find_part(self->store, staged->build, part->kind, hash);
    staged->hidden = staged->part == 0;
    if (!staged->hidden)
        return TRUE;

    g_autoptr(FlIdentity) identity =
        fl_names_identify(self->names, part->site, part->name,
                          part->group ?: fl_stamp_get_group(part->stamp), part->change_id);
    g_autoptr(GHashTable) newer_passes = NULL;
    FlStaging staging = {self->store, self->redactor, self->tests,
                         .time = part->start ?: fl_stamp_get_time(part->stamp)};

    fl_store_set_durable(self->store, FALSE);

    gboolean written = open_part(self, &staging, part, identity, hash, error);

    if (written && part->kind == FL_PART_TEST && !identity->is_request)
        staging.newer_passes = newer_passes =
            fl_store_list_newer_passes(self->store, staging.configuration, staging.time);
    written = written && fl_staging_write(&staging, part, error);
    if (!written)
        forget_ids(self);
    fl_store_set_durable(self->store, TRUE);
    staged->build = staging.build;
    staged->part = staging.part;
    self->parts_stored += written;
    return written;
}

static void
note_build(FlIntake *self, gint64 build)
{
    for (guint i = self->builds->len; i-- > 0;) {
        if (g_array_index(self->builds, gint64, i) == build)
            return;
    }
    g_array_append_val(self->builds, build);
}

void
fl_intake_set_gate_run(FlIntake *self, const char *run)
{
    g_free(self->gate_run);
    self->gate_run = g_strdup(run);
}

static void
set_apart(FlPart *part, const char *run)
{
    g_autofree char *stamp = part->stamp;

    part->stamp = g_strconcat(stamp, FL_GATE_MARK, run, NULL);
    g_free(part->group);
    part->group = g_strdup("Pull Request");
}

gboolean
fl_intake_take_part(FlPart *part, gpointer intake, GError **error)
{
    g_autoptr(FlPart) owned = part;
    FlIntake *self = intake;
    Staged staged = {0};

    if (self->gate_run != NULL)
        set_apart(owned, self->gate_run);
    if (!stage(self, owned, &staged, error))
        return FALSE;
    note_build(self, staged.build);
    if (!staged.hidden)
        return TRUE;
    fl_store_begin(self->store);
    fl_store_publish_part(self->store, staged.part, staged.build, self->news);
    return commit(self, error);
}

gboolean
fl_intake_replace_pulled(FlIntake *self, GPtrArray *parts, const char *server, gint64 cdash_id,
                         const char *fingerprint, GError **error)
{
    g_autofree Staged *staged = g_new0(Staged, parts->len);
    g_autoptr(GArray) kept = g_array_new(FALSE, FALSE, sizeof(gint64));

    for (guint i = 0; i < parts->len; i++) {
        if (!stage(self, g_ptr_array_index(parts, i), &staged[i], error))
            return FALSE;
    }
    fl_store_begin(self->store);
    for (guint i = 0; i < parts->len; i++) {
        if (staged[i].hidden)
            staged[i].part =
                fl_store_publish_part(self->store, staged[i].part, staged[i].build, self->news);
        g_array_append_val(kept, staged[i].part);
    }
    if (parts->len > 0)
        fl_store_replace_pulled_parts(self->store, staged[0].build, kept);
    fl_store_record_pull(self->store, self->project, server, cdash_id, fingerprint);
    return commit(self, error);
}

gboolean
fl_intake_wants_passing_log(FlIntake *self, const char *site, const char *build, const char *test)
{
    site = fl_redactor_get_name(self->redactor, site);
    build = fl_redactor_get_name(self->redactor, build);
    test = fl_redactor_get_name(self->redactor, test);
    if (!fl_store_has_failed(self->store, self->project, test))
        return FALSE;

    g_autoptr(FlIdentity) identity = fl_names_identify(self->names, site, build, NULL, NULL);

    return !identity->is_request && !fl_store_has_passing_log(self->store, self->project,
                                                              identity->site, identity->name, test);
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
