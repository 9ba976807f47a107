#include "daemon/cmake/trial.h"

#include <glib/gstdio.h>
#include <sys/wait.h>

#include "classifiers/trials/setup.h"
#include "daemon/cmake/options.h"
#include "daemon/cmake/targets.h"
#include "schema/records/error.h"
#include "schema/records/investigation.h"

/* What the tree was last configured for. */
#define STAMP_FILE "faultline-configured"

/* Runs WORDS in FOLDER. OUTPUT, unless it is NULL, gets what it prints. */
static int
run(GStrvBuilder *words, const char *folder, char **output, GError **error)
{
    g_auto(GStrv) command = g_strv_builder_end(words);
    int how = 0;

    if (!g_spawn_sync(folder, command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, output, NULL, &how,
                      error))
        return FL_EXIT_SKIP;
    return WIFEXITED(how) ? WEXITSTATUS(how) : FL_EXIT_SKIP;
}

static GStrv
dup_configure_line(const FlCmakeTrial *self)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    json_t *option = NULL;
    gsize i = 0;

    g_strv_builder_add_many(words, "cmake", "--no-warn-unused-cli", "-S", self->source, "-B",
                            self->build, NULL);
    if (self->arguments != NULL)
        g_strv_builder_addv(words, (const char **)self->arguments);
    json_array_foreach (json_object_get(self->trial, "options"), i, option) {
        g_autofree char *word = g_strconcat("-D", fl_json_get_string(option, "name"), "=",
                                            fl_json_get_string(option, "value"), NULL);

        if (fl_option_is_allowed(self->allowed, option))
            g_strv_builder_add(words, word);
    }
    return g_strv_builder_end(words);
}

/* The cache is thrown away whenever anything differs, or it would keep an option that is now unset,
 * and the defaults of another commit. The object files stay. */
static int
configure(const FlCmakeTrial *self, GError **error)
{
    g_auto(GStrv) line = dup_configure_line(self);
    g_autoptr(json_t) state = json_pack("[o, O?]", fl_json_from_strv((const char *const *)line),
                                        json_object_get(self->trial, "revisions"));
    g_autofree char *stamp = g_build_filename(self->build, STAMP_FILE, NULL);
    g_autofree char *cache = g_build_filename(self->build, "CMakeCache.txt", NULL);
    g_autoptr(json_t) last = json_load_file(stamp, 0, NULL);

    if (json_equal(state, last) &&
        g_strcmp0(fl_json_get_string(self->trial, "step"), "configure") != 0)
        return 0;

    g_autoptr(json_t) targets = fl_targets_read(self->build);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();

    g_unlink(stamp);
    g_unlink(cache);
    fl_targets_remove_files(targets);
    g_strv_builder_addv(words, (const char **)line);

    int status =
        fl_targets_request(self->build, error) ? run(words, NULL, NULL, error) : FL_EXIT_SKIP;

    if (status == 0)
        json_dump_file(state, stamp, 0);
    return status;
}

/* With no TARGETS, everything. They are names that CMake gave, and never the daemon's words. */
static int
build(const FlCmakeTrial *self, char **targets, GError **error)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();

    g_strv_builder_add_many(words, "cmake", "--build", self->build, NULL);
    if (targets != NULL && targets[0] != NULL) {
        g_strv_builder_add(words, "--target");
        g_strv_builder_addv(words, (const char **)targets);
    }
    return run(words, NULL, NULL, error);
}

/* The pattern starts with ^, so it is no option. */
static GStrvBuilder *
ctest_line_new(const FlCmakeTrial *self, gboolean *memcheck)
{
    g_auto(GStrv) tests = fl_json_dup_strv(json_object_get(self->trial, "tests"), NULL);
    g_autofree char *pattern = fl_setup_dup_test_pattern((const char *const *)tests, memcheck);
    GStrvBuilder *words = g_strv_builder_new();

    g_strv_builder_add_many(words, "ctest", "-R", pattern, NULL);
    return words;
}

/* Those that the tests and their fixtures name; NULL if that cannot be told. */
static GStrv
dup_needed_targets(const FlCmakeTrial *self, const json_t *targets)
{
    g_autoptr(GStrvBuilder) words = ctest_line_new(self, &(gboolean){0});
    g_autofree char *text = NULL;

    g_strv_builder_add(words, "--show-only=json-v1");
    run(words, self->build, &text, NULL);

    g_autoptr(json_t) listing = json_loads(text ?: "", 0, NULL);

    return fl_targets_dup_needed(targets, json_object_get(listing, "tests"));
}

/* ctest knows a test's command only once its program exists, so the likely ones are built first. */
static int
build_for_step(const FlCmakeTrial *self, gboolean for_tests, GError **error)
{
    if (self->all)
        return build(self, NULL, error);

    g_autoptr(json_t) targets = fl_targets_read(self->build);
    g_auto(GStrv) named = fl_targets_dup_named(targets, json_object_get(self->trial, "targets"));
    int status = named[0] != NULL || !for_tests ? build(self, named, error) : 0;

    if (status != 0 || !for_tests)
        return status;

    g_auto(GStrv) needed = dup_needed_targets(self, targets);

    if (needed != NULL && g_strv_equal((const char *const *)needed, (const char *const *)named))
        return 0;
    return build(self, needed, error);
}

static int
test(const FlCmakeTrial *self, GError **error)
{
    gboolean memcheck = FALSE;
    g_autoptr(GStrvBuilder) words = ctest_line_new(self, &memcheck);
    g_autofree char *seconds = g_strdup_printf("%d", self->timeout);

    if (memcheck) {
        fl_fail(error, FL_ERROR_INVALID,
                "a run under a memory checker needs a command of your own");
        return FL_EXIT_SKIP;
    }
    g_strv_builder_add(words,
                       fl_json_get(self->trial, "warning") != NULL ? "-V" : "--output-on-failure");
    if (self->timeout > 0)
        g_strv_builder_add_many(words, "--timeout", seconds, NULL);
    return run(words, self->build, NULL, error);
}

static gboolean
has_commits_to_search(const json_t *trial)
{
    json_t *revision = NULL;
    gsize i = 0;

    json_array_foreach (json_object_get(trial, "revisions"), i, revision)
        if (fl_json_get_boolean(revision, "moves"))
            return TRUE;
    return FALSE;
}

int
fl_cmake_trial_run(const FlCmakeTrial *self, GError **error)
{
    const char *step = fl_json_get_string(self->trial, "step") ?: "";
    const char *forbidden = fl_find_forbidden_change(self->allowed, self->trial);

    if (forbidden != NULL)
        g_printerr(
            "The option %s changed when the cause appeared, and no --allow lets it be tried.\n",
            forbidden);
    /* Every trial would be built alike, and the outcome would clear an option that was never tried.
     */
    if (forbidden != NULL && !has_commits_to_search(self->trial))
        return FL_EXIT_SKIP;

    int status = configure(self, error);

    if (status == 0 && !g_str_equal(step, "configure"))
        status = build_for_step(self, g_str_equal(step, "test"), error);
    return status == 0 && g_str_equal(step, "test") ? test(self, error) : status;
}
