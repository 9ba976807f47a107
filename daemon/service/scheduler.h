/* The daemon's background work, a thread for each job: classifying, polling sources, fetching
 * mirrors, housekeeping and notifying. */
#pragma once
#include "daemon/config/config.h"
#include "daemon/pipeline/rulebook.h"

typedef struct FlScheduler FlScheduler;

/* RULEBOOK must outlive it. */
FlScheduler *fl_scheduler_new(FlRulebook *rulebook);
void fl_scheduler_free(FlScheduler *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlScheduler, fl_scheduler_free)

/* Starts the jobs of CONFIG, whose database exists. It is borrowed until they are stopped. */
gboolean fl_scheduler_start(FlScheduler *self, const FlConfig *config, const char *public_url,
                            GError **error);
/* Interrupts them and waits. What they leave undone stays queued. */
void fl_scheduler_stop(FlScheduler *self);

/* Says that a task was queued. Any thread may call it, at any time. */
void fl_scheduler_wake(FlScheduler *self);
/* Says that a submission has begun to be stored, or has ended; wake it after the end. */
void fl_scheduler_set_receiving(FlScheduler *self, gint64 project, gboolean receiving);
