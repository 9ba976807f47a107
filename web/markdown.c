#include "web/markdown.h"

/* Longer than any run of backticks in TEXT. */
static char *
dup_fence(const char *text, gsize least)
{
    for (const char *run = strchr(text, '`'); run != NULL; run = strchr(run, '`')) {
        gsize length = strspn(run, "`");

        least = MAX(least, length + 1);
        run += length;
    }
    return g_strnfill(least, '`');
}

void
fl_markdown_add_code(GString *markdown, const char *text)
{
    g_autofree char *line = g_strdelimit(g_strdup(*text != '\0' ? text : " "), "\r\n", ' ');
    g_autofree char *fence = dup_fence(line, 1);
    const char *pad = strlen(fence) > 1 ? " " : "";

    g_string_append_printf(markdown, "%s%s%s%s%s", fence, pad, line, pad, fence);
}

void
fl_markdown_add_block(GString *markdown, const char *text)
{
    g_autofree char *fence = dup_fence(text, 3);

    g_string_append_printf(markdown, "%s\n%s%s%s\n", fence, text,
                           g_str_has_suffix(text, "\n") ? "" : "\n", fence);
}
