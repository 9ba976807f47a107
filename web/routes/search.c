/* "Have we seen this before?": the failures whose logs hold some text, by log and by cause. */
#include "schema/read/search.h"

#include <string.h>

#include "schema/facts/logs.h"
#include "schema/read/causes.h"
#include "schema/read/failures.h"
#include "web/routes/answers.h"
#include "web/routes/lines.h"
#include "web/routes/scan.h"

#define NO_CAUSE "-"

static const char *
get_cause(const json_t *use)
{
    return fl_json_get_string(use, "cause") ?: NO_CAUSE;
}

/* Adds USE, of a log that matches at LINE, to TALLY. That keeps the cause, the failure and the line
 * of the newest. */
static void
add_use(json_t *tally, const json_t *use, guint line)
{
    static const char *const counts[] = {"failure_count", "voided_count", "request_count",
                                         "aside_count"};
    static const char *const newest[] = {"last_seen", "cause", "failure"};
    gboolean first = json_object_size(tally) == 0;

    for (gsize i = 0; i < G_N_ELEMENTS(counts); i++)
        fl_json_add(tally, counts[i], fl_json_get_integer(use, counts[i]));
    if (first || fl_json_get_integer(use, "first_seen") < fl_json_get_integer(tally, "first_seen"))
        json_object_set(tally, "first_seen", json_object_get(use, "first_seen"));
    if (!first && fl_json_get_integer(use, "last_seen") <= fl_json_get_integer(tally, "last_seen"))
        return;
    for (gsize i = 0; i < G_N_ELEMENTS(newest); i++)
        json_object_set(tally, newest[i], json_object_get(use, newest[i]));
    fl_json_set(tally, "line", json_integer(line));
}

/* Takes the failure and the line out of TALLY, and gives it its cause's title and state. Returns
 * that failure as a Match. */
static json_t *
take_match(FlStore *store, json_t *tally)
{
    gint64 failure = fl_json_get_integer(tally, "failure");
    g_autoptr(GBytes) log = fl_store_dup_failure_log(store, failure);
    FlLines lines = fl_lines_of(log);
    g_autoptr(json_t) shown = fl_lines_dup_window(&lines, fl_json_get_integer(tally, "line"), 1);
    g_autoptr(json_t) heading = fl_read_cause_heading(store, fl_json_get_string(tally, "cause"));
    json_t *match = fl_read_failure_row(store, failure);

    json_object_del(tally, "failure");
    json_object_del(tally, "line");
    fl_json_set(tally, "title", json_incref(json_object_get(heading, "title")));
    fl_json_set(tally, "state", json_incref(json_object_get(heading, "state")));
    fl_json_set(tally, "perhaps_flaky",
                json_boolean(fl_json_get_boolean(heading, "perhaps_flaky")));
    json_object_update_existing(match, tally);
    fl_json_set(match, "match", json_incref(json_array_get(shown, 0)));
    return match;
}

/* Those of no cause come last if BY_CAUSE is set. */
static gint
compare_tallies(gconstpointer left, gconstpointer right, gpointer by_cause)
{
    const json_t *a = *(json_t *const *)left;
    const json_t *b = *(json_t *const *)right;
    int order = (fl_json_get(a, "cause") == NULL) - (fl_json_get(b, "cause") == NULL);
    gint64 later = fl_json_get_integer(b, "last_seen") - fl_json_get_integer(a, "last_seen");

    if (by_cause == NULL)
        return (later > 0) - (later < 0);
    return order ?: (later > 0) - (later < 0) ?: strcmp(get_cause(a), get_cause(b));
}

static void
put_newest_first(json_t *tallies, gboolean by_cause)
{
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();

    for (gsize i = 0; i < json_array_size(tallies); i++)
        g_ptr_array_add(sorted, json_incref(json_array_get(tallies, i)));
    g_ptr_array_sort_with_data(sorted, compare_tallies, GINT_TO_POINTER(by_cause));
    for (guint i = 0; i < sorted->len; i++)
        json_array_set_new(tallies, i, sorted->pdata[i]);
}

typedef struct {
    FlLogScan scan;
    const char *cause; /* NULL for any */
    json_t *hits;
} Listing;

static json_t *
make_cursor(const FlScanPlace *place)
{
    return json_sprintf("%" G_GINT64_FORMAT ".%" G_GINT64_FORMAT ".%" G_GINT64_FORMAT
                        ".%" G_GINT64_FORMAT,
                        place->floor, place->ceiling, place->start, place->failure);
}

static gboolean
add_hit(const json_t *uses, guint line, gpointer data)
{
    const Listing *self = data;
    g_autoptr(json_t) tally = json_object();
    const json_t *use = NULL;
    gsize i = 0;

    json_array_foreach (uses, i, use) {
        if (self->cause == NULL || g_str_equal(self->cause, get_cause(use)))
            add_use(tally, use, line);
    }
    if (json_object_size(tally) == 0)
        return TRUE;

    json_t *hit = take_match(self->scan.call->store, tally);

    json_object_del(tally, "state");
    json_object_del(tally, "perhaps_flaky");
    json_object_update(hit, tally);
    fl_json_set(hit, "cursor", make_cursor(&self->scan.place));
    json_array_append_new(self->hits, hit);
    return (gint64)json_array_size(self->hits) <= self->scan.call->limit;
}

json_t *
fl_answer_search(const FlCall *call, GError **error)
{
    const gint64 *at = call->cursor;
    const char *asked = fl_call_get_string(call, "cause");
    g_autofree char *cause = fl_read_todays_id(call->store, asked);
    g_autoptr(json_t) hits = json_array();
    Listing listing = {
        {call, add_hit, &listing, {at[0], at[1], at[2], at[3]}}, cause ?: asked, hits};

    if (!fl_log_scan_run(&listing.scan, error))
        return NULL;

    json_t *page = fl_call_make_page(call, json_incref(hits));

    if (listing.scan.out_of_time)
        fl_json_set(page, "next", make_cursor(&listing.scan.place));
    /* A page may hold hits of several batches. */
    put_newest_first(hits, FALSE);
    json_object_update_new(page, fl_read_lost_text(call->store));
    return page;
}

static gboolean
add_to_causes(const json_t *uses, guint line, gpointer by_cause)
{
    const json_t *use = NULL;
    gsize i = 0;

    json_array_foreach (uses, i, use) {
        if (json_object_get(by_cause, get_cause(use)) == NULL)
            fl_json_set(by_cause, get_cause(use), json_object());
        add_use(json_object_get(by_cause, get_cause(use)), use, line);
    }
    return TRUE;
}

json_t *
fl_answer_search_causes(const FlCall *call, GError **error)
{
    g_autoptr(json_t) by_cause = json_object();
    g_autoptr(json_t) tallies = json_array();
    FlLogScan scan = {call, add_to_causes, by_cause};
    gint64 failures = 0;
    const char *cause = NULL;
    json_t *tally = NULL;
    gsize i = 0;

    if (!fl_log_scan_run(&scan, error))
        return NULL;
    json_object_foreach (by_cause, cause, tally) {
        json_array_append(tallies, tally);
        failures += fl_json_get_integer(tally, "failure_count");
    }
    put_newest_first(tallies, TRUE);

    json_t *page = fl_call_cut_page(call, tallies);

    json_array_foreach (json_object_get(page, "items"), i, tally)
        fl_json_set(tally, "newest", take_match(call->store, tally));
    fl_json_add(page, "failure_count", failures);
    fl_json_add(page, "cause_count",
                (gint64)json_object_size(by_cause) - (json_object_get(by_cause, NO_CAUSE) != NULL));
    fl_json_set(page, "complete", json_boolean(!scan.out_of_time));
    json_object_update_new(page, fl_read_lost_text(call->store));
    return page;
}
