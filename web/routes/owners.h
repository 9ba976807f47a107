/* A cause's effective owner. For its packages, see schema/read/packages.h. */
#pragma once
#include "classifiers/causes/triage.h"
#include "schema/db/store.h"
#include "schema/records/owner.h"

/* By a person's verdict, else the project's `owners`, else CODEOWNERS. It is never NULL. It is
 * worked out when asked for, so a change to any of those holds at once. */
FlOwner *fl_dup_owner(FlStore *store, const FlTriage *triage);

/* Gives OBJECT the members owner, owners, owner_source and owner_reason of a Triage. */
void fl_add_owner(FlStore *store, const FlTriage *triage, json_t *object);

/* Whether TYPED is among its owners, where "-" stands for nobody. */
gboolean fl_is_owned_by(FlStore *store, const FlTriage *triage, const char *typed);

/* An array of names, sorted: the project's teams, those in CODEOWNERS, and those whom TRIAGES were
 * assigned to. */
json_t *fl_list_owners(FlStore *store, const GPtrArray *triages);
