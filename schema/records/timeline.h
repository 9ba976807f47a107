/* A configuration's builds in order, and what one of its tests did in them. */
#pragma once
#include "schema/records/history.h"
#include "schema/records/incident.h"

typedef struct {
    char *repo;
    char *hash;    /* in full; as reported if there is a problem */
    char *problem; /* why the repository could not name the commit, or NULL */
} FlBuildRevision;

typedef struct {
    gint64 id;
    gint64 start; /* moved between its neighbours', if it was out of step with them */
    char *site;
    char *name;
    char *stamp;
    GPtrArray *revisions; /* of FlBuildRevision, at most one per repository; may be empty */
    gint64 settings;      /* equal for builds with equal settings; 0 if it reported none */
    guint tests;          /* how many it has a result of, */
    guint failed;         /* and how many of those failed */
    gboolean by_hand;     /* it is Experimental, and links to no CI job */
    gboolean descends;    /* its commit is known to be a descendant of the previous build's */
    gboolean side;        /* as in FlRank */
    int base; /* then, the position of the last build before it whose code it has, or -1 */
} FlBuild;

typedef struct {
    gint64 id;
    char *site;
    char *name;
    char *branch;      /* as it is stored */
    gboolean stale;    /* it has stopped reporting */
    GPtrArray *builds; /* of FlBuild: those that count, oldest code first */
    gboolean has_sides;
} FlConfiguration;

FlBuildRevision *fl_build_revision_new(const char *repo, const char *hash, const char *problem);
void fl_build_revision_free(FlBuildRevision *self);
FlBuild *fl_build_new(void);
void fl_build_free(FlBuild *self);
/* SELF may be NULL. */
FlMilestone fl_build_get_milestone(const FlBuild *self);
FlConfiguration *fl_configuration_new(void);
void fl_configuration_free(FlConfiguration *self);

/* What a run says of one cause. Stored in the database. */
typedef enum {
    FL_OUTCOME_PASS = 0,     /* the test passed, or at least the cause's case did */
    FL_OUTCOME_FAIL = 1,     /* it shows the cause */
    FL_OUTCOME_OTHER = 2,    /* it failed for another cause, which may hide this one */
    FL_OUTCOME_OFF = 3,      /* it, or the cause's case, is disabled or skipped */
    FL_OUTCOME_ABSENT = 4,   /* a sound build ran the tests around it, but not it */
    FL_OUTCOME_UNTESTED = 5, /* no results, a build error, a launcher fault, an outage */
    FL_OUTCOME_LEFT_OUT = 6, /* in tracks only: a sound build sent nothing of its subproject */
    FL_OUTCOME_RETRIED = 7,  /* in tracks only: it showed its causes, and passed on a later try */
} FlOutcome;

typedef struct {
    guint count; /* of builds */
    FlOutcome outcome;
} FlStreak;

/* A (configuration, test) that has shown a cause. */
typedef struct {
    const FlConfiguration *configuration;
    char *test; /* NULL for the build step, whose pass is a build that compiled */
    gint64 test_id;
    gboolean notice;  /* the cause is no failure */
    gboolean retried; /* it has shown the cause, and passed on a later try */
    gboolean waiting; /* its test is absent, and may yet turn out to have been removed */
    GArray *streaks;  /* of FlStreak: together they cover the configuration's builds, in order */
} FlPair;

FlPair *fl_pair_new(const FlConfiguration *configuration, const char *test);
/* Adds COUNT builds at the end. */
void fl_pair_append(FlPair *self, FlOutcome outcome, guint count);
void fl_pair_free(FlPair *self);
