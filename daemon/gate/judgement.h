/* What a gate makes of a pull request's builds. A judgement is the JSON of docs/gate.md. */
#pragma once
#include "daemon/client/backend.h"

/* Also the exit status. */
typedef enum {
    FL_GATE_PASS = 0,
    FL_GATE_FAIL = 1,
    FL_GATE_UNKNOWN = 2,
} FlGateResult;

/* The keys of a judgement's lists of causes, ending in NULL. The first is "new". */
extern const char *const fl_standings[];

json_t *fl_judgement_new(void);

/* Notes a reason why the gate cannot tell. BUILD may be NULL. */
void fl_judgement_add_doubt(json_t *self, const json_t *build, const char *reason);

/* Judges BUILDS, which HOLDER has, against the branch that PROJECT has. Where the two differ,
 * HOLDER is a database, and nothing is stored in PROJECT. */
gboolean fl_judgement_add_builds(json_t *self, FlBackend *project, FlBackend *holder,
                                 const json_t *builds, GError **error);

/* Sets "result". FAILED says that the gate itself went wrong on the way. */
FlGateResult fl_judgement_conclude(json_t *self, gboolean failed);
