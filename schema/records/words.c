#include "schema/records/words.h"

#include <string.h>

#include "schema/records/escape.h"
#include "schema/records/text.h"

/* FNV-1a's. */
#define HASH_BASIS 0xcbf29ce484222325U
#define HASH_PRIME 0x100000001b3U

static gboolean
is_accent(gunichar c)
{
    return c >= 0x300 && c <= 0x36f; /* Unicode's Combining Diacritical Marks */
}

static void
end_word(GString *out)
{
    if (out->str[out->len - 1] != ' ')
        g_string_append_c(out, ' ');
}

/* Each of these reads what begins at AT, in a text that ends with a zero byte, and returns its end.
 */

static const char *
add_wide(GString *out, const char *at)
{
    gunichar c = g_utf8_get_char_validated(at, -1);
    gunichar base = 0;

    if (!g_unichar_validate(c)) {
        end_word(out);
        return at + 1;
    }
    if (g_unichar_isalnum(c) || g_unichar_type(c) == G_UNICODE_PRIVATE_USE) {
        g_unichar_fully_decompose(c, FALSE, &base, 1);
        g_string_append_unichar(
            out, g_unichar_tolower(g_unichar_toupper(g_ascii_isalpha(MIN(base, 0x7f)) ? base : c)));
    } else if (!is_accent(c)) {
        end_word(out);
    }
    return g_utf8_next_char(at);
}

/* The length of the number that the letters and digits at AT are, or 0. */
static gsize
measure_hexadecimal(const char *at)
{
    const char *end = at[0] == '0' && (at[1] == 'x' || at[1] == 'X') ? at + 2 : at;
    gboolean has_digit = end > at;

    for (; g_ascii_isxdigit(*end); end++)
        has_digit |= g_ascii_isdigit(*end);
    return has_digit && !g_ascii_isalpha(*end) ? (gsize)(end - at) : 0;
}

static const char *
add_number(GString *out, const char *at, gsize length)
{
    end_word(out);
    for (gsize i = 0; i < length; i++)
        g_string_append_c(out, at[i] | ('a' - 'A')); /* digits have that bit already */
    end_word(out);
    return at + length;
}

static const char *
add_letters_and_digits(GString *out, const char *at)
{
    gsize length = measure_hexadecimal(at);

    if (length > 0)
        return add_number(out, at, length);
    for (;;) {
        for (; g_ascii_isalpha(*at); at++)
            g_string_append_c(out, *at | ('a' - 'A'));
        if (!g_ascii_isdigit(*at))
            return at;
        at = add_number(out, at, strspn(at, "0123456789"));
    }
}

/* Past a tag such as "[1,0]<stdout>:" and a blank after it, if one is at AT. */
static const char *
skip_tag(const char *at)
{
    const char *end = at + 1;

    while (g_ascii_isalnum(*end) || (*end != '\0' && strchr("_.@-,", *end) != NULL))
        end++;
    if (strncmp(end, "]<std", strlen("]<std")) != 0)
        return at;
    for (end += strlen("]<std"); g_ascii_islower(*end);)
        end++;
    return strncmp(end, ">:", 2) == 0 ? end + 2 + (end[2] == ' ') : at;
}

static const char *
add_other(GString *out, const char *at, const char *line_end)
{
    const gsize caret = strlen(FL_CARET_ESCAPE);
    const char *past_tag = *at == '[' ? skip_tag(at) : at;

    if (past_tag > at)
        return past_tag;
    if (*at == '\033')
        return fl_escape_skip(at + 1, line_end);
    if (*at == '^' && strncmp(at, FL_CARET_ESCAPE, caret) == 0 && g_ascii_isdigit(at[caret]))
        return fl_escape_skip(at + caret - 1, line_end);
    end_word(out);
    return at + 1;
}

static void
add_line(FlWords *self, const char *at, const char *end)
{
    guint32 start = (guint32)self->text->len;

    g_array_append_val(self->lines, start);
    while (at < end) {
        if (g_ascii_isalnum(*at))
            at = add_letters_and_digits(self->text, at);
        else if ((guchar)*at >= 0x80)
            at = add_wide(self->text, at);
        else
            at = add_other(self->text, at, end);
    }
    end_word(self->text);
}

FlWords *
fl_words_new(const char *text, gsize size)
{
    g_autoptr(GString) plain = g_string_new_len(text, (gssize)size);
    FlWords self = {g_string_append_c(g_string_sized_new(size + 2), ' '),
                    g_array_new(FALSE, FALSE, sizeof(guint32))};

    fl_text_unmark(plain);
    for (const char *at = plain->str, *end = at + plain->len; at < end;) {
        const char *line_end = memchr(at, '\n', end - at) ?: end;

        add_line(&self, at, line_end);
        at = line_end + 1;
    }
    return g_memdup2(&self, sizeof self);
}

FlWords *
fl_words_of_bytes(GBytes *text)
{
    return fl_words_new(g_bytes_get_data(text, NULL) ?: "", g_bytes_get_size(text));
}

void
fl_words_free(FlWords *self)
{
    g_string_free(self->text, TRUE);
    g_array_unref(self->lines);
    g_free(self);
}

gboolean
fl_words_is_empty(const FlWords *self)
{
    return self->text->len == 1;
}

gboolean
fl_words_next(const char **at, FlWord *word)
{
    const char *end = *at + 1;

    *word = (FlWord){end, .hash = HASH_BASIS};
    if (*end == '\0')
        return FALSE;
    for (; *end != ' '; end++) {
        word->is_number |= g_ascii_isdigit(*end);
        word->hash = (word->hash ^ (guchar)*end) * HASH_PRIME;
    }
    word->length = end - word->start;
    *at = end;
    return TRUE;
}

guint
fl_words_find(const FlWords *self, const FlWords *phrase)
{
    const char *start = phrase->text->str;
    const char *end = start;
    FlWord word = {0};
    gboolean closed_start = FALSE;
    gboolean closed_end = FALSE;

    while (fl_words_next(&end, &word)) {
        closed_start |= word.start == start + 1 && word.is_number;
        closed_end = word.is_number;
    }
    start += !closed_start;
    end += closed_end;

    const char *found =
        end > start ? memmem(self->text->str, self->text->len, start, end - start) : NULL;
    guint line = 0;

    while (found != NULL && line < self->lines->len &&
           g_array_index(self->lines, guint32, line) <= found + closed_start - self->text->str)
        line++;
    return line;
}
