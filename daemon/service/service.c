#include "daemon/service/service.h"

#include <glib-unix.h>
#include <stdio.h>

#include "collectors/git/repo.h"
#include "daemon/intake/intake.h"
#include "daemon/intake/output.h"
#include "daemon/intake/redactor.h"
#include "daemon/service/roster.h"
#include "daemon/service/scheduler.h"
#include "daemon/system/dates.h"
#include "daemon/system/journal.h"
#include "daemon/system/memory.h"
#include "schema/facts/arrivals.h"
#include "schema/facts/projects.h"
#include "schema/read/builds.h"
#include "schema/records/error.h"
#include "web/http/access.h"
#include "web/http/server.h"

typedef struct {
    const FlServiceOptions *options;
    FlRulebook *rulebook;
    FlScheduler *scheduler;
    FlServer *server;
    FlConfig
        *reloaded; /* the server keeps the first configuration, and the scheduler has this one */
    const char *database;
    GMainLoop *loop;
    GError *error;
} Service;

/* The id in a Done.xml may be another server's, so the name that ctest gives goes first. */
static gboolean
close_build(FlStore *store, gint64 project, const FlSubmission *submission, gint64 id,
            GError **error)
{
    gint64 named = fl_read_build_id(store, submission->project, submission->site, submission->build,
                                    submission->stamp);

    fl_store_begin(store);
    fl_store_close_build(store, project, named ?: id);
    return fl_store_commit(store, error);
}

static gboolean
submit(FlStore *store, const FlSubmission *submission, GArray *builds, gpointer data,
       GError **error)
{
    const Service *service = data;
    g_autoptr(FlIntake) intake = fl_intake_new(store, submission->project, TRUE, error);
    gint64 done = 0;
    FlCollect collect = {
        .done = &done,
        .on_part = fl_intake_take_part,
        .data = intake,
        .site = submission->site,
        .build = submission->build,
        .revision = submission->revision,
        .branch = submission->branch,
        .ref = submission->ref,
        .base = submission->base,
        .stamp = submission->stamp,
        .group = submission->group,
        .change_id = submission->change_id,
        .url = submission->url,
    };

    if (intake == NULL)
        return FALSE;
    if (fl_intake_get_project(intake) == 0 && !submission->may_create)
        return fl_fail(error, FL_ERROR_NOT_FOUND, "there is no such project");
    if (submission->time != NULL && !fl_parse_time(submission->time, &collect.time, error)) {
        g_prefix_error(error, "time: ");
        return FALSE;
    }

    fl_intake_set_gate_run(intake, submission->gate_run);
    fl_intake_expect_more(intake, 0);

    gint64 project = fl_intake_get_project(intake);

    fl_scheduler_set_receiving(service->scheduler, project, TRUE);

    gboolean stored = fl_collect_fd(&collect, submission->fd, submission->name, error) &&
                      fl_intake_publish(intake, error) &&
                      (done == 0 || close_build(store, project, submission, done, error));

    g_array_append_vals(builds, fl_intake_get_builds(intake)->data,
                        fl_intake_get_builds(intake)->len);
    fl_scheduler_set_receiving(service->scheduler, project, FALSE);
    fl_scheduler_wake(service->scheduler);
    return stored;
}

static void
wake(gpointer data)
{
    fl_scheduler_wake(((Service *)data)->scheduler);
}

static FlRules *
dup_rules(gpointer data)
{
    return fl_rulebook_dup_current(((Service *)data)->rulebook);
}

static GBytes *
dup_redacted_name(FlRedactor *redactor, GBytes *bytes)
{
    g_autofree char *name = g_strndup(g_bytes_get_data(bytes, NULL) ?: "", g_bytes_get_size(bytes));
    const char *shown = fl_redactor_get_name(redactor, name);

    return g_str_equal(name, shown) ? g_bytes_ref(bytes) : g_bytes_new(shown, strlen(shown));
}

static GPtrArray *
redact(FlStore *store, const char *project, GPtrArray *texts, gboolean names, GError **error)
{
    g_autoptr(FlRedactor) redactor =
        fl_project_redactor_new(store, fl_store_find_project(store, project), error);

    if (redactor == NULL)
        return NULL;

    GPtrArray *shown = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);

    for (guint i = 0; i < texts->len; i++)
        g_ptr_array_add(shown, names ? dup_redacted_name(redactor, texts->pdata[i])
                                     : fl_redactor_apply_bytes(redactor, texts->pdata[i]));
    return shown;
}

static FlServer *
server_new(Service *service, const FlConfig *config, GError **error)
{
    FlServerHooks hooks = {submit, wake, dup_rules, redact, fl_intake_read_output, service};
    FlServerOptions options = {
        .listen = config->listen ?: FL_DEFAULT_LISTEN,
        .database = config->database,
        .auth_required = config->auth_required,
        .public_url = config->public_url,
        .hosts = (const char *const *)config->hosts,
        .trusted_proxies = (const char *const *)config->proxy_addresses,
        .user_header = config->proxy_user_header,
        .proxy_account = config->proxy_runs_as,
        .proxy_scopes = (const char *const *)config->proxy_scopes,
        .body_limit = config->body_limit,
        .idle_seconds = (guint)config->idle_seconds,
        .notice = service->options->notice,
    };

    return fl_server_new(&options, &hooks, error);
}

static FlConfig *
reconfigure(const Service *service, GError **error)
{
    g_autoptr(FlConfig) config = service->options->configure(service->options->data, error);

    if (config == NULL)
        return NULL;
    fl_config_choose_database(config, service->database);

    g_autoptr(FlStore) store = fl_config_open_store(config, error);

    if (store == NULL || !fl_rulebook_adopt(service->rulebook, store, error))
        return NULL;
    return g_steal_pointer(&config);
}

/* No job is running, so none can bring back a source or a notifier that has just been retired. */
static gboolean
start_jobs(const Service *service, const FlConfig *config, GError **error)
{
    g_autoptr(FlStore) store = fl_config_open_existing(config, error);

    return store != NULL && fl_roster_record(config, TRUE, store, error) &&
           fl_scheduler_start(service->scheduler, config, fl_server_get_url(service->server),
                              error);
}

static gboolean
on_reload(gpointer data)
{
    Service *service = data;
    g_autoptr(GError) error = NULL;
    FlConfig *config = reconfigure(service, &error);

    if (config == NULL) {
        g_warning("the configuration and the rules stay as they were:\n%s", error->message);
        return G_SOURCE_CONTINUE;
    }
    fl_scheduler_stop(service->scheduler);
    g_clear_pointer(&service->reloaded, fl_config_free);
    service->reloaded = config;
    if (start_jobs(service, config, &service->error))
        g_message("reloaded the configuration and the rules");
    else
        g_main_loop_quit(service->loop);
    return G_SOURCE_CONTINUE;
}

static gboolean
on_stop(gpointer data)
{
    g_main_loop_quit(((Service *)data)->loop);
    return G_SOURCE_CONTINUE;
}

static void
print_welcome(const Service *service, const FlConfig *config, const char *token)
{
    const char *project = json_object_iter_key(json_object_iter(config->projects));
    g_autofree char *escaped = g_uri_escape_string(project ?: "MyProject", NULL, FALSE);
    g_autofree char *link =
        token != NULL ? fl_server_dup_sign_in_link(service->server, token) : NULL;

    printf("faultline " FL_VERSION " is listening on %s/\n",
           fl_server_get_address(service->server));
    printf("To send it a build, add this line to a CTest script, after ctest_start():\n"
           "  set(CTEST_SUBMIT_URL \"%s/submit.php?project=%s\")\n",
           fl_server_get_url(service->server), escaped);
    printf("A client needs a token (see `faultline token --help`)%s.\n",
           fl_server_trusts_own_user(service->server) ? ", unless it runs here as this user" : "");
    if (link != NULL && service->options->print_login)
        printf("Open the dashboard, signed in:\n  %s\n", link);
    (void)fflush(stdout);
}

/* git is first asked when a build names a revision, which may be a night after the typing error. */
static void
warn_of_absent_repos(FlStore *store)
{
    g_autoptr(json_t) repos = fl_store_dup_all_repos(store);

    for (gsize i = 0; i < json_array_size(repos); i++) {
        const char *location = fl_json_get_string(json_array_get(repos, i), "location");

        if (!fl_repo_is_url(location) && !g_file_test(location, G_FILE_TEST_IS_DIR))
            g_warning("the repository %s is not a folder, so its commits cannot be listed",
                      location);
    }
}

static gboolean
start(Service *service, const FlConfig *config, GError **error)
{
    g_autoptr(FlStore) store = fl_config_open_store(config, error);

    if (store == NULL || !fl_rulebook_adopt(service->rulebook, store, error))
        return FALSE;

    g_autoptr(GError) problem = NULL;
    g_autofree char *token = fl_dup_admin_token(store, &problem);

    if (problem != NULL) {
        g_propagate_error(error, g_steal_pointer(&problem));
        return FALSE;
    }
    service->server = server_new(service, config, error);
    if (service->server == NULL || !start_jobs(service, config, error))
        return FALSE;
    print_welcome(service, config, token);
    warn_of_absent_repos(store);
    return TRUE;
}

gboolean
fl_service_run(const FlServiceOptions *options, GError **error)
{
    g_autoptr(FlConfig) config = options->configure(options->data, error);

    if (config == NULL)
        return FALSE;

    g_autoptr(FlRulebook) rulebook = fl_rulebook_new();
    g_autoptr(FlScheduler) scheduler = fl_scheduler_new(rulebook);
    g_autoptr(GMainLoop) loop = g_main_loop_new(NULL, FALSE);
    Service service = {options, rulebook, scheduler, .database = config->database, .loop = loop};
    guint signals[] = {
        g_unix_signal_add(SIGHUP, on_reload, &service),
        g_unix_signal_add(SIGINT, on_stop, &service),
        g_unix_signal_add(SIGTERM, on_stop, &service),
    };

    /* A closed socket and a quota are errors to report, not reasons to die. */
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
    fl_memory_return_large_blocks();
    if (start(&service, config, &service.error)) {
        fl_tell_systemd("READY=1");
        g_main_loop_run(loop);
        fl_tell_systemd("STOPPING=1");
    }
    g_clear_pointer(&service.server, fl_server_free);
    fl_scheduler_stop(scheduler);
    g_clear_pointer(&service.reloaded, fl_config_free);
    for (gsize i = 0; i < G_N_ELEMENTS(signals); i++)
        g_source_remove(signals[i]);
    if (service.error == NULL)
        return TRUE;
    g_propagate_error(error, service.error);
    return FALSE;
}
