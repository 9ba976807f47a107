#include "classifiers/log/identity.h"

#include "classifiers/log/heading.h"
#include "classifiers/log/mask.h"
#include "classifiers/log/values.h"

#define MAX_PART 200    /* characters of one value in a fingerprint */
#define HASH_DIGITS 8   /* enough to tell apart values that were cut alike */
#define MAX_SIBLINGS 16 /* hits that are read for their place; ranks and loops repeat the rest */

/* One value of a key. */
typedef struct {
    char *name;
    char *value;
} Part;

typedef struct {
    FlEvidence *evidence;
    GArray *parts;
    gboolean vague; /* it has a message that says little */
    gboolean weak;  /* it had to fall back on the name of the test or case */
} Key;

static const char *const places[] = {"file", "line", "location", NULL};

static void
clear_part(gpointer data)
{
    g_free(((Part *)data)->name);
    g_free(((Part *)data)->value);
}

static const Part *
find_part(const Key *self, const char *const *names)
{
    for (guint i = 0; i < self->parts->len; i++) {
        const Part *part = &g_array_index(self->parts, Part, i);

        if (g_strv_contains(names, part->name))
            return part;
    }
    return NULL;
}

/* Masking takes the line number out of "error in flux.f90 at line 4", and that is all it says. */
static gboolean
is_only_a_place(const FlEvidence *evidence)
{
    const char *message = fl_evidence_get(evidence, "message");

    return message != NULL && fl_evidence_get(evidence, "line") != NULL && fl_heading_is(message);
}

/* The case NAME as its source file knows it. Parameters and types make many cases of one, and so
 * does a file that is built into several programs with a suite named after each. */
static char *
dup_written_case(const char *name, const char *test)
{
    /* GoogleTest's Prefix/Suite.Case/Parameter and [Prefix/]Suite/Type.Case; pytest's case[...]. */
    static FlPattern instance = {"^\\w+/(\\w+\\.\\w+)/\\w+$|^(?:\\w+/)?(\\w+)/\\w+(\\.\\w+)$"
                                 "|^([\\w.]+)\\[.*\\]$"};
    char *written = fl_pattern_replace(&instance, name, "$1$2$3$4");
    gsize suite = strcspn(written, ".");

    if (test != NULL && written[suite] == '.' && strncmp(test, written, suite) == 0 &&
        (test[suite] == '_' || test[suite] == '-'))
        memmove(written, written + suite + 1, strlen(written + suite));
    return written;
}

/* A test's own harness words a failed check so, and a check belongs to its case. */
static gboolean
is_expectation(const FlEvidence *evidence)
{
    static FlPattern expectation = {"\\b(?:(?:was|were) expected to|should have) "};

    return evidence->rule->generic &&
           fl_pattern_match(&expectation, fl_evidence_get(evidence, "message") ?: "", NULL);
}

/* NAMES stand between bars, and the first that has a value counts. A vague message gives way. */
static void
add_part(Key *self, const char *names)
{
    FlEvidence *evidence = self->evidence;
    g_auto(GStrv) list = g_strsplit(names, "|", -1);

    for (GStrv name = list; *name != NULL; name++) {
        g_autofree char *value = fl_value_dup(evidence, *name, FL_VALUE_MASKED);
        gboolean is_case = g_str_equal(*name, "test") || g_str_equal(*name, "case");
        gboolean vague = g_str_equal(*name, "message") &&
                         (value == NULL || fl_mask_is_vague(value) || is_only_a_place(evidence));

        self->weak |= g_str_equal(*name, "test") || (is_case && value != NULL);
        self->vague |= vague && list[1] == NULL;
        if (value == NULL || (vague && name[1] != NULL))
            continue;
        for (char *at = value; evidence->rule->fold_key && *at != '\0'; at++)
            *at = g_ascii_tolower(*at);

        Part part = {g_strdup(*name), is_case && find_part(self, places) != NULL
                                          ? dup_written_case(value, evidence->unit->test)
                                          : g_steal_pointer(&value)};

        g_array_append_val(self->parts, part);
        return;
    }
}

/* The rule and the parts, but for those named in LEFT_OUT. */
static GString *
join_parts(const Key *self, const char *const *left_out)
{
    GString *text = g_string_new(self->evidence->rule->family);
    const char *separator = ": ";

    for (guint i = 0; i < self->parts->len; i++) {
        const Part *part = &g_array_index(self->parts, Part, i);

        if (g_strv_contains(left_out, part->name))
            continue;

        g_autofree char *shown = fl_text_dup_short(part->value, MAX_PART);
        g_string_append_printf(text, "%s%s", separator, shown);
        separator = " | ";
        if (!g_str_equal(shown, part->value)) {
            g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA1, part->value, -1);

            g_string_append_len(text, hash, HASH_DIGITS);
        }
    }
    return text;
}

/* Whether the key says what failed, and not only where, or that something is false. */
static gboolean
says_what(const Key *self)
{
    static FlPattern constant = {"(?i)^\\W*(?:\\d|false|true|null(?:ptr)?)?\\W*$"};

    for (guint i = 0; i < self->parts->len; i++) {
        const Part *part = &g_array_index(self->parts, Part, i);

        if (!g_strv_contains(places, part->name) && !g_str_equal(part->name, "test") &&
            !fl_pattern_match(&constant, part->value, NULL))
            return TRUE;
    }
    return FALSE;
}

/* The number of places that the rule of EVIDENCE reports in its part of the log. */
static guint
count_places(const FlEvidence *evidence)
{
    const GPtrArray *hits = evidence->unit->hits;
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (guint i = 0, read = 0; i < hits->len && read < MAX_SIBLINGS; i++) {
        const FlHit *hit = hits->pdata[i];

        if (hit->trigger->rule != evidence->rule)
            continue;

        g_autoptr(FlEvidence) sibling =
            fl_evidence_new(evidence->unit, evidence->rule, hit->trigger->pattern, hit->place);
        char *place = sibling != NULL ? fl_value_dup(sibling, "location", FL_VALUE_SHOWN) : NULL;

        if (place != NULL)
            g_hash_table_add(seen, place);
        read++;
    }
    return g_hash_table_size(seen);
}

/* What a test says of itself outlives a move to another file, in a function of the same name. A
 * compiler says the same of any number of files, and a bare line says nothing: one more above it,
 * or one less, is no move. */
static char *
dup_gist(const Key *self)
{
    static const char *const lines[] = {"line", "location", NULL};
    FlEvidence *evidence = self->evidence;

    if (find_part(self, places) == NULL)
        return NULL;

    GString *gist = join_parts(self, places);
    g_autofree char *message = fl_value_dup(evidence, "message", FL_VALUE_MASKED);
    gboolean has_line = find_part(self, lines) != NULL;

    g_string_append_printf(gist, "\n%s", fl_evidence_get(evidence, "routine") ?: "");
    if (has_line || !says_what(self) || evidence->unit->test == NULL)
        g_string_append_printf(gist, "\n%s",
                               fl_path_get_base(fl_evidence_get(evidence, "file") ?: ""));
    if (has_line)
        g_string_append_printf(gist, "\n%s\n%u", message ?: "", count_places(evidence));
    return g_string_free(gist, FALSE);
}

static char *
dup_prose(const Key *self)
{
    const Part *message = find_part(self, (const char *const[]){"message", NULL});

    if (message == NULL || self->vague)
        return NULL;

    GString *prose = join_parts(self, (const char *const[]){"message", "test", NULL});

    g_string_append_printf(prose, "\n%s", message->value);
    return g_string_free(prose, FALSE);
}

/* Tests that end with different signals or messages are not known to share a defect. */
static char *
dup_weakness(const Key *self)
{
    static const char *const incidental[] = {"test", "case", NULL};
    const char *word = self->evidence->rule->weakness;

    if (g_strcmp0(word, "message") == 0) {
        g_autofree char *message = fl_value_dup(self->evidence, "message", FL_VALUE_MASKED);

        return g_strconcat("message: ", message, NULL);
    }
    if (word != NULL || !self->weak)
        return g_strdup(word);
    return g_string_free(join_parts(self, incidental), FALSE);
}

gboolean
fl_identify(FlEvidence *evidence, FlFinding *finding)
{
    const FlRule *rule = evidence->rule;
    g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(Part));
    Key key = {evidence, parts};

    g_array_set_clear_func(parts, clear_part);
    for (GStrv names = rule->key; *names != NULL; names++)
        add_part(&key, *names);
    if (key.vague && parts->len <= 1 && !key.weak && rule->kind == FL_FINDING_PLAIN)
        add_part(&key, "location|frame|test");
    else if (!key.weak && is_expectation(evidence))
        add_part(&key, "case|test");
    finding->fingerprint = g_string_free(join_parts(&key, (const char *const[]){NULL}), FALSE);
    finding->weakness = dup_weakness(&key);
    finding->gist = dup_gist(&key);
    finding->prose = dup_prose(&key);
    return !key.vague;
}
