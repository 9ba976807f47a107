#include <stdio.h>

#include "classifiers/issues/text.h"
#include "daemon/cli/command.h"
#include "daemon/cli/lookup.h"
#include "daemon/pipeline/pipeline.h"
#include "daemon/trackers/round.h"
#include "schema/records/error.h"

/* A daemon looks for work each second, and a tracker answers within half a minute. */
#define PATIENCE (60 * G_TIME_SPAN_SECOND)
#define PAUSE (100 * G_TIME_SPAN_MILLISECOND)

typedef struct {
    FlBackendOptions where;
    gboolean dry_run;
    FlConfig *config; /* NULL unless this process is to talk to the trackers */
    FlBackend *backend;
} Issue;

static void
issue_clear(Issue *self)
{
    fl_backend_options_clear(&self->where);
    g_clear_pointer(&self->config, fl_config_free);
    g_clear_pointer(&self->backend, fl_backend_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Issue, issue_clear)

static gboolean
prepare(Issue *self, GError **error)
{
    self->backend = self->where.project != NULL ? fl_backend_new_for_project(&self->where, error)
                                                : fl_backend_new(&self->where, error);
    if (self->backend == NULL || self->where.config_file == NULL)
        return self->backend != NULL;
    self->config = fl_config_new(self->where.config_file, error);
    if (self->config == NULL || self->dry_run)
        return self->config != NULL;
    fl_config_choose_database(self->config, self->where.database);

    g_autoptr(FlStore) store = fl_config_open_store(self->config, error);

    return store != NULL && fl_classify(self->config->database, 0, FALSE, error);
}

static void
print_line(const char *line, gpointer count)
{
    ++*(guint *)count;
    puts(line);
}

/* PROJECT may be NULL, for all. With COUNT, each thing done is printed and counted. */
static gboolean
run_rounds(const Issue *self, const char *project, guint *count, GError **error)
{
    const GPtrArray *trackers = self->config->trackers;
    g_autoptr(GString) troubles = g_string_new(NULL);

    if (project != NULL ? fl_tracker_settings_find(trackers, project) == NULL : trackers->len == 0)
        return fl_fail(error, FL_ERROR_INVALID, "%s has no `tracker` for %s", self->config->file,
                       project ?: "any project");
    for (guint i = 0; i < trackers->len; i++) {
        FlIssueRound round = {
            trackers->pdata[i],   self->backend->store, self->config->public_url,
            .dry = self->dry_run, .waits = TRUE,        .say = count != NULL ? print_line : NULL,
            .data = count};
        g_autoptr(GError) problem = NULL;

        if ((project == NULL || g_str_equal(project, round.settings->project)) &&
            !fl_issue_round_run(&round, &problem))
            g_string_append_printf(troubles, "\n%s", problem->message);
    }
    return troubles->len == 0 || fl_fail(error, FL_ERROR_UNAVAILABLE, "%s", troubles->str + 1);
}

static gboolean
update(const Issue *self, GError **error)
{
    guint count = 0;

    if (!run_rounds(self, self->where.project, &count, error))
        return FALSE;
    if (count == 0 && self->dry_run)
        puts("There is nothing to do.");
    return TRUE;
}

static gboolean
print_draft(const Issue *self, const json_t *cause, GError **error)
{
    const json_t *triage = fl_json_get(cause, "triage");
    g_autofree char *path =
        g_strconcat("/causes/", fl_json_get_string(cause, "id"), "/report", NULL);
    g_autoptr(json_t) report = fl_backend_get(self->backend, path, NULL, error);

    if (report == NULL)
        return FALSE;

    g_autofree char *title = fl_issue_dup_title(fl_json_get_string(report, "title") ?: "");

    if (fl_json_get(triage, "issue") != NULL &&
        g_strcmp0(fl_json_get_string(triage, "issue_state"), "gone") != 0)
        puts("Would file nothing, since the cause has an issue.");
    else
        printf("Would file: %s\n\n%s", title, fl_json_get_string(report, "markdown") ?: "");
    return TRUE;
}

/* Waits until whoever has the token has filed it, or has failed to. */
static gboolean
await_link(const Issue *self, const char *id, GError **error)
{
    gint64 deadline = g_get_monotonic_time() + (self->backend->url != NULL ? PATIENCE : 0);

    for (;; g_usleep(PAUSE)) {
        g_autoptr(json_t) cause = fl_lookup_cause(self->backend, id, error);
        const json_t *triage = fl_json_get(cause, "triage");
        const char *url = fl_json_get_string(fl_json_get(triage, "issue"), "url");
        const char *problem = fl_json_get_string(triage, "issue_problem");

        if (cause == NULL)
            return FALSE;
        if (g_strcmp0(fl_json_get_string(triage, "issue_state"), "filing") != 0) {
            g_autofree char *shown =
                g_uri_escape_string(url ?: "", G_URI_RESERVED_CHARS_ALLOWED_IN_PATH "?#%", FALSE);

            return puts(shown) >= 0;
        }
        if (problem != NULL)
            return fl_fail(error, FL_ERROR_UNAVAILABLE,
                           "it is not filed yet, and will be tried again: %s", problem);
        if (g_get_monotonic_time() >= deadline) {
            g_message("it is asked for, and the daemon or the next round will file it");
            return TRUE;
        }
    }
}

static gboolean
file(const Issue *self, const char *typed, GError **error)
{
    g_autoptr(json_t) cause = fl_lookup_cause(self->backend, typed, error);

    if (cause == NULL || self->dry_run)
        return cause != NULL && print_draft(self, cause, error);

    const char *id = fl_json_get_string(cause, "id");
    g_autofree char *path = g_strconcat("/causes/", id, "/issue", NULL);
    g_autoptr(json_t) body = json_object();
    g_autoptr(json_t) triage = fl_backend_post(self->backend, path, body, error);
    g_autoptr(GError) trouble = NULL;

    if (triage == NULL)
        return FALSE;
    /* The trouble may be another issue's. This one's own is in its triage. */
    if (self->config != NULL &&
        !run_rounds(self, fl_json_get_string(cause, "project"), NULL, &trouble))
        g_message("%s", trouble->message);
    return await_link(self, id, error);
}

static int
run(int argc, char **argv, GError **error)
{
    g_auto(Issue) self = {0};
    const GOptionEntry options[] = {
        FL_BACKEND_OPTIONS(&self.where),
        {"dry-run", 0, 0, G_OPTION_ARG_NONE, &self.dry_run,
         "Print what would be done, and change nothing", NULL},
        {NULL},
    };

    if (!fl_command_parse(&fl_command_issue, options, &argc, &argv, error) ||
        (argc > 1
             ? !fl_command_expect_no_arguments(argc - 1, argv + 1, error)
             : !fl_command_require(self.where.config_file, "a cause's id or --config", error)) ||
        !prepare(&self, error))
        return FL_EXIT_FAILURE;
    return (argc > 1 ? file(&self, argv[1], error) : update(&self, error)) ? 0 : FL_EXIT_FAILURE;
}

const FlCommand fl_command_issue = {
    "issue",
    "[CAUSE]",
    "File a cause's issue, or bring every issue up to date",
    "  faultline issue --url https://faultline.example.org 3fa9    # prints the issue's address\n"
    "  faultline issue --config faultline.yaml 3fa9\n"
    "  faultline issue --config faultline.yaml --dry-run    # what a round would do\n",
    run,
};
