/* Looks through a signature's tracks for those whose place it took. */
#pragma once
#include "daemon/pipeline/edition.h"
#include "schema/records/cause.h"

typedef struct {
    GArray *moves;   /* of FlSuccession; NULL if they are as stored */
    GArray *renamed; /* of FlRenaming: from those that only the rules set apart from it */
} FlPredecessors;

FlPredecessors fl_predecessors_find(const FlEdition *edition, const FlSignature *signature);
void fl_predecessors_clear(FlPredecessors *self);

/* Returns whether there was anything to store. Adds the signatures that were renamed to RENAMED. */
gboolean fl_predecessors_store(const FlPredecessors *self, const FlEdition *edition,
                               gint64 signature, GHashTable *renamed);
