/* An edition of one project's conclusions, as the stages of the pipeline work on it. */
#pragma once
#include "classifiers/builds/names.h"
#include "classifiers/builds/revisions.h"
#include "classifiers/log/reports.h"
#include "daemon/pipeline/cache.h"
#include "daemon/pipeline/repos.h"
#include "daemon/pipeline/rulebook.h"

typedef struct {
    FlStore *store; /* looks at it */
    gint64 id;
    gint64 project;
    gboolean live; /* else it is being rebuilt, and nobody is told what it finds */
    GCancellable *cancellable;
    /* Its recipe, compiled. */
    FlRules *rules;
    FlReportSieve *sieve;
    gboolean outdated; /* another version began it, whose built-in rules read logs differently */
    FlNames *names;
    FlRevisionRules *revision_rules;
    GStrv branch_patterns; /* NULL if the project names no branches */
    /* What is kept between passes. */
    FlRepos *repos;
    FlCache *cache;
    gint64 passes;
    gint64 newest; /* the start of its newest build */
} FlEdition;

/* Gives the edition that STORE looks at today's recipe. Call it in a transaction. */
gboolean fl_edition_set_recipe(FlStore *store, gint64 project, FlRulebook *rulebook,
                               GError **error);

/* For the project's live edition, or its next one. CANCELLABLE may be NULL. */
FlEdition *fl_edition_new(FlStore *store, gint64 project, gboolean live, FlRulebook *rulebook,
                          GCancellable *cancellable, GError **error);
void fl_edition_free(FlEdition *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlEdition, fl_edition_free)

/* Commits the open transaction. It fails with G_IO_ERROR_CANCELLED if the pipeline was told to
 * stop, or if the edition is a rebuild that has to start again. */
gboolean fl_edition_commit(FlEdition *self, GError **error);
