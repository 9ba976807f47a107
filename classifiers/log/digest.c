#include "classifiers/log/digest.h"

#include <string.h>

#include "classifiers/log/cases.h"
#include "schema/records/cut.h"
#include "schema/records/text.h"

/* A log with more kinds of line prints data, which no failure is compared with. */
#define LINE_LIMIT 10000
#define LEFT_OUT "[further lines were left out]"
/* Stands for CTest's line about its cut, whose place a digest would otherwise lose. */
#define KNOWN_BYTES "[the log was cut after this many bytes:] "
/* Lines are told apart long before this many bytes. */
#define LINE_BYTES 1000

/* No word of English is made of so many of the letters A to F. */
#define SHORTEST_HASH 8

/* Reads the word at AT, and returns its end. *KEPT is how much of it is no number: "node012" keeps
 * "node", and "0x7f3a" nothing. */
static const char *
read_word(const char *at, const char *end, gsize *kept)
{
    const char *start = at;
    guint all = G_ASCII_XDIGIT;

    for (; at < end && g_ascii_isalpha(*at); at++)
        all &= g_ascii_table[(guchar)*at];
    *kept = at - start;
    while (at < end && g_ascii_isdigit(*at))
        at++;

    const char *digits_end = at;

    while (at < end && g_ascii_isalnum(*at))
        at++;
    if (at > digits_end || (all != 0 && (at > start + *kept || *kept >= SHORTEST_HASH)))
        *kept = 0;
    return at;
}

/* A sign belongs to its number, and so do the parts of "1.5e-03" and "12:30:07". */
static char *
put_number(const char *start, char *out, const char **last_number)
{
    if (out > start && (out[-1] == '-' || out[-1] == '+'))
        out--;
    if (out > start && out - 1 == *last_number && (out[-1] == '.' || out[-1] == ':'))
        out--;
    if (out != *last_number)
        *out++ = 'N';
    *last_number = out;
    return out;
}

/* The end of the colour code at AT, which may be as CTest writes one; AT if there is none. */
static const char *
skip_colour(const char *at, const char *end)
{
    static const char marked[] = FL_CTEST_MARKER "XML-CHAR-0x1B]";
    const char *code = at + 1;

    if (*at == '[' && end - at > (gssize)strlen(marked) && memcmp(at, marked, strlen(marked)) == 0)
        code = at + strlen(marked);
    else if (*at != '\033')
        return at;
    if (code == end || *code != '[')
        return at;
    for (code++; code < end && (g_ascii_isdigit(*code) || *code == ';');)
        code++;
    return MIN(code + 1, end);
}

void
fl_digest_mask_line(const char *line, gsize length, GString *out)
{
    const char *end = line + MIN(length, LINE_BYTES);
    gsize before = out->len;
    char *start = g_string_set_size(out, before + (end - line))->str + before;
    char *to = start;
    const char *last_number = NULL;

    while (line < end) {
        gsize kept = 0;

        if (g_ascii_isalnum(*line)) {
            const char *next = read_word(line, end, &kept);

            to = mempcpy(to, line, kept);
            to = line + kept < next ? put_number(start, to, &last_number) : to;
            line = next;
        } else if ((*line == '\033' || *line == '[') && skip_colour(line, end) > line) {
            line = skip_colour(line, end);
        } else if (!g_ascii_isspace(*line) && *line != '\0') {
            *to++ = *line++;
        } else {
            if (to > start && to[-1] != ' ')
                *to++ = ' ';
            line++;
        }
    }
    g_string_truncate(out, to - out->str - (to > start && to[-1] == ' '));
}

/* The last step of SplitMix64. */
static guint64
mix(guint64 value)
{
    value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9U;
    value = (value ^ value >> 27) * 0x94d049bb133111ebU;
    return value ^ value >> 31;
}

static guint64
hash_text(const char *text, gsize length)
{
    guint64 hash = length;
    guint64 word = 0;

    for (; length >= sizeof word; text += sizeof word, length -= sizeof word) {
        memcpy(&word, text, sizeof word);
        hash = mix(hash ^ GUINT64_FROM_LE(word));
    }
    for (word = 0; length > 0; length--)
        word = word << 8 | (guchar)text[length - 1];
    return mix(hash ^ word);
}

/* By sums, which the order of lines does not change: ranks print as they please. */
static void
add_to_hash(guint64 *sums, guint64 hash)
{
    sums[0] += hash;
    sums[1] += mix(~hash);
}

/* Whether two lines of one LENGTH differ in nothing but digits, as a solver's steps do. */
static gboolean
mask_alike(const char *first, const char *second, gsize length)
{
    for (gsize i = 0; i < length; i++) {
        if (first[i] != second[i] && !(g_ascii_isdigit(first[i]) && g_ascii_isdigit(second[i])))
            return FALSE;
    }
    return TRUE;
}

static gboolean
starts_with(const char *line, gsize length, const char *start)
{
    return length >= strlen(start) && memcmp(line, start, strlen(start)) == 0;
}

static gboolean
is_ctest_cut(const char *line, gsize length)
{
    return starts_with(line, length, "[This part of the test output was removed") ||
           starts_with(line, length, "The rest of the test output was removed");
}

gboolean
fl_digest_read_cut(const char *line, gsize length, gsize *known)
{
    if (!starts_with(line, length, KNOWN_BYTES))
        return is_ctest_cut(line, length) || starts_with(line, length, LEFT_OUT) ||
               starts_with(line, length, FL_CUT_START);

    g_autofree char *number = g_strndup(line + strlen(KNOWN_BYTES), length - strlen(KNOWN_BYTES));

    *known = g_ascii_strtoull(number, NULL, 10);
    return TRUE;
}

gboolean
fl_digest_is_of_cut_log(const char *lines)
{
    return strstr(lines, KNOWN_BYTES) != NULL || strstr(lines, FL_CUT_START) != NULL ||
           strstr(lines, " of the test output was removed") != NULL;
}

gboolean
fl_digest_leaves_lines_out(const char *lines)
{
    return g_str_has_suffix(lines, LEFT_OUT "\n");
}

static void
add_lines(FlDigest *self, const char *start, const char *end, guint64 *sums)
{
    GString *lines = self->lines;
    const char *at = start;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    const char *previous = at;

    for (gsize length = 0; at < end && g_hash_table_size(seen) < LINE_LIMIT;
         previous = at, at += length + 1) {
        const char *newline = memchr(at, '\n', end - at) ?: end;
        gsize before = lines->len;

        length = newline - at;
        if (at == previous + length + 1 && mask_alike(previous, at, length))
            continue;
        if (is_ctest_cut(at, length)) {
            g_string_append_printf(lines, KNOWN_BYTES "%td", at - start);
            self->cut = TRUE;
        } else {
            fl_digest_mask_line(at, length, lines);
        }

        guint64 hash = hash_text(lines->str + before, lines->len - before);

        if (lines->len > before && g_hash_table_add(seen, GSIZE_TO_POINTER(hash))) {
            add_to_hash(sums, hash);
            g_string_append_c(lines, '\n');
        } else {
            g_string_truncate(lines, before);
        }
    }
    if (at < end) {
        g_string_append(lines, LEFT_OUT "\n");
        add_to_hash(sums, 1);
    }
}

FlDigest *
fl_digest_new(GBytes *log)
{
    FlDigest *self = g_new0(FlDigest, 1);
    gsize size = 0;
    const char *text = g_bytes_get_data(log, &size);
    guint64 sums[2] = {0};

    self->lines = g_string_sized_new(MIN(size, LINE_BYTES));
    self->cases = fl_cases_dup_list(log);
    if (size > 0)
        add_lines(self, text, text + size, sums);
    if (self->cases != NULL)
        add_to_hash(sums, mix(hash_text(self->cases, strlen(self->cases))));
    sums[0] = GUINT64_TO_LE(sums[0]);
    sums[1] = GUINT64_TO_LE(sums[1]);
    memcpy(self->hash, sums, sizeof self->hash);
    return self;
}
