/* One trial as a folder of files, through which a worker and a batch job talk. It outlasts both.
 *
 *   job.json  {order, command, folder, variables, seconds}
 *   job.sh    what a batch system is given; it holds nothing that the daemon sent
 *   queued    exists once the batch system has taken it
 *   alive     is touched while a batch job runs
 *   output    what the command prints
 *   end.json  {exit_status, seconds, millis}, once it is over */
#pragma once
#include <gio/gio.h>

#include "daemon/worker/process.h"
#include "schema/records/json.h"

typedef struct FlJob FlJob;

/* FOLDER exists. DESCRIPTION is as job.json has it. */
FlJob *fl_job_new(const char *folder, json_t *description, GError **error);
/* The one that an earlier worker left in FOLDER, if it has ended or a batch system has it. */
FlJob *fl_job_load(const char *folder);
/* Ends a command that runs here. The files stay. */
void fl_job_free(FlJob *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlJob, fl_job_free)

/* Frees it, and removes its files. A batch job then ends by itself. */
void fl_job_discard(FlJob *self);

const json_t *fl_job_get_order(const FlJob *self);

/* Runs the command on this machine. LOCK is as in FlLaunch. */
gboolean fl_job_start(FlJob *self, int lock, GError **error);
/* Hands it to SUBMIT, a shell command that takes a script's path as its last word. */
gboolean fl_job_submit(FlJob *self, const char *submit, GError **error);

typedef enum {
    FL_JOB_RUNNING, /* on this machine */
    FL_JOB_QUEUED,  /* a batch system has it, and may be running it */
    FL_JOB_ENDED,
    FL_JOB_LOST,
} FlJobState;

/* A batch job is lost if it falls silent, or has not begun after QUEUE_SECONDS. */
FlJobState fl_job_poll(FlJob *self, guint queue_seconds);

/* These two are for one that has ended. Of a long output, the start and the end are given. */
const json_t *fl_job_get_end(const FlJob *self);
GBytes *fl_job_dup_output(const FlJob *self, GError **error);

/* The batch job's side: runs the trial in FOLDER to its end. */
gboolean fl_job_run(const char *folder, GCancellable *cancellable, GError **error);
