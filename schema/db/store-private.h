/* What the files that call SQLite share. */
#pragma once
#include "schema/db/query.h"
#include "schema/db/turn.h"

struct FlStore {
    char *path;
    sqlite3 *db;
    GHashTable *queries; /* SQL to its prepared FlQuery */
    GError *error;
    gint64 edition; /* whose conclusions it sees */
    FlTurn *turn;   /* NULL until it first writes */
};

/* Remembers SQLite's last error, unless an earlier one is waiting. */
void fl_store_note_error(FlStore *self);

/* Comes before every write and checkpoint. FALSE if the store has an error, old or new. */
gboolean fl_store_take_turn(FlStore *self);
/* Ends the turn, unless a transaction that has written is still open. */
void fl_store_yield_turn(FlStore *self);

/* Runs statements that take no values. Those that write must be in a transaction. */
void fl_store_run_script(FlStore *self, const char *sql);

void fl_query_destroy(FlQuery *self);
