#include "daemon/worker/environment.h"

#include "classifiers/trials/setup.h"
#include "collectors/git/git.h"

static void
set_text(json_t *variables, const char *name, const char *text)
{
    json_object_set_new(variables, name, json_string(text ?: ""));
}

static void
set_lines(json_t *variables, const char *name, const json_t *list)
{
    g_auto(GStrv) lines = fl_json_dup_strv(list, NULL);
    g_autofree char *text = g_strjoinv("\n", lines);

    set_text(variables, name, text);
}

static gboolean
set_file(json_t *variables, const char *name, const char *folder, const char *file,
         const char *text, GError **error)
{
    g_autofree char *path = g_build_filename(folder, file, NULL);

    set_text(variables, name, path);
    return g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, error);
}

static char *
dup_assignments(const json_t *list)
{
    GString *text = g_string_new(NULL);
    json_t *item = NULL;
    gsize i = 0;

    json_array_foreach (list, i, item)
        g_string_append_printf(text, "%s=%s\n", fl_json_get_string(item, "name") ?: "",
                               fl_json_get_string(item, "value") ?: "");
    return g_string_free(text, FALSE);
}

/* A path within a repository becomes one within its checkout, and is left out if there is none. */
static json_t *
list_options(const json_t *order, const json_t *checkouts)
{
    json_t *options = json_array();
    json_t *option = NULL;
    gsize i = 0;

    json_array_foreach (json_object_get(order, "options"), i, option) {
        const char *repo = fl_json_get_string(option, "repo");
        const char *value = fl_json_get_string(option, "value") ?: "";
        const char *checkout = repo != NULL ? fl_json_get_string(checkouts, repo) : NULL;
        g_autofree char *path = checkout != NULL ? g_build_filename(checkout, value, NULL) : NULL;

        if (repo == NULL ||
            (path != NULL && strstr(value, "..") == NULL && strchr(value, ';') == NULL))
            json_array_append_new(options, json_pack("{s:O, s:s, s:s?}", "name",
                                                     json_object_get(option, "name"), "value",
                                                     path ?: value, "repo", repo));
    }
    return options;
}

static void
set_repositories(json_t *variables, const json_t *order, const json_t *checkouts)
{
    const json_t *home = fl_json_find(json_object_get(order, "revisions"), "repo",
                                      fl_json_get_string(order, "home"));
    const char *repo = NULL;
    json_t *checkout = NULL;

    set_text(variables, "FAULTLINE_COMMIT", fl_json_get_string(home, "commit"));
    json_object_foreach ((json_t *)checkouts, repo, checkout) {
        g_autofree char *upper =
            g_strcanon(g_ascii_strup(repo, -1), G_CSET_A_2_Z G_CSET_DIGITS, '_');
        g_autofree char *name = g_strconcat("FAULTLINE_REPO_", upper, NULL);

        json_object_set(variables, name, checkout);
    }
}

static void
set_task(json_t *variables, const json_t *order)
{
    g_auto(GStrv) tests = fl_json_dup_strv(json_object_get(order, "tests"), NULL);
    g_autofree char *pattern =
        fl_setup_dup_test_pattern((const char *const *)tests, &(gboolean){0});

    set_text(variables, "FAULTLINE_SITE", fl_json_get_string(order, "site"));
    set_text(variables, "FAULTLINE_CONFIGURATION", fl_json_get_string(order, "configuration"));
    set_text(variables, "FAULTLINE_STEP", fl_json_get_string(order, "step"));
    set_text(variables, "FAULTLINE_WARNING", fl_json_get(order, "warning") != NULL ? "1" : "");
    set_text(variables, "FAULTLINE_TEST_REGEX", pattern);
    set_lines(variables, "FAULTLINE_TESTS", json_object_get(order, "tests"));
    set_lines(variables, "FAULTLINE_TARGETS", json_object_get(order, "targets"));
    set_lines(variables, "FAULTLINE_MODULES", json_object_get(order, "modules"));
}

json_t *
fl_environment_prepare(const json_t *order, const json_t *checkouts, const char *build,
                       const char *folder, GError **error)
{
    g_autoptr(json_t) variables = json_object();
    g_autoptr(json_t) trial = json_copy((json_t *)order);

    json_object_set_new(trial, "options", list_options(order, checkouts));

    g_autofree char *whole = json_dumps(trial, JSON_INDENT(1));
    g_autofree char *options = dup_assignments(json_object_get(trial, "options"));
    g_autofree char *exported = dup_assignments(json_object_get(trial, "variables"));

    set_text(variables, "CTEST_OUTPUT_ON_FAILURE", "1");
    set_text(variables, "FAULTLINE_BUILD_DIR", build);
    set_repositories(variables, order, checkouts);
    set_task(variables, order);
    return set_file(variables, "FAULTLINE_TRIAL", folder, "trial.json", whole, error) &&
                   set_file(variables, "FAULTLINE_OPTIONS", folder, "options", options, error) &&
                   set_file(variables, "FAULTLINE_VARIABLES", folder, "variables", exported, error)
               ? g_steal_pointer(&variables)
               : NULL;
}

GStrv
fl_environment_dup(const json_t *variables)
{
    GStrv environment = g_environ_unsetenv(fl_git_dup_environment(), "FAULTLINE_TOKEN");
    const char *name = NULL;
    json_t *value = NULL;

    json_object_foreach ((json_t *)variables, name, value)
        environment = g_environ_setenv(environment, name, json_string_value(value) ?: "", TRUE);
    return environment;
}
