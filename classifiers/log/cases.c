#include "classifiers/log/cases.h"

#include <string.h>

#include "classifiers/log/lines.h"
#include "classifiers/log/markers.h"
#include "schema/records/digest.h"

/* The largest real tests have some ten thousand. A list that is cut is not complete. */
#define CASE_LIMIT 100000

/* Where several ranks or rounds report one case, the letter that comes later here stands. */
static const char letters[] = {FL_CASE_LETTER_BEGUN, FL_CASE_LETTER_SKIPPED, FL_CASE_LETTER_PASSED,
                               FL_CASE_LETTER_FAILED, '\0'};

typedef struct {
    GHashTable *cases; /* a name to its place in LETTERS */
    char *open;        /* the case that has begun and not ended, or NULL */
    gboolean summed_up;
    gboolean cut;
} Listing;

static char
get_letter(FlMark mark)
{
    if (mark == FL_MARK_BEGIN)
        return FL_CASE_LETTER_BEGUN;
    if (mark == FL_MARK_SKIP)
        return FL_CASE_LETTER_SKIPPED;
    return mark == FL_MARK_PASS ? FL_CASE_LETTER_PASSED : FL_CASE_LETTER_FAILED;
}

static void
note_marker(Listing *self, FlMark mark, const FlMatch *match)
{
    g_autofree char *open = g_steal_pointer(&self->open);
    char *name = fl_match_dup(match, "name") ?: g_steal_pointer(&open);

    /* A test may run several programs, and the summary of one says nothing of the next. */
    self->summed_up = mark == FL_MARK_SUMMARY || (self->summed_up && mark != FL_MARK_BEGIN);
    self->cut |= mark == FL_MARK_CUT || g_hash_table_size(self->cases) >= CASE_LIMIT;
    if (name == NULL || mark == FL_MARK_SUMMARY || mark == FL_MARK_CUT ||
        g_hash_table_size(self->cases) >= CASE_LIMIT) {
        g_free(name);
        return;
    }

    const char *letter = strchr(letters, get_letter(mark));
    const char *known = g_hash_table_lookup(self->cases, name) ?: letters;

    self->open = mark == FL_MARK_BEGIN ? g_strdup(name) : NULL;
    g_hash_table_insert(self->cases, name, (gpointer)MAX(letter, known));
}

/* Every passing log comes through here, so a line is cleaned and matched only on a hint. */
static void
read_line(Listing *self, const FlLog *log, gsize offset, gsize length, GPtrArray *markers,
          FlLine *line)
{
    gboolean cleaned = FALSE;
    FlMatch match;

    for (guint i = 0; i < markers->len; i++) {
        FlMarker *marker = markers->pdata[i];

        if (memmem(log->data + offset, length, marker->hint, strlen(marker->hint)) == NULL)
            continue;
        cleaned = cleaned || fl_log_read(log, (FlCursor){offset, 1}, line);
        if (fl_pattern_match(&marker->pattern, line->text->str, &match))
            note_marker(self, marker->mark, &match);
    }
}

/* Of FlMarker: those whose hint is anywhere in LOG. */
static GPtrArray *
list_markers(const FlLog *log)
{
    GPtrArray *markers = g_ptr_array_new();

    /* Each of the frameworks tells how a case ended in brackets. */
    if (memchr(log->data, '[', log->size) == NULL)
        return markers;
    for (guint i = 0; i < fl_markers_get_count(); i++) {
        FlMarker *marker = fl_markers_get(i);

        if (marker->hint != NULL &&
            memmem(log->data, log->size, marker->hint, strlen(marker->hint)) != NULL)
            g_ptr_array_add(markers, marker);
    }
    return markers;
}

static char *
dup_list(const Listing *self)
{
    g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(self->cases), (GCompareFunc)strcmp);
    GString *list = g_string_new(NULL);

    for (const GList *name = names; name != NULL; name = name->next) {
        g_string_append_c(list, *(const char *)g_hash_table_lookup(self->cases, name->data));
        g_string_append_c(g_string_append(list, name->data), '\n');
    }
    if (self->summed_up && !self->cut)
        g_string_append(list, FL_CASES_COMPLETE);
    return g_string_free(list, list->len == 0);
}

char *
fl_cases_dup_list(GBytes *log)
{
    FlLog view = fl_log_of_bytes(log);
    g_autoptr(GPtrArray) markers = list_markers(&view);

    if (markers->len == 0)
        return NULL;

    g_autoptr(GHashTable) cases = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_auto(FlLine) line = {0};
    Listing listing = {cases};

    for (gsize offset = 0, length = 0; offset < view.size; offset += length + 1) {
        const char *newline = memchr(view.data + offset, '\n', view.size - offset);

        length = (newline != NULL ? (gsize)(newline - view.data) : view.size) - offset;
        read_line(&listing, &view, offset, length, markers, &line);
    }
    g_free(listing.open);
    return dup_list(&listing);
}

FlCaseStatus
fl_cases_get_status(const char *list, const char *name)
{
    gsize length = strlen(name);
    const char *line = list ?: "";

    for (const char *end = NULL; (end = strchr(line, '\n')) != NULL; line = end + 1) {
        if ((gsize)(end - line) != length + 1 || memcmp(line + 1, name, length) != 0)
            continue;
        if (*line == FL_CASE_LETTER_BEGUN)
            return FL_CASE_UNKNOWN;
        if (*line == FL_CASE_LETTER_SKIPPED)
            return FL_CASE_OFF;
        return *line == FL_CASE_LETTER_PASSED ? FL_CASE_PASSED : FL_CASE_FAILED;
    }
    return strcmp(line, FL_CASES_COMPLETE) == 0 ? FL_CASE_OFF : FL_CASE_UNKNOWN;
}
