/* A small project to analyse, written in a few words. */
#pragma once
#include "classifiers/history/incident.h"

typedef struct {
    FlProjectView view;
    GHashTable *graphs;         /* "main" and "lib", each a line of commits "1" to "99" at first */
    GHashTable *configurations; /* by name */
    GPtrArray *settings;        /* lists of FlSetting; a build's id is its place here, plus 1 */
    GPtrArray *passing;         /* of FlBuild, for list_passing_builds */
    GPtrArray *pairs;
} World;

/* Configurations count from 0, in the order of their first pairs, and so do nights. */
#define WORLD_BUILD_ID(configuration, night) (1000 * ((configuration) + 1) + (night))

World *world_new(void);
void world_free(World *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(World, world_free)

/* Adds a commit to "main". PARENTS are separated by spaces. */
void world_commit(World *self, const char *hash, const char *parents);

/* Returns the id of SETTINGS, which are such as "module:mpi=4.0 option:DEBUG=ON", sorted. */
gint64 world_settings(World *self, const char *settings);

/* RUNS has a word for each night: "-" for no build, else an outcome (Pass, Fail, Other, Disabled,
 * Absent, Untested), the revision in "main", "," and that in "lib", "/" and the id of its settings.
 * The first pair of a configuration makes its builds, so later ones need only outcomes. */
FlConfiguration *world_pair(World *self, const char *configuration, const char *test,
                            const char *runs);

/* Adds a build, but no run, at the end. WORD is one of those above. */
void world_add_build(FlConfiguration *configuration, int night, const char *word);

FlAnalysis *world_analyse(World *self);
