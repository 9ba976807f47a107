/* How the sources of builds, and the notifiers, are doing. NOW is the time of day. */
#pragma once
#include "schema/records/health.h"

/* Seconds for which a message that was given up is shown: longer than a holiday. */
#define FL_LOSS_SHOWN_FOR ((gint64)30 * 86400)

/* "starting", "working", "failing" or "idle". LAST_ATTEMPT is 0 until a round has ended. INTERVAL
 * is the time between its rounds, or 0. */
const char *fl_channel_judge_source(gint64 last_attempt, gint64 interval, gboolean failed,
                                    gint64 now);

/* "working", "failing" or "removed". */
const char *fl_channel_judge_notifier(const FlNotifierRecord *notifier, gint64 now);

typedef enum {
    FL_NOTIFIERS_IN_USE,
    FL_NOTIFIERS_BEHIND, /* in use, with messages waiting or given up */
    FL_NOTIFIERS_ALL,    /* in use, or lately removed with such messages */
} FlNotifierChoice;

gboolean fl_channel_is_chosen(const FlNotifierRecord *notifier, FlNotifierChoice choice,
                              gint64 now);
