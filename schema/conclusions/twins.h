/* Twins are compiler warnings that need working out, and have the same history: the same spells
 * and builds, the same told of them, and no verdict or trial. They differ only in their words. */
#pragma once
#include "schema/db/store.h"
#include "schema/records/cause.h"
#include "schema/records/finding.h"

/* A cause with one signature, and its newest finding. Borrows its text. */
typedef struct {
    const char *cause;
    gint64 signature;
    const char *fingerprint;
    gint64 failure;
    guint ordinal;
    const char *title;
} FlTwin;

typedef struct {
    GArray *members; /* of FlTwin, by cause */
    gint64 news;     /* as in needs.h */
} FlTwins;

/* Of FlTwins: the sets of more than LEAST. STRINGS holds their text. */
GPtrArray *fl_store_list_twins(FlStore *store, guint least, GStringChunk *strings);

/* Makes each of the COUNT TWINS what the cause MODEL is, which has just been written. NAME is given
 * the title and the fingerprint of each. */
void fl_store_copy_twin(FlStore *store, const char *model, const FlTwin *twins, guint count,
                        FlCauseName (*name)(const FlFinding *finding));
/* Notes that what has been told of MODEL stands for them too. */
void fl_store_copy_told(FlStore *store, const char *model, const FlTwin *twins, guint count);
void fl_store_clear_needs_of_twins(FlStore *store, const FlTwins *twins);
