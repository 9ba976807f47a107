/* Where a pull from CDash delivers its builds, and tells how far it is. */
#pragma once
#include "schema/records/part.h"

typedef struct {
    guint days;
    guint days_done;   /* newest first */
    guint builds;      /* chosen so far, current ones included */
    guint builds_due;  /* of those, new or changed */
    guint builds_done; /* of those due, stored or given up */
    guint64 requests;  /* made so far; in a dry run, about how many a real run would make */
} FlCdashProgress;

/* Every callback runs on the thread that called fl_cdash_pull(). */
typedef struct {
    /* Whether build ID was stored with this FINGERPRINT, which changes when the build grows. */
    gboolean (*is_current)(gint64 id, const char *fingerprint, gpointer data);
    /* PARTS (of FlPart, lent, never empty) are all that CDash holds of one build and its children,
     * and share a site, name and stamp. In one transaction they replace what was pulled before for
     * that site, name and stamp (under this ID, or one it superseded). Failing ends the pull. */
    gboolean (*store)(gint64 id, const char *fingerprint, GPtrArray *parts, gpointer data,
                      GError **error);
    /* Whether TEST has failed somewhere and has no passing log yet. It is asked of every passing
     * test, so it must be quick. May be NULL. */
    gboolean (*wants_passing_log)(const char *site, const char *build, gint64 start,
                                  const char *test, gpointer data);
    /* May be NULL. */
    void (*progress)(const FlCdashProgress *progress, gpointer data);
    gpointer data;
} FlCdashSink;
