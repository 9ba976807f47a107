#include "schema/records/words.h"

/* FNV-1a's. */
#define HASH_BASIS 0xcbf29ce484222325U
#define HASH_PRIME 0x100000001b3U

static gboolean
is_accent(gunichar c)
{
    return c >= 0x300 && c <= 0x36f; /* Unicode's Combining Diacritical Marks */
}

/* Reads the character at *AT, which is not ASCII. Returns it as it counts in a word, or 0 if it
 * parts words. */
static gunichar
read_wide(const char **at, const char *end)
{
    gunichar c = g_utf8_get_char_validated(*at, end - *at);
    gunichar base = 0;

    if (!g_unichar_validate(c)) {
        ++*at;
        return 0;
    }
    *at = g_utf8_next_char(*at);
    if (is_accent(c))
        return c;
    if (!g_unichar_isalnum(c) && g_unichar_type(c) != G_UNICODE_PRIVATE_USE)
        return 0;
    g_unichar_fully_decompose(c, FALSE, &base, 1);
    return g_unichar_tolower(g_unichar_toupper(base < 0x80 ? base : c));
}

/* Moves *AT past a word, if one begins there, and past the character that ends it. */
static FlWord
read_word(const char **at, const char *end)
{
    FlWord word = {HASH_BASIS};

    while (*at < end) {
        gunichar c = (guchar)(*at)[0];

        if (c >= 0x80) {
            c = read_wide(at, end);
            if (is_accent(c))
                continue;
        } else {
            ++*at;
            word.has_digit |= g_ascii_isdigit(c);
            c = g_ascii_isalnum(c) ? c | ('a' - 'A') : 0; /* digits have that bit already */
        }
        if (c == 0)
            break;
        word.hash = (word.hash ^ c) * HASH_PRIME;
    }
    return word;
}

static void
add_words(GArray *words, const char *text, gsize from, gsize to)
{
    guint count = words->len;

    /* Making room once is much quicker. Each word but the last takes two bytes or more. */
    g_array_set_size(words, count + (to - from + 1) / 2);
    for (const char *at = text + from; at < text + to;) {
        guint32 offset = (guint32)(at - text);
        FlWord word = read_word(&at, text + to);

        word.offset = offset;
        if (word.hash != HASH_BASIS)
            g_array_index(words, FlWord, count++) = word;
    }
    g_array_set_size(words, count);
}

GArray *
fl_words_new(GBytes *text)
{
    gsize size = 0;
    const char *data = g_bytes_get_data(text, &size) ?: "";
    GArray *words = g_array_new(FALSE, FALSE, sizeof(FlWord));

    if (size <= 2 * FL_SEARCH_SPAN) {
        add_words(words, data, 0, size);
    } else {
        add_words(words, data, 0, FL_SEARCH_SPAN);
        add_words(words, data, size - FL_SEARCH_SPAN, size);
    }
    return words;
}

const FlWord *
fl_words_find(const GArray *words, const GArray *phrase)
{
    for (guint i = 0; i + phrase->len <= words->len; i++) {
        const FlWord *first = &g_array_index(words, FlWord, i);
        guint same = 0;

        while (same < phrase->len && first[same].hash == g_array_index(phrase, FlWord, same).hash)
            same++;
        if (same == phrase->len)
            return first;
    }
    return NULL;
}
