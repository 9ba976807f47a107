/* The commits of one repository and their ancestry. For one thread at a time. */
#pragma once
#include "schema/records/history.h"

typedef struct FlGraph FlGraph;

FlGraph *fl_graph_new(void);
void fl_graph_free(FlGraph *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlGraph, fl_graph_free)

/* Keeps the hash, parents, time and shallowness of COMMIT. Commits may come in any order, also
 * between analyses; one that comes again replaces itself. */
void fl_graph_add(FlGraph *self, const FlCommit *commit);
gboolean fl_graph_contains(const FlGraph *self, const char *hash);
