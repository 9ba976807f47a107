/* The search for an incident's culprit by trials. Each record owns what it points to. */
#pragma once
#include "schema/records/json.h"
#include "schema/records/result.h"

/* What one trial says of one cause. Stored in the database. */
typedef enum {
    FL_ANSWER_GOOD = 0,
    FL_ANSWER_BAD = 1,
    FL_ANSWER_SKIP = 2,
    FL_ANSWER_AWAITED = 3, /* the trial is still out */
} FlAnswer;

/* "good", "bad" and "skip". FL_ANSWER_AWAITED and NULL stand for each other. */
const char *fl_answer_to_string(FlAnswer answer);
FlAnswer fl_answer_from_string(const char *text);

typedef enum {
    FL_SEARCH_OPEN, /* the search goes on */
    FL_SEARCH_CULPRIT,
    FL_SEARCH_SETTING,
    FL_SEARCH_ENVIRONMENT,
    FL_SEARCH_NOT_REPRODUCED,
    FL_SEARCH_INCONCLUSIVE,
} FlSearchOutcome;

/* "culprit", "not-reproduced" and so on; NULL for FL_SEARCH_OPEN. */
const char *fl_search_outcome_to_string(FlSearchOutcome outcome);

/* What is searched, as it was fixed before the first trial. Workers' investigations serve every
 * cause that their build shows and their plan covers. A person's, a bisection, serves one. */
typedef struct {
    gint64 id;
    gint64 build; /* the failing one that its trials imitate */
    json_t *plan; /* see classifiers/trials/course.h */
    /* The rest are of a bisection; otherwise NULL and 0. */
    char *cause; /* the id that it was asked for under */
    char *terms;
    guint passes; /* that make a commit good, if the person said so */
} FlInvestigation;

void fl_investigation_free(FlInvestigation *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlInvestigation, fl_investigation_free)

/* A test, or a failed command of the build, that a trial's output lists. */
typedef struct {
    char *test; /* NULL for the build */
    FlStatus status;
    char *detail; /* as in FlResult */
    GBytes *log;  /* empty unless it failed */
    guint32 millis;
} FlTrialResult;

/* What a trial's command printed, without secrets. */
typedef struct {
    GBytes *log;
    GArray *results; /* of FlTrialResult */
} FlTrialOutput;

/* Takes LOG over. */
FlTrialOutput *fl_trial_output_new(GBytes *log);
/* Likewise. */
void fl_trial_output_add(FlTrialOutput *self, const char *test, FlStatus status, const char *detail,
                         GBytes *log);
void fl_trial_output_free(FlTrialOutput *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlTrialOutput, fl_trial_output_free)

/* What a trial's answer tells of the time that some tests took. */
typedef struct {
    int exit_status;
    gint64 millis;    /* of the whole command */
    guint listed;     /* the results in its output */
    guint passed;     /* of those tests, */
    guint not_passed; /* and likewise */
    gint64 test_millis;
} FlTimedRun;

/* An exit status that stands for none: the worker's time limit ended the command. */
#define FL_EXIT_CUT_SHORT (-1)
/* These two are the statuses of `timeout`, and of a skip in `git bisect run`. */
#define FL_EXIT_TIMEOUT 124
#define FL_EXIT_SKIP 125
/* A shell adds this to the number of the signal that ended a command. */
#define FL_EXIT_SIGNALLED 128
