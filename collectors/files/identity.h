/* Decides which build a file's parts belong to. */
#pragma once
#include "collectors/files/collect.h"
#include "collectors/files/formats.h"

/* Completes RUN's parts from COLLECT, and hands them to its on_part. PATH is the file's. */
gboolean fl_run_deliver(FlRun *run, const FlCollect *collect, const char *path, GError **error);

/* Lends SELF what its defaults say and it lacks. */
void fl_collect_fill_defaults(FlCollect *self);
