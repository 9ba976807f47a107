/* Signatures: what each one's own history is in outline, and which cause it is in. */
#pragma once
#include "schema/db/store.h"
#include "schema/records/cause.h"
#include "schema/records/outline.h"

/* Of FlSignature: those that need their analysis, or have a need and no cause. */
GPtrArray *fl_store_list_changed_signatures(FlStore *store);
/* The same: those that have a need or a cause. */
GPtrArray *fl_store_list_signatures(FlStore *store);

/* Brings up to date where and when those with a need were first seen. TRUE if that is a change. */
gboolean fl_store_update_debuts(FlStore *store);

/* Of the cause's leader and its kin, the one that was seen last; 0 if the cause has no leader. */
gint64 fl_store_find_newest_kin(FlStore *store, const char *cause);
/* Likewise, the one that was seen first from time SINCE on, on the branch or off it. */
gint64 fl_store_find_first_kin(FlStore *store, const char *cause, gboolean off_branch,
                               gint64 since);

char *fl_store_dup_slot(FlStore *store, gint64 signature);
FlFindingKind fl_store_get_signature_kind(FlStore *store, gint64 signature);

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
                             const FlMembership *member);

/* Of FlHeir: the findings of the anchor's failure. */
GArray *fl_store_list_heirs(FlStore *store, const FlAnchor *anchor);
