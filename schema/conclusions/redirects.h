/* Which cause each issued id, and each verdict, leads to today. */
#pragma once
#include "schema/db/store.h"
#include "schema/records/cause.h"

/* An id, or a verdict about a cause. Its strings are in the chunk that was given. */
typedef struct {
    const char *id; /* for a verdict, that of the cause that it was given to */
    gint64 verdict; /* 0 for an id */
    FlAnchor anchor;
    const char *cause; /* where it leads now; NULL if it leads nowhere yet */
    FlAnchor into;     /* as in FlMerge, if that is in force; otherwise its fingerprint is NULL */
    gboolean old;      /* the id was issued in an earlier edition */
    gboolean told;     /* it is the id of a cause, as far as the events know */
    gboolean split;
    FlBond bond; /* of a verdict */
} FlFollower;

/* Of FlFollower: the project's ids, and then its verdicts, oldest first. Here and below
 * the ids are those of regrouped.h. */
GArray *fl_store_list_followers(FlStore *store, gint64 project, GStringChunk *strings);

void fl_store_set_follower(FlStore *store, const FlFollower *follower, const char *cause);

/* Those of the causes that no signature is in, whether they are withdrawn yet or not. */
GStrv fl_store_dup_empty_causes(FlStore *store);
