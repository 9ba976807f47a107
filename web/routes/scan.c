#include "web/routes/scan.h"

#include "classifiers/log/needle.h"
#include "schema/facts/logs.h"
#include "schema/read/search.h"
#include "schema/records/error.h"

/* The index knows nothing of time, so candidates are put in order so many at a time. */
#define SCAN_BATCH 500

/* After this a scan ends, so that no search keeps a reader from other requests. */
#define SCAN_SECONDS 3

#define ABOVE_ALL (G_MAXINT64 / 2)

/* A stack shows a function by its bare name, which its log may not have. */
static guint
find_frame(FlStore *store, const FlNeedle *needle, gint64 failure)
{
    g_autoptr(json_t) frames = fl_needle_is_name(needle) ? fl_read_frames(store, failure) : NULL;
    const json_t *frame = NULL;
    gsize i = 0;

    json_array_foreach (frames, i, frame) {
        if (fl_needle_names(needle, fl_json_get_string(frame, "function")))
            return (guint)fl_json_get_integer(frame, "log_line");
    }
    return 0;
}

/* These two return whether to go on. */
static gboolean
read_candidate(FlLogScan *self, const FlNeedle *needle, gint64 log)
{
    FlStore *store = self->call->store;
    g_autoptr(GBytes) text = fl_store_dup_log(store, log);
    guint line = text != NULL ? fl_needle_find(needle, text) : 0;

    line = line ?: find_frame(store, needle, self->place.failure);

    g_autoptr(json_t) uses = line > 0 ? fl_read_log_uses(store, log, line) : NULL;

    return uses == NULL || self->found(uses, line, self->data);
}

static gboolean
read_batch(FlLogScan *self, const FlNeedle *needle, const FlLogQuery *query, gint64 deadline)
{
    FlScanPlace *place = &self->place;
    /* One that was begun by an earlier page may have grown since. */
    gsize limit = place->failure != 0 ? 2 * SCAN_BATCH : SCAN_BATCH;
    g_autoptr(json_t) logs =
        fl_read_logs(self->call->store, query, place->floor, place->ceiling, (gint64)limit);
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
        if (!read_candidate(self, needle, fl_json_get_integer(log, "log")))
            return FALSE;
        self->out_of_time = g_get_monotonic_time() > deadline;
        if (self->out_of_time)
            return FALSE;
    }
    *place = (FlScanPlace){0, place->floor, ABOVE_ALL};
    return place->ceiling > 0;
}

gboolean
fl_log_scan_run(FlLogScan *self, GError **error)
{
    gint64 deadline = g_get_monotonic_time() + SCAN_SECONDS * G_TIME_SPAN_SECOND;
    g_autoptr(FlNeedle) needle = fl_needle_new(fl_call_get_string(self->call, "q"));

    if (needle == NULL)
        return fl_fail(error, FL_ERROR_INVALID, "\"q\" must hold a letter or a digit");

    FlPhrase phrase = fl_needle_get_phrase(needle);
    g_autoptr(FlLogQuery) query = fl_read_log_query(self->call->store, &phrase);

    if (self->place.ceiling == 0)
        self->place = (FlScanPlace){0, ABOVE_ALL, ABOVE_ALL};
    while (read_batch(self, needle, query, deadline))
        continue;
    return TRUE;
}
