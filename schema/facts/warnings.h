/* The warnings of configure and build steps. The text of each is stored once. */
#pragma once
#include "schema/db/store.h"
#include "schema/records/warnings.h"

/* A step's warnings, made ready for storing outside any lock. */
typedef struct FlPackedWarnings FlPackedWarnings;

FlPackedWarnings *fl_packed_warnings_new(const FlWarnings *warnings);
void fl_packed_warnings_free(FlPackedWarnings *self);

/* Adds them to those of PART. FALSE if it had just these already. */
gboolean fl_store_add_warnings(FlStore *store, gint64 part, const FlPackedWarnings *warnings);

/* What is stored of a step's warnings, in brief. */
typedef struct {
    guint reports; /* how often they were added to; 0 if they are not known */
    guint flags;
    guint compiled; /* how many sources it names */
} FlStepWarnings;

FlStepWarnings fl_store_get_step_warnings(FlStore *store, gint64 part);

/* Adds the part's to PLACES (of FlWarningPlace). */
void fl_store_list_warnings(FlStore *store, gint64 part, GArray *places);
/* Adds the sources that it names as compiled to PATHS, as copies. */
void fl_store_list_compiled(FlStore *store, gint64 part, GPtrArray *paths);

/* The text that is stored; never NULL. */
char *fl_store_dup_warning(FlStore *store, gint64 id);
