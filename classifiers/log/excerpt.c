#include "classifiers/log/excerpt.h"

#include <string.h>

#include "classifiers/log/reports.h"

#define FIRST_CONTEXT 10 /* lines; most rules look no further */
#define CONTEXT_GROWTH 8 /* steep, since each try explains the excerpt again */

/* Everything that later conclusions can draw from LOG, as text. Adds the lines that show it to
 * LINES (of guint), which may be NULL. */
static char *
dup_meaning(const FlRules *rules, GBytes *log, GArray *uses, GArray *lines)
{
    GString *meaning = g_string_new(NULL);

    for (guint i = 0; i < uses->len; i++) {
        const FlLogUse *use = &g_array_index(uses, FlLogUse, i);
        g_autoptr(GPtrArray) findings =
            use->status == FL_STATUS_PASSED
                ? fl_reports_find(rules, log, use->test)
                : fl_explain_against(rules, log, use->test, use->status, use->detail, use->usual);

        for (guint j = 0; j < findings->len; j++) {
            const FlFinding *finding = g_ptr_array_index(findings, j);

            g_string_append_printf(meaning, "%s %d %u %u %s %s %s\n", finding->fingerprint,
                                   finding->kind, finding->line, finding->frames->len,
                                   finding->test_case ?: "", finding->target ?: "",
                                   finding->gist ?: "");
            if (lines != NULL)
                g_array_append_val(lines, finding->line);
            for (guint k = 0; lines != NULL && k < finding->frames->len; k++)
                g_array_append_val(lines,
                                   ((FlFrame *)g_ptr_array_index(finding->frames, k))->log_line);
        }
    }
    return g_string_free(meaning, FALSE);
}

static const char *
next_line(const char *line, const char *end)
{
    const char *newline = memchr(line, '\n', end - line);

    return newline != NULL ? newline + 1 : end;
}

static int
compare_lines(gconstpointer a, gconstpointer b)
{
    return (*(const guint *)a > *(const guint *)b) - (*(const guint *)a < *(const guint *)b);
}

/* LINES is sorted. */
static GBytes *
cut(const char *text, gsize size, GArray *lines, guint context)
{
    GString *kept = g_string_new(NULL);
    guint nearest = 0;
    guint number = 1;

    for (const char *line = text, *next = NULL; line < text + size; line = next, number++) {
        next = next_line(line, text + size);
        while (nearest < lines->len && g_array_index(lines, guint, nearest) + context < number)
            nearest++;
        if (nearest < lines->len && g_array_index(lines, guint, nearest) <= number + context)
            g_string_append_len(kept, line, next - line);
        else
            g_string_append_c(kept, '\n');
    }
    return g_string_free_to_bytes(kept);
}

GBytes *
fl_excerpt_new(const FlRules *rules, GBytes *log, GArray *uses)
{
    g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autofree char *meaning = dup_meaning(rules, log, uses, lines);
    gsize size = 0;
    const char *text = g_bytes_get_data(log, &size);
    guint number = 1;

    for (const char *line = text, *next = NULL; line < text + size; line = next, number++) {
        next = next_line(line, text + size);
        if (number == 1 || next == text + size)
            g_array_append_val(lines, number);
    }
    g_array_sort(lines, compare_lines);
    for (guint context = FIRST_CONTEXT; context < number; context *= CONTEXT_GROWTH) {
        g_autoptr(GBytes) excerpt = cut(text, size, lines, context);

        if (g_bytes_get_size(excerpt) >= size)
            break;

        g_autofree char *left = dup_meaning(rules, excerpt, uses, NULL);

        if (strcmp(left, meaning) == 0)
            return g_steal_pointer(&excerpt);
    }
    return NULL;
}
