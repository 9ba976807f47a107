/* One appearance of a cause, from its onset to its fix. Each record owns what it points to. */
#pragma once
#include <glib.h>

typedef enum {
    FL_STATE_NONE, /* of a cause that was not there yet */
    FL_STATE_ACTIVE,
    FL_STATE_FIXED,
    FL_STATE_DISABLED,
    FL_STATE_STALE,
    FL_STATE_PULL_REQUEST, /* only pull requests have shown it */
    FL_STATE_WITHDRAWN,    /* none of its failures counts any more */
    FL_STATE_ASIDE,        /* only builds that are aside have shown it */
} FlState;

/* "active", "pull-request" and so on. FL_STATE_NONE and NULL stand for each other. */
const char *fl_state_to_string(FlState state);
FlState fl_state_from_string(const char *text);

typedef enum {
    FL_ORIGIN_UNKNOWN,
    FL_ORIGIN_COMMIT,
    FL_ORIGIN_CONFIGURATION,
    FL_ORIGIN_ENVIRONMENT,
} FlOrigin;

const char *fl_origin_to_string(FlOrigin origin);

typedef struct {
    char *hash;
    char *merge;   /* that brought it in; NULL on the first-parent line */
    char *subject; /* these two only where the update step stands in for the repository */
    char *author;
} FlRangeCommit;

/* In a fix range BAD is the last revision that failed, and GOOD the first that passed. */
typedef struct {
    char *repo;
    char *good;         /* may be NULL */
    char *bad;          /* likewise */
    GArray *commits;    /* of FlRangeCommit, newest first */
    guint commit_count; /* more than are listed, if the list was cut */
    gboolean open;      /* no revision is known at its older end */
    char *problem;      /* why COMMITS is empty or partial, or NULL */
    char *url;          /* a page that compares the two ends, or NULL */
} FlRange;

FlRange *fl_range_new(const char *repo, const char *good, const char *bad);
FlRange *fl_range_copy(const FlRange *self);
/* All but HASH may be NULL. */
void fl_range_add_commit(FlRange *self, const char *hash, const char *merge, const char *subject,
                         const char *author);

typedef struct {
    char *kind; /* as in FlSetting */
    char *name;
    char *before; /* NULL: it was added */
    char *after;  /* NULL: it was removed */
} FlChangedSetting;

/* A commit of a range, with the grounds for suspecting it. */
typedef struct {
    char *repo;
    char *hash;
    char *subject;
    char *author;
    char *url;          /* may be NULL */
    guint pull_request; /* the one that it merged, or 0 */
    double score;
    char *reasons;     /* one a line, the strongest first */
    char *request_url; /* may be NULL; it is not stored */
} FlSuspectCommit;

void fl_suspect_commit_free(FlSuspectCommit *self);

/* A build's id and its start; both 0 for none. */
typedef struct {
    gint64 id;
    gint64 start;
} FlMilestone;

typedef struct {
    char *branch; /* as it is stored; NULL if no followed branch has shown the cause */
    FlState state;
    const char *state_reason; /* a static sentence, or NULL */
    gboolean regression;      /* an earlier incident was fixed */
    gboolean one_off;         /* it failed in a single build, which may have been chance */
    FlOrigin origin;
    char *origin_reason;

    FlMilestone first_bad; /* its start is the onset */
    FlMilestone last_good;
    FlMilestone first_fixed;
    FlMilestone compared_with; /* the passing build that CHANGES are against, if not LAST_GOOD */
    gint64 last_seen;
    gint64 ended; /* 0 if it has not */

    guint failures;
    guint test_count;
    guint configuration_count;
    GStrv disabled_tests; /* sorted */
    GStrv flaky_tests;    /* likewise; in a cause that is otherwise steady */

    GPtrArray *ranges; /* of FlRange */
    GPtrArray *fix_ranges;
    GPtrArray *changes; /* of FlChangedSetting */
    GPtrArray *fix_changes;

    GPtrArray *suspects; /* of FlSuspectCommit, best first */
    gboolean clear_suspect;
    char *suspects_problem; /* why there are none, or NULL */
} FlIncident;

FlIncident *fl_incident_new(void);
void fl_incident_free(FlIncident *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlIncident, fl_incident_free)

/* Equal for two incidents with the same origin, tests, ranges and changes. */
char *fl_incident_dup_digest(const FlIncident *self);

/* How a cause stands on one followed branch. */
typedef struct {
    char *branch; /* as it is stored */
    FlState state;
    gboolean flaky;
    gboolean perhaps_flaky;
    double rate;
    gboolean lacks_fix; /* it is active, and has none of the commits that fixed another branch */
    guint incident;     /* the place of its newest among all of the cause's */
} FlBranchState;

/* What history says of a cause, or of one fingerprint. */
typedef struct {
    FlState state;
    gboolean flaky;
    gboolean perhaps_flaky; /* it is not known to be, but chance could explain it */
    gboolean standing;      /* it is a warning that was always there */
    double rate;          /* the share of runs that fail; 0 unless it is flaky and that is known */
    GPtrArray *incidents; /* of FlIncident, branch by branch and newest first */
    GArray *branches;     /* of FlBranchState, in the same order */
    /* Of gint64, sorted: the configurations where it is at rest. See classifiers/history/rest.h. */
    GArray *resting;
    /* With no good build, it was compared with other configurations' builds nearest these times. */
    gint64 compared_from;
    gint64 compared_until;
} FlAnalysis;

FlAnalysis *fl_analysis_new(void);
void fl_analysis_free(FlAnalysis *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlAnalysis, fl_analysis_free)
