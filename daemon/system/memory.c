#include "daemon/system/memory.h"

#include <malloc.h>
#include <pthread.h>

#include "schema/records/room.h"

/* glibc gives each thread an arena, up to eight for each core, and each reserves 64 MB. This keeps
 * them to a sixteenth of the cap. */
#define ROOM_PER_ARENA ((gsize)1 << 30)
#define ARENAS_PER_CORE 8
/* In place of `ulimit -s`, which is 8 MB by default and often far more on a cluster. Nothing here
 * recurses without a limit. */
#define STACK_SIZE ((size_t)1 << 20)

void
fl_memory_fit_cap(void)
{
    pthread_attr_t attributes;

    if (fl_room_get_cap() == RLIM_INFINITY)
        return;
#ifdef M_ARENA_MAX
    mallopt(M_ARENA_MAX,
            (int)fl_room_fit(ARENAS_PER_CORE * g_get_num_processors(), ROOM_PER_ARENA));
#endif
    fl_memory_return_large_blocks();
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    pthread_setattr_default_np(&attributes);
    pthread_attr_destroy(&attributes);
}

/* Left to itself, glibc raises these to the largest block ever freed, and then each thread's arena
 * keeps that much for good: a few 16 MB logs would leave hundreds of megabytes resident. */
void
fl_memory_return_large_blocks(void)
{
#ifdef M_MMAP_THRESHOLD
    mallopt(M_MMAP_THRESHOLD, 2 << 20);
    mallopt(M_TRIM_THRESHOLD, 4 << 20);
#endif
}
