/* One kind of work for many projects, each on a thread of its own, so that none waits for another.
 * For one thread, which hands out the work. */
#pragma once
#include <glib.h>

typedef struct {
    /* Does a project's work. *KEPT is NULL at first, and is kept for its next turn if there is
     * room. */
    gboolean (*run)(gint64 project, gpointer *kept, gpointer data, GError **error);
    GDestroyNotify free_kept;
    /* Called on the worker's thread, once the project can be given work again. */
    void (*done)(gpointer data);
    gpointer data;
} FlCrewWork;

typedef struct FlCrew FlCrew;

/* At most SIZE projects are worked on, or have anything kept, at a time. */
FlCrew *fl_crew_new(guint size, const FlCrewWork *work);
/* Waits for the work under way. */
void fl_crew_free(FlCrew *self);

/* Starts on those of PROJECTS (of gint64) that nobody is at, the longest waiting first. One that
 * failed is left alone for a moment, and its problem is logged once. Returns whether all is idle.
 */
gboolean fl_crew_dispatch(FlCrew *self, const GArray *projects);
