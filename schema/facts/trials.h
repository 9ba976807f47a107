/* What came back from trials. A trial has the id of its lease. */
#pragma once
#include "schema/db/store.h"
#include "schema/records/investigation.h"

typedef struct {
    FlAnswer said; /* by a person, in place of an output; otherwise FL_ANSWER_AWAITED */
    int exit_status;
    guint seconds;
    gint64 millis; /* the same, more finely; 0 if the worker did not say */
} FlTrialEnd;

void fl_store_add_trial(FlStore *store, gint64 trial, FlTrialEnd end, const FlTrialOutput *output);

/* TESTS are their names. */
FlTimedRun fl_store_get_timed_run(FlStore *store, gint64 trial, const json_t *tests);

/* Both are NULL if there is no such trial. */
FlTrialOutput *fl_store_dup_trial(FlStore *store, gint64 trial, FlTrialEnd *end);
GBytes *fl_store_dup_trial_log(FlStore *store, gint64 trial);
