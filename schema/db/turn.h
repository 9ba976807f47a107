/* The turn to change a database, which one connection has at a time among all processes.
 *
 * SQLite's own locks fall short in two ways. They let a checkpoint run beside a write, which up to
 * version 3.51.2 can lose commits (https://sqlite.org/wal.html#walresetbug). And they keep no
 * order, so that a busy writer starves the rest. */
#pragma once
#include <glib.h>

/* How long to wait for another process. ctest gives up on a reply after 120 s. */
#define FL_TURN_LIMIT_SECONDS 100

typedef struct FlTurn FlTurn;

/* Opens "<DATABASE>.write.lock", or creates it for whoever may write DATABASE. */
FlTurn *fl_turn_new(const char *database, GError **error);
/* Ends the turn too, as the death of the process does. */
void fl_turn_free(FlTurn *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlTurn, fl_turn_free)

/* Waits behind those who asked first. Does nothing if it has the turn. */
gboolean fl_turn_take(FlTurn *self, GError **error);
/* Does nothing if it has not. */
void fl_turn_end(FlTurn *self);
