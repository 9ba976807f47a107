/* `faultline triage --undo`. */
#pragma once
#include "daemon/client/backend.h"

/* WHICH is a verdict's number; or a kind of verdict, or "" for the newest, of each of CAUSES (an
 * array of Cause). Adds those that it undoes to VERDICTS. */
gboolean fl_triage_undo(FlBackend *backend, const json_t *causes, const char *which,
                        json_t *verdicts, GError **error);
