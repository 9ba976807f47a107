#include "classifiers/issues/text.h"

#define OPENING "<!-- faultline "
#define CLOSING " -->"
#define NO_WIDTH "\u200b"

/* Characters: GitLab and Gitea take 255. */
#define TITLE_LENGTH 240
/* Of a line's digest. A person's line then passes for one of 200 others once in 80,000 times. */
#define DIGITS 6

char *
fl_issue_dup_title(const char *title)
{
    g_autoptr(GRegex) blanks = g_regex_new("[\\s\\p{Cc}\\p{Cf}]+", 0, 0, NULL);
    g_autoptr(GRegex) references =
        g_regex_new("(?:[@#!~%&$](?=[\\w\"])|\\bGH-|:(?=//))\\K", G_REGEX_CASELESS, 0, NULL);
    g_autofree char *valid = g_utf8_make_valid(title, -1);
    g_autofree char *line = g_regex_replace_literal(blanks, valid, -1, 0, " ", 0, NULL);
    g_autofree char *inert =
        g_regex_replace_literal(references, g_strstrip(line), -1, 0, NO_WIDTH, 0, NULL);

    if (g_utf8_strlen(inert, -1) <= TITLE_LENGTH)
        return g_steal_pointer(&inert);
    *g_utf8_offset_to_pointer(inert, TITLE_LENGTH) = '\0';
    return g_strconcat(inert, "...", NULL);
}

char *
fl_issue_dup_marker(const char *kind, const char *name)
{
    g_autofree char *escaped = g_uri_escape_string(name ?: "", NULL, FALSE);

    return g_strconcat(OPENING, kind, *escaped != '\0' ? " " : "", escaped, CLOSING, NULL);
}

/* A browser ends the lines of an edited text with CRLF. */
static GStrv
split_lines(const char *text)
{
    return g_regex_split_simple("\r?\n", text ?: "", G_REGEX_RAW, 0);
}

/* The index of the last of the first COUNT of LINES that starts with PREFIX, or -1. */
static int
find_line(char **lines, guint count, const char *prefix)
{
    int index = (int)count - 1;

    while (index >= 0 && !g_str_has_prefix(lines[index], prefix))
        index--;
    return index;
}

gboolean
fl_issue_has_marker(const char *text, const char *marker)
{
    g_auto(GStrv) lines = split_lines(text);

    return find_line(lines, g_strv_length(lines), marker) >= 0;
}

/* Other people's text is set as code already. Even so, nothing is left to look like a marker, or
 * like one of GitLab's quick actions. */
static char *
dup_inert(const char *markdown)
{
    GString *text = g_string_new(markdown);

    g_string_replace(text, "\n/", "\n /", 0);
    g_string_replace(text, OPENING, "<!--" NO_WIDTH " faultline ", 0);
    return g_strchomp(g_string_free(text, FALSE));
}

char *
fl_issue_dup_comment(const char *marker, const char *markdown)
{
    g_autofree char *inert = dup_inert(markdown);

    return g_strconcat(marker, "\n\n", inert, NULL);
}

/* NULL for a blank line. */
static char *
dup_digest(const char *line)
{
    g_autofree char *bare = g_strstrip(g_strdup(line));
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, bare, -1);

    return *bare != '\0' ? g_strndup(digest, DIGITS) : NULL;
}

/* Where LINE is among DIGESTS; NULL if it is not, or is blank. */
static const char *
find_digest(const char *digests, const char *line)
{
    g_autofree char *digest = dup_digest(line);

    for (; digest != NULL && strspn(digests, "0123456789abcdef") >= DIGITS; digests += DIGITS)
        if (strncmp(digests, digest, DIGITS) == 0)
            return digests;
    return NULL;
}

/* Adds those of LINES that are not among DIGESTS, in the order of these. One fence looks like any
 * other, so it is the report's only where it is expected, or before a line of the report. */
static void
add_strangers(GString *out, char **lines, int count, const char *digests)
{
    gboolean within = FALSE;
    gboolean fenced = FALSE;

    for (int i = 0; i < count; i++) {
        gboolean fence = g_str_has_prefix(lines[i], "```");
        const char *found = fenced ? NULL : find_digest(digests, lines[i]);

        if (fence && found != digests && lines[i + 1][0] != '\0' &&
            find_digest(digests, lines[i + 1]) == NULL)
            found = NULL;
        if (found != NULL) {
            digests = found + DIGITS;
            within = FALSE;
        } else if (within || lines[i][strspn(lines[i], " \t")] != '\0') {
            g_string_append_printf(out, within ? "\n%s" : "\n\n%s", lines[i]);
            within = TRUE;
            fenced ^= fence;
        }
    }
}

/* The last line lists a digest of each of the others, so the text itself tells whose each is. */
static void
add_report(GString *out, const char *first, const char *last, const char *report)
{
    g_autofree char *inert = dup_inert(report);
    g_auto(GStrv) lines = split_lines(inert);

    g_string_append_printf(out, "%s\n\n%s\n\n%s", first, inert, last);
    for (char **line = lines; *line != NULL; line++) {
        g_autofree char *digest = dup_digest(*line);

        g_string_append(out, digest ?: "");
    }
    g_string_append(out, CLOSING);
}

char *
fl_issue_dup_body(const char *body, const char *key, const char *report)
{
    g_autofree char *first = fl_issue_dup_marker("issue", key);
    g_autofree char *last = g_strconcat(OPENING "end ", key, " ", NULL);
    g_auto(GStrv) lines = split_lines(body);
    int count = (int)g_strv_length(lines);
    int end = find_line(lines, (guint)count, last);
    int start = end - 1;
    GString *out = g_string_new(NULL);

    while (start >= 0 && strstr(lines[start], first) == NULL)
        start--;
    for (int i = 0; i < (start >= 0 ? start : count); i++)
        g_string_append_printf(out, "%s\n", lines[i]);
    if (start < 0 && count > 0)
        g_string_append_c(out, '\n');
    /* What was typed at the very start or end of the text is on a marker's line. */
    if (start >= 0 && !g_str_has_prefix(lines[start], first))
        g_string_append_printf(out, "%.*s\n", (int)(strstr(lines[start], first) - lines[start]),
                               lines[start]);
    add_report(out, first, last, report);
    if (start < 0)
        return g_string_free(out, FALSE);

    const char *closing = strstr(lines[end], CLOSING);

    if (closing != NULL && closing[strlen(CLOSING)] != '\0')
        g_string_append_printf(out, "\n\n%s", closing + strlen(CLOSING));
    add_strangers(out, lines + start + 1, end - start - 1, lines[end] + strlen(last));
    for (int i = end + 1; i < count; i++)
        g_string_append_printf(out, "\n%s", lines[i]);
    return g_string_free(out, FALSE);
}
