#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "collectors/files/tribits.h"
#include "daemon/cli/command.h"
#include "daemon/config/config.h"
#include "schema/conclusions/editions.h"
#include "schema/decisions/imports.h"
#include "schema/facts/projects.h"
#include "schema/records/error.h"

#define MAX_LISTED 10

static FlTribitsFile *
read_file(const char *path, GError **error)
{
    /* One byte more than the limit shows that a file is past it. */
    g_autofree char *text = g_malloc(FL_TRIBITS_SIZE_LIMIT + 1);
    FILE *stream = strcmp(path, "-") == 0 ? stdin : fopen(path, "rbe");
    gsize size = stream != NULL ? fread(text, 1, FL_TRIBITS_SIZE_LIMIT + 1, stream) : 0;
    gboolean good = stream != NULL && !ferror(stream);

    if (!good)
        fl_fail(error, FL_ERROR_NOT_FOUND, "cannot be read: %s", g_strerror(errno));
    if (stream != NULL && stream != stdin)
        (void)fclose(stream);
    return good ? fl_tribits_read(text, size, error) : NULL;
}

static gboolean
check_links(const FlTribitsFile *file, GError **error)
{
    for (guint i = 0; i < file->rows->len; i++) {
        const FlTribitsRow *row = g_ptr_array_index(file->rows, i);
        const char *scheme = g_uri_peek_scheme(row->issue_url);

        if ((*row->issue_url != '\0' || *row->issue != '\0') && g_strcmp0(scheme, "https") != 0 &&
            g_strcmp0(scheme, "http") != 0)
            return fl_fail(error, FL_ERROR_INVALID,
                           "line %u: \"issue_tracker_url\" must begin with https:// or http://",
                           row->line);
    }
    return TRUE;
}

/* Stores FILE's rows, and says what became of them in REPORT. */
static void
store_rows(FlStore *store, gint64 project, const FlTribitsFile *file, GString *report)
{
    gboolean tests = file->kind == FL_TRIBITS_TRACKED_TESTS;
    g_autoptr(GString) unmatched = g_string_new(NULL);
    guint n_unmatched = 0;
    guint n_blank = 0;

    for (guint i = 0; i < file->rows->len; i++) {
        const FlTribitsRow *row = g_ptr_array_index(file->rows, i);

        if (tests && *row->issue_url == '\0') {
            n_blank++;
            continue;
        }

        gboolean matched =
            tests ? fl_store_track_test(store, project, row->site, row->build, row->test,
                                        row->issue_url, row->issue)
                  : fl_store_expect_build(store, project, row->site, row->build, row->group);

        if (!matched && ++n_unmatched <= MAX_LISTED)
            g_string_append_printf(unmatched, "  line %u matches no %s yet: %s, %s%s%s\n",
                                   row->line, tests ? "test" : "build", row->site, row->build,
                                   tests ? ", " : "", row->test);
    }
    g_string_append_printf(report, "%s: %u\n%s", tests ? "tracked tests" : "expected builds",
                           file->rows->len - n_blank, unmatched->str);
    if (n_unmatched > MAX_LISTED)
        g_string_append_printf(report, "  and %u more\n", n_unmatched - MAX_LISTED);
    if (n_blank > 0)
        g_string_append_printf(report, "  left out for having no issue: %u\n", n_blank);
    if (tests)
        g_string_append_printf(report, "  causes linked to an issue: %" G_GINT64_FORMAT "\n",
                               fl_store_apply_tracked_tests(store, project));
}

static gboolean
import_file(FlStore *store, gint64 project, const char *path, GError **error)
{
    g_autoptr(FlTribitsFile) file = read_file(path, error);
    g_autoptr(GString) report = g_string_new(NULL);

    if (file == NULL || !check_links(file, error))
        return FALSE;
    fl_store_begin(store);
    fl_store_use_live_edition(store, project);
    store_rows(store, project, file, report);
    if (!fl_store_commit(store, error))
        return FALSE;
    printf("%s: %s", path, report->str);
    return TRUE;
}

static int
run(int argc, char **argv, GError **error)
{
    g_autofree char *database = NULL;
    g_autofree char *config_file = NULL;
    g_autofree char *name = NULL;
    const GOptionEntry options[] = {
        FL_DATABASE_OPTIONS(&database, &config_file),
        {"project", 0, 0, G_OPTION_ARG_STRING, &name, "The project", "NAME"},
        {NULL},
    };
    int status = 0;

    if (!fl_command_parse(&fl_command_import, options, &argc, &argv, error) ||
        !fl_command_require(name, "--project", error) ||
        !fl_command_require(argc > 1 ? argv[1] : NULL, "a CSV file", error))
        return FL_EXIT_FAILURE;

    g_autoptr(FlStore) store = fl_open_database(database, config_file, error);
    gint64 project = store != NULL ? fl_store_find_project(store, name) : 0;

    if (store == NULL || !fl_store_check(store, error))
        return FL_EXIT_FAILURE;
    if (project == 0) {
        fl_fail(error, FL_ERROR_NOT_FOUND, "there is no project \"%s\": ingest a build first",
                name);
        return FL_EXIT_FAILURE;
    }
    for (int i = 1; i < argc; i++) {
        g_autoptr(GError) problem = NULL;

        if (!import_file(store, project, argv[i], &problem)) {
            (void)fprintf(stderr, "faultline: %s: %s\n", argv[i], problem->message);
            status = FL_EXIT_FAILURE;
        }
    }
    return status;
}

const FlCommand fl_command_import = {
    "import",
    "FILE...",
    "Import TriBITS's CSV files of expected builds and of tests with issue trackers",
    "  faultline import --project Solver ExpectedBuilds.csv TestsWithIssueTrackers.csv\n",
    run,
};
