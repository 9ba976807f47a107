/* What a cause's triage is judged by. Each record owns what it points to. */
#pragma once
#include "schema/records/cause.h"

/* What a cause has done since it was muted. Each time is a build's start, or 0 if there is none. */
typedef struct {
    /* These two are summed over the incidents that had not ended by then. */
    guint test_count;
    guint configuration_count;
    gint64 fixed;    /* when the last of those was, if none is left */
    gint64 returned; /* the onset of its next regression */
    /* Its first failure in a test or a configuration where those incidents had not been seen. */
    gint64 strayed;
    char *new_test; /* these two are NULL unless they are what was new in that */
    char *new_configuration;
} FlMuteCourse;

/* A verdict about a cause that has not been undone. What its kind lacks is NULL or 0. */
typedef struct {
    char *kind;
    char *owner; /* "" takes the owner away */
    char *url;   /* these two are of an issue */
    char *label;
    gint64 until; /* these two end a mute */
    gboolean spreads;
    char *repo; /* these three are of a culprit */
    char *commit;
    gboolean confirmed; /* else it is ruled out */
    /* How the cause stood when it was given. */
    gint64 last_seen;
    guint test_count;
    guint configuration_count;
    FlMuteCourse course; /* of a mute, whose two counts above are summed likewise */
    gint64 id;
    FlBond bond; /* of the cause that it was given to, with this one */
} FlCauseVerdict;

typedef struct {
    char *id;
    char *branch;   /* NULL; or the rest tell how it stands on this one */
    guint incident; /* the one that leads */
    FlCauseStatus status;
    char *category;
    guint failing;             /* as in FlTally */
    gboolean changed_settings; /* some setting changed as its newest incident began */
    GArray *verdicts;          /* of FlCauseVerdict: by FlBond, its own last, and oldest first */
} FlCauseSummary;

/* As much of a cause as can be read of tens of thousands. */
typedef struct {
    const char *id;
    gboolean active;
    gint64 last_seen;
    gint64 onset;
    gboolean standing;
    FlFindingKind kind;
    gboolean plain; /* it is a compiler's warning without a verdict, so this tells its urgency */
} FlCauseGlimpse;

FlCauseSummary *fl_cause_summary_new(const char *id);
void fl_cause_summary_free(FlCauseSummary *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlCauseSummary, fl_cause_summary_free)

/* A cause's row, a range and an event name this many suspects, which is as many as get read. */
#define FL_BRIEF_SUSPECTS 3

/* The suspects that are named for an incident or a range. */
typedef struct {
    GPtrArray *suspects; /* of FlSuspectCommit, best first */
    gboolean clear;      /* the first stands out */
} FlShortlist;

FlShortlist *fl_shortlist_new(gboolean clear);
void fl_shortlist_free(FlShortlist *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlShortlist, fl_shortlist_free)
