#include "classifiers/warnings/identity.h"

#include <string.h>

#include "classifiers/log/mask.h"
#include "classifiers/log/pattern.h"
#include "classifiers/warnings/place.h"
#include "schema/records/checkout.h"

/* In characters. The limits are those of a failure's finding. */
#define MAX_TITLE 160
#define MAX_KEY 200
#define MAX_TEXT 1000
#define HASH_DIGITS 8

typedef struct {
    FlPattern pattern;
    const char *replacement;
} Mask;

/* What depends on the locale, the checkout or the place in the file. A title is without these. */
static Mask clutter[] = {
    {{"[‘’`]"}, "'"},
    {{" at \\(1\\)"}, ""},
    {{"(?<![\\w.+@~/\\\\:-])(?:[A-Za-z]:[/\\\\]|\\.{0,3}/)(?:[\\w.+@~=,-]++[/\\\\])++"}, ""},
    {{"(?<=\\w)(\\.[A-Za-z]\\w{0,3})(?::\\d+){1,2}"}, "$1"},
};

/* What depends on the compiler, or on the instance of a template. */
static Mask dialect[] = {
    {{"\""}, "'"},
    {{" (?:\\{aka '[^']*'\\}|\\(aka '[^']*'\\))"}, ""},
    {{" \\[with (?:[^][]++|\\[[^][]*\\])*+\\]"}, ""},
    {{"(?<=\\w)(<(?:[^<>]++|(?1))*+>)"}, ""},
    {{"(?i)\\blines? "
      "\\d+|\\b(?:tmpxft_|cc)(?=\\w*\\d)\\w{6,}|\\bD\\.\\d+|(?<=_anon_)\\d+|\\b0x[0-9a-f]{5,}"},
     "N"},
    {{"\\b\\d+(?= bytes?\\b)"}, "N"},
    /* GCC's and Clang's words for the commonest warnings. */
    {{"^(?:non-void function does not return a value(?: in all control paths)?"
      "|no return statement in function returning non-void)$"},
     "control reaches end of non-void function"},
    {{"^comparison of integers of different signs"},
     "comparison of integer expressions of different signedness"},
    {{"^unused function ('[^']*')$"}, "$1 defined but not used"},
    {{"^variable ('[^']*') is uninitialized when used here$"}, "$1 is used uninitialized"},
    {{"(?<=used uninitialized) in this function$"}, ""},
    {{" is invalid in C99$"}, ""},
};

static char *
apply(Mask *masks, gsize count, const char *text)
{
    char *masked = g_strdup(text);

    for (gsize i = 0; i < count; i++) {
        /* Few apply, and to replace nothing costs several times as much as to match. */
        if (!fl_pattern_match(&masks[i].pattern, masked, NULL))
            continue;

        g_autofree char *before = masked;

        masked = fl_pattern_replace(&masks[i].pattern, before, masks[i].replacement);
    }
    return masked;
}

static char *
dup_fingerprint(const FlWarning *warning, const char *file, const char *message)
{
    g_autofree char *masked = apply(dialect, G_N_ELEMENTS(dialect), message);
    g_autofree char *shown = fl_text_dup_short(masked, MAX_KEY);
    g_autofree char *hash = strcmp(shown, masked) != 0
                                ? g_compute_checksum_for_string(G_CHECKSUM_SHA1, masked, -1)
                                : NULL;
    /* GCC writes -Wformat= where Clang writes -Wformat. */
    int flag = (int)strcspn(warning->flag, "=");

    return g_strdup_printf(FL_WARNING_PREFIX "%s | %.*s | %s%.*s", file, flag, warning->flag, shown,
                           HASH_DIGITS, hash ?: "");
}

static char *
dup_title(const FlWarning *warning, const char *file, const char *message)
{
    g_autofree char *shown = fl_text_dup_short(message, MAX_TITLE);
    const char *place = *file != '\0' ? file : warning->of_configure ? "CMake" : NULL;
    GString *title = g_string_new(place);

    g_string_append_printf(title, "%s%s", place != NULL ? ": " : "", shown);
    if (*warning->flag != '\0')
        g_string_append_printf(title, " [%s]", warning->flag);
    return g_string_free(title, FALSE);
}

/* CMake's first line only says where. */
static char *
dup_evidence(const FlWarning *warning, const char *text)
{
    g_autofree char *first = g_strndup(text, strcspn(text, "\n"));
    g_autofree char *whole = warning->of_configure && g_str_has_suffix(first, ":")
                                 ? g_strjoin(" ", first, warning->message, NULL)
                                 : NULL;

    return fl_text_dup_short(whole ?: first, MAX_TEXT);
}

FlFinding *
fl_warning_dup_finding(const char *text, char **file, FlPartKind *step)
{
    g_auto(FlWarning) warning = {0};

    if (!fl_warning_parse(text, &warning))
        return NULL;

    /* CMake gives the project's own files from its root, so the others are its modules. */
    gboolean whole = fl_path_is_whole(warning.file);
    g_autofree char *path = warning.of_configure && whole ? g_strdup(fl_path_get_base(warning.file))
                                                          : fl_place_dup_path(warning.file);
    const char *name = fl_place_get_name(path);
    const char *own = whole ? name : path;
    g_autofree char *message = apply(clutter, G_N_ELEMENTS(clutter), warning.message);
    FlFinding *finding = fl_finding_new();

    finding->kind = FL_FINDING_WARNING;
    finding->fingerprint = dup_fingerprint(&warning, name, message);
    finding->title = dup_title(&warning, own, message);
    finding->category = g_strdup("code");
    finding->text = dup_evidence(&warning, text);
    finding->reason = g_strdup(warning.of_configure ? "It is a warning of the configure step."
                                                    : "It is a warning of the build step.");
    if (file != NULL)
        *file =
            g_strconcat(!whole && *own != '\0' && strchr(own, '/') == NULL ? "./" : "", own, NULL);
    if (step != NULL)
        *step = warning.of_configure ? FL_PART_CONFIGURE : FL_PART_BUILD;
    return finding;
}

gboolean
fl_warning_may_be(const char *fingerprint, const char *other)
{
    if (!g_str_has_prefix(fingerprint, FL_WARNING_PREFIX) ||
        !g_str_has_prefix(other, FL_WARNING_PREFIX))
        return FALSE;

    g_autofree char *one = g_strconcat("/", fingerprint + strlen(FL_WARNING_PREFIX), NULL);
    g_autofree char *two = g_strconcat("/", other + strlen(FL_WARNING_PREFIX), NULL);

    return g_str_has_suffix(one, two) || g_str_has_suffix(two, one);
}

static void
add_finding(const char *stored, guint line, gpointer findings)
{
    g_autofree char *text = fl_warning_dup_text(stored, line);
    g_autoptr(FlFinding) finding = fl_warning_dup_finding(text, NULL, NULL);

    if (finding != NULL && !g_hash_table_contains(findings, finding->fingerprint)) {
        g_hash_table_insert(findings, finding->fingerprint, finding);
        finding = NULL;
    }
}

GHashTable *
fl_warnings_dup_findings(const char *text)
{
    GHashTable *findings =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)fl_finding_free);

    fl_warnings_foreach(text, add_finding, findings);
    return findings;
}
