/* "Have we seen this before?": the failure logs that hold some words. The index names candidates,
 * and each is read to see whether it does. */
#include <string.h>

#include "schema/facts/logs.h"
#include "schema/read/failures.h"
#include "schema/records/error.h"
#include "schema/records/words.h"
#include "web/routes/answers.h"
#include "web/routes/lines.h"

/* The index knows nothing of time, so candidates are put in order so many at a time. */
#define SEARCH_BATCH 500

/* After this a page ends, however short, so that no search keeps a reader from other requests. */
#define SEARCH_SECONDS 3

/* The cursor: a batch's range of log ids, and the last candidate of it that was read. */
typedef struct {
    gint64 floor;
    gint64 ceiling;
    gint64 start;
    gint64 failure;
} Place;

#define ABOVE_ALL (G_MAXINT64 / 2)

typedef struct {
    const FlCall *call;
    const GArray *phrase;
    gint64 deadline;
    Place place;
    json_t *hits;
    gboolean out_of_time;
} Search;

static json_t *
make_cursor(const Place *place)
{
    return json_sprintf("%" G_GINT64_FORMAT ".%" G_GINT64_FORMAT ".%" G_GINT64_FORMAT
                        ".%" G_GINT64_FORMAT,
                        place->floor, place->ceiling, place->start, place->failure);
}

static void
read_candidate(Search *self)
{
    g_autoptr(GBytes) log = fl_store_dup_failure_log(self->call->store, self->place.failure);
    g_autoptr(GArray) words = log != NULL ? fl_words_new(log) : NULL;
    const FlWord *found = words != NULL ? fl_words_find(words, self->phrase) : NULL;

    if (found == NULL)
        return;

    json_t *hit = fl_read_failure_row(self->call->store, self->place.failure);
    FlLines lines = fl_lines_of(log);
    const char *match = lines.rest + found->offset;

    while (lines.rest <= match && fl_lines_next(&lines))
        continue;
    fl_json_set(hit, "match", fl_lines_dup_json(&lines));
    fl_json_set(hit, "cursor", make_cursor(&self->place));
    json_array_append_new(self->hits, hit);
}

/* Returns whether to go on to the next. */
static gboolean
read_batch(Search *self)
{
    Place *place = &self->place;
    /* One that was begun by an earlier page may have grown since. */
    gsize limit = place->failure != 0 ? 2 * SEARCH_BATCH : SEARCH_BATCH;
    g_autoptr(json_t) logs =
        fl_read_logs(self->call->store, self->phrase, place->floor, place->ceiling, (gint64)limit);
    json_t *log = NULL;
    gsize i = 0;

    if (json_array_size(logs) == limit) {
        place->floor = place->ceiling;
        json_array_foreach (logs, i, log)
            place->floor = MIN(place->floor, fl_json_get_integer(log, "log"));
    }
    json_array_foreach (logs, i, log) {
        gint64 start = fl_json_get_integer(log, "start");
        gint64 failure = fl_json_get_integer(log, "failure");

        if (start > place->start || (start == place->start && failure <= place->failure))
            continue;
        place->start = start;
        place->failure = failure;
        read_candidate(self);
        if ((gint64)json_array_size(self->hits) > self->call->limit)
            return FALSE;
        self->out_of_time = g_get_monotonic_time() > self->deadline;
        if (self->out_of_time)
            return FALSE;
    }
    *place = (Place){0, place->floor, ABOVE_ALL};
    return place->ceiling > 0;
}

/* A page may hold hits of several batches. Few are out of order, so this sorts by insertion. */
static void
put_newest_first(json_t *hits)
{
    for (gsize i = 1; i < json_array_size(hits); i++) {
        g_autoptr(json_t) hit = json_incref(json_array_get(hits, i));
        gsize place = i;

        while (place > 0 && fl_json_get_integer(json_array_get(hits, place - 1), "start") <
                                fl_json_get_integer(hit, "start"))
            place--;
        json_array_remove(hits, i);
        json_array_insert(hits, place, hit);
    }
}

json_t *
fl_answer_search(const FlCall *call, GError **error)
{
    const char *asked = fl_call_get_string(call, "q");
    g_autoptr(GBytes) text = g_bytes_new_static(asked, strlen(asked));
    g_autoptr(GArray) phrase = fl_words_new(text);

    if (phrase->len == 0) {
        fl_fail(error, FL_ERROR_INVALID, "\"q\" must hold a letter or a digit");
        return NULL;
    }

    const gint64 *at = call->cursor;
    Search search = {
        call,
        phrase,
        g_get_monotonic_time() + SEARCH_SECONDS * G_TIME_SPAN_SECOND,
        call->resumed ? (Place){at[0], at[1], at[2], at[3]} : (Place){0, ABOVE_ALL, ABOVE_ALL},
        json_array(),
    };

    while (read_batch(&search))
        continue;

    json_t *page = fl_call_make_page(call, search.hits);

    if (search.out_of_time)
        fl_json_set(page, "next", make_cursor(&search.place));
    put_newest_first(json_object_get(page, "items"));
    return page;
}
