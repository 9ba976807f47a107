#include "schema/records/words.h"

/* FNV-1a's. */
#define HASH_BASIS 0xcbf29ce484222325U
#define HASH_PRIME 0x100000001b3U

/* A term is a hash, in octal: FTS5's own hash of a term takes in three bits a character, and is
 * slow where they collide. Words seldom share a term. Numbers and addresses are new in every log,
 * and a term for each would make the index as large as the logs: they share 32,768. */
#define DIGIT_BITS 3U
#define WORD_DIGITS 9U
#define NUMBER_DIGITS 5U

/* So many terms are remembered, so as not to give them again. A repeat costs only time. */
#define RECENT_TERMS 2048

static guint64
add_to_hash(guint64 hash, guint64 value)
{
    return (hash ^ value) * HASH_PRIME;
}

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
        word.hash = add_to_hash(word.hash, c);
    }
    return word;
}

static void
add_words(GArray *words, const char *text, gsize from, gsize to)
{
    for (const char *at = text + from; at < text + to;) {
        guint32 offset = (guint32)(at - text);
        FlWord word = read_word(&at, text + to);

        word.offset = offset;
        if (word.hash != HASH_BASIS)
            g_array_append_val(words, word);
    }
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

static void
add_term(GString *terms, guint64 *recent, guint64 hash, guint digits)
{
    /* Fibonacci hashing: the top bits of the product depend on all of the hash. */
    guint64 term = hash * 0x9e3779b97f4a7c15U >> (64 - digits * DIGIT_BITS);

    if (recent[term % RECENT_TERMS] == hash)
        return;
    recent[term % RECENT_TERMS] = hash;
    for (guint i = 0; i < digits; i++, term >>= DIGIT_BITS)
        g_string_append_c(terms, (char)('0' + term % (1U << DIGIT_BITS)));
    g_string_append_c(terms, ' ');
}

/* The index keeps no positions. Terms for neighbours stand in for them. */
GString *
fl_words_dup_terms(const GArray *words)
{
    GString *terms = g_string_new(NULL);
    guint64 recent[RECENT_TERMS] = {0};

    for (guint i = 0; i < words->len; i++) {
        const FlWord *word = &g_array_index(words, FlWord, i);

        add_term(terms, recent, word->hash, word->has_digit ? NUMBER_DIGITS : WORD_DIGITS);
        if (i > 0 && !word->has_digit && !word[-1].has_digit)
            add_term(terms, recent, add_to_hash(add_to_hash(word[-1].hash, ' '), word->hash),
                     WORD_DIGITS);
    }
    return terms;
}
