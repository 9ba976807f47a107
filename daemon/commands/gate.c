#include "daemon/cli/command.h"
#include "daemon/cli/output.h"
#include "daemon/gate/comment.h"
#include "daemon/gate/gated.h"
#include "daemon/gate/posting.h"
#include "daemon/gate/unstored.h"
#include "daemon/system/dates.h"
#include "daemon/system/folder.h"
#include "schema/open.h"
#include "schema/records/error.h"

#define DEFAULT_WAIT 600

typedef struct {
    FlBackendOptions where;
    FlSource source;
    char *time;
    char *request;
    GStrv build_ids;
    GStrv paths;
    gboolean no_store;
    gboolean json;
    gboolean comment;
    char *comment_name;
    char *tracker;
    int wait;
    FlBackend *backend;
    FlScreen *screen; /* for files that are read here */
} Gate;

static void
gate_clear(Gate *self)
{
    fl_backend_options_clear(&self->where);
    fl_source_clear(&self->source);
    g_free(self->time);
    g_free(self->request);
    g_free(self->comment_name);
    g_free(self->tracker);
    g_strfreev(self->build_ids);
    g_strfreev(self->paths);
    g_clear_pointer(&self->screen, fl_screen_free);
    g_clear_pointer(&self->backend, fl_backend_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Gate, gate_clear)

static gboolean
parse(Gate *self, int argc, char **argv, GError **error)
{
    FlSource *source = &self->source;
    // clang-format off
    const GOptionEntry options[] = {
        FL_BACKEND_OPTIONS(&self->where),
        {"json", 0, 0, G_OPTION_ARG_NONE, &self->json, "Print JSON in place of Markdown", NULL},
        {"change-id", 0, 0, G_OPTION_ARG_STRING, &source->change_id,
         "The pull request that the files are of (default: from CI)", "NUMBER"},
        {"site", 0, 0, G_OPTION_ARG_STRING, &source->site, "The site, where a file names none", "NAME"},
        {"build", 0, 0, G_OPTION_ARG_STRING, &source->build,
         "The build's name, where a file has none or CMake's default", "NAME"},
        {"branch", 0, 0, G_OPTION_ARG_STRING, &source->branch,
         "The branch that the files' pull request targets (default: from CI)", "NAME"},
        {"revision", 0, 0, G_OPTION_ARG_STRING, &source->revision,
         "The commit that was built; with --pull-request, judge only its builds", "HASH"},
        {"time", 0, 0, G_OPTION_ARG_STRING, &self->time, "When the build started", "TIME"},
        {"build-url", 0, 0, G_OPTION_ARG_STRING, &source->url, "Its page in CI", "URL"},
        {"no-store", 0, 0, G_OPTION_ARG_NONE, &self->no_store,
         "Keep nothing of the files; reading is then the only right needed", NULL},
        {"pull-request", 0, 0, G_OPTION_ARG_STRING, &self->request,
         "In place of files: the newest stored builds of this request", "NUMBER"},
        {"build-id", 0, 0, G_OPTION_ARG_STRING_ARRAY, &self->build_ids,
         "In place of files: a stored build; repeatable", "ID"},
        {"comment", 0, 0, G_OPTION_ARG_NONE, &self->comment,
         "Keep one comment on the request up to date", NULL},
        {"comment-name", 0, 0, G_OPTION_ARG_STRING, &self->comment_name,
         "The same, with a comment apart from those of other jobs", "NAME"},
        {"tracker", 0, 0, G_OPTION_ARG_STRING, &self->tracker,
         "Where to comment, with $FAULTLINE_TRACKER_TOKEN (default: from --config or CI)", "TYPE=URL"},
        {"wait", 0, 0, G_OPTION_ARG_INT, &self->wait,
         "How long the daemon may take to classify (default: 600)", "SECONDS"},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &self->paths, NULL, NULL},
        {NULL},
    };
    // clang-format on

    if (!fl_command_parse(&fl_command_gate, options, &argc, &argv, error) ||
        (self->time != NULL && !fl_parse_time(self->time, &source->time, error)))
        return FALSE;
    if ((self->paths != NULL) + (self->request != NULL) + (self->build_ids != NULL) != 1)
        return fl_fail(error, FL_ERROR_USAGE,
                       "give either result files (with --change-id), --pull-request or --build-id");
    self->comment |= self->comment_name != NULL;
    if (self->tracker != NULL && !self->comment)
        return fl_fail(error, FL_ERROR_USAGE, "--tracker is for --comment");
    if (g_strcmp0(self->request, "") == 0)
        return fl_fail(error, FL_ERROR_USAGE, "--pull-request is empty");
    for (char **path = self->paths; path != NULL && *path != NULL; path++) {
        if (fl_is_url(*path))
            return fl_fail(error, FL_ERROR_USAGE,
                           "ingest an address first, then give --pull-request; a daemon is --url");
    }
    source->ca_file = g_strdup(self->where.ca_file);
    return TRUE;
}

/* The verdict of HOLDER on the files' last push, once it has stored them. */
static json_t *
judge_files(Gate *self, FlBackend *holder, GError **error)
{
    if (holder->store != NULL) {
        self->screen = fl_screen_new(self->backend, error);
        if (self->screen == NULL)
            return NULL;
    }

    g_autoptr(json_t) ids =
        fl_gated_store(holder, self->screen, &self->source, self->paths, self->wait, error);
    g_autoptr(GString) list = g_string_new(NULL);

    if (ids == NULL)
        return NULL;
    if (json_array_size(ids) == 0) {
        fl_fail(error, FL_ERROR_INVALID, "There are no results.");
        return NULL;
    }
    for (gsize i = 0; i < json_array_size(ids); i++) {
        if (i == 0 || !json_equal(json_array_get(ids, i), json_array_get(ids, i - 1)))
            g_string_append_printf(list, ",%" JSON_INTEGER_FORMAT,
                                   json_integer_value(json_array_get(ids, i)));
    }

    g_autoptr(json_t) params = json_pack("{s:s, s:b}", "builds", list->str + 1, "latest", TRUE);

    return fl_backend_get(holder, "gate", params, error);
}

static json_t *
judge_in_folder(Gate *self, const char *folder, GError **error)
{
    g_autofree char *path = g_build_filename(folder, "gate.db", NULL);
    g_autofree char *target = fl_gated_dup_target(&self->source);
    FlStore *store = fl_store_new(path, TRUE, error);

    if (store == NULL)
        return NULL;

    g_autoptr(FlBackend) scratch = fl_backend_new_for_store(store, self->backend->project);
    g_autoptr(json_t) alone = judge_files(self, scratch, error);

    return alone != NULL ? fl_unstored_judge(self->backend, scratch, fl_json_get(alone, "builds"),
                                             target, error)
                         : NULL;
}

/* A database of their own tells the files' attempts, outages and unbuilt tests, as it would in
 * the project's. */
static json_t *
judge_unstored_files(Gate *self, GError **error)
{
    g_autofree char *folder = g_dir_make_tmp("faultline-XXXXXX", error);

    if (folder == NULL)
        return NULL;

    json_t *judgement = judge_in_folder(self, folder, error);

    fl_remove_folder(folder);
    return judgement;
}

static json_t *
judge(Gate *self, GError **error)
{
    self->backend = fl_backend_new_for_project(&self->where, error);
    if (self->backend == NULL)
        return NULL;
    if (self->paths != NULL)
        return self->no_store ? judge_unstored_files(self, error)
                              : judge_files(self, self->backend, error);

    g_autofree char *ids = self->build_ids != NULL ? g_strjoinv(",", self->build_ids) : NULL;
    g_autoptr(json_t) params = json_pack("{s:s*, s:s*, s:s*}", "pull_request", self->request,
                                         "revision", self->source.revision, "builds", ids);

    return fl_backend_settle(self->backend, NULL, self->wait, error)
               ? fl_backend_get(self->backend, "gate", params, error)
               : NULL;
}

/* A message may quote a file, or its name. */
static json_t *
judge_problem(Gate *self, const GError *problem)
{
    g_autofree char *hidden = self->screen != NULL
                                  ? fl_screen_dup_text(self->screen, problem->message, NULL)
                                  : g_strdup(problem->message);
    const char *shown = hidden ?: "the daemon failed to hide the project's secrets; see its log";
    json_t *judgement = fl_judgement_new();

    g_message("%s", shown);
    fl_judgement_add_doubt(judgement, NULL, shown);
    return judgement;
}

/* A fork's job may have no right to comment, and its verdict stands all the same. */
static void
post_comment(const Gate *self, const json_t *judgement)
{
    FlPosting posting = {self->tracker, self->comment_name, self->request ?: self->source.change_id,
                         &self->where,
                         self->backend != NULL ? self->backend->project : self->where.project};
    g_autoptr(FlPage) page = fl_comment_new(judgement, self->backend);
    g_autoptr(GError) problem = NULL;

    if (self->comment_name != NULL)
        fl_page_write(page, FL_BLOCK_PARAGRAPH, "This is the verdict on $.", self->comment_name);
    if (!fl_posting_send(&posting, judgement, fl_page_finish(page), &problem))
        g_message("cannot comment on the request: %s", problem->message);
}

/* An error is printed as a judgement too, so that a job never posts an empty comment. */
static int
run(int argc, char **argv, GError **error)
{
    g_auto(Gate) self = {.wait = DEFAULT_WAIT};
    g_autoptr(GError) problem = NULL;

    if (!parse(&self, argc, argv, error))
        return FL_GATE_UNKNOWN;

    g_autoptr(json_t) judgement = judge(&self, &problem) ?: judge_problem(&self, problem);
    g_autoptr(FlPage) page = fl_comment_new(judgement, self.backend);
    gboolean printed =
        self.json ? fl_print_json(judgement, error) : fl_print_page(page, NULL, error);

    if (self.comment)
        post_comment(&self, judgement);
    return printed ? (int)fl_judgement_get_result(judgement) : FL_GATE_UNKNOWN;
}

const FlCommand fl_command_gate = {
    "gate",
    "[PATH|-]...",
    "Judge a pull request: exit 0, 1 for new failures, 2 if it cannot tell",
    "  faultline gate --db ci.db --change-id 812 build/Testing > comment.md\n"
    "  faultline gate --url https://faultline.example.org --no-store --json junit.xml\n"
    "  faultline gate --url https://faultline.example.org --pull-request 812 --comment\n",
    run,
};
