/* Pulls builds from a CDash server, 2.6 to 5.3, as parts. */
#pragma once
#include "collectors/http.h"
#include "schema/records/part.h"

/* Whether TEXT is a project's page on CDash: an http or https address with `project=` in its query
 * and a path that ends in index.php, viewSubProjects.php, submit.php or a slash. */
gboolean fl_cdash_is_url(const char *text);
/* The address of the server that URL names, ending in a slash: a build's id is unique within it.
 * Fails, saying why, unless fl_cdash_is_url(). */
char *fl_cdash_dup_server(const char *url, GError **error);

/* Zero and NULL mean the default. */
typedef struct {
    const char *url; /* as a browser shows it; its filters are kept */
    FlHttpOptions http;
    /* Seconds since 1970: every day from then until tomorrow. By default the days that URL names
     * (`date`, or `begin` and `end`), else the last week. */
    gint64 since;
    const char *const *groups; /* globs, in any letter case, ending in NULL; default all */
    const char *const *builds; /* globs for the build name, likewise */
    guint parallel;            /* requests at a time; default 4 */
    gboolean dry_run;          /* ask only for the lists of builds, and store nothing */
} FlCdashSource;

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

/* One round. A build is stored whole or not at all. One that cannot be read does not stop the
 * others, but the round then fails, with one message; a server that is down or refuses the token
 * ends it at once. TOTALS, which may be NULL, is filled in either way. */
gboolean fl_cdash_pull(const FlCdashSource *source, const FlCdashSink *sink,
                       FlCdashProgress *totals, GError **error);
