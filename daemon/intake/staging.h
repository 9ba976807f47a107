/* Parts on their way into the database. They are made ready outside any lock, and wait in memory;
 * what is too much for that is written hidden, in short transactions. */
#pragma once
#include "collectors/redact.h"
#include "schema/db/store.h"
#include "schema/facts/warnings.h"
#include "schema/records/part.h"

/* A test that publishing a part has to tell of. */
typedef struct {
    gint64 id;
    const char *subproject; /* these two may be NULL */
    const char *labels;
} FlNamedTest;

typedef struct {
    FlPart *part; /* without its contents */
    char *hash;
    gint64 id;                  /* 0 until it is written */
    GArray *tests;              /* of FlNamedTest */
    FlPackedWarnings *warnings; /* these are written when it is published; may be NULL */
} FlStagedPart;

typedef struct FlStaging FlStaging;

/* Borrows its arguments. */
FlStaging *fl_staging_new(FlStore *store, const char *project, FlRedactor *redactor);
/* What it has written and nobody has published is dropped. */
void fl_staging_free(FlStaging *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlStaging, fl_staging_free)

/* Takes over PART, which is redacted but for its results, and its HASH. With ID it is stored
 * already. After a failure SELF can only be freed. */
gboolean fl_staging_add(FlStaging *self, FlPart *part, char *hash, gint64 id, GError **error);

/* Whether it holds enough for a transaction. */
gboolean fl_staging_is_full(const FlStaging *self);

/* Within a transaction, writes all that waits, and lends every part (of FlStagedPart). */
const GArray *fl_staging_write(FlStaging *self);

/* Drops what uploads that were cut short have left, unless some upload is being written now. */
gboolean fl_staging_clean_up(FlStore *store, GError **error);
