#include "daemon/pipeline/warnings/steps.h"

#include <string.h>

#include "classifiers/builds/parts.h"
#include "classifiers/history/order.h"
#include "classifiers/warnings/coverage.h"
#include "classifiers/warnings/identity.h"
#include "schema/conclusions/findings.h"
#include "schema/conclusions/warnings.h"
#include "schema/facts/parts.h"
#include "schema/facts/runs.h"
#include "schema/facts/warnings.h"
#include "schema/records/occurrence.h"

/* One transaction's worth. */
#define BATCH_WARNINGS 2000

struct FlSteps {
    FlEdition *edition;
    GHashTable
        *keys; /* a stored warning to its FlWarningKey, whose signature is 0 if it has none */
    GStringChunk *strings;
    GError *error; /* the first */
};

FlSteps *
fl_steps_new(FlEdition *edition)
{
    FlSteps self = {edition, g_hash_table_new_full(NULL, NULL, NULL, g_free),
                    g_string_chunk_new(4096)};

    return g_memdup2(&self, sizeof self);
}

void
fl_steps_free(FlSteps *self)
{
    g_hash_table_unref(self->keys);
    g_string_chunk_free(self->strings);
    g_clear_error(&self->error);
    g_free(self);
}

static void
commit(FlSteps *self)
{
    fl_edition_commit(self->edition, self->error == NULL ? &self->error : NULL);
}

gboolean
fl_steps_check(FlSteps *self, GError **error)
{
    if (self->error != NULL)
        g_propagate_error(error, g_error_copy(self->error));
    return self->error == NULL;
}

GStringChunk *
fl_steps_get_strings(FlSteps *self)
{
    return self->strings;
}

/* Of FlStoredPart: the configure and build steps that count. */
static GPtrArray *
list_steps(FlStore *store, gint64 build)
{
    GPtrArray *parts = fl_parts_sort(fl_store_list_parts(store, build));
    g_autoptr(GPtrArray) others = g_ptr_array_new();

    for (guint i = 0; i < parts->len; i++) {
        if (!fl_parts_is_live_step(parts, parts->pdata[i]))
            g_ptr_array_add(others, parts->pdata[i]);
    }
    for (guint i = 0; i < others->len; i++)
        g_ptr_array_remove(parts, others->pdata[i]);
    return parts;
}

FlCoverage
fl_steps_read_coverage(FlSteps *self, const FlBuild *build)
{
    FlStore *store = self->edition->store;
    g_autoptr(GPtrArray) steps = list_steps(store, build->id);
    g_autoptr(GString) facts = g_string_new(NULL);
    FlCoverage coverage = {build->id, build->start, .parts = fl_parts_count(steps, FL_PART_BUILD)};

    coverage.built = coverage.parts > 0;
    coverage.configured = steps->len > coverage.parts;
    g_string_printf(facts, "%" G_GINT64_FORMAT " %" G_GINT64_FORMAT " %d", build->start,
                    build->settings, build->side);
    for (guint i = 0; i < build->revisions->len; i++) {
        const FlBuildRevision *revision = build->revisions->pdata[i];

        g_string_append_printf(facts, " %s %d", revision->hash, revision->problem != NULL);
    }
    for (guint i = 0; i < steps->len; i++) {
        const FlStoredPart *step = steps->pdata[i];
        FlStepWarnings warnings = fl_store_get_step_warnings(store, step->id);
        gboolean failed = step->failed || step->build_errors > 0;
        gboolean known = warnings.reports > 0 && (warnings.flags & FL_WARNINGS_CAPPED) == 0;

        coverage.built &= !failed && (known || step->kind != FL_PART_BUILD);
        coverage.configured &= (known && !failed) || step->kind != FL_PART_CONFIGURE;
        coverage.fresh |= (warnings.flags & FL_WARNINGS_FRESH) != 0;
        coverage.reused |=
            (warnings.flags & FL_WARNINGS_REUSED) != 0 ||
            g_strcmp0(step->group ?: fl_stamp_get_group(build->stamp), "Continuous") == 0;
        coverage.compiled += warnings.compiled;
        g_string_append_printf(facts, " %" G_GINT64_FORMAT " %u", step->id, warnings.reports);
    }
    coverage.reused &= !coverage.fresh;
    coverage.digest = g_str_hash(facts->str);
    return coverage;
}

static const FlWarningKey *
get_key(const FlSteps *self, gint64 warning)
{
    return g_hash_table_lookup(self->keys, GSIZE_TO_POINTER(warning));
}

static FlFinding *
dup_finding(const FlSteps *self, const char *text, FlWarningKey *key)
{
    g_autofree char *file = NULL;
    FlFinding *finding = fl_warning_dup_finding(text, &file, &key->step);

    key->file = g_string_chunk_insert_const(self->strings, file ?: "");
    return finding;
}

/* Gives a key to each of COUNT stored WARNINGS. */
static void
identify(FlSteps *self, const gint64 *warnings, guint count)
{
    FlStore *store = self->edition->store;
    g_autoptr(FlFindingWriter) writer = fl_finding_writer_new(store);
    g_autoptr(GPtrArray) findings = g_ptr_array_new();

    fl_store_begin_read(store);
    for (guint i = 0; i < count; i++) {
        g_autofree char *stored = fl_store_dup_warning(store, warnings[i]);
        g_autofree char *text = fl_warning_dup_text(stored, 1);

        g_ptr_array_add(findings,
                        dup_finding(self, text, (FlWarningKey *)get_key(self, warnings[i])));
    }
    commit(self);
    fl_store_begin(store);
    for (guint i = 0; i < count; i++) {
        g_autoptr(FlFinding) finding = findings->pdata[i];
        FlWarningKey *key = (FlWarningKey *)get_key(self, warnings[i]);

        key->signature = finding != NULL ? fl_finding_writer_add_signature(writer, finding) : 0;
        fl_store_set_warning_key(store, warnings[i], key);
    }
    commit(self);
}

/* Of FlWarningPlace: the build's, each of which then has a key. */
static GArray *
list_places(FlSteps *self, gint64 build)
{
    FlStore *store = self->edition->store;
    GArray *places = g_array_new(FALSE, FALSE, sizeof(FlWarningPlace));
    g_autoptr(GArray) unknown = g_array_new(FALSE, FALSE, sizeof(gint64));

    fl_store_begin_read(store);

    g_autoptr(GPtrArray) steps = list_steps(store, build);

    for (guint i = 0; i < steps->len; i++)
        fl_store_list_warnings(store, ((FlStoredPart *)steps->pdata[i])->id, places);
    for (guint i = 0; i < places->len; i++) {
        gint64 warning = g_array_index(places, FlWarningPlace, i).warning;

        if (get_key(self, warning) != NULL)
            continue;

        FlWarningKey *key = g_new0(FlWarningKey, 1);

        g_hash_table_insert(self->keys, GSIZE_TO_POINTER(warning), key);
        if (!fl_store_find_warning_key(store, warning, key, self->strings))
            g_array_append_val(unknown, warning);
    }
    commit(self);
    for (guint i = 0; i < unknown->len && self->error == NULL; i += BATCH_WARNINGS)
        identify(self, &g_array_index(unknown, gint64, i), MIN(BATCH_WARNINGS, unknown->len - i));
    return places;
}

GHashTable *
fl_steps_dup_shown(FlSteps *self, gint64 build)
{
    g_autoptr(GArray) places = list_places(self, build);
    GHashTable *shown = g_hash_table_new(NULL, NULL);

    for (guint i = 0; i < places->len; i++) {
        const FlWarningKey *key = get_key(self, g_array_index(places, FlWarningPlace, i).warning);
        const FlWarningKey *other = g_hash_table_lookup(shown, GSIZE_TO_POINTER(key->signature));

        if (key->signature != 0 && (other == NULL || strcmp(key->file, other->file) < 0))
            g_hash_table_insert(shown, GSIZE_TO_POINTER(key->signature), (gpointer)key);
    }
    return shown;
}

/* Adds to PATHS what has changed in the repository of NOW since the build BEFORE. */
static void
add_changes(FlRepos *repos, const FlBuildRevision *now, const FlBuild *before, GPtrArray *paths)
{
    const FlBuildRevision *then = fl_order_get_revision(before, now->repo);
    FlProjectRepo *repo = fl_repos_find(repos, now->repo);

    if (repo == NULL || then == NULL || then->problem != NULL || now->problem != NULL ||
        strcmp(then->hash, now->hash) == 0)
        return;

    FlRepo *git = fl_repos_open(repos, repo);
    GPtrArray *changed =
        git != NULL ? fl_repo_list_changes(git, then->hash, now->hash, NULL) : NULL;

    if (changed != NULL)
        g_ptr_array_extend_and_steal(paths, changed);
}

void
fl_steps_add_compiled(FlSteps *self, const FlBuild *build, const FlBuild *before, GHashTable *files)
{
    g_autoptr(GPtrArray) steps = list_steps(self->edition->store, build->id);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);

    for (guint i = 0; i < steps->len; i++)
        fl_store_list_compiled(self->edition->store, ((FlStoredPart *)steps->pdata[i])->id, paths);
    for (guint i = 0; before != NULL && i < build->revisions->len; i++)
        add_changes(self->edition->repos, build->revisions->pdata[i], before, paths);
    for (guint i = 0; i < paths->len; i++)
        fl_coverage_add_path(files, paths->pdata[i]);
}

/* A warning where a build showed it. */
typedef struct {
    FlWarningPlace place;
    const FlWarningKey *key;
    char *text;
} Sighting;

static void
clear_sighting(gpointer data)
{
    g_free(((Sighting *)data)->text);
}

static int
compare_sightings(gconstpointer left, gconstpointer right)
{
    const Sighting *a = left;
    const Sighting *b = right;

    if (a->key->step != b->key->step)
        return (int)a->key->step - (int)b->key->step;
    return strcmp(a->key->file, b->key->file) ?: (a->place.line > b->place.line) - (a->place.line < b->place.line) ?: strcmp(a->text, b->text);
}

/* The warnings of one file make one log, in which each finding is the first with its signature. */
static void
store_file(FlSteps *self, FlFindingWriter *writer, const Sighting *sightings, guint count,
           GArray *occurrences)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(guint));
    GString *text = g_string_new(NULL);
    guint line = 1;

    for (guint i = 0; i < count; i++) {
        g_array_append_val(lines, line);
        if (i > 0 && strcmp(sightings[i].text, sightings[i - 1].text) == 0)
            continue;
        g_string_append(text, sightings[i].text);
        for (const char *at = sightings[i].text; *at != '\0'; at++)
            line += *at == '\n';
    }

    g_autoptr(GBytes) log = g_string_free_to_bytes(text);
    FlOccurrence o = {sightings->place.part,
                      fl_store_add_warning_run(self->edition->store, sightings->place.part, log),
                      .kind = FL_FINDING_WARNING};

    for (guint i = 0; i < count; i++) {
        g_autoptr(FlFinding) finding =
            g_hash_table_add(seen, GSIZE_TO_POINTER(sightings[i].key->signature))
                ? fl_warning_dup_finding(sightings[i].text, NULL, NULL)
                : NULL;

        if (finding == NULL)
            continue;
        finding->line = g_array_index(lines, guint, i);
        o.signature = sightings[i].key->signature;
        fl_finding_writer_add_known(writer, o.failure, o.ordinal, finding, o.signature);
        g_array_append_val(occurrences, o);
        o.ordinal++;
    }
}

static GArray *
list_sightings(FlSteps *self, gint64 build, GHashTable *signatures)
{
    g_autoptr(GArray) places = list_places(self, build);
    GArray *sightings = g_array_new(FALSE, FALSE, sizeof(Sighting));

    g_array_set_clear_func(sightings, clear_sighting);
    fl_store_begin_read(self->edition->store);
    for (guint i = 0; i < places->len; i++) {
        Sighting sighting = {g_array_index(places, FlWarningPlace, i)};

        sighting.key = get_key(self, sighting.place.warning);
        if (!g_hash_table_contains(signatures, GSIZE_TO_POINTER(sighting.key->signature)))
            continue;

        g_autofree char *stored =
            fl_store_dup_warning(self->edition->store, sighting.place.warning);

        sighting.text = fl_warning_dup_text(stored, sighting.place.line);
        g_array_append_val(sightings, sighting);
    }
    commit(self);
    g_array_sort(sightings, compare_sightings);
    return sightings;
}

GArray *
fl_steps_dup_occurrences(FlSteps *self, gint64 build, GHashTable *signatures)
{
    g_autoptr(GArray) all = list_sightings(self, build, signatures);
    const Sighting *sightings = (const Sighting *)all->data;
    GArray *occurrences = g_array_new(FALSE, FALSE, sizeof(FlOccurrence));

    for (guint next = 0; next < all->len && self->error == NULL;) {
        g_autoptr(FlFindingWriter) writer = fl_finding_writer_new(self->edition->store);

        fl_store_begin(self->edition->store);
        for (guint end = MIN(next + BATCH_WARNINGS, all->len); next < end;) {
            const Sighting *first = &sightings[next];

            while (next < all->len && sightings[next].key->file == first->key->file &&
                   sightings[next].key->step == first->key->step)
                next++;
            store_file(self, writer, first, &sightings[next] - first, occurrences);
        }
        commit(self);
    }
    return occurrences;
}
