/* The routes under /failures/{failure}/log. */
#include "schema/facts/logs.h"
#include "classifiers/log/lines.h"
#include "schema/records/error.h"
#include "web/routes/answers.h"
#include "web/routes/difference.h"
#include "web/routes/lines.h"
#include "web/routes/results.h"

static GBytes *
load_log(const FlCall *call, gboolean passing, GError **error)
{
    GBytes *log = passing ? fl_dup_baseline_log(call->store, call->id, &(gboolean){FALSE})
                          : fl_store_dup_failure_log(call->store, call->id);

    if (log == NULL)
        fl_fail(error, FL_ERROR_NOT_FOUND, "no %slog of this test is stored",
                passing ? "passing " : "");
    return log;
}

json_t *
fl_answer_log(const FlCall *call, GError **error)
{
    g_autoptr(GBytes) log = load_log(call, fl_call_get_boolean(call, "passing"), error);

    if (log == NULL)
        return NULL;

    FlLines lines = fl_lines_of(log);
    json_t *window = fl_lines_dup_window(&lines, fl_call_get_integer(call, "from"),
                                         fl_call_get_integer(call, "count"));

    while (fl_lines_next(&lines))
        continue;
    return json_pack("{s:I, s:o}", "line_count", (json_int_t)lines.number, "lines", window);
}

json_t *
fl_answer_log_text(const FlCall *call, GError **error)
{
    g_autoptr(GBytes) log = load_log(call, fl_call_get_boolean(call, "passing"), error);
    g_autofree char *text = log != NULL ? fl_log_dup_readable(log) : NULL;

    return json_string(text);
}

/* In the text that a person sees, where no colour code parts two words. */
json_t *
fl_answer_log_search(const FlCall *call, GError **error)
{
    g_autoptr(GBytes) stored = load_log(call, fl_call_get_boolean(call, "passing"), error);

    if (stored == NULL)
        return NULL;

    const char *needle = fl_call_get_string(call, "q");
    char *text = fl_log_dup_readable(stored);
    g_autoptr(GBytes) log = g_bytes_new_take(text, strlen(text));
    const char *found = strcasestr(text, needle);
    FlLines lines = fl_lines_of(log);
    json_t *rows = json_array();
    gint64 total = 0;

    while (found != NULL && fl_lines_next(&lines)) {
        if (found >= lines.rest)
            continue;
        if (total >= call->cursor[0] && total <= call->cursor[0] + call->limit)
            json_array_append_new(rows, fl_lines_dup_json(&lines));
        total++;
        found = strcasestr(lines.rest, needle);
    }

    json_t *page = fl_call_make_page(call, rows);

    fl_json_set(page, "total", json_integer(total));
    return page;
}

static json_t *
describe_change(const FlChange *change, FlLines *failing, FlLines *passing)
{
    FlLines *shown = change->new_line != 0 ? failing : passing;
    const char *kind = change->new_line != 0 ? "added" : "removed";

    while (shown->number < (shown == failing ? change->new_line : change->old_line))
        fl_lines_next(shown);

    g_autofree char *text = fl_lines_dup_text(shown);

    return json_pack("{s:s, s:o?, s:o?, s:s}", "change",
                     change->new_line != 0 && change->old_line != 0 ? "same" : kind, "line",
                     change->new_line != 0 ? json_integer(change->new_line) : NULL, "passing_line",
                     change->old_line != 0 ? json_integer(change->old_line) : NULL, "text", text);
}

json_t *
fl_answer_comparison(const FlCall *call, GError **error)
{
    gboolean masked = FALSE;
    g_autoptr(GBytes) passing_log = fl_dup_baseline_log(call->store, call->id, &masked);
    g_autoptr(GBytes) failing_log = load_log(call, passing_log == NULL, error);

    if (failing_log == NULL)
        return NULL;

    g_autoptr(GArray) changes = masked ? fl_difference_list_masked(passing_log, failing_log)
                                       : fl_difference_list(passing_log, failing_log);
    FlLines failing = fl_lines_of(failing_log);
    FlLines passing = fl_lines_of(passing_log);
    json_t *rows = json_array();

    for (gint64 i = MAX(call->cursor[0], 0); i < changes->len && i <= call->cursor[0] + call->limit;
         i++)
        json_array_append_new(
            rows, describe_change(&g_array_index(changes, FlChange, i), &failing, &passing));

    json_t *page = fl_call_make_page(call, rows);

    fl_json_set(page, "total", json_integer(changes->len));
    return page;
}
