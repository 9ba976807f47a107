#include "schema/records/terms.h"

#include <string.h>

#include "schema/records/cut.h"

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

/* No more hashes of one kind are listed, which bounds what one log adds to the index. With more
 * numbers it has no filter. With more words, or with more bytes of distinct words than any prose
 * has, it has only this term, and every search reads it. */
#define HASH_LIMIT (1U << 17)
#define VOCABULARY_LIMIT ((gsize)128 << 10)
#define UNLISTED "unlisted"

/* A part of more words than this, or of more pairs, rules out too little to be asked for. */
#define SPELLING_LIMIT 200
/* Each costs a pass over the vocabulary, and the first few tell a name from others. */
#define SCATTERED_LIMIT 6

/* What CTest puts in place of the output that it drops, wherever it cuts. */
#define CTEST_CUT "test output was removed since it exceeds the threshold"

/* Fibonacci hashing: the top bits of the product depend on all of HASH. */
static guint64
take_bits(guint64 hash, guint bits)
{
    return hash * 0x9e3779b97f4a7c15U >> (64 - bits);
}

/* Hashes in the order of their first appearance, with a table that is never more than half full. */
typedef struct {
    GArray *hashes;
    guint64 *slots;
    guint bits;
} Set;

static Set
set_of_size(gsize most)
{
    guint bits = g_bit_storage(MIN(most, HASH_LIMIT - 1)) + 1;

    return (Set){g_array_new(FALSE, FALSE, sizeof(guint64)), g_new0(guint64, 1U << bits), bits};
}

static void
clear_set(Set *self)
{
    g_array_unref(self->hashes);
    g_free(self->slots);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Set, clear_set)

static gboolean
is_full(const Set *self)
{
    return self->hashes->len == HASH_LIMIT;
}

static gboolean
add_new(Set *self, guint64 hash)
{
    guint64 slot = take_bits(hash, self->bits);

    while (self->slots[slot] != 0 && self->slots[slot] != hash)
        slot = (slot + 1) & ((1U << self->bits) - 1);
    if (self->slots[slot] == hash || is_full(self))
        return FALSE;
    self->slots[slot] = hash;
    g_array_append_val(self->hashes, hash);
    return TRUE;
}

/* The index keeps no positions, so pairs of neighbours stand in for them. */
static guint64
hash_pair(guint64 first, guint64 second)
{
    return first * 3 + second;
}

static void
add_term(GString *text, guint64 hash, guint digits)
{
    guint64 term = take_bits(hash, digits * DIGIT_BITS);

    for (guint i = 0; i < digits; i++, term >>= DIGIT_BITS)
        g_string_append_c(text, (char)('0' + term % (1U << DIGIT_BITS)));
    g_string_append_c(text, ' ');
}

static void
add_terms(GString *text, const GArray *hashes, guint digits)
{
    for (guint i = 0; i < hashes->len; i++)
        add_term(text, g_array_index(hashes, guint64, i), digits);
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

/* Fills PLAIN, NUMBERS and DISTINCT (of FlWord). FALSE if there are too many words to list. */
static gboolean
list_hashes(const FlWords *words, Set *plain, Set *numbers, GArray *distinct)
{
    FlWord word = {0};
    guint64 before = 0;
    gsize bytes = 0;

    for (const char *at = words->text->str; fl_words_next(&at, &word);) {
        if (word.is_number) {
            add_new(numbers, word.hash);
        } else if (add_new(plain, word.hash)) {
            g_array_append_val(distinct, word);
            bytes += word.length;
        }
        if (before != 0 && !word.is_number)
            add_new(plain, hash_pair(before, word.hash));
        before = word.is_number ? 0 : word.hash;
    }
    return !is_full(plain) && bytes <= VOCABULARY_LIMIT;
}

static gboolean
holds(GBytes *text, const char *part)
{
    return memmem(g_bytes_get_data(text, NULL) ?: "", g_bytes_get_size(text), part, strlen(part)) !=
           NULL;
}

GHashTable *
fl_vocabulary_new(void)
{
    return g_hash_table_new_full(NULL, NULL, NULL, g_free);
}

static void
add_to_vocabulary(GHashTable *vocabulary, const GArray *distinct)
{
    for (guint i = 0; i < distinct->len; i++) {
        const FlWord *word = &g_array_index(distinct, FlWord, i);

        if (!g_hash_table_contains(vocabulary, GSIZE_TO_POINTER(word->hash)))
            g_hash_table_insert(vocabulary, GSIZE_TO_POINTER(word->hash),
                                g_strndup(word->start, word->length));
    }
}

FlTerms *
fl_terms_new(GBytes *text, GHashTable *vocabulary)
{
    g_autoptr(FlWords) words = fl_words_of_bytes(text);
    /* A word takes two bytes or more, and gives at most two hashes. */
    g_auto(Set) plain = set_of_size(words->text->len);
    g_auto(Set) numbers = set_of_size(words->text->len / 2);
    g_autoptr(GArray) distinct = g_array_new(FALSE, FALSE, sizeof(FlWord));
    FlTerms *self = g_new0(FlTerms, 1);

    self->text =
        g_string_new(holds(text, FL_CUT_END) || holds(text, CTEST_CUT) ? FL_TERM_CUT " " : "");
    if (!list_hashes(words, &plain, &numbers, distinct)) {
        g_string_append(self->text, UNLISTED " ");
        return self;
    }
    add_terms(self->text, plain.hashes, WORD_DIGITS);
    if (numbers.hashes->len <= NUMBER_LIMIT) {
        add_terms(self->text, numbers.hashes, NUMBER_DIGITS);
    } else {
        g_string_append(self->text, FILTERED " ");
        self->filter = is_full(&numbers) ? NULL : make_filter(numbers.hashes);
    }
    if (vocabulary != NULL)
        add_to_vocabulary(vocabulary, distinct);
    return self;
}

void
fl_terms_free(FlTerms *self)
{
    g_string_free(self->text, TRUE);
    g_clear_pointer(&self->filter, g_bytes_unref);
    g_free(self);
}

static guint64
hash_word(const char *text)
{
    g_autofree char *words = g_strconcat(" ", text, " ", NULL);
    FlWord word = {0};

    fl_words_next(&(const char *){words}, &word);
    return word.hash;
}

char *
fl_terms_dup_word(const char *word)
{
    GString *term = g_string_new(NULL);

    add_term(term, hash_word(word), WORD_DIGITS);
    return g_string_free(term, FALSE);
}

/* Of guint64: the words that WORD of a phrase may be in a log. NULL if they are too many. */
static GArray *
list_spellings(const FlWord *word, gboolean open_start, gboolean open_end, FlSpellingsFunc spell,
               gpointer data)
{
    g_autoptr(GArray) hashes = g_array_new(FALSE, FALSE, sizeof(guint64));
    g_autofree char *glob = g_strdup_printf("%s%.*s%s", open_start ? "*" : "", (int)word->length,
                                            word->start, open_end ? "*" : "");
    g_auto(GStrv) spellings = open_start || open_end ? spell(glob, SPELLING_LIMIT, data) : NULL;

    g_array_append_val(hashes, word->hash);
    for (GStrv each = spellings; each != NULL && *each != NULL; each++) {
        guint64 hash = hash_word(*each);

        if (hash != word->hash)
            g_array_append_val(hashes, hash);
    }
    return hashes->len < SPELLING_LIMIT ? g_steal_pointer(&hashes) : NULL;
}

/* Asks for one of SPELLINGS; right after one of BEFORE, unless that is NULL. */
static void
add_choice(GString *query, const GArray *before, const GArray *spellings)
{
    g_string_append(query, " AND (");
    for (guint i = 0; i < (before != NULL ? before->len : 1); i++) {
        for (guint j = 0; j < spellings->len; j++) {
            guint64 hash = g_array_index(spellings, guint64, j);

            g_string_append(query, i + j > 0 ? "OR " : "");
            add_term(query,
                     before != NULL ? hash_pair(g_array_index(before, guint64, i), hash) : hash,
                     WORD_DIGITS);
        }
    }
    g_string_append_c(query, ')');
}

/* A mangled name has its own codes for these. */
static gboolean
is_abbreviated(const FlWord *word)
{
    return g_str_has_prefix(word->start, "std ") || g_str_has_prefix(word->start, "operator ");
}

static void
ask_for_scattered(GString *query, const char *at, FlSpellingsFunc spell, gpointer data)
{
    FlWord word = {0};

    for (guint count = 0; count < SCATTERED_LIMIT && fl_words_next(&at, &word); count++) {
        g_autoptr(GArray) spellings = word.is_number || is_abbreviated(&word)
                                          ? NULL
                                          : list_spellings(&word, TRUE, TRUE, spell, data);

        if (spellings != NULL)
            add_choice(query, NULL, spellings);
    }
}

static void
ask_for_row(GString *query, const char *at, FlSpellingsFunc spell, gpointer data)
{
    g_autoptr(GArray) before = NULL;
    FlWord word = {0};

    for (gboolean first = TRUE; fl_words_next(&at, &word); first = FALSE) {
        GArray *spellings =
            word.is_number ? NULL : list_spellings(&word, first, at[1] == '\0', spell, data);

        if (word.is_number) {
            g_string_append(query, " AND (");
            add_term(query, word.hash, NUMBER_DIGITS);
            g_string_append(query, "OR " FILTERED ")");
        } else if (spellings != NULL) {
            add_choice(query,
                       before != NULL && before->len * spellings->len < SPELLING_LIMIT ? before
                                                                                       : NULL,
                       spellings);
        }
        g_clear_pointer(&before, g_array_unref);
        before = spellings;
    }
}

char *
fl_terms_dup_query(const FlPhrase *phrase, FlSpellingsFunc spell, gpointer data)
{
    g_autoptr(GString) query = g_string_new(NULL);

    (phrase->scattered ? ask_for_scattered : ask_for_row)(query, phrase->words->text->str, spell,
                                                          data);
    return query->len > 0 ? g_strconcat("(", query->str + strlen(" AND "), ") OR " UNLISTED, NULL)
                          : NULL;
}

gboolean
fl_terms_filter_admits(const guint8 *filter, gsize size, const char *words)
{
    FlWord word = {0};

    while (fl_words_next(&words, &word)) {
        for (guint probe = 0; word.is_number && probe < FILTER_PROBES; probe++) {
            gsize bit = find_bit(word.hash, probe, size);

            if ((filter[bit / 8] & 1U << bit % 8) == 0)
                return FALSE;
        }
    }
    return TRUE;
}
