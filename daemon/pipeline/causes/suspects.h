/* What an incident's ranges lack: links, suspects, and commits where there is no repository. */
#pragma once
#include "daemon/pipeline/edition.h"

/* Whether the suspects of INCIDENT depend on what CAUSE says. */
gboolean fl_suspects_have_clue(const FlEdition *edition, const char *cause,
                               const FlIncident *incident);

/* Completes INCIDENT, at ORDINAL in CAUSE. Returns the digest to store it
 * with, as fl_store_set_incident() takes it: NULL if its stored suspects still hold. */
char *fl_suspects_complete(FlEdition *edition, const char *cause, guint ordinal,
                           FlIncident *incident);
