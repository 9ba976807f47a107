/* One look at all of a project's issues. */
#pragma once
#include <gio/gio.h>

#include "daemon/trackers/settings.h"
#include "schema/db/store.h"

/* What it points to is lent. */
typedef struct {
    const FlTrackerSettings *settings;
    FlStore *store;
    const char *public_url;    /* for links back; may be NULL */
    GCancellable *cancellable; /* may be NULL */
    gboolean dry;              /* it only reads, there and here */
    gboolean waits;            /* for a round of another process; else it leaves the work to that */
    void (*say)(const char *line, gpointer data); /* each thing done; may be NULL */
    gpointer data;

    /* These start as 0. The first round reads every issue in use, and sits out no pause but that of
     * a rate limit: the configuration may have been mended. */
    gint64 next; /* the time of day at which something is due */
    guint stamp; /* a digest of how the project stood */
    gboolean has_run;
} FlIssueRound;

/* Does what is due, which is nothing and costs little if nothing has changed since the last time.
 * ERROR has a line for each trouble. */
gboolean fl_issue_round_run(FlIssueRound *self, GError **error);
