/* Decides which build a file's parts belong to. */
#pragma once
#include "collectors/files/files.h"
#include "collectors/files/formats.h"

/* Every string may be NULL. */
struct FlDefaults {
    const char *site; /* the CI system */
    const char *group;
    char *build;
    char *revision;
    char *change_id;
    char *url;
    char *job; /* differs for each run of a job */
    char *head;
    gint64 head_since; /* when the checkout last moved */
};

/* Completes RUN's parts from COLLECT, and hands them to its on_part. PATH is the file's. */
gboolean fl_run_deliver(FlRun *run, const FlCollect *collect, const char *path, GError **error);
