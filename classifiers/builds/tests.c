#include "classifiers/builds/tests.h"

#include <string.h>

#include "classifiers/builds/text.h"

/* Nine digits drawn at random have fewer kinds than this once in a hundred thousand times. */
#define FEWEST_KINDS 3

/* Whether a person would have chosen the number: 0xffffffffff, 0x100000000, 123456, 0xdeadbeef01.
 */
static gboolean
is_chosen(const char *digits)
{
    guint32 kinds = 0;

    for (const char *at = digits; *at != '\0'; at++)
        kinds |= 1U << (guint)g_ascii_xdigit_value(*at);
    return __builtin_popcount(kinds) < FEWEST_KINDS ||
           fl_regex_matches(FL_REGEX("(?i)12345|54321|abcdef|fedcba|dead(?:be|c0)|cafeba|c0ffee"
                                     "|aabbcc|112233|31415|[0f]{6}$"),
                            digits);
}

static gboolean
mask_number(const GMatchInfo *match, GString *out, gpointer mask)
{
    g_autofree char *whole = g_match_info_fetch(match, 0);
    g_autofree char *digits = g_match_info_fetch_named(match, "digits");

    g_string_append(out, is_chosen(digits) ? whole : mask);
    return FALSE;
}

static void
mask_numbers(const GRegex *regex, char **name, const char *mask)
{
    char *masked = g_regex_replace_eval(regex, *name, -1, 0, 0, mask_number, (gpointer)mask, NULL);

    if (masked == NULL)
        return;
    g_free(*name);
    *name = masked;
}

static gboolean
has_padded_number(const char *name)
{
    for (const char *at = strchr(name, '0'); at != NULL; at = strchr(at + 1, '0')) {
        if (strspn(at, "0123456789ABCDEF") >= strlen("00A3F5C8"))
            return TRUE;
    }
    return FALSE;
}

char *
fl_test_dup_steady_name(const char *name)
{
    /* Every result comes by here, and nearly none has any of these. */
    if (strstr(name, "0x") == NULL && !has_padded_number(name) && strstr(name, " 00-00") == NULL &&
        strcasestr(name, "seed") == NULL)
        return NULL;

    g_autofree char *steady = g_strdup(name);

    /* A user's address has 33 to 47 bits, so a constant of 32 or 64 is none. Windows pads it to 16
     * digits. A shorter one, on the heap of a program that is not relocated, has to say so. */
    mask_numbers(FL_REGEX("(?J)(?<![[:alnum:]])(?:0x(?:0{4,7}(?=[[:xdigit:]]{9})|)"
                          "(?<digits>[1-9a-fA-F][[:xdigit:]]{8,10}|[1-7][[:xdigit:]]{11})"
                          "|(?=[0-9A-F]{16}\\b)0{4,7}(?=\\d*[A-F])(?<digits>[1-9A-F][0-9A-F]{8,11})"
                          "|(?:(?<=@)|(?<= at ))(?:0x0*|0+)(?<digits>[[:xdigit:]]{6,8})"
                          "|(?:0x0*|0+)(?<digits>[[:xdigit:]]{6,8})(?= pointing to))"
                          "(?![[:alnum:]])"),
                 &steady, "<address>");
    /* Windows pads a short one too, to 8 or 16 digits. Unlike most constants it is aligned, and has
     * no prefix. */
    mask_numbers(FL_REGEX("(?<![[:alnum:]])(?=(?:0{8}[0-9A-F]{8}|0[0-9A-F]{7})\\b)0++(?=\\d*[A-F])"
                          "(?<digits>[0-9A-F]{5,7}[048C])\\b"),
                 &steady, "<address>");
    /* GoogleTest prints an object that it has no printer for as bytes, the lowest first. */
    if (strstr(name, "-byte object") != NULL)
        fl_regex_substitute(FL_REGEX("(?<=[< ])(?:[0-9A-F]{2}-[0-9A-F]{2} ){2}[0-9A-F]{2}-"
                                     "(?:5[5-9A-F]|6[0-5]|7[0-9A-F]) 00-00"),
                            &steady, "<address>");
    /* A seed of up to four digits is taken for one of a fixed list. */
    mask_numbers(FL_REGEX("(?J)(?:(?<![A-Za-z])(?:seed|SEED)|Seed)[-_=:/( ]{0,3}\\K"
                          "(?:0x(?<digits>[[:xdigit:]]{5,})|(?<digits>\\d{5,}))(?![[:alnum:]])"),
                 &steady, "<seed>");
    return strcmp(steady, name) != 0 ? g_steal_pointer(&steady) : NULL;
}
