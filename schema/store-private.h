/* What store.c and query.c share. */
#pragma once
#include "schema/query.h"

struct FlStore {
    char *path;
    sqlite3 *db;
    GHashTable *queries; /* SQL to its prepared FlQuery */
    GError *error;
    gboolean writing; /* it has this process's turn to write */
};

/* Remembers SQLite's last error, unless an earlier one is waiting. */
void fl_store_note_error(FlStore *self);

void fl_query_destroy(FlQuery *self);
