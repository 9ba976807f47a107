/* Keeps the repositories that were given by URL up to date. Each is fetched in a thread of its own,
 * so none waits for another. Only the caller's thread uses the store. */
#pragma once
#include <gio/gio.h>

#include "schema/db/store.h"

typedef struct FlMirrors FlMirrors;

/* STORE must outlive it. */
FlMirrors *fl_mirrors_new(FlStore *store);
/* Interrupts the fetches that are under way. */
void fl_mirrors_free(FlMirrors *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlMirrors, fl_mirrors_free)

/* Asks for a fetch of each mirror of PROJECT, or of every project if that is 0. For a checkout it
 * queues another try at the revisions that builds wait for, as the end of a fetch does. */
gboolean fl_mirrors_request(FlMirrors *self, gint64 project, GError **error);

/* Whether a fetch is asked for or under way. */
gboolean fl_mirrors_is_busy(const FlMirrors *self);

/* Starts fetches, waits a moment, and stores what has become of them. ERROR has a line for each
 * fetch that failed, unless it failed in the same way the time before. */
gboolean fl_mirrors_advance(FlMirrors *self, GError **error);

/* Advances until every fetch has ended; without PATIENT, also until those left are all silent. */
gboolean fl_mirrors_wait(FlMirrors *self, gboolean patient, GError **error);

/* The folder beside the database that holds mirrors of the repositories given by URL. */
char *fl_dup_mirrors_folder(FlStore *store);
