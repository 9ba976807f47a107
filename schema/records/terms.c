#include "schema/records/terms.h"

/* A term is a hash, in octal: FTS5's own hash of a term takes in three bits a character, and is
 * slow where they collide. Words seldom share a term. Numbers and addresses are new in every log,
 * and a term for each would make the index as large as the logs: they share 32,768. */
#define DIGIT_BITS 3U
#define WORD_DIGITS 9U
#define NUMBER_DIGITS 5U

/* A log with more numbers prints data. It would be slow to index, and have many of the shared
 * terms. So it has this term in their place, and a Bloom filter of its own. */
#define NUMBER_LIMIT 200
#define FILTERED "filtered"
/* With these, a filter admits one in 150 of the numbers that its log lacks. */
#define FILTER_BITS_EACH 12
#define FILTER_PROBES 4

/* So many hashes are remembered, so as not to list them again. A repeat costs only time and room.
 */
#define RECENT_BITS 11U

/* Fibonacci hashing: the top bits of the product depend on all of HASH. */
static guint64
take_bits(guint64 hash, guint bits)
{
    return hash * 0x9e3779b97f4a7c15U >> (64 - bits);
}

static void
add_new(GArray *hashes, guint64 *recent, guint64 hash)
{
    guint64 *slot = &recent[take_bits(hash, RECENT_BITS)];

    if (*slot != hash)
        g_array_append_val(hashes, hash);
    *slot = hash;
}

/* Fills PLAIN and NUMBERS (of guint64). The index keeps no positions, so pairs of neighbours stand
 * in for them. */
static void
list_hashes(const GArray *words, GArray *plain, GArray *numbers)
{
    guint64 recent[1U << RECENT_BITS] = {0};

    for (guint i = 0; i < words->len; i++) {
        const FlWord *word = &g_array_index(words, FlWord, i);

        add_new(word->has_digit ? numbers : plain, recent, word->hash);
        if (i > 0 && !word->has_digit && !word[-1].has_digit)
            add_new(plain, recent, word[-1].hash * 3 + word->hash);
    }
}

static void
add_terms(GString *text, const GArray *hashes, guint digits)
{
    for (guint i = 0; i < hashes->len; i++) {
        guint64 term = take_bits(g_array_index(hashes, guint64, i), digits * DIGIT_BITS);

        for (guint j = 0; j < digits; j++, term >>= DIGIT_BITS)
            g_string_append_c(text, (char)('0' + term % (1U << DIGIT_BITS)));
        g_string_append_c(text, ' ');
    }
}

/* The bit for one probe of HASH in a filter of SIZE bytes. */
static gsize
find_bit(guint64 hash, guint probe, gsize size)
{
    return take_bits(hash ^ hash >> (20 + 3 * probe), 32) * size * 8 >> 32U;
}

static GBytes *
make_filter(const GArray *numbers)
{
    gsize size = (gsize)numbers->len * FILTER_BITS_EACH / 8;
    guint8 *filter = g_malloc0(size);

    for (guint i = 0; i < numbers->len; i++) {
        for (guint probe = 0; probe < FILTER_PROBES; probe++) {
            gsize bit = find_bit(g_array_index(numbers, guint64, i), probe, size);

            filter[bit / 8] |= 1U << bit % 8;
        }
    }
    return g_bytes_new_take(filter, size);
}

FlTerms *
fl_terms_new(const GArray *words)
{
    g_autoptr(GArray) plain = g_array_new(FALSE, FALSE, sizeof(guint64));
    g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(guint64));
    FlTerms terms = {g_string_new(NULL)};

    list_hashes(words, plain, numbers);
    add_terms(terms.text, plain, WORD_DIGITS);
    if (numbers->len <= NUMBER_LIMIT) {
        add_terms(terms.text, numbers, NUMBER_DIGITS);
    } else {
        g_string_append(terms.text, FILTERED " ");
        terms.filter = make_filter(numbers);
    }
    return g_memdup2(&terms, sizeof terms);
}

void
fl_terms_free(FlTerms *self)
{
    g_string_free(self->text, TRUE);
    g_clear_pointer(&self->filter, g_bytes_unref);
    g_free(self);
}

char *
fl_terms_dup_query(const GArray *phrase)
{
    g_autoptr(GArray) plain = g_array_new(FALSE, FALSE, sizeof(guint64));
    g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(guint64));
    GString *query = g_string_new(NULL);

    list_hashes(phrase, plain, numbers);
    add_terms(query, plain, WORD_DIGITS);
    if (numbers->len > 0) {
        g_string_append(query, plain->len > 0 ? "AND (" : "(");
        add_terms(query, numbers, NUMBER_DIGITS);
        g_string_append(query, "OR " FILTERED ")");
    }
    return g_string_free(query, FALSE);
}

gboolean
fl_terms_filter_admits(const guint8 *filter, gsize size, const GArray *phrase)
{
    for (guint i = 0; i < phrase->len; i++) {
        const FlWord *word = &g_array_index(phrase, FlWord, i);

        for (guint probe = 0; word->has_digit && probe < FILTER_PROBES; probe++) {
            gsize bit = find_bit(word->hash, probe, size);

            if ((filter[bit / 8] & 1U << bit % 8) == 0)
                return FALSE;
        }
    }
    return TRUE;
}
