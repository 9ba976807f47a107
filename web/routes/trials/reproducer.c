#include "web/routes/trials/reproducer.h"

#include "classifiers/trials/setup.h"
#include "schema/read/investigations.h"
#include "schema/records/links.h"
#include "web/routes/trials/question.h"

/* Enough runs to see a cause that shows in one of ten, nine times in ten. */
#define FLAKY_REPEATS "20"
/* A configure line that is longer has a line for each option. */
#define LINE_LENGTH 80

static void
add_word(GString *line, const char *word)
{
    g_autofree char *quoted = g_shell_quote(word);
    gboolean plain = g_regex_match_simple("\\A[-\\w./+:=@,]+\\z", word, G_REGEX_RAW, 0);

    g_string_append_printf(line, " %s", plain ? word : quoted);
}

/* LOCATION without what may be a secret. The account that all users of a forge share is none. */
static json_t *
dup_address(const char *location)
{
    g_autofree char *shown = g_regex_match_simple("^(ssh://)?git@", location, G_REGEX_RAW, 0)
                                 ? g_strdup(location)
                                 : fl_link_dup_without_credentials(location);

    return json_stringn(shown, strcspn(shown, "?"));
}

/* Where a repository can be cloned from. Where the daemon has it from is only for those who may
 * bisect, and may be a path that their machine lacks. */
static json_t *
list_addresses(const FlCall *call, const json_t *source)
{
    const char *location = call->triager ? fl_json_get_string(source, "location") : NULL;
    const char *web = fl_json_get_string(source, "web_url");
    json_t *addresses = json_array();

    if (location != NULL)
        json_array_append_new(addresses, dup_address(location));
    if (web != NULL && (location == NULL || !g_str_has_prefix(location, "http")))
        json_array_append_new(addresses, json_string(web));
    return addresses;
}

static json_t *
list_revisions(const FlCall *call, const json_t *sources)
{
    json_t *revisions = json_array();
    json_t *source = NULL;
    gsize i = 0;

    json_array_foreach (sources, i, source)
        json_array_append_new(revisions,
                              json_pack("{s:O, s:O, s:o}", "repo", json_object_get(source, "repo"),
                                        "commit", json_object_get(source, "commit"), "addresses",
                                        list_addresses(call, source)));
    return revisions;
}

static json_t *
dup_reproducer(const FlCall *call, const json_t *failure)
{
    gint64 build = fl_json_get_integer(failure, "build_id");
    g_autoptr(json_t) sources = fl_read_build_sources(call->store, build);
    g_autoptr(json_t) failures = fl_read_shown_failures(call->store, call->cause, build);
    json_t *reproducer = fl_dup_build_setup(call->store, build, sources);
    json_t *options = json_object_get(reproducer, "options");

    /* One test is enough for a person, and the page's evidence is from this one. */
    for (gsize i = json_array_size(failures); i-- > 0;)
        if (!json_equal(json_object_get(json_array_get(failures, i), "id"),
                        json_object_get(failure, "id")))
            json_array_remove(failures, i);
    if (json_array_size(failures) == 0)
        json_array_append(failures, (json_t *)failure);
    for (gsize i = json_array_size(options); i-- > 0;) {
        if (fl_json_get_boolean(json_array_get(options, i), "chosen"))
            json_object_del(json_array_get(options, i), "chosen");
        else
            json_array_remove(options, i);
    }
    json_object_update_new(reproducer, fl_dup_task(failures));
    /* Only a whole suite that got slower passes without being a test. */
    if (fl_json_get(failure, "test") == NULL &&
        g_strcmp0(fl_json_get_string(failure, "status"), "passed") == 0)
        fl_json_set(reproducer, "step", json_string("test"));
    fl_json_set(reproducer, "revisions", list_revisions(call, sources));
    return reproducer;
}

/* The line that loads the modules and sets the variables. */
static void
add_environment(GString *script, const json_t *reproducer)
{
    const json_t *modules = json_object_get(reproducer, "modules");
    json_t *item = NULL;
    gsize i = 0;

    json_array_foreach (modules, i, item)
        add_word(g_string_append(script, i == 0 ? "module load" : ""), json_string_value(item));
    if (i > 0)
        g_string_append(script, " || echo 'Going on without these modules.'\n");
    json_array_foreach (json_object_get(reproducer, "variables"), i, item) {
        g_autofree char *word = g_strconcat(fl_json_get_string(item, "name"), "=",
                                            fl_json_get_string(item, "value"), NULL);

        add_word(g_string_append(script, "export"), word);
        g_string_append_c(script, '\n');
    }
}

/* Adds the words in PIECES, which it empties, on one line or on one each. */
static void
add_pieces(GString *script, GPtrArray *pieces)
{
    gsize length = 0;

    for (guint i = 0; i < pieces->len; i++)
        length += ((GString *)pieces->pdata[i])->len;
    for (guint i = 0; i < pieces->len; i++) {
        g_autoptr(GString) piece = pieces->pdata[i];

        g_string_append_printf(script, "%s%s", length > LINE_LENGTH ? " \\\n   " : "", piece->str);
    }
    g_ptr_array_set_size(pieces, 0);
}

static GString *
add_piece(GPtrArray *pieces, const char *word)
{
    GString *piece = g_string_new(NULL);

    add_word(piece, word);
    g_ptr_array_add(pieces, piece);
    return piece;
}

static GPtrArray *
list_arguments(const json_t *reproducer)
{
    g_auto(GStrv) words = fl_json_dup_strv(json_object_get(reproducer, "arguments"), NULL);
    GPtrArray *pieces = g_ptr_array_new();

    for (char **word = words; word[0] != NULL && word[1] != NULL; word += 2)
        add_word(add_piece(pieces, word[0]), word[1]);
    return pieces;
}

static void
add_definition(GPtrArray *pieces, const json_t *option)
{
    const char *repo = fl_json_get_string(option, "repo");
    g_autofree char *folder = repo != NULL ? fl_setup_dup_folder(repo) : NULL;
    g_autofree char *start = g_strconcat("-D", fl_json_get_string(option, "name"), "=", NULL);
    g_autofree char *path =
        g_build_filename("/..", folder, fl_json_get_string(option, "value"), NULL);
    g_autofree char *whole = g_strconcat(start, fl_json_get_string(option, "value"), NULL);
    g_autofree char *quoted = g_shell_quote(path);
    GString *piece = add_piece(pieces, repo != NULL ? start : whole);

    if (repo != NULL)
        g_string_append_printf(piece, "\"$PWD\"%s", quoted);
}

/* Without an address, the repository is looked for where the command is pasted, and beside that. */
static void
add_clone(GString *script, const json_t *revision, gboolean is_base)
{
    g_autofree char *folder = fl_setup_dup_folder(fl_json_get_string(revision, "repo"));
    g_auto(GStrv) addresses = fl_json_dup_strv(json_object_get(revision, "addresses"), NULL);
    gboolean several = g_strv_length(addresses) > 1;

    if (addresses[0] == NULL)
        g_string_append_printf(script, "git clone -q \"$OLDPWD%s%s\" %s", is_base ? "" : "/../",
                               is_base ? "" : folder, folder);
    for (char **address = addresses; *address != NULL; address++) {
        g_string_append(script, address > addresses ? " || " : several ? "{ " : "");
        add_word(g_string_append(script, "git clone -q --"), *address);
        g_string_append_printf(script, " %s", folder);
    }
    g_string_append_printf(script, "%s &&\ngit -C %s checkout -q %s &&\n", several ? "; }" : "",
                           folder, fl_json_get_string(revision, "commit"));
}

static void
add_test(GString *script, const json_t *cause, const json_t *reproducer)
{
    g_auto(GStrv) tests = fl_json_dup_strv(json_object_get(reproducer, "tests"), NULL);

    if (tests[0] == NULL) {
        g_string_append(script, "ctest");
        return;
    }

    gboolean memcheck = FALSE;
    g_autofree char *pattern = fl_setup_dup_test_pattern((const char *const *)tests, &memcheck);

    g_string_append_printf(script, "ctest %s%s -R", memcheck ? "-T memcheck " : "",
                           fl_json_get(reproducer, "warning") != NULL ? "-V"
                                                                      : "--output-on-failure");
    add_word(script, pattern);
    if (fl_json_get_boolean(cause, "flaky"))
        g_string_append(script, " --repeat until-fail:" FLAKY_REPEATS);
}

static gboolean
is_step(const json_t *reproducer, const char *step)
{
    return g_strcmp0(fl_json_get_string(reproducer, "step"), step) == 0;
}

/* For the tree of the failing build. */
static json_t *
dup_rerun(const json_t *cause, const json_t *reproducer)
{
    g_autoptr(GString) line = g_string_new(NULL);

    if (is_step(reproducer, "test"))
        add_test(line, cause, reproducer);
    else if (is_step(reproducer, "build") && fl_json_get(reproducer, "warning") != NULL)
        g_string_append(line, "cmake --build . --clean-first");
    else
        g_string_append(line, is_step(reproducer, "build") ? "cmake --build ." : "cmake .");
    return json_string(line->str);
}

/* A test's program need not be named as its target is, and then everything is built. */
static void
add_build_and_test(GString *script, const json_t *cause, const json_t *reproducer)
{
    const char *target =
        json_string_value(json_array_get(json_object_get(reproducer, "targets"), 0));
    gboolean is_guess = target != NULL && is_step(reproducer, "test");

    g_string_append_printf(script, " &&\ncd ../%s &&\n%scmake --build .", FL_BUILD_FOLDER,
                           is_guess ? "{ " : "");
    if (target != NULL && *target != '-')
        add_word(g_string_append(script, " --target"), target);
    g_string_append(script, is_guess ? " || cmake --build .; }" : "");
    if (is_step(reproducer, "test"))
        add_test(g_string_append(script, " &&\n"), cause, reproducer);
}

/* NULL if the commit that was built is not known. */
static json_t *
dup_script(const json_t *cause, const json_t *reproducer)
{
    const json_t *revisions = json_object_get(reproducer, "revisions");
    g_autoptr(GString) script = g_string_new(NULL);
    json_t *item = NULL;
    gsize i = 0;

    add_environment(script, reproducer);
    g_string_append(script, "cd \"$(mktemp -d)\" &&\n");
    json_array_foreach (revisions, i, item) {
        if (g_regex_match_simple("\\A[0-9a-f]{7,64}\\z", fl_json_get_string(item, "commit"), 0, 0))
            add_clone(script, item, i == 0);
        else if (i == 0)
            break;
    }
    if (i == 0)
        return NULL;

    g_autofree char *base =
        fl_setup_dup_folder(fl_json_get_string(json_array_get(revisions, 0), "repo"));
    g_autoptr(GPtrArray) pieces = list_arguments(reproducer);

    g_string_append_printf(
        script, "cd %s &&\ngit submodule -q update --init --recursive &&\ncmake -S . -B ../%s",
        base, FL_BUILD_FOLDER);
    json_array_foreach (json_object_get(reproducer, "options"), i, item)
        add_definition(pieces, item);
    add_pieces(script, pieces);
    if (!is_step(reproducer, "configure"))
        add_build_and_test(script, cause, reproducer);
    return json_string(script->str);
}

static void
add_allowance(GPtrArray *pieces, const json_t *flip, const char *side)
{
    const char *value = fl_json_get_string(flip, side);
    g_autofree char *word = g_strconcat(fl_json_get_string(flip, "name"), "=", value, NULL);

    if (value != NULL)
        add_word(add_piece(pieces, "--allow"), word);
}

/* The options stand in the command, where whoever pastes it sees them. Only those that differ from
 * trial to trial are left to come as data. */
static json_t *
dup_bisect(const FlCall *call, const json_t *cause, const json_t *reproducer)
{
    const json_t *incident = json_object_get(cause, "incident");
    g_autoptr(json_t) flips = fl_incident_list_flips(incident);
    g_autoptr(GString) script = g_string_new(NULL);
    json_t *item = NULL;
    gsize i = 0;

    if (!fl_incident_has_commits(incident) && json_array_size(flips) == 0)
        return NULL;

    g_autoptr(GPtrArray) pieces = g_ptr_array_new();
    g_autoptr(GPtrArray) for_cmake = list_arguments(reproducer);

    add_environment(script, reproducer);
    g_string_append_printf(script, "faultline bisect %s %s", call->cause,
                           call->url != NULL ? "--url" : "--db");
    add_word(script, call->url ?: fl_store_get_path(call->store));
    g_string_append(script, " -- faultline cmake");
    json_array_foreach (flips, i, item) {
        add_allowance(pieces, item, "before");
        add_allowance(pieces, item, "after");
    }
    json_array_foreach (json_object_get(reproducer, "options"), i, item) {
        if (fl_json_find(flips, "name", fl_json_get_string(item, "name")) != NULL)
            continue;
        if (fl_json_get(item, "repo") != NULL)
            add_word(add_piece(pieces, "--allow"), fl_json_get_string(item, "name"));
        else
            add_definition(for_cmake, item);
    }
    if (for_cmake->len > 0)
        add_piece(pieces, "--");
    g_ptr_array_extend_and_steal(pieces, g_steal_pointer(&for_cmake));
    add_pieces(script, pieces);
    return json_string(script->str);
}

void
fl_add_reproducer(const FlCall *call, json_t *cause, const json_t *failure)
{
    json_t *reproducer = dup_reproducer(call, failure);
    json_t *rerun = dup_rerun(cause, reproducer);

    fl_json_set(cause, "commands",
                json_pack("{s:o, s:o, s:o?}", "reproduce",
                          dup_script(cause, reproducer) ?: json_incref(rerun), "rerun", rerun,
                          "bisect", dup_bisect(call, cause, reproducer)));
    fl_json_set(cause, "reproducer", reproducer);
}
