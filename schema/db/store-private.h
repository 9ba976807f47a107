/* What the files that call SQLite share. */
#pragma once
#include <sqlite3.h>

#include "schema/db/store.h"
#include "schema/db/turn.h"

struct FlStore {
    char *path;
    sqlite3 *db;
    GHashTable *queries; /* SQL to its prepared FlQuery; query.c makes it */
    GError *error;
    gint64 edition; /* whose conclusions it sees */
    FlTurn *turn;   /* NULL until it first writes */
};

/* To the file as it is, whatever its format. */
FlStore *fl_store_connect(const char *path, gboolean create, GError **error);

/* Remembers SQLite's last error, unless an earlier one is waiting. */
void fl_store_note_error(FlStore *self);

/* Comes before every write and checkpoint. FALSE if the store has an error, old or new. */
gboolean fl_store_take_turn(FlStore *self);
/* Ends the turn, unless a transaction that has written is still open. */
void fl_store_yield_turn(FlStore *self);

/* Runs statements that take no values. Those that write must be in a transaction. */
void fl_store_run_script(FlStore *self, const char *sql);
