#include "collectors/ctest/wording.h"

#include <string.h>

char *
fl_ctest_dup_detail(const char *code, const char *value, const char *reason)
{
    GString *detail = g_string_new(code);

    if (value != NULL && !g_str_equal(value, "0"))
        g_string_append_printf(detail, " (exit value %s)", value);
    if (reason != NULL)
        g_string_append_printf(detail, "%s%s", detail->len > 0 ? ": " : "", reason);
    return g_string_free(detail, FALSE);
}

void
fl_ctest_add_updated_file(GString *commit, const char *hash, const char *author, const char *email,
                          const char *message, const char *path)
{
    message = message ?: "";
    if (commit->len == 0)
        g_string_printf(commit, "%s:  %.*s\nAuthor: %s <%s>\n", hash ?: "",
                        (int)strcspn(message, "\n"), message, author ?: "", email ?: "");
    g_string_append_printf(commit, "M\t%s\n", path ?: "");
}
