#include "schema/records/cut.h"

#include <string.h>

/* The start of the next line after OFFSET if it is within REACH, and else of a character. */
static gsize
find_break(const GString *text, gsize offset, gsize reach)
{
    const char *newline = memchr(text->str + offset, '\n', reach);

    if (newline != NULL)
        return newline + 1 - text->str;
    for (int i = 0; i < 3 && (text->str[offset] & 0xC0) == 0x80; i++)
        offset++;
    return offset;
}

/* How many bytes of the original the text from AT to END stands for. */
static guint64
count_original(const char *at, const char *end)
{
    guint64 count = end - at;

    while ((at = memmem(at, end - at, FL_CUT_START, strlen(FL_CUT_START))) != NULL) {
        char *rest = NULL;
        guint64 earlier = g_ascii_strtoull(at + strlen(FL_CUT_START), &rest, 10);

        if (g_str_has_prefix(rest, FL_CUT_END "\n"))
            count += earlier - (rest - at) - strlen(FL_CUT_END "\n");
        at++;
    }
    return count;
}

void
fl_text_cut(GString *text, gsize limit)
{
    if (text->len <= limit)
        return;

    /* A quarter is left free, so that text which goes on growing is seldom moved. */
    gsize head = find_break(text, limit / 4, limit / 16);
    gsize tail = find_break(text, text->len - limit / 2, limit / 16);
    g_autofree char *line = g_strdup_printf("%s" FL_CUT_START "%" G_GUINT64_FORMAT FL_CUT_END "\n",
                                            text->str[head - 1] == '\n' ? "" : "\n",
                                            count_original(text->str + head, text->str + tail));

    g_string_overwrite(text, head, line);
    head += strlen(line);
    g_string_erase(text, (gssize)head, (gssize)(tail - head));
}

void
fl_text_add(GString *text, const char *bytes, gsize size, gsize limit)
{
    g_string_append_len(text, bytes, (gssize)size);
    fl_text_cut(text, limit);
}

void
fl_text_add_line(GString *text, const char *line, gsize limit)
{
    g_string_append(text, line);
    fl_text_add(text, "\n", 1, limit);
}
