#include "daemon/cli/command.h"
#include "daemon/service/service.h"
#include "daemon/system/place.h"
#include "schema/records/error.h"

/* GOption gives a callback no data of its own. */
static struct {
    char *database;
    char *config_file;
    char *listen;
    gboolean keep_local;
    GPtrArray *projects; /* of GPtrArray: a name, then its repositories */
} given;

static gboolean
add_project(const char *option, const char *name, gpointer data, GError **error)
{
    GPtrArray *project = g_ptr_array_new_with_free_func(g_free);

    g_ptr_array_add(project, g_strdup(name));
    g_ptr_array_add(project, NULL);
    g_ptr_array_add(given.projects, project);
    return TRUE;
}

static gboolean
add_repo(const char *option, const char *repo, gpointer data, GError **error)
{
    if (given.projects->len == 0)
        return fl_fail(error, FL_ERROR_USAGE,
                       "--repo must follow the --project that it belongs to");

    GPtrArray *project = g_ptr_array_index(given.projects, given.projects->len - 1);

    g_ptr_array_insert(project, (int)project->len - 1, g_strdup(repo));
    return TRUE;
}

/* A database that the user has named is never put anywhere else. */
static gboolean
keep_local(const FlConfig *config, GError **error)
{
    if (given.database != NULL || config->database != NULL)
        return TRUE;

    g_autofree char *path = fl_place_make_local(FL_DEFAULT_DATABASE, error);

    if (path != NULL)
        g_print("The database is %s\n", path);
    return path != NULL;
}

static FlConfig *
configure(gpointer data, GError **error)
{
    g_autoptr(FlConfig) config = fl_config_new(given.config_file, error);

    if (config == NULL || (given.keep_local && !keep_local(config, error)))
        return NULL;
    given.keep_local = FALSE; /* a reload keeps its database */
    fl_config_choose_database(config, given.database);
    if (given.listen != NULL) {
        g_free(config->listen);
        config->listen = g_strdup(given.listen);
    }
    for (guint i = 0; i < given.projects->len; i++) {
        const char *const *words =
            (const char *const *)((GPtrArray *)g_ptr_array_index(given.projects, i))->pdata;

        if (!fl_config_add_project(config, words[0], words + 1, error))
            return NULL;
    }
    return g_steal_pointer(&config);
}

static int
run(int argc, char **argv, GError **error)
{
    FlServiceOptions service = {configure};
    const GOptionEntry options[] = {
        FL_DATABASE_OPTIONS(&given.database, &given.config_file),
        {"listen", 0, 0, G_OPTION_ARG_STRING, &given.listen,
         "Where to listen (default: " FL_DEFAULT_LISTEN ")", "HOST:PORT"},
        {"project", 0, 0, G_OPTION_ARG_CALLBACK, add_project, "Declare a project; repeatable",
         "NAME"},
        {"repo", 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, add_repo,
         "A git repository of that project, by path or URL; the first is the base one",
         "[NAME=]PATH"},
        {"keep-local", 0, 0, G_OPTION_ARG_NONE, &given.keep_local,
         "On a network file system, make a new default database on a local disk and link to it",
         NULL},
        {"print-login", 0, 0, G_OPTION_ARG_NONE, &service.print_login,
         "Print a link that signs in as the administrator", NULL},
        {NULL},
    };

    given.projects = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    if (!fl_command_parse(&fl_command_serve, options, &argc, &argv, error) ||
        !fl_command_expect_no_arguments(argc, argv, error) || !fl_service_run(&service, error))
        return FL_EXIT_FAILURE;
    return 0;
}

const FlCommand fl_command_serve = {
    "serve",
    "",
    "Receive results, classify them, and serve the dashboard and the API",
    "  faultline serve --db ci.db --project Solver --repo ~/src/solver\n"
    "  faultline serve --config /etc/faultline/faultline.yaml\n",
    run,
};
