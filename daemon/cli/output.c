#include "daemon/cli/output.h"

#include <errno.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "schema/records/error.h"

static guint
get_width(void)
{
    struct winsize size = {0};
    guint64 columns = 0;

    if (!g_ascii_string_to_unsigned(g_getenv("COLUMNS") ?: "", 10, 1, G_MAXUINT16, &columns,
                                    NULL) &&
        ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0)
        columns = size.ws_col;
    return (guint)columns;
}

FlPage *
fl_terminal_page_new(void)
{
    gboolean colour = isatty(STDOUT_FILENO) && *(g_getenv("NO_COLOR") ?: "") == '\0' &&
                      g_strcmp0(g_getenv("TERM"), "dumb") != 0;

    return fl_page_new_for_terminal(get_width(), colour);
}

static gboolean
print(const char *text, GError **error)
{
    return (fputs(text, stdout) >= 0 && fflush(stdout) == 0) ||
           fl_fail(error, FL_ERROR_STORAGE, "cannot write the output: %s", g_strerror(errno));
}

gboolean
fl_print_page(FlPage *page, const char *path, GError **error)
{
    if (path == NULL)
        return print(fl_page_finish(page), error);
    /* Replacing is for files: /dev/stdout or a pipe must stay what it is. */
    if (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return fl_fail(error, FL_ERROR_USAGE, "%s is not a file", path);
    return g_file_set_contents(path, fl_page_finish(page), -1, error);
}

gboolean
fl_print_json(const json_t *value, GError **error)
{
    g_autofree char *text =
        json_dumps(value, JSON_INDENT(2) | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(6));

    return print(text, error) && print("\n", error);
}
