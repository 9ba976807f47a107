/* "Have we seen this before?": the failure logs that hold some words. */
#include "schema/facts/logs.h"
#include "schema/read/failures.h"
#include "schema/records/error.h"
#include "web/routes/answers.h"
#include "web/routes/lines.h"

#define SEARCH_BATCH 500

/* The index parts words at anything but letters and digits; this finds them again. NULL if PHRASE
 * has none. */
static GRegex *
compile_phrase(const char *phrase)
{
    g_auto(GStrv) words = g_regex_split_simple("[^\\p{L}\\p{N}]+", phrase, 0, 0);
    g_autoptr(GString) pattern = g_string_new(NULL);

    for (char **word = words; *word != NULL; word++) {
        if (**word != '\0')
            g_string_append_printf(pattern, "%s%s", pattern->len > 0 ? "[^a-z0-9]+" : "", *word);
    }
    return pattern->len > 0
               ? g_regex_new(pattern->str, G_REGEX_CASELESS | G_REGEX_RAW | G_REGEX_OPTIMIZE, 0,
                             NULL)
               : NULL;
}

static json_t *
find_phrase(const GRegex *phrase, GBytes *log)
{
    FlLines lines = fl_lines_of(log);
    const char *text = lines.rest;
    g_autoptr(GMatchInfo) match = NULL;
    int offset = 0;

    if (!g_regex_match_full(phrase, text, lines.end - text, 0, 0, &match, NULL))
        return NULL;
    g_match_info_fetch_pos(match, 0, &offset, NULL);
    while (lines.rest <= text + offset && fl_lines_next(&lines))
        continue;
    return fl_lines_dup_json(&lines);
}

/* The index knows nothing of time, so matches are put in order a batch at a time. The cursor is a
 * place in the batch, and the id that the batch lies below. */
static json_t *
find_logs(const FlCall *call, const char *words)
{
    gint64 ceiling = call->cursor[1] > 0 ? call->cursor[1] : G_MAXINT64 / 2;
    g_autoptr(json_t) logs = fl_read_logs(call->store, words, ceiling, SEARCH_BATCH);
    json_t *page = fl_call_cut_page(call, logs);
    json_t *log = NULL;
    gsize i = 0;

    json_object_del(page, "total");
    if (fl_json_get(page, "next") != NULL) {
        fl_json_set(page, "next",
                    json_sprintf("%s.%" G_GINT64_FORMAT, fl_json_get_string(page, "next"),
                                 call->cursor[1]));
    } else if (json_array_size(logs) == SEARCH_BATCH) {
        json_array_foreach (logs, i, log)
            ceiling = MIN(ceiling, fl_json_get_integer(log, "log"));
        fl_json_set(page, "next", json_sprintf("0.%" G_GINT64_FORMAT, ceiling));
    }
    return page;
}

json_t *
fl_answer_search(const FlCall *call, GError **error)
{
    const char *words = fl_call_get_string(call, "q");
    g_autoptr(GRegex) phrase = compile_phrase(words);

    if (phrase == NULL) {
        fl_fail(error, FL_ERROR_INVALID, "\"q\" must hold a letter or a digit");
        return NULL;
    }

    json_t *page = find_logs(call, words);
    json_t *items = json_object_get(page, "items");
    json_t *item = NULL;
    gsize i = 0;

    json_array_foreach (items, i, item) {
        g_autoptr(GBytes) log =
            fl_store_dup_failure_log(call->store, fl_json_get_integer(item, "failure"));
        json_t *row = fl_read_failure_row(call->store, fl_json_get_integer(item, "failure"));

        fl_json_set(row, "match", find_phrase(phrase, log));
        json_array_set_new(items, i, row);
    }
    return page;
}
