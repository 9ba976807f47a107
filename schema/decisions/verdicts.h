/* What people decided. A verdict is never removed: undoing it is recorded beside it. */
#pragma once
#include "schema/db/store.h"
#include "schema/records/cause.h"
#include "schema/records/json.h"

/* Borrows everything. */
typedef struct {
    gint64 project;
    const char *kind;
    const json_t *value;
    const char *author;
    const char *cause; /* NULL unless it is about one */
    FlAnchor anchor;
    gint64 build; /* 0 unless it is about one */
} FlVerdict;

/* Returns its id. */
gint64 fl_store_add_verdict(FlStore *store, const FlVerdict *verdict);
void fl_store_undo_verdict(FlStore *store, gint64 verdict, const char *author);

/* The id of the newest verdict there is, or 0. */
gint64 fl_store_get_last_verdict(FlStore *store);
/* Makes one batch of the verdicts after LAST, and returns the first of them, or 0. */
gint64 fl_store_bundle_verdicts(FlStore *store, gint64 last);
/* Of gint64: VERDICT and the others of its batch. */
GArray *fl_store_list_batch(FlStore *store, gint64 verdict);

/* The verdict that voids BUILD; 0 if there is none, or it was undone. */
gint64 fl_store_find_void(FlStore *store, gint64 build);
