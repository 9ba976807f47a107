#include "classifiers/suspects/points.h"

#include <math.h>

#include "classifiers/suspects/overlap.h"
#include "classifiers/suspects/paths.h"

/* The most that each sign adds. With the fields' points they make FL_POINTS_MOST. They are round
 * numbers near a fit to real regressions, which docs/reference/reliability.md describes. */
#define FILE_POINTS 1.5
#define SOLE_POINTS 2.0 /* shared between the candidates that change that file */
#define LINE_POINTS 2.5
#define SYMBOL_POINTS 1.0
#define QUOTE_POINTS 1.25
#define PRODUCT_POINTS 0.5 /* one that changes only other tests seldom breaks this one */
#define BREADTH_POINTS 1.0 /* the more files it changes, the more it can break */
#define SIZE_POINTS 0.25

#define TOLD_SHARE 0.15 /* a smaller overlap adds points, but is too weak to give as a reason */
/* A commit of this many files gets half the points for a named one. */
#define SWEEPING_PATHS 100.0
/* A change so many lines away gets half the points. Later commits move lines a little. */
#define CLOSE_LINES 5
/* Any two texts share a pair of words, and a few more by chance. This many are a line of code. */
#define CHANCE_WORDS 2
#define TOLD_WORDS 5
#define QUOTE_WORDS 8
#define QUOTE_SHOWN 80   /* bytes */
#define SYMBOL_HOLDERS 3 /* a symbol in more candidates singles none of them out */

enum {
    PATHS,
    DIFF,
    MESSAGE,
    FIELDS
};

static const struct {
    double points;
    const char *phrase;
} fields[FIELDS] = {
    [PATHS] = {2.25, "its paths share"},
    [DIFF] = {2.0, "its changed lines share"},
    [MESSAGE] = {2.25, "its message shares"},
};

struct FlPoints {
    const FlProfile *profile;
    GPtrArray *patches;
    FlOverlap *overlaps[FIELDS];
    guint longest_diff;
    GHashTable *changers; /* a path to the number of candidates that change it */
};

/* One path a line. Of "mesh/CMakeLists.txt" only the folder says what changed. */
static char *
dup_telling_paths(const FlPatch *patch)
{
    GString *text = g_string_new(NULL);

    for (char **path = patch->paths; *path != NULL; path++) {
        const char *slash = strrchr(*path, '/');
        const char *name = slash != NULL ? slash + 1 : *path;

        g_string_append_len(text, *path, fl_file_name_is_commonplace(name) ? name - *path : -1);
        g_string_append_c(text, '\n');
    }
    return g_string_free(text, FALSE);
}

static void
count_changer(GHashTable *changers, const FlPatch *patch)
{
    for (char **path = patch->paths; *path != NULL; path++) {
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(changers, *path));

        g_hash_table_insert(changers, *path, GUINT_TO_POINTER(count + 1));
    }
}

FlPoints *
fl_points_new(const FlProfile *profile, GPtrArray *patches)
{
    FlPoints *self = g_memdup2(&(FlPoints){profile, patches}, sizeof *self);
    guint count = patches->len;
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_autofree const char **diffs = g_new0(const char *, count);
    g_autofree const char **messages = g_new0(const char *, count);

    self->changers = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < count; i++) {
        const FlPatch *patch = patches->pdata[i];

        g_ptr_array_add(paths, patch != NULL ? dup_telling_paths(patch) : NULL);
        if (patch == NULL)
            continue;
        diffs[i] = patch->diff;
        messages[i] = patch->message;
        count_changer(self->changers, patch);
    }
    self->overlaps[PATHS] = fl_overlap_measure(profile, (const char **)paths->pdata, count, NULL);
    self->overlaps[DIFF] = fl_overlap_measure(profile, diffs, count, FL_PATCH_FILE);
    self->overlaps[MESSAGE] = fl_overlap_measure(profile, messages, count, NULL);
    for (guint i = 0; i < count; i++)
        self->longest_diff = MAX(self->longest_diff, self->overlaps[DIFF][i].length);
    return self;
}

void
fl_points_free(FlPoints *self)
{
    for (int field = 0; field < FIELDS; field++)
        g_free(self->overlaps[field]);
    g_hash_table_unref(self->changers);
    g_free(self);
}

static void add_reason(GStrvBuilder *reasons, const char *format, ...) G_GNUC_PRINTF(2, 3);

static void
add_reason(GStrvBuilder *reasons, const char *format, ...)
{
    g_autofree char *reason = NULL;
    va_list arguments;

    va_start(arguments, format);
    reason = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_strv_builder_add(reasons, reason);
}

static void
add_shared_words(GStrvBuilder *reasons, int field, const FlOverlap *overlap)
{
    g_autoptr(GString) words = g_string_new(NULL);

    for (int i = 0; i < FL_OVERLAP_WORDS && overlap->best[i] != NULL; i++)
        g_string_append_printf(words, "%s%.*s", i > 0 ? ", " : "", (int)overlap->best[i]->length,
                               overlap->best[i]->text);
    if (words->len > 0 && overlap->share >= TOLD_SHARE)
        add_reason(reasons, "%s words with the failure: %s", fields[field].phrase, words->str);
}

static gboolean
changes_product(const FlPatch *patch)
{
    for (char **path = patch->paths; *path != NULL; path++) {
        if (!fl_path_is_of_test(*path) && !fl_path_is_documentation(*path))
            return TRUE;
    }
    return FALSE;
}

/* The line that the failure names which lies nearest to a change. */
typedef struct {
    guint distance;
    guint line;
    const char *path; /* ends with a newline; NULL if there is no such line */
} Place;

static void
approach(Place *nearest, const char *path, const GArray *named, guint changed)
{
    for (guint i = 0; i < named->len; i++) {
        guint line = g_array_index(named, guint, i);
        guint distance = MAX(line, changed) - MIN(line, changed);

        if (nearest->path == NULL || distance < nearest->distance)
            *nearest = (Place){distance, line, path};
    }
}

static Place
find_place(const FlProfile *profile, const char *diff)
{
    Place nearest = {0};
    const GArray *named = NULL;
    const char *path = NULL;
    guint changed = 0;

    for (const char *at = diff, *end = NULL; (end = strchr(at, '\n')) != NULL; at = end + 1) {
        if (strncmp(at, FL_PATCH_FILE, strlen(FL_PATCH_FILE)) == 0) {
            path = at + strlen(FL_PATCH_FILE);

            g_autofree char *whole = g_strndup(path, end - path);

            named = fl_profile_find_file(profile, whole).weight > 0
                        ? fl_profile_get_lines(profile, whole)
                        : NULL;
        } else if (named != NULL && strncmp(at, FL_PATCH_HUNK, strlen(FL_PATCH_HUNK)) == 0) {
            changed = (guint)g_ascii_strtoull(at + strlen(FL_PATCH_HUNK), NULL, 10);
        } else if (named != NULL) {
            approach(&nearest, path, named, changed);
            changed += *at == '+';
        }
    }
    return nearest;
}

static double
count_place(const FlProfile *profile, const FlPatch *patch, GStrvBuilder *reasons)
{
    Place place = find_place(profile, patch->diff);

    if (place.path == NULL)
        return 0;
    if (place.distance <= CLOSE_LINES)
        add_reason(reasons, "changes %.*s near line %u, which the failure names",
                   (int)strcspn(place.path, "\n"), place.path, place.line);
    return LINE_POINTS / (1 + (double)place.distance / CLOSE_LINES);
}

static double
count_quote(const FlQuote *quote, GStrvBuilder *reasons)
{
    if (quote->words <= CHANCE_WORDS)
        return 0;
    if (quote->words >= TOLD_WORDS) {
        g_autofree char *text =
            g_utf8_make_valid(quote->start, MIN(quote->end - quote->start, QUOTE_SHOWN));

        add_reason(reasons, "changes text that the failure quotes: %s", text);
    }
    return QUOTE_POINTS * (MIN(quote->words, QUOTE_WORDS) - CHANCE_WORDS) /
           (QUOTE_WORDS - CHANCE_WORDS);
}

double
fl_points_count(const FlPoints *self, guint index, GStrvBuilder *reasons)
{
    const FlPatch *patch = self->patches->pdata[index];
    const FlOverlap *diff = &self->overlaps[DIFF][index];
    FlNamedFile file = fl_profile_find_best_file(self->profile, patch->paths);
    guint paths = g_strv_length(patch->paths);
    /* A sweeping commit touches the named file or symbol by chance. */
    double focus = 1 / (1 + paths / SWEEPING_PATHS);
    double points = SIZE_POINTS * log1p(diff->length) / log(self->longest_diff + 2) +
                    BREADTH_POINTS * MIN(log1p(paths) / log1p(SWEEPING_PATHS), 1);

    if (file.path != NULL || changes_product(patch))
        points += PRODUCT_POINTS;
    if (file.path != NULL) {
        guint changers = GPOINTER_TO_UINT(g_hash_table_lookup(self->changers, file.path));

        add_reason(reasons, "changes %s, which %s", file.path, file.mention.where);
        points += (FILE_POINTS + SOLE_POINTS / changers) * focus * file.mention.weight;
        points += count_place(self->profile, patch, reasons);
    }
    if (diff->symbol != NULL && diff->symbol_holders <= SYMBOL_HOLDERS) {
        points += SYMBOL_POINTS * focus / diff->symbol_holders;
        add_reason(reasons, "changes code at %.*s, which the failure names",
                   (int)diff->symbol->length, diff->symbol->text);
    }
    points += count_quote(&diff->quote, reasons);
    for (int field = 0; field < FIELDS; field++) {
        points += fields[field].points * self->overlaps[field][index].share;
        add_shared_words(reasons, field, &self->overlaps[field][index]);
    }
    return points;
}
