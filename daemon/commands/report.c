#include "daemon/cli/command.h"
#include "daemon/cli/output.h"
#include "daemon/client/backend.h"
#include "daemon/system/dates.h"
#include "schema/read/call.h"
#include "schema/records/error.h"
#include "web/text/brief.h"
#include "web/text/scorecard.h"

/* It has to fit in a mail. */
#define SHOWN_PER_SECTION 50

typedef enum {
    NEW,
    REGRESSED,
    FIXED,
    DISABLED,
    STALE,
    OPEN,
    SECTION_COUNT /* also: not in the report */
} Section;

static const struct {
    const char *heading;
    const char *count;
} sections[] = {
    [NEW] = {"New", "# new"},
    [REGRESSED] = {"Regressed", "# regressed"},
    [FIXED] = {"Fixed", "# fixed"},
    [DISABLED] = {"Disabled, not fixed", "# disabled"},
    [STALE] = {"No longer reported, not fixed", "# no longer reported"},
    [OPEN] = {"Still open", "# still open"},
};

/* What the report is about. Each text may be NULL. */
typedef struct {
    gint64 since;
    const char *branch;
    const char *package;
    const char *owner;
} Subject;

static json_t *
pack_params(const Subject *subject, const char *state, gint64 since)
{
    return json_pack("{s:s*, s:s*, s:s*, s:s*, s:I}", "state", state, "branch", subject->branch,
                     "package", subject->package, "owner", subject->owner, "since", since);
}

static Section
choose_section(const json_t *cause, gint64 since)
{
    const char *state = fl_json_get_string(cause, "state") ?: "";
    gint64 ended = fl_json_get_integer(fl_json_get(cause, "incident"), "ended");

    if (g_str_equal(state, "active") && fl_json_get_integer(cause, "onset") < since)
        return OPEN;
    if (g_str_equal(state, "active"))
        return fl_json_get_boolean(cause, "regression") ? REGRESSED : NEW;
    if ((ended ?: fl_json_get_integer(cause, "last_seen")) < since)
        return SECTION_COUNT;
    if (g_str_equal(state, "fixed"))
        return FIXED;
    return g_str_equal(state, "disabled") ? DISABLED : STALE;
}

/* An array of causes for each section. */
static json_t *
sort_causes(FlBackend *backend, const Subject *subject, GError **error)
{
    static const char *const states[] = {"active", "fixed", "disabled", "stale"};
    g_autoptr(json_t) sorted = json_array();

    for (int section = 0; section < SECTION_COUNT; section++)
        json_array_append_new(sorted, json_array());
    for (gsize i = 0; i < G_N_ELEMENTS(states); i++) {
        /* Fixed causes pile up over the years, so the old ones are not even fetched. */
        g_autoptr(json_t) params =
            pack_params(subject, states[i], g_str_equal(states[i], "fixed") ? subject->since : 0);
        g_autoptr(json_t) causes = fl_backend_get_items(backend, "causes", params, error);
        json_t *cause = NULL;
        gsize j = 0;

        if (causes == NULL)
            return NULL;
        json_array_foreach (causes, j, cause)
            json_array_append(json_array_get(sorted, choose_section(cause, subject->since)), cause);
    }
    return g_steal_pointer(&sorted);
}

static void
write_title(FlPage *page, const json_t *overview, const Subject *subject)
{
    fl_page_write(page, FL_BLOCK_TITLE, "$", fl_json_get_string(overview, "project"));
    if (subject->branch != NULL)
        fl_page_add(page, " on $", subject->branch);
    if (subject->package != NULL)
        fl_page_add(page, ", package $", subject->package);
    if (subject->owner != NULL)
        fl_page_add(page, g_str_equal(subject->owner, "-") ? ", no owner" : ", owner $",
                    subject->owner);
    fl_page_add(page, subject->package != NULL || subject->owner != NULL ? ", since @" : " since @",
                subject->since);
}

/* A mistyped name would look like a clean bill of health. */
static void
write_unknown_name(FlPage *page, const char *name, const char *noun, const json_t *known)
{
    gsize count = json_array_size(known);

    if (name == NULL || g_str_equal(name, "-") || fl_json_holds(known, name))
        return;
    fl_page_write(page, FL_BLOCK_PARAGRAPH, "Check the name: $ is not among the known ~", name,
                  noun);
    for (gsize i = 0; i < MIN(count, SHOWN_PER_SECTION); i++)
        fl_page_add(page, i == 0 ? ", which include $" : ", $",
                    json_string_value(json_array_get(known, i)));
    fl_page_add(page, ".");
}

static void
write_summary(FlPage *page, const json_t *overview, const json_t *sorted, const Subject *subject)
{
    gint64 as_of = fl_json_get_integer(overview, "as_of");

    fl_page_write(page, FL_BLOCK_PARAGRAPH, "Causes: ");
    for (int section = 0; section < SECTION_COUNT; section++) {
        gint64 count = (gint64)json_array_size(json_array_get(sorted, section));

        if (count == 0 && section != NEW && section != FIXED && section != OPEN)
            continue;
        fl_page_add(page, sections[section].count, count);
        fl_page_add(page, section == OPEN ? "." : ", ");
    }
    if (as_of < subject->since)
        fl_page_add(page, " No build has started in this period.");
    if (as_of != 0 && (subject->package != NULL || subject->owner != NULL))
        fl_page_add(page, " The newest build is of @.", as_of);
    else if (as_of != 0)
        fl_page_add(page, " The newest builds of # configuration(s), up to @, have # failure(s).",
                    fl_json_get_integer(overview, "configurations"), as_of,
                    fl_json_get_integer(overview, "failures"));
    if (fl_json_get_integer(overview, "untested") > 0)
        fl_page_add(page, " # test(s) went untested.", fl_json_get_integer(overview, "untested"));
    if (fl_json_get_integer(overview, "pending") > 0)
        fl_page_add(page, " Some results are not classified yet.");
    fl_brief_write_sources(page, overview);
}

/* Returns how many of LIST to show. */
static gsize
write_heading(FlPage *page, const char *heading, const json_t *list)
{
    gsize count = json_array_size(list);

    if (count > 0)
        fl_page_write(page, FL_BLOCK_HEADING, "~ (#)", heading, (gint64)count);
    if (count > SHOWN_PER_SECTION)
        fl_page_write(page, FL_BLOCK_PARAGRAPH, "The first #:", (gint64)SHOWN_PER_SECTION);
    return MIN(count, SHOWN_PER_SECTION);
}

static void
write_missing(FlPage *page, const json_t *missing)
{
    gsize shown = write_heading(page, "Missing builds", missing);

    for (gsize i = 0; i < shown; i++) {
        const json_t *build = json_array_get(missing, i);
        const char *site = fl_json_get_string(build, "site");
        gint64 last = fl_json_get_integer(build, "last_start");

        fl_page_write(page, FL_BLOCK_ITEM, g_strcmp0(site, "") > 0 ? "$ on $" : "$",
                      fl_json_get_string(build, "name"), site);
        if (fl_json_get_string(build, "branch") != NULL)
            fl_page_add(page, ", branch $", fl_json_get_string(build, "branch"));
        fl_page_write(page, FL_BLOCK_DETAIL, last != 0 ? "Last build on @" : "Never seen", last);
    }
}

static gboolean
has_causes(const json_t *sorted)
{
    for (int section = 0; section < SECTION_COUNT; section++) {
        if (json_array_size(json_array_get(sorted, section)) > 0)
            return TRUE;
    }
    return FALSE;
}

static gboolean
print_report(FlBackend *backend, const Subject *subject, FlPageFormat format, const char *output,
             GError **error)
{
    g_autoptr(json_t) params = json_pack("{s:s*}", "branch", subject->branch);
    g_autoptr(json_t) period = pack_params(subject, NULL, subject->since);
    g_autoptr(json_t) overview = fl_backend_get(backend, "overview", params, error);
    g_autoptr(json_t) sorted = overview != NULL ? sort_causes(backend, subject, error) : NULL;
    g_autoptr(json_t) scorecard =
        sorted != NULL ? fl_backend_get(backend, "scorecard", period, error) : NULL;
    g_autoptr(FlPage) page = fl_page_new(format);

    if (scorecard == NULL)
        return FALSE;
    write_title(page, overview, subject);
    write_summary(page, overview, sorted, subject);
    if (!has_causes(sorted)) {
        write_unknown_name(page, subject->package, "packages", fl_json_get(overview, "packages"));
        write_unknown_name(page, subject->owner, "owners", fl_json_get(overview, "owners"));
    }
    for (int section = 0; section < SECTION_COUNT; section++) {
        const json_t *causes = json_array_get(sorted, section);
        gsize shown = write_heading(page, sections[section].heading, causes);

        for (gsize i = 0; i < shown; i++)
            fl_brief_write(page, backend->dashboard, json_array_get(causes, i));
    }
    fl_scorecard_write(page, backend->dashboard, scorecard);
    write_missing(page, fl_json_get(overview, "missing_builds"));
    return fl_print_page(page, output, error);
}

static gboolean
choose_format(const char *name, const char *output, FlPageFormat *format, GError **error)
{
    gboolean html = name != NULL
                        ? g_ascii_strcasecmp(name, "html") == 0
                        : g_regex_match_simple("(?i)\\.html?$", output ?: "", G_REGEX_RAW, 0);

    *format = html ? FL_PAGE_HTML : FL_PAGE_MARKDOWN;
    return html || name == NULL || g_regex_match_simple("(?i)^(markdown|md)$", name, 0, 0) ||
           fl_fail(error, FL_ERROR_USAGE, "--format is html or markdown");
}

static gboolean
parse_since(const char *text, gint64 *since, GError **error)
{
    return fl_command_require(text, "--since", error) && fl_parse_time(text, since, error);
}

static int
run(int argc, char **argv, GError **error)
{
    g_auto(FlBackendOptions) where = {0};
    g_autofree char *date = NULL;
    g_autofree char *branch = NULL;
    g_autofree char *package = NULL;
    g_autofree char *owner = NULL;
    g_autofree char *format_name = NULL;
    g_autofree char *output = NULL;
    FlPageFormat format = FL_PAGE_MARKDOWN;
    gint64 since = 0;
    const GOptionEntry options[] = {
        FL_BACKEND_OPTIONS(&where),
        {"since", 0, 0, G_OPTION_ARG_STRING, &date, "A date, or a time ago such as 7d", "DATE"},
        {"branch", 0, 0, G_OPTION_ARG_STRING, &branch, "Report on one branch", "NAME"},
        {"package", 0, 0, G_OPTION_ARG_STRING, &package, "Report on one package", "NAME"},
        {"owner", 0, 0, G_OPTION_ARG_STRING, &owner, "Report on one owner, or on - for nobody",
         "NAME"},
        {"format", 0, 0, G_OPTION_ARG_STRING, &format_name,
         "html or markdown (default: markdown, unless FILE ends in .html)", "FORMAT"},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "Write to this file", "FILE"},
        {NULL},
    };

    if (!fl_command_parse(&fl_command_report, options, &argc, &argv, error) ||
        !fl_command_expect_no_arguments(argc, argv, error) || !parse_since(date, &since, error) ||
        !choose_format(format_name, output, &format, error))
        return FL_EXIT_FAILURE;

    g_autoptr(FlBackend) backend = fl_backend_new_for_project(&where, error);
    const char *path = g_strcmp0(output, "-") != 0 ? output : NULL;
    Subject subject = {since, branch, package, owner};

    return backend != NULL && print_report(backend, &subject, format, path, error)
               ? 0
               : FL_EXIT_FAILURE;
}

const FlCommand fl_command_report = {
    "report",
    "--since DATE",
    "Write what is new, fixed and still open, and the project's health",
    "  faultline report --db ci.db --since yesterday\n"
    "  faultline report --db ci.db --since 7d --output /var/www/week.html\n"
    "  faultline report --db ci.db --since 30d --package Mesh\n",
    run,
};
