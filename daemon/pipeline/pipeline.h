/* From one project's facts to its live conclusions. */
#pragma once
#include <gio/gio.h>

#include "daemon/pipeline/rulebook.h"

typedef struct FlPipeline FlPipeline;

/* It has a connection of its own, and is for one thread at a time. RULEBOOK must outlive it. */
FlPipeline *fl_pipeline_new(const char *database, gint64 project, FlRulebook *rulebook,
                            GCancellable *cancellable, GError **error);
void fl_pipeline_free(FlPipeline *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlPipeline, fl_pipeline_free)

/* Does every task that is waiting, once any other process has finished its pass. */
gboolean fl_pipeline_run(FlPipeline *self, GError **error);

/* For a command: takes in what is new of PROJECT, or with 0 of every project, and then does any
 * rebuild that is due. WAIT is as in fl_rebuild(). */
gboolean fl_classify(const char *database, gint64 project, gboolean wait, GError **error);
