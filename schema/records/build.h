/* A build as it is stored: its parts, their results, and what they add up to. */
#pragma once
#include "schema/records/branch.h"
#include "schema/records/part.h"

/* One run of a test within a part. */
typedef struct {
    gint64 test;
    FlStatus status;
    guint32 millis;
    guint32 digest; /* of a pass whose output came with it; otherwise 0 */
} FlAttempt;

/* A run time as it is stored. One of more than twelve days is cut to that. */
#define FL_MILLIS_BITS 30U
static inline guint32
fl_millis_from_seconds(double seconds)
{
    return seconds > 0 ? (guint32)MIN(seconds * 1000, (1U << FL_MILLIS_BITS) - 1) : 0;
}

/* Owns its strings, which are as in FlPart. */
typedef struct {
    gint64 id;
    FlPartKind kind;
    char *hash;
    gboolean pulled;
    gboolean appended;
    FlPartial partial;
    gboolean earlier;
    gboolean unsure;
    gboolean with_output;
    gint64 received;
    gint64 start;
    char *group;
    char *change_id;
    char *host;
    char *url;
    char *subproject;
    char *revision;
    char *ref;
    char *base;
    guint build_errors;
    gboolean failed;  /* it holds a failure */
    GArray *attempts; /* of FlAttempt; NULL unless they were asked for */
} FlStoredPart;

/* An empty array of FlStoredPart. */
GPtrArray *fl_stored_parts_new(void);

/* Where a build stands among the others. Borrows everything; all text but GROUP may be NULL. */
typedef struct {
    gint64 configuration;
    gint64 start;
    gboolean misdated; /* its clock was wrong, and START is when it arrived */
    const char *group;
    const char *host;
    const char *url;
    const char *pull_request; /* NULL for none; "" if its number is not known */
    gboolean voided;
    FlClaim claim;
    FlWhereabouts place;
    gint64 others;       /* the generations of its other repositories' revisions together, or 0 */
    gboolean on_branch;  /* it counts for the history of causes */
    GPtrArray *reported; /* of FlRevision */
    gint64 settings;     /* 0 if it reported none */
    guint build_errors;
} FlBuildHead;

/* What its results add up to. */
typedef struct {
    guint passed;
    guint failed;
    guint not_run;
    gboolean outage;
    guint untested;      /* tests lost to a launcher, an outage or a build error */
    gboolean cut_output; /* CTest cut the output of one of its failures */
} FlBuildSummary;

/* A build in the order of its configuration's. */
typedef struct {
    gint64 id;
    gint64 start;
    gboolean on_branch;
    gboolean is_request;
    gboolean has_results; /* a test result, or a failure of the build step */
    gboolean outage;
    gboolean tested;   /* some test passed or failed */
    gboolean built;    /* it was tested, or has a build step */
    gboolean misdated; /* these three are as in FlBuildHead */
    FlRank rank;
    gint64 others;
} FlBuildEntry;

/* Whether a configuration still reports. Stored in the database. */
typedef struct {
    gint64 id;
    gint64 last_build; /* the newest that has what its builds usually have; 0 if there is none */
    gint64 last_start;
    gint64 interval;  /* the usual time between builds; negative with too few */
    gboolean missing; /* its next build is overdue */
    gboolean stale;   /* it has stopped reporting */
} FlRhythm;
