#include "daemon/cli/command.h"
#include "daemon/cli/output.h"
#include "daemon/client/backend.h"
#include "schema/records/error.h"
#include "schema/records/finding.h"
#include "web/text/brief.h"

#define DEFAULT_LIMIT 50

static const char *const states[] = {"active",       "fixed", "disabled", "stale",
                                     "pull-request", "aside", "all",      NULL};

static void
write_kinds(FlPage *page, const json_t *kinds)
{
    const json_t *slowdowns = fl_json_get(kinds, "slowdown");
    const json_t *warnings = fl_json_get(kinds, "warning");

    if (fl_json_get_integer(slowdowns, "causes") > 0)
        fl_page_write(page, FL_BLOCK_PARAGRAPH, "# slowdown(s), # new (--kind slowdown)",
                      fl_json_get_integer(slowdowns, "causes"),
                      fl_json_get_integer(slowdowns, "new_causes"));
    if (fl_json_get_integer(warnings, "causes") > 0)
        fl_page_write(page, FL_BLOCK_PARAGRAPH, "# warning(s), # new (--kind warning)",
                      fl_json_get_integer(warnings, "causes"),
                      fl_json_get_integer(warnings, "new_causes"));
}

static void
write_overview(FlPage *page, const json_t *overview)
{
    gint64 missing = (gint64)json_array_size(fl_json_get(overview, "missing_builds"));
    gint64 empty = (gint64)json_array_size(fl_json_get(overview, "empty_builds"));
    gint64 causes = fl_json_get_integer(overview, "causes");
    gint64 failures = fl_json_get_integer(overview, "failures");
    const char *calm =
        fl_json_get_integer(overview, "passed") > 0 ? "$: no failures" : "$: no test results";

    fl_page_write(page, FL_BLOCK_TITLE,
                  causes + failures > 0 ? "$: # active cause(s) behind # failure(s)" : calm,
                  fl_json_get_string(overview, "project"), causes, failures);
    fl_brief_write_sources(page, overview);
    if (fl_json_get(overview, "as_of") == NULL) {
        fl_page_write(page, FL_BLOCK_PARAGRAPH, "There is no build yet.");
        return;
    }
    fl_page_write(page, FL_BLOCK_PARAGRAPH, "# configuration(s), as of @",
                  fl_json_get_integer(overview, "configurations"),
                  fl_json_get_integer(overview, "as_of"));
    if (missing > 0)
        fl_page_add(page, "; # build(s) missing", missing);
    if (empty > 0)
        fl_page_add(page, "; # build(s) without results so far", empty);
    if (fl_json_get_integer(overview, "untested") > 0)
        fl_page_add(page, "; # test(s) went untested", fl_json_get_integer(overview, "untested"));
    if (fl_json_get_integer(overview, "pending") > 0)
        fl_page_add(page, "; some results are not classified yet");
    write_kinds(page, fl_json_get(overview, "kinds"));
}

static gboolean
print_list(FlBackend *backend, const json_t *causes, const char *branch, gint64 limit,
           gboolean filtered, GError **error)
{
    g_autoptr(json_t) params = json_pack("{s:s*}", "branch", branch);
    g_autoptr(json_t) overview = fl_backend_get(backend, "overview", params, error);
    g_autoptr(FlPage) page = fl_terminal_page_new();
    gint64 count = (gint64)json_array_size(causes);
    gint64 shown = limit == 0 ? count : MIN(count, limit);

    if (overview == NULL)
        return FALSE;
    write_overview(page, overview);
    for (gint64 i = 0; i < shown; i++)
        fl_brief_write(page, backend->dashboard, json_array_get(causes, i));
    if (count == 0 && filtered)
        fl_page_write(page, FL_BLOCK_PARAGRAPH, "No cause matches.");
    if (shown < count)
        fl_page_write(page, FL_BLOCK_PARAGRAPH, "And # more: --limit 0 lists them all.",
                      count - shown);
    return fl_print_page(page, NULL, error);
}

static gboolean
print_items(json_t *causes, gint64 limit, GError **error)
{
    gint64 count = (gint64)json_array_size(causes);
    g_autoptr(json_t) list = json_pack("{s:O, s:I}", "items", causes, "total", (json_int_t)count);

    while (limit > 0 && count > limit)
        json_array_remove(causes, --count);
    return fl_print_json(list, error);
}

static int
run(int argc, char **argv, GError **error)
{
    g_auto(FlBackendOptions) where = {0};
    g_autofree char *state = NULL;
    g_autofree char *kind = NULL;
    g_autofree char *branch = NULL;
    g_autofree char *group = NULL;
    g_autofree char *package = NULL;
    g_autofree char *owner = NULL;
    gboolean json = FALSE;
    int limit = -1;
    const GOptionEntry options[] = {
        FL_BACKEND_OPTIONS(&where),
        {"state", 0, 0, G_OPTION_ARG_STRING, &state,
         "active (the default), fixed, disabled, stale, pull-request, aside or all", "STATE"},
        {"kind", 0, 0, G_OPTION_ARG_STRING, &kind,
         "failure (the default), slowdown, warning or all", "KIND"},
        {"branch", 0, 0, G_OPTION_ARG_STRING, &branch,
         "Only those of a branch, as they stand there", "NAME"},
        {"group", 0, 0, G_OPTION_ARG_STRING, &group, "Only those of a build group", "NAME"},
        {"package", 0, 0, G_OPTION_ARG_STRING, &package, "Only those of a package", "NAME"},
        {"owner", 0, 0, G_OPTION_ARG_STRING, &owner, "Only those of an owner; - for none", "NAME"},
        {"limit", 0, 0, G_OPTION_ARG_INT, &limit,
         "List this many; 0 for all (default: 50, or all with --json)", "N"},
        {"json", 0, 0, G_OPTION_ARG_NONE, &json, "Print {items, total}, as the API does", NULL},
        {NULL},
    };

    if (!fl_command_parse(&fl_command_causes, options, &argc, &argv, error) ||
        !fl_command_expect_no_arguments(argc - 1, argv + 1, error))
        return FL_EXIT_FAILURE;

    g_autofree char *folded = g_ascii_strdown(state ?: "active", -1);
    g_autofree char *text = argc > 1 ? g_utf8_make_valid(argv[1], -1) : NULL;

    if (!g_strv_contains(states, folded)) {
        g_autofree char *known = g_strjoinv(", ", (GStrv)states);

        fl_fail(error, FL_ERROR_USAGE, "there is no state \"%s\", only %s", state, known);
        return FL_EXIT_USAGE;
    }

    g_autofree char *wanted = g_ascii_strdown(kind ?: "failure", -1);

    if (!g_str_equal(wanted, fl_cause_kind_to_string(fl_cause_kind_from_string(wanted)))) {
        fl_fail(error, FL_ERROR_USAGE,
                "there is no kind \"%s\", only failure, slowdown, warning, all", kind);
        return FL_EXIT_USAGE;
    }

    g_autoptr(FlBackend) backend = fl_backend_new_for_project(&where, error);
    g_autoptr(json_t) params =
        json_pack("{s:s, s:s*, s:s*, s:s*, s:s*, s:s*, s:s*}", "state", folded, "kind",
                  kind != NULL ? wanted : NULL, "branch", branch, "group", group, "package",
                  package, "owner", owner, "q", text);
    g_autoptr(json_t) causes =
        backend != NULL ? fl_backend_get_items(backend, "causes", params, error) : NULL;

    if (causes == NULL)
        return FL_EXIT_FAILURE;
    if (json)
        return print_items(causes, limit, error) ? 0 : FL_EXIT_FAILURE;

    gboolean filtered = state || kind || group || package || owner || text;

    return print_list(backend, causes, branch, limit < 0 ? DEFAULT_LIMIT : limit, filtered, error)
               ? 0
               : FL_EXIT_FAILURE;
}

const FlCommand fl_command_causes = {
    "causes",
    "[TEXT]",
    "List a project's causes, by need of attention",
    "  faultline causes --db ci.db\n"
    "  faultline causes --db ci.db --state all bounds    # in a title, evidence or test's name\n"
    "  faultline causes --db ci.db --kind warning\n"
    "  faultline causes --url https://faultline.example.org --project Solver --owner - --json\n",
    run,
};
