/* Cuts old logs down to their evidence. Results, causes, incidents and verdicts stay. */
#pragma once
#include <gio/gio.h>

#include "classifiers/log/rules.h"
#include "schema/db/store.h"

typedef struct {
    FlStore *store;
    const FlRules *rules;
    gint64 before;             /* builds that started before this time are pruned */
    GCancellable *cancellable; /* may be NULL */
    /* Results. */
    guint builds;
    guint logs;
} FlPruning;

/* Works in short transactions, so it can run beside the daemon, and resumes if it is cut short. */
gboolean fl_prune(FlPruning *self, GError **error);
