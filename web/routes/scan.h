/* A walk through the failure logs that hold the text of a call. The index names candidates, and
 * each is read to see whether it does. */
#pragma once
#include "schema/read/call.h"

/* A batch's range of log ids, and the last candidate of it that was read. */
typedef struct {
    gint64 floor;
    gint64 ceiling;
    gint64 start;
    gint64 failure;
} FlScanPlace;

/* USES is what fl_read_log_uses() gives for a log that holds the text at LINE. Returns whether to
 * go on. */
typedef gboolean FlScanFunc(const json_t *uses, guint line, gpointer data);

typedef struct {
    const FlCall *call;
    FlScanFunc *found;
    gpointer data;
    FlScanPlace place; /* all zeros to begin with the newest log */
    gboolean out_of_time;
} FlLogScan;

gboolean fl_log_scan_run(FlLogScan *self, GError **error);
