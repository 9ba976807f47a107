/* Work that is spread over the processor's cores. */
#pragma once
#include <glib.h>

/* Calls FUNC on this thread and on a few others at once, and waits for all. FUNC takes jobs until
 * none are left, since the system may refuse the others. There are no more threads than JOBS, and
 * each claims ROOM bytes of the cap on memory. */
void fl_cores_share(guint jobs, gsize room, GThreadFunc func, gpointer data);
