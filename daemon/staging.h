/* Writes the results of a part that is still hidden: without their secrets, in short transactions.
 */
#pragma once
#include "collectors/redact-records.h"
#include "schema/parts.h"

/* Where they go. Borrows everything. */
typedef struct {
    FlStore *store;
    FlRedactor *redactor;
    GHashTable *tests; /* a name to its id, which lasts from part to part; void after a failure */
    gint64 project;
    gint64 configuration;
    gint64 build;
    gint64 part;
    gint64 time;
    GHashTable *newer_passes; /* names of tests whose passing log is not wanted; NULL for all */
} FlStaging;

gboolean fl_staging_write(const FlStaging *self, FlPart *part, GError **error);
