#include "classifiers/suspects/suspects.h"

#include <math.h>

#include "classifiers/suspects/kinship.h"
#include "classifiers/suspects/overlap.h"

/* The most that each sign adds to a candidate's points. A file that the failure names is the
 * surest; of the three fields, paths tell most. Size alone only parts candidates that tie. */
#define FILE_POINTS 2.0
#define SYMBOL_POINTS 0.6
#define SIZE_POINTS 0.15
#define ALL_POINTS 5.75 /* the sum of these and of the fields' points */

/* A leader with this many times the runner-up's points is seldom wrong. */
#define CLEAR_MARGIN 1.5
#define CLEAR_POINTS 1.0 /* with fewer, it leads only because the others have none */
#define TOLD_SHARE 0.25  /* a smaller overlap adds points, but is too weak to give as a reason */
/* A commit of this many files gets half the points for a named one. */
#define SWEEPING_PATHS 100.0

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
    [PATHS] = {1.2, "its paths share"},
    [DIFF] = {0.9, "its changed lines share"},
    [MESSAGE] = {0.9, "its message shares"},
};

typedef struct {
    FlMention mention;
    const char *path;
} NamedFile;

typedef struct {
    const FlProfile *profile;
    GPtrArray *patches;
    const FlKinship *kin;
    FlOverlap *overlaps[FIELDS];
    guint longest_diff;
} Signs;

static void
signs_clear(Signs *self)
{
    for (int field = 0; field < FIELDS; field++)
        g_free(self->overlaps[field]);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Signs, signs_clear)

/* A merge would only repeat its commits, and a reverted change is not in the build. */
static gboolean
competes(const FlKinship *kin)
{
    return kin->merged == NULL && kin->undone < 0;
}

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
measure_fields(Signs *signs)
{
    const FlProfile *profile = signs->profile;
    guint count = signs->patches->len;
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_autofree const char **diffs = g_new0(const char *, count);
    g_autofree const char **messages = g_new0(const char *, count);

    for (guint i = 0; i < count; i++) {
        const FlPatch *patch = signs->patches->pdata[i];
        gboolean counted = competes(&signs->kin[i]);

        g_ptr_array_add(paths, counted ? dup_telling_paths(patch) : NULL);
        diffs[i] = counted ? patch->diff : NULL;
        messages[i] = counted ? patch->message : NULL;
    }
    signs->overlaps[PATHS] = fl_overlap_measure(profile, (const char **)paths->pdata, count);
    signs->overlaps[DIFF] = fl_overlap_measure(profile, diffs, count);
    signs->overlaps[MESSAGE] = fl_overlap_measure(profile, messages, count);
    for (guint i = 0; i < count; i++)
        signs->longest_diff = MAX(signs->longest_diff, signs->overlaps[DIFF][i].length);
}

static NamedFile
find_named_file(const FlProfile *profile, const FlPatch *patch)
{
    NamedFile best = {{0}};

    for (char **path = patch->paths; *path != NULL; path++) {
        FlMention mention = fl_profile_find_file(profile, *path);

        if (mention.weight > best.mention.weight)
            best = (NamedFile){mention, *path};
    }
    return best;
}

static gboolean
is_documentation(const FlPatch *patch)
{
    static const char *const endings[] = {".md", ".rst", ".adoc", ".dox", ".tex", ".png", ".pdf"};

    for (char **path = patch->paths; *path != NULL; path++) {
        gboolean prose = FALSE;

        for (gsize i = 0; i < G_N_ELEMENTS(endings); i++)
            prose |= g_str_has_suffix(*path, endings[i]);
        if (!prose)
            return FALSE;
    }
    return patch->paths[0] != NULL;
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

static double
count_points(const Signs *signs, guint index, GStrvBuilder *reasons)
{
    const FlPatch *patch = signs->patches->pdata[index];
    const FlOverlap *diff = &signs->overlaps[DIFF][index];
    NamedFile file = find_named_file(signs->profile, patch);
    /* A sweeping commit touches the named file or symbol by chance. */
    double focus = 1 / (1 + g_strv_length(patch->paths) / SWEEPING_PATHS);
    double points = SIZE_POINTS * log1p(diff->length) / log(signs->longest_diff + 2);

    if (file.path != NULL) {
        points += FILE_POINTS * focus * file.mention.weight;
        add_reason(reasons, "changes %s, which %s", file.path, file.mention.where);
    }
    if (diff->symbol != NULL && diff->symbol_holders <= 3) {
        points += SYMBOL_POINTS * focus / diff->symbol_holders;
        add_reason(reasons, "changes code at %.*s, which the failure names",
                   (int)diff->symbol->length, diff->symbol->text);
    }
    for (int field = 0; field < FIELDS; field++) {
        points += fields[field].points * signs->overlaps[field][index].share;
        add_shared_words(reasons, field, &signs->overlaps[field][index]);
    }
    return file.path == NULL && is_documentation(patch) ? points / 3 : points;
}

static FlSuspect *
suspect_new(const Signs *signs, guint index)
{
    g_autoptr(GStrvBuilder) reasons = g_strv_builder_new();
    const FlKinship *kin = &signs->kin[index];
    FlSuspect *self = g_new0(FlSuspect, 1);

    self->patch = signs->patches->pdata[index];
    self->index = index;
    if (kin->undone >= 0)
        add_reason(reasons, "cancels out with %.10s, also in the range",
                   ((FlPatch *)signs->patches->pdata[kin->undone])->hash);
    else if (competes(kin))
        self->score = count_points(signs, index, reasons) / ALL_POINTS;
    self->reasons = g_strv_builder_end(reasons);
    return self;
}

static void
suspect_free(FlSuspect *self)
{
    g_strfreev(self->reasons);
    g_free(self);
}

/* A merge follows the best commit in it, at a distance: it is to blame itself only when two
 * changes that each work clash. */
static void
place_merge(GPtrArray *suspects, const FlKinship *kin, FlSuspect *merge)
{
    const GArray *merged = kin[merge->index].merged;
    const FlSuspect *best = NULL;

    for (guint i = 0; i < merged->len; i++) {
        const FlSuspect *inner = suspects->pdata[g_array_index(merged, guint, i)];

        if (competes(&kin[inner->index]) && (best == NULL || inner->score > best->score))
            best = inner;
    }
    if (best == NULL)
        return;
    merge->score = best->score / 3;
    g_strfreev(merge->reasons);
    merge->reasons = g_new0(char *, 2);
    merge->reasons[0] = g_strdup_printf("merges %.10s", best->patch->hash);
}

static int
compare_suspects(gconstpointer left, gconstpointer right, gpointer data)
{
    const FlSuspect *a = *(FlSuspect *const *)left, *b = *(FlSuspect *const *)right;
    const FlKinship *kin = data;

    if (a->score != b->score)
        return a->score < b->score ? 1 : -1;
    return competes(&kin[b->index]) - competes(&kin[a->index]);
}

static gboolean
leads_clearly(GPtrArray *suspects, const FlKinship *kin)
{
    const FlSuspect *leader = suspects->pdata[0];

    if (!competes(&kin[leader->index]))
        return FALSE;
    for (guint i = 1; i < suspects->len; i++) {
        const FlSuspect *rival = suspects->pdata[i];

        if (competes(&kin[rival->index]))
            return leader->score >= CLEAR_MARGIN * rival->score &&
                   leader->score >= CLEAR_POINTS / ALL_POINTS;
    }
    return TRUE;
}

GPtrArray *
fl_suspects_rank(const FlClues *clues, GPtrArray *patches)
{
    g_autoptr(FlProfile) profile = fl_profile_new(clues);
    g_autoptr(GArray) kinship = fl_kinship_find(patches);
    g_auto(Signs) signs = {profile, patches, (const FlKinship *)(gpointer)kinship->data};
    GPtrArray *suspects = g_ptr_array_new_with_free_func((GDestroyNotify)suspect_free);

    if (patches->len == 0)
        return suspects;
    measure_fields(&signs);
    for (guint i = 0; i < patches->len; i++)
        g_ptr_array_add(suspects, suspect_new(&signs, i));
    for (guint i = 0; i < patches->len; i++)
        if (signs.kin[i].merged != NULL)
            place_merge(suspects, signs.kin, suspects->pdata[i]);
    g_ptr_array_sort_with_data(suspects, compare_suspects, kinship->data);
    ((FlSuspect *)suspects->pdata[0])->clear = leads_clearly(suspects, signs.kin);
    return suspects;
}
