/* From stored facts to causes. It does the tasks of schema/tasks.h, so new parts, new rules and
 * `reclassify` all take the same path, and a pass that is cut short is finished by the next. */
#pragma once
#include <gio/gio.h>

#include "daemon/pipeline/rulebook.h"

typedef struct FlPipeline FlPipeline;

/* It has a connection of its own, and is for one thread at a time. RULEBOOK must outlive it. */
FlPipeline *fl_pipeline_new(const char *database, FlRulebook *rulebook, GCancellable *cancellable,
                            GError **error);
void fl_pipeline_free(FlPipeline *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlPipeline, fl_pipeline_free)

/* Does every task that is waiting, once any other process has finished its pass. */
gboolean fl_pipeline_run(FlPipeline *self, GError **error);

/* One pass, for a command. */
gboolean fl_classify(const char *database, GError **error);

/* The folder beside the database that holds mirrors of the repositories given by URL. */
char *fl_dup_mirrors_folder(FlStore *store);
