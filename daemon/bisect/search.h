/* Which commit to try next, given the answers so far. */
#pragma once
#include "collectors/git/repo.h"
#include "schema/records/json.h"

typedef enum {
    FL_ANSWER_GOOD,
    FL_ANSWER_BAD,
    FL_ANSWER_SKIP,
} FlAnswer;

/* Borrows everything. */
typedef struct {
    const FlRepo *repo;
    const char *const *tips;  /* the culprit is in the history of these */
    const char *const *goods; /* and of none of these */
    const char *suspect;      /* tried first, and then its parent; may be NULL */
    guint runs;               /* how many passes make a commit good */
    json_t *trials;           /* [{commit, good, bad, skip}]: how often each answer was given */
} FlSearch;

typedef enum {
    FL_STEP_TRY,            /* the one commit is to be tried, or tried again */
    FL_STEP_CULPRIT,        /* the one commit is the first bad one */
    FL_STEP_SKIPPED,        /* any of the commits may be, but the others could not be judged */
    FL_STEP_NOT_REPRODUCED, /* the whole range is good */
    FL_STEP_OLDER,          /* the one commit, which the range takes as good, is bad */
} FlStepKind;

typedef struct {
    FlStepKind kind;
    GPtrArray *commits; /* of full hashes */
    guint left;         /* how many commits can still be the culprit */
} FlStep;

/* The next step. A commit to try is added to the trials. */
FlStep *fl_search_step(const FlSearch *self, GError **error);
void fl_step_free(FlStep *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlStep, fl_step_free)

/* Counts ANSWER. FALSE if COMMIT is not among the trials. */
gboolean fl_search_answer(const FlSearch *self, const char *commit, FlAnswer answer);

/* "good", "bad" or "skip". */
const char *fl_answer_to_string(FlAnswer answer);

/* How many passes show, with 99.9% confidence, that a cause which fails at RATE is absent. */
guint fl_search_count_runs(double rate);
