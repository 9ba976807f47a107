/* Failures and their logs. */
#pragma once
#include "schema/read/call.h"

/* Gives ROW the members cause and title, which are null if FAILURE does not count. */
void fl_add_cause_of_failure(FlStore *store, json_t *row, gint64 failure);

/* A FailureRow, with cause and title; or NULL. */
json_t *fl_read_failure_row(FlStore *store, gint64 failure);
/* The first LIMIT of a cause's failures in a build, as CountedFailure. */
json_t *fl_read_failures_in_build(FlStore *store, gint64 build, const char *cause, gint64 limit);

/* The call's Failure, but for its passing_build. */
json_t *fl_read_failure(const FlCall *call);

typedef struct {
    gint64 configuration; /* of a pull request's: the branch's of that name, at its site if any */
    gint64 build;
    gint64 start;
    gint64 test;
} FlFailurePlace;

FlFailurePlace fl_read_failure_place(FlStore *store, gint64 failure);

FlAnswerFunc fl_read_cause_failures;
FlAnswerFunc fl_read_build_failures;
