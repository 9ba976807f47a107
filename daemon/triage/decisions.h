/* What the options of `faultline triage` decide about causes. */
#pragma once
#include "daemon/client/backend.h"

/* As they were typed. Owns its strings, and NULL is an option that was not given. */
typedef struct {
    char *owner;
    char *issue;
    char *label;
    char *note;
    gboolean known;
    GPtrArray *mutes; /* each "spreads", a date or a duration */
    char *culprit;
    GStrv ruled_out;
    char *split;
    char *merge;
} FlDecisions;

void fl_decisions_clear(FlDecisions *self);

/* An array of the bodies that the API takes, in the order in which to send them: first those that
 * it may refuse, and a merge last. */
json_t *fl_decisions_list(const FlDecisions *self, FlBackend *backend, GError **error);

/* Records BODY for all of CAUSES (an array of Cause) or for none, and adds the new verdicts to
 * VERDICTS. */
gboolean fl_decision_record(FlBackend *backend, const json_t *causes, json_t *body,
                            json_t *verdicts, GError **error);
