/* Tells people and bots of events: one message for each event and notifier, through an outbox. */
#pragma once
#include <glib.h>

typedef struct FlNotify FlNotify;

/* DB must exist, and have been told of NOTIFIERS by fl_roster_record() before anything is sent.
 * PUBLIC_URL is where people reach the dashboard, for links; with NULL messages have none. Keeps a
 * reference to NOTIFIERS, which may be empty. */
FlNotify *fl_notify_new(GPtrArray *notifiers, const char *db, const char *public_url,
                        GError **error);
/* Stops the threads within seconds. What is unsent stays in the outbox. */
void fl_notify_free(FlNotify *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlNotify, fl_notify_free)

/* For `serve`: a thread for each notifier, which logs its own failures. It also finds the events of
 * other processes, within a few seconds. */
void fl_notify_start(FlNotify *self);
/* Says that there may be new events. Any thread may call it. */
void fl_notify_wake(FlNotify *self);

/* For cron, in place of fl_notify_start(): sends what is waiting, and fails, with a line for each
 * notifier that did. One that another process is serving just now is left to it. */
gboolean fl_notify_run_once(FlNotify *self, GError **error);
