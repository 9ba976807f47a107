/* Whose a cause is when nobody has assigned it, and why. */
#pragma once
#include "schema/records/owner.h"

typedef struct FlOwnership FlOwnership;

/* TEAMS is as in teams.h, or NULL. REPOS is an array of {name, files, web, tracker}, the last three
 * as in codeowners.h. Threads may share it. */
FlOwnership *fl_ownership_new(json_t *teams, const json_t *repos);
FlOwnership *fl_ownership_ref(FlOwnership *self);
void fl_ownership_unref(FlOwnership *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlOwnership, fl_ownership_unref)

/* Whether the project has nothing to go by. */
gboolean fl_ownership_is_empty(const FlOwnership *self);
/* Lends them. */
const json_t *fl_ownership_get_teams(const FlOwnership *self);

/* The set of all the owners that it can give. */
GHashTable *fl_ownership_dup_names(const FlOwnership *self);

/* Everything in it is lent, and NULL where the cause has none. */
typedef struct {
    gboolean launcher;    /* it is a launcher fault */
    gboolean environment; /* its category is that */
    const char *repo;     /* of FILE; NULL if the project has none, so that FILE is as logged */
    const char *file;     /* of its evidence */
    const json_t *subprojects;    /* of its build errors, once for each */
    const json_t *tests;          /* of {name, packages}, the surest package first */
    const json_t *configurations; /* of {site, name} */
    const char *culprit;          /* the proven or confirmed commit, never a suspect */
    const char *culprit_repo;
    char *const *culprit_files;
} FlOwnerClues;

FlOwner *fl_ownership_judge(FlOwnership *self, const FlOwnerClues *clues);
