#include "daemon/system/cores.h"

#include "schema/records/room.h"

/* More would only wait for the database. */
#define THREADS_LIMIT 4

void
fl_cores_share(guint jobs, gsize room, GThreadFunc func, gpointer data)
{
    guint wanted = MIN(jobs, fl_room_fit(MIN(g_get_num_processors(), THREADS_LIMIT), room));
    GThread *others[THREADS_LIMIT];
    guint count = 0;

    while (count + 1 < wanted &&
           (others[count] = g_thread_try_new("share", func, data, NULL)) != NULL)
        count++;
    func(data);
    while (count > 0)
        g_thread_join(others[--count]);
}
