/* Room in the address space, which login nodes cap with `ulimit -v` or `ulimit -d`. What a thread
 * reserves counts against such a cap even if it is never used. */
#pragma once
#include <glib.h>
#include <sys/resource.h>

/* The part of the cap that one reader of results claims. It holds a few copies of the longest log
 * that is kept, and what it read is being classified meanwhile. */
#define FL_ROOM_TO_INGEST ((gsize)384 << 20)

/* In bytes; RLIM_INFINITY if there is none. */
static inline rlim_t
fl_room_get_cap(void)
{
    struct rlimit space = {RLIM_INFINITY, RLIM_INFINITY};
    struct rlimit data = space;

    getrlimit(RLIMIT_AS, &space);
    getrlimit(RLIMIT_DATA, &data);
    return MIN(space.rlim_cur, data.rlim_cur);
}

/* How many of WANTED things to have, if each claims EACH bytes of the cap. At least one. */
static inline guint
fl_room_fit(guint wanted, gsize each)
{
    rlim_t fitting = fl_room_get_cap() / each;

    return (guint)CLAMP(fitting, 1, wanted);
}
