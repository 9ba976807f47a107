#include <glib-unix.h>

#include "daemon/cli/command.h"
#include "daemon/demo/issue.h"
#include "daemon/demo/proof.h"
#include "daemon/pipeline/pipeline.h"
#include "daemon/service/service.h"

#define PROJECT "Sample"
#define NOTICE "This is a sample project with made-up results. Nothing you change here is kept."

typedef struct {
    const FlSample *sample;
    const char *listen;
    gboolean interrupted;
} Demo;

static FlConfig *
configure(gpointer data, GError **error)
{
    const Demo *self = data;
    g_autoptr(FlConfig) config = fl_config_new(NULL, error);
    g_autofree char *database = g_build_filename(self->sample->folder, FL_DEFAULT_DATABASE, NULL);
    g_autofree char *repo = g_strconcat("sample=", self->sample->repository, NULL);

    if (config == NULL ||
        !fl_config_add_project(config, PROJECT, (const char *[]){repo, NULL}, error))
        return NULL;
    json_object_set_new(json_object_get(config->projects, PROJECT), "settings",
                        json_pack("{s:O}", "owner_rules", self->sample->owners));
    fl_config_choose_database(config, database);
    config->scratch = TRUE;
    config->listen = g_strdup(self->listen);
    return g_steal_pointer(&config);
}

static gboolean
ingest(Demo *self, GError **error)
{
    g_autoptr(FlConfig) config = configure(self, error);
    g_autoptr(FlStore) store = config != NULL ? fl_config_open_store(config, error) : NULL;
    FlSource source = {.project = PROJECT, .location = self->sample->builds};
    FlRound round = {.store = store};

    if (store == NULL || !fl_source_collect(&source, &round, error) ||
        !fl_classify(config->database, 0, TRUE, error))
        return FALSE;

    g_autoptr(FlBackend) backend = fl_backend_new_for_store(g_steal_pointer(&store), PROJECT);

    return fl_demo_prove(self->sample, backend, error) &&
           fl_demo_link_issue(self->sample, backend, error);
}

static gboolean
is_interrupted(const Demo *self)
{
    g_main_context_iteration(NULL, FALSE);
    return self->interrupted;
}

static gboolean
show(Demo *self, GError **error)
{
    FlServiceOptions service = {
        .configure = configure, .data = self, .print_login = TRUE, .notice = NOTICE};
    g_autoptr(FlSample) sample = fl_sample_new(error);

    self->sample = sample;
    if (sample == NULL || (!is_interrupted(self) && !ingest(self, error)))
        return FALSE;
    if (is_interrupted(self))
        return TRUE;
    return fl_service_run(&service, error);
}

static gboolean
on_interrupt(gpointer data)
{
    ((Demo *)data)->interrupted = TRUE;
    return G_SOURCE_CONTINUE;
}

static int
run(int argc, char **argv, GError **error)
{
    g_autofree char *listen = NULL;
    const GOptionEntry options[] = {
        {"listen", 0, 0, G_OPTION_ARG_STRING, &listen,
         "Where to listen (default: " FL_DEFAULT_LISTEN ")", "HOST:PORT"},
        {NULL},
    };

    if (!fl_command_parse(&fl_command_demo, options, &argc, &argv, error) ||
        !fl_command_expect_no_arguments(argc, argv, error))
        return FL_EXIT_FAILURE;

    /* Until the service takes over, these signals would end us with the sample still on disk. */
    Demo self = {.listen = listen};
    guint interrupt = g_unix_signal_add(SIGINT, on_interrupt, &self);
    guint terminate = g_unix_signal_add(SIGTERM, on_interrupt, &self);

    g_print(
        "Making a sample project with made-up results. Ctrl-C ends it and removes its files.\n");

    gboolean shown = show(&self, error);

    g_source_remove(interrupt);
    g_source_remove(terminate);
    return shown ? 0 : FL_EXIT_FAILURE;
}

const FlCommand fl_command_demo = {
    "demo",
    "",
    "Serve a sample project, to see what faultline does",
    "  faultline demo\n"
    "  faultline demo --listen 127.0.0.1:9000\n",
    run,
};
