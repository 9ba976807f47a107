/* Whether an incident gets suspects, how many, and whether the first is named as the clear one. */
#pragma once
#include "classifiers/suspects/suspects.h"
#include "schema/records/incident.h"

/* Why the commits of its ranges are not ranked; NULL if they are. */
char *fl_suspects_dup_obstacle(const FlIncident *incident);

/* Ranks PATCHES (of FlPatch), and moves the best of COMMITS (of FlSuspectCommit, beside them) into
 * INCIDENT. Their places in COMMITS become NULL. */
void fl_suspects_name(const FlClues *clues, GPtrArray *patches, GPtrArray *commits,
                      FlIncident *incident);
