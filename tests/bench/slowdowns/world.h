/* A seeded site whose run times are noisy, and in which it is known what got slower. */
#pragma once
#include "schema/records/rise.h"

#define TESTS 2000
#define CONFIGURATIONS 20
#define NIGHTS 60
#define COMMITS_A_NIGHT 5
#define DAY 86400

/* A commit that doubles one test's time. */
typedef struct {
    gint64 test;
    gint64 line;
    guint reach;            /* the number of configurations that it does so in, */
    guint32 configurations; /* and a bit for each of them */
} Doubling;

typedef struct World World;

/* Each night keeps the share CARRY of a test's own noise from the night before. */
World *world_new(guint32 seed, double carry);
void world_free(World *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(World, world_free)

/* NULL if TEST never gets slower. */
const Doubling *world_get_doubling(const World *self, gint64 test);

/* The commit that CONFIGURATION builds on NIGHT, both from 0. */
gint64 world_get_line(const World *self, guint configuration, guint night);

/* Of FlTime: that build's times. Each configuration's nights are to be run in order. */
GArray *world_run(World *self, guint configuration, guint night);
