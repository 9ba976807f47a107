/* Whether the branch still has a cause where a pull request was tested. */
#pragma once
#include "schema/read/call.h"

/* A pull request's build. Everything in it is lent. */
typedef struct {
    FlStore *store;
    gint64 project;
    gint64 start;
    const char *configuration; /* its name; may be NULL */
    const json_t *revisions;   /* [{repo, hash}]; a hash may be shortened, and a repo null */
} FlRequestBuild;

/* The build in which the branch's configurations of that name last passed the tests of CAUSE, after
 * ONSET and before the request. 0 unless they all did, and none showed it in the day after. */
gint64 fl_read_clearing_build(const FlRequestBuild *request, const char *cause, gint64 onset);

/* Whether the request's code has the first bad revision of the cause's incident ORDINAL and lacks
 * the first good one after it: that of the build CLEARING or, if that is 0, of the fix range.
 * FALSE where that is not known. */
gboolean fl_read_predates_fix(const FlRequestBuild *request, const char *cause, gint64 ordinal,
                              gint64 clearing);
