/* Figures for Prometheus. The counters are the process's, and any thread may add to them. */
#pragma once
#include "schema/db/store.h"

void fl_metrics_count_reply(guint status, gboolean submission, gint64 microseconds);
void fl_metrics_count_eviction(void);

/* In Prometheus's text format. */
char *fl_metrics_dup_text(FlStore *store);
