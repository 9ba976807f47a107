#include "collectors/files/lines.h"

#include <string.h>

#include "schema/records/error.h"
#include "schema/records/gitlab.h"

#define CHUNK_SIZE (64 << 10)
/* How ctest's first line reads where PowerShell has added it to a log in another encoding. */
#define WIDE_CTEST "T\0e\0s\0t\0 \0p\0r\0o\0j\0e\0c\0t"
#define MAX_DIGITS 9 /* so that it fits an int */

typedef struct {
    FlLineFunc func;
    gpointer data;
} Receiver;

static gboolean
deliver(GString *line, gpointer data, GError **error)
{
    const Receiver *receiver = data;

    if (fl_gitlab_measure_husk(line->str, line->len) > 0)
        return TRUE;
    while (line->len > 0 && line->str[line->len - 1] == '\r')
        g_string_truncate(line, line->len - 1);
    return receiver->func(line->str, receiver->data, error);
}

/* Gives JOINER each line that TEXT holds whole, and removes it. A NUL ends a line, as for CTest. */
static gboolean
split(GString *text, gboolean last, FlJoiner *joiner, GError **error)
{
    const char *line = text->str;
    const char *limit = text->str + text->len;

    if (memchr(line, '\0', text->len) != NULL &&
        memmem(line, text->len, WIDE_CTEST, sizeof WIDE_CTEST - 1) != NULL)
        return fl_fail(error, FL_ERROR_INVALID,
                       "ctest's output is UTF-16, but the log does not begin with a byte-order "
                       "mark: write all of it in one encoding");
    while (line < limit) {
        const char *end = strchrnul(line, '\n');

        if (end == limit && !last && (gsize)(end - line) < FL_LINE_LIMIT)
            break;
        if (!fl_joiner_add(joiner, line, end - line, error))
            return FALSE;
        line = MIN(end + 1, limit);
    }
    g_string_erase(text, 0, line - text->str);
    return TRUE;
}

gboolean
fl_lines_read(FlInput *input, FlLineFunc func, gpointer data, GError **error)
{
    Receiver receiver = {func, data};
    g_autoptr(FlJoiner) joiner = fl_joiner_new(deliver, &receiver);
    g_autoptr(GString) text = g_string_new(NULL);

    for (gssize count = CHUNK_SIZE; count == CHUNK_SIZE;) {
        gsize kept = text->len;

        g_string_set_size(text, kept + CHUNK_SIZE);
        count = fl_input_read(input, text->str + kept, CHUNK_SIZE, error);
        if (count < 0)
            return FALSE;
        g_string_truncate(text, kept + count);
        if (!split(text, count < CHUNK_SIZE, joiner, error))
            return FALSE;
    }
    return fl_joiner_finish(joiner, error);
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

    if (size == 0 || size > MAX_DIGITS)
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
