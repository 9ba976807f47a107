#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "collectors/cdash/address.h"
#include "daemon/cli/command.h"
#include "daemon/client/upload.h"
#include "daemon/config/config.h"
#include "daemon/intake/mirrors.h"
#include "daemon/intake/staging.h"
#include "daemon/notify/notify.h"
#include "daemon/pipeline/pipeline.h"
#include "daemon/service/roster.h"
#include "daemon/system/dates.h"
#include "daemon/system/lock.h"
#include "daemon/system/secret.h"
#include "daemon/trackers/round.h"
#include "schema/conclusions/causes.h"
#include "schema/conclusions/editions.h"
#include "schema/facts/projects.h"
#include "schema/open.h"
#include "schema/records/error.h"

#define BAR_WIDTH 24

typedef struct {
    char *database;
    char *config_file;
    GStrv repos;
    char *since;
    char *time;
    char *server;
    char *token_file;
    gboolean dry_run;
    gboolean quiet;
    FlSource source; /* what every argument has in common */
    GStrv locations;
    FlDefaults *defaults;
    gboolean failed;
} Ingest;

static void
ingest_clear(Ingest *self)
{
    g_free(self->database);
    g_free(self->config_file);
    g_strfreev(self->repos);
    g_free(self->since);
    g_free(self->time);
    g_free(self->server);
    g_free(self->token_file);
    fl_source_clear(&self->source);
    g_strfreev(self->locations);
    g_clear_pointer(&self->defaults, fl_defaults_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Ingest, ingest_clear)

static gboolean
parse(Ingest *self, int argc, char **argv, GError **error)
{
    FlSource *source = &self->source;
    // clang-format off
    const GOptionEntry options[] = {
        FL_DATABASE_OPTIONS(&self->database, &self->config_file),
        {"project", 0, 0, G_OPTION_ARG_STRING, &source->project,
         "The project (default for CDash: the one in the address)", "NAME"},
        {"repo", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &self->repos,
         "A git repository, by path or URL; the first is the base one", "[NAME=]PATH"},
        {"to", 0, 0, G_OPTION_ARG_STRING, &self->server, "Send the files to a running daemon", "URL"},
        {"quiet", 'q', 0, G_OPTION_ARG_NONE, &self->quiet, "Print only what went wrong", NULL},
        {"site", 0, 0, G_OPTION_ARG_STRING, &source->site, "The site, where a file names none", "NAME"},
        {"build", 0, 0, G_OPTION_ARG_STRING, &source->build,
         "The build's name, where a file has none or CMake's default", "NAME"},
        {"branch", 0, 0, G_OPTION_ARG_STRING, &source->branch,
         "The branch that was built, or that the pull request targets", "NAME"},
        {"revision", 0, 0, G_OPTION_ARG_STRING, &source->revision, "The commit that was built", "HASH"},
        {"time", 0, 0, G_OPTION_ARG_STRING, &self->time, "When the build started", "TIME"},
        {"group", 0, 0, G_OPTION_ARG_STRING, &source->group, "Its group, such as Nightly", "NAME"},
        {"change-id", 0, 0, G_OPTION_ARG_STRING, &source->change_id,
         "The pull request that it tested", "NUMBER"},
        {"build-url", 0, 0, G_OPTION_ARG_STRING, &source->url, "Its page in CI", "URL"},
        {"since", 0, 0, G_OPTION_ARG_STRING, &self->since,
         "Pull from CDash back to this date (default: 7d), and notify nobody", "DATE"},
        {"only-group", 0, 0, G_OPTION_ARG_STRING_ARRAY, &source->groups,
         "Pull only these build groups; repeatable", "GLOB"},
        {"only-build", 0, 0, G_OPTION_ARG_STRING_ARRAY, &source->builds,
         "Pull only these build names; repeatable", "GLOB"},
        {"dry-run", 0, 0, G_OPTION_ARG_NONE, &self->dry_run,
         "Say how much would be pulled from CDash, and store nothing", NULL},
        {"token-file", 0, 0, G_OPTION_ARG_FILENAME, &self->token_file,
         "The server's token (default: $FAULTLINE_CDASH_TOKEN; with --to, $FAULTLINE_TOKEN)", "FILE"},
        {"proxy", 0, 0, G_OPTION_ARG_STRING, &source->proxy, "The proxy (default: $https_proxy)", "URL"},
        {"ca-file", 0, 0, G_OPTION_ARG_FILENAME, &source->ca_file, "Certificates to trust", "FILE"},
        {"parallel", 0, 0, G_OPTION_ARG_INT, &source->parallel, "Requests at a time (default: 4)", "N"},
        {"timeout", 0, 0, G_OPTION_ARG_INT, &source->timeout,
         "Give up on a silent server (default: 120)", "SECONDS"},
        {"attempts", 0, 0, G_OPTION_ARG_INT, &source->attempts, "Tries per request (default: 4)", "N"},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &self->locations, NULL, NULL},
        {NULL},
    };
    // clang-format on

    return fl_command_parse(&fl_command_ingest, options, &argc, &argv, error) &&
           (self->since == NULL || fl_parse_time(self->since, &source->since, error)) &&
           (self->time == NULL || fl_parse_time(self->time, &source->time, error));
}

static char *
dup_cdash_project(const char *url)
{
    g_autoptr(GUri) uri =
        g_uri_parse(url, G_URI_FLAGS_ENCODED_QUERY | G_URI_FLAGS_PARSE_RELAXED, NULL);
    g_autoptr(GHashTable) query = uri != NULL ? g_uri_parse_params(g_uri_get_query(uri) ?: "", -1,
                                                                   "&", G_URI_PARAMS_WWW_FORM, NULL)
                                              : NULL;

    return query != NULL ? g_strdup(g_hash_table_lookup(query, "project")) : NULL;
}

/* A round reads the configuration's sources as they are written there. */
static gboolean
check_round(const Ingest *self, GError **error)
{
    const FlSource *source = &self->source;

    if (self->config_file == NULL || self->server != NULL)
        return fl_fail(error, FL_ERROR_USAGE,
                       "name a file, a folder or an address, or give --config");
    if (self->repos != NULL && source->project == NULL)
        return fl_fail(error, FL_ERROR_USAGE, "--repo needs --project");
    if (self->dry_run || self->since || self->time || self->token_file || source->site ||
        source->build || source->revision || source->branch || source->group || source->change_id ||
        source->url || source->groups || source->builds || source->proxy || source->ca_file ||
        source->parallel || source->timeout || source->attempts)
        return fl_fail(error, FL_ERROR_USAGE,
                       "options such as --since, --site and --dry-run are for a file or an address "
                       "named here, not for the configuration's sources");
    return TRUE;
}

static gboolean
check(Ingest *self, GError **error)
{
    FlSource *source = &self->source;

    if (source->parallel < 0 || source->parallel > 32 || source->timeout < 0 ||
        source->attempts < 0)
        return fl_fail(error, FL_ERROR_USAGE,
                       "--parallel is from 1 to 32; --timeout and --attempts cannot be negative");
    if (self->locations == NULL)
        return check_round(self, error);
    if (self->server != NULL && (self->database != NULL || self->config_file != NULL))
        return fl_fail(error, FL_ERROR_USAGE, "give --to or a database, not both");
    for (char **location = self->locations; *location != NULL; location++) {
        gboolean is_cdash = fl_cdash_is_url(*location);

        if (is_cdash && source->project == NULL)
            source->project = dup_cdash_project(*location);
        if (self->dry_run && !is_cdash)
            return fl_fail(error, FL_ERROR_USAGE, "--dry-run is for CDash addresses only");
        if (is_cdash && source->branch != NULL)
            return fl_fail(error, FL_ERROR_USAGE,
                           "--branch is for files; the branch of a build on CDash follows from its "
                           "revision");
        if (self->server != NULL && fl_is_url(*location))
            return fl_fail(error, FL_ERROR_USAGE,
                           "--to sends files; for an address, give the daemon a source");
    }
    return fl_command_require(source->project, "--project", error);
}

static void
report(Ingest *self, GError **problem)
{
    g_autoptr(GError) error = g_steal_pointer(problem);
    g_auto(GStrv) lines = g_strsplit(error->message, "\n", -1);

    for (char **line = lines; *line != NULL; line++)
        g_message("%s", *line);
    self->failed = TRUE;
}

static void
draw_progress(const FlCdashProgress *progress, gpointer data)
{
    guint filled = BAR_WIDTH * progress->builds_done / MAX(progress->builds_due, 1);
    g_autofree char *bar = g_strnfill(filled, '#');

    (void)fprintf(stderr, "\r\033[K[%-*s] day %u of %u, build %u of %u", BAR_WIDTH, bar,
                  progress->days_done, progress->days, progress->builds_done, progress->builds_due);
}

/* The environment's token is for CDash, and never goes to another kind of address. */
static gboolean
choose_location(Ingest *self, const char *location, GError **error)
{
    const char *variable = self->server != NULL        ? "FAULTLINE_TOKEN"
                           : fl_cdash_is_url(location) ? "FAULTLINE_CDASH_TOKEN"
                                                       : "";
    g_autofree char *token = fl_secret_dup_token(self->token_file, variable, error);

    if (token == NULL)
        return FALSE;
    g_free(self->source.location);
    g_free(self->source.token);
    self->source.location = g_strdup(location);
    self->source.token = *token != '\0' ? g_steal_pointer(&token) : NULL;
    return TRUE;
}

static void
send_files(Ingest *self)
{
    g_autoptr(GError) problem = NULL;
    g_autoptr(json_t) builds = json_array();
    FlUpload upload = {self->server, self->defaults, .builds = builds};

    for (char **location = self->locations; *location != NULL; location++) {
        if (!choose_location(self, *location, &problem) ||
            !fl_upload(&self->source, &upload, &problem))
            report(self, &problem);
    }
    if (upload.sent > 0 && !fl_upload_finish(&self->source, &upload, &problem))
        report(self, &problem);
    if (!self->quiet)
        printf("Sent %d file%s.\n", upload.sent, upload.sent == 1 ? "" : "s");
}

static void
read_source(Ingest *self, const FlSource *source, FlRound *round)
{
    g_autoptr(GError) problem = NULL;

    fl_source_collect(source, round, &problem);
    if (round->progress != NULL && fl_cdash_is_url(source->location))
        (void)fputs("\r\033[K", stderr);
    if (problem != NULL)
        report(self, &problem);
    else if (round->dry_run)
        printf("Would pull %u of %u builds over %u days, in about %" G_GUINT64_FORMAT
               " requests.\n",
               round->pulled.builds_due, round->pulled.builds, round->pulled.days,
               round->pulled.requests);
}

static void
read_sources(Ingest *self, const FlConfig *config, FlRound *round)
{
    g_autoptr(GError) problem = NULL;

    for (guint i = 0; self->locations == NULL && i < config->sources->len; i++)
        read_source(self, &g_array_index(config->sources, FlSource, i), round);
    for (char **location = self->locations; location != NULL && *location != NULL; location++) {
        gboolean chosen = choose_location(self, *location, &problem);
        g_autoptr(GStrvBuilder) paths = g_strv_builder_new();

        while (!fl_is_url(*location) && location[1] != NULL && !fl_is_url(location[1]))
            g_strv_builder_add(paths, *++location);
        g_strfreev(self->source.more_paths);
        self->source.more_paths = g_strv_builder_end(paths);
        if (chosen)
            read_source(self, &self->source, round);
        else
            report(self, &problem);
    }
}

static void
print_summary(const Ingest *self, const FlRound *round)
{
    FlStore *store = round->store;

    fl_store_use_live_edition(store, fl_store_find_project(store, self->source.project));

    gint64 active = fl_store_count_active_causes(store);
    g_autofree char *database = g_shell_quote(self->database ?: fl_store_get_path(store));

    printf("Read %d part%s, %d new. %s has %" G_GINT64_FORMAT " active cause%s.\n",
           round->parts_read, round->parts_read == 1 ? "" : "s", round->parts_stored,
           self->source.project, active, active == 1 ? "" : "s");
    if (isatty(STDOUT_FILENO) && active > 0)
        printf("See them with `faultline causes --db %s` or `faultline serve --db %s`.\n", database,
               database);
}

/* A silent server is waited for only once the rest has been classified and told. */
static gboolean
fetch_and_classify(Ingest *self, FlStore *store, FlNotify *notify, GError **error)
{
    g_autoptr(FlMirrors) mirrors = fl_mirrors_new(store);
    g_autoptr(GError) problem = NULL;
    gint64 project =
        self->locations != NULL ? fl_store_find_project(store, self->source.project) : 0;

    if (!fl_staging_clean_up(store, &problem) || !fl_mirrors_request(mirrors, project, &problem))
        report(self, &problem);
    for (gboolean patient = FALSE; !patient || fl_mirrors_is_busy(mirrors); patient = TRUE) {
        if (!fl_mirrors_wait(mirrors, patient, &problem))
            report(self, &problem);
        if (!fl_classify(fl_store_get_path(store), project, FALSE, error))
            return FALSE;
        if (!fl_notify_run_once(notify, &problem))
            report(self, &problem);
    }
    return TRUE;
}

static void
keep_issues(Ingest *self, const FlConfig *config, FlStore *store)
{
    for (guint i = 0; i < config->trackers->len; i++) {
        FlIssueRound round = {config->trackers->pdata[i], store, config->public_url};
        g_autoptr(GError) problem = NULL;

        if ((self->locations == NULL ||
             g_str_equal(round.settings->project, self->source.project)) &&
            !fl_issue_round_run(&round, &problem))
            report(self, &problem);
    }
}

static gboolean
store_and_classify(Ingest *self, const FlConfig *config, FlStore *store, FlLock **round_lock,
                   GError **error)
{
    g_autoptr(FlNotify) notify = self->dry_run ? NULL
                                               : fl_notify_new(config->notifiers, config->database,
                                                               config->public_url, error);
    gboolean watched = !self->quiet && isatty(STDERR_FILENO);
    FlRound round = {store, NULL, self->locations != NULL ? self->defaults : NULL, self->dry_run,
                     watched ? draw_progress : NULL};

    if (!self->dry_run && (notify == NULL || !fl_roster_record(config, FALSE, store, error)))
        return FALSE;
    read_sources(self, config, &round);
    if (self->dry_run)
        return TRUE;
    /* Neither a long fetch nor a slow receiver may keep the next round out. */
    g_clear_pointer(round_lock, fl_lock_free);
    if (!fetch_and_classify(self, store, notify, error))
        return FALSE;
    keep_issues(self, config, store);
    if (!self->quiet && self->locations != NULL)
        print_summary(self, &round);
    return TRUE;
}

/* A dry run only looks at the database, and with none to look at uses an empty one. */
static FlStore *
open_store(const Ingest *self, const FlConfig *config, GError **error)
{
    if (!self->dry_run)
        return fl_config_open_store(config, error);
    if (g_file_test(config->database, G_FILE_TEST_EXISTS))
        return fl_config_open_existing(config, error);
    return fl_store_new(FL_IN_MEMORY, FALSE, error);
}

static gboolean
ingest(Ingest *self, GError **error)
{
    g_autoptr(FlConfig) config = fl_config_new(self->config_file, error);

    if (config == NULL || (self->source.project != NULL &&
                           !fl_config_add_project(config, self->source.project,
                                                  (const char *const *)self->repos, error)))
        return FALSE;
    fl_config_choose_database(config, self->database);

    g_autoptr(FlStore) store = open_store(self, config, error);
    g_autoptr(GError) refusal = NULL;
    g_autoptr(FlLock) lock =
        store != NULL && self->locations == NULL ? fl_lock_try(store, "round", &refusal) : NULL;

    /* The round before is still at work, and will bring in what this one would. */
    if (g_error_matches(refusal, G_IO_ERROR, G_IO_ERROR_BUSY)) {
        if (!self->quiet && isatty(STDERR_FILENO))
            g_message("another round is running");
        return TRUE;
    }
    if (refusal != NULL)
        g_propagate_error(error, g_steal_pointer(&refusal));
    else if (store != NULL)
        return store_and_classify(self, config, store, &lock, error);
    return FALSE;
}

static int
run(int argc, char **argv, GError **error)
{
    g_auto(Ingest) self = {0};
    g_auto(GStrv) environment = g_get_environ();

    if (!parse(&self, argc, argv, error) || !check(&self, error))
        return FL_EXIT_FAILURE;
    /* The checkout gives the revision of files that name none. */
    self.defaults = fl_defaults_new(
        environment, self.repos != NULL ? fl_split_repo_option(self.repos[0], NULL) : ".");
    if (self.server != NULL)
        send_files(&self);
    else if (!ingest(&self, error))
        return FL_EXIT_FAILURE;
    return self.failed ? FL_EXIT_FAILURE : 0;
}

const FlCommand fl_command_ingest = {
    "ingest",
    "[PATH|URL|-]...",
    "Store results from files, folders or CDash, and classify them",
    "  faultline ingest --project Solver --repo ~/src/solver build/Testing\n"
    "  faultline ingest --since 14d 'https://cdash.example.org/index.php?project=Solver'\n"
    "  faultline ingest --project Solver --to https://faultline.example.org junit.xml\n"
    "  faultline ingest --config faultline.yaml    # one round of its sources, for cron\n",
    run,
};
