#include "collectors/files/lines.h"

#include <string.h>

#define CHUNK_SIZE (64 << 10)
#define UTF8_MARK "\xef\xbb\xbf"

static const char *
get_wide_encoding(const char *head, gsize size)
{
    if (size >= 2 && memcmp(head, "\xff\xfe", 2) == 0)
        return "UTF-16LE";
    return size >= 2 && memcmp(head, "\xfe\xff", 2) == 0 ? "UTF-16BE" : NULL;
}

gboolean
fl_text_is_wide(const char *bytes, gsize size)
{
    return get_wide_encoding(bytes, size) != NULL;
}

char *
fl_text_decode(const char *bytes, gsize size)
{
    const char *wide = get_wide_encoding(bytes, size);
    gsize used = 0;

    if (wide != NULL)
        return g_convert(bytes + 2, (gssize)size - 2, "UTF-8", wide, &used, NULL, NULL);
    if (size >= strlen(UTF8_MARK) && memcmp(bytes, UTF8_MARK, strlen(UTF8_MARK)) == 0)
        used = strlen(UTF8_MARK);
    /* A test may print a NUL, but a log does not begin with one. */
    if (memchr(bytes, '\0', MIN(size, 64)) != NULL)
        return NULL;
    return g_strndup(bytes + used, size - used);
}

/* Moves the whole characters of RAW to the end of TEXT. */
static void
decode(GString *raw, const char *wide, GString *text)
{
    gsize used = raw->len;
    gsize size = raw->len;
    g_autofree char *narrow =
        wide != NULL ? g_convert(raw->str, (gssize)raw->len, "UTF-8", wide, &used, &size, NULL)
                     : NULL;

    if (narrow == NULL)
        used = size = raw->len;
    g_string_append_len(text, narrow != NULL ? narrow : raw->str, (gssize)size);
    g_string_erase(raw, 0, (gssize)used);
}

/* Gives FUNC each line that TEXT holds whole, and removes it. */
static gboolean
split(GString *text, gboolean last, FlLineFunc func, gpointer data, GError **error)
{
    char *line = text->str;
    char *limit = text->str + text->len;

    while (line < limit) {
        char *end = strchrnul(line, '\n');
        char *next = MIN(end + 1, limit);

        if (end == limit && !last && (gsize)(end - line) < FL_LINE_LIMIT)
            break;
        while (end > line && end[-1] == '\r')
            end--;
        *end = '\0';
        fl_text_skip(&line, UTF8_MARK);
        if (!func(line, data, error))
            return FALSE;
        line = next;
    }
    g_string_erase(text, 0, line - text->str);
    return TRUE;
}

gboolean
fl_lines_read(FlInput *input, FlLineFunc func, gpointer data, GError **error)
{
    const char *wide = get_wide_encoding(input->head, input->head_size);
    g_autoptr(GString) raw = g_string_new(NULL);
    g_autoptr(GString) text = g_string_new(NULL);

    for (gssize count = CHUNK_SIZE; count == CHUNK_SIZE;) {
        gsize kept = raw->len;

        g_string_set_size(raw, kept + CHUNK_SIZE);
        count = fl_input_read(input, raw->str + kept, CHUNK_SIZE, error);
        if (count < 0)
            return FALSE;
        g_string_truncate(raw, kept + count);
        decode(raw, wide, text);
        if (!split(text, count < CHUNK_SIZE, func, data, error))
            return FALSE;
    }
    return TRUE;
}

void
fl_text_add_line(GString *text, const char *line, gsize limit)
{
    g_string_append(text, line);
    g_string_append_c(text, '\n');
    if (text->len > limit) {
        g_string_erase(text, (gssize)limit / 4, (gssize)(text->len - limit / 4 * 3));
        g_string_insert(text, (gssize)limit / 4, "\n[...]\n");
    }
}

gboolean
fl_text_skip(char **text, const char *prefix)
{
    gsize size = strlen(prefix);

    if (**text != *prefix || strncmp(*text, prefix, size) != 0)
        return FALSE;
    *text += size;
    return TRUE;
}

int
fl_text_skip_number(char **text)
{
    char *digit = *text + strspn(*text, " \t");
    gsize size = strspn(digit, "0123456789");

    if (size == 0 || size > 9)
        return -1;
    *text = digit + size;
    return (int)g_ascii_strtoll(digit, NULL, 10);
}

gint64
fl_text_parse_time(const char *text)
{
    g_autoptr(GTimeZone) local = g_time_zone_new_local();
    g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(text, local);

    return time != NULL ? MAX(g_date_time_to_unix(time), 0) : 0;
}
