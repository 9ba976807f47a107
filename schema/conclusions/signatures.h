/* Signatures: what each one's own history is in outline, and which cause it is in. */
#pragma once
#include "schema/db/store.h"
#include "schema/records/cause.h"
#include "schema/records/outline.h"

/* Of FlSignature: those that need their analysis, or have a need and no cause. */
GPtrArray *fl_store_list_changed_signatures(FlStore *store);
/* The same: those that have a need or a cause. */
GPtrArray *fl_store_list_signatures(FlStore *store);

/* Of gint64: the cause's signatures, the one that leads it first. */
GArray *fl_store_list_members(FlStore *store, const char *cause);

/* Of FlIncidentOutline. */
GArray *fl_store_list_outlines(FlStore *store, gint64 signature);
/* A signature's id to its outlines, for all that have any. */
GHashTable *fl_store_dup_all_outlines(FlStore *store);
void fl_store_set_outlines(FlStore *store, gint64 signature, const GArray *outlines);

/* RESTING is as in FlAnalysis, of the signature alone. */
void fl_store_set_resting(FlStore *store, gint64 signature, const GArray *resting);

/* Moves the signature into CAUSE, or with NULL out of any. Both causes then need their analysis. */
void fl_store_move_signature(FlStore *store, const FlSignature *signature, const char *cause,
                             const char *joined);

/* Of FlHeir: the findings of the anchor's failure. */
GArray *fl_store_list_heirs(FlStore *store, const FlAnchor *anchor);
