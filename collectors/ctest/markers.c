#include <string.h>

#include "collectors/ctest/ctest.h"

/* Writes what the marker at *FROM stands for at *TO, and moves both on. */
static gboolean
undo_marker(const char **from, char **to)
{
    static const char character[] = "[NON-XML-CHAR-0x";
    static const char byte[] = "[NON-UTF-8-BYTE-0x";
    gboolean is_byte = strncmp(*from, byte, strlen(byte)) == 0;

    if (!is_byte && strncmp(*from, character, strlen(character)) != 0)
        return FALSE;

    const char *digits = *from + (is_byte ? strlen(byte) : strlen(character));
    const char *end = digits;
    gunichar value = 0;

    for (; g_ascii_isxdigit(*end) && end - digits < 6; end++)
        value = value * 16 + g_ascii_xdigit_value(*end);
    if (end == digits || *end != ']' || (is_byte && value > 0xFF))
        return FALSE;
    if (value == 0)
        value = '\n'; /* as CTest itself does in a test's output */
    if (is_byte)
        *(*to)++ = (char)value;
    else
        *to += g_unichar_to_utf8(value, *to);
    *from = end + 1;
    return TRUE;
}

void
fl_ctest_unmark(GString *text)
{
    char *to = strstr(text->str, "[NON-");

    if (to == NULL)
        return;
    for (const char *from = to; from < text->str + text->len;) {
        if (*from != '[' || !undo_marker(&from, &to))
            *to++ = *from++;
    }
    g_string_truncate(text, to - text->str);
}
