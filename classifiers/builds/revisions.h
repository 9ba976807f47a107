/* The revisions and commits that a build's notes tell of. */
#pragma once
#include "classifiers/yaml.h"
#include "schema/records/history.h"
#include "schema/records/json.h"
#include "schema/records/part.h"

typedef struct FlRevisionRules FlRevisionRules;

/* The `revisions` list of the configuration as the settings that fl_revision_rules_new() takes.
 * NODE may be NULL. Mistakes are noted in its document. */
json_t *fl_revision_rules_read(const FlYamlNode *node);

/* The built-in forms and the patterns in SETTINGS, an array that may be NULL.
 * Any thread may use the result. */
FlRevisionRules *fl_revision_rules_new(json_t *settings, GError **error);
void fl_revision_rules_free(FlRevisionRules *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlRevisionRules, fl_revision_rules_free)

/* One FlRevision per repository that NOTES (of FlNote) name, whatever their order.
 *
 * `repo` is "" where the note says it is the base repository, or names no repository. A CI log
 * says only what was cloned, so there `repo` is the last part of the URL, and it is "" only when
 * the log checks out nothing else. Match names without regard to case. */
GPtrArray *fl_revisions_find(const FlRevisionRules *rules, GPtrArray *notes);

/* A commit that an update step pulled. */
typedef struct {
    char *repo;       /* as in FlRevision */
    FlCommit *commit; /* its hash may be short; it has no parents and no time */
    FlPatch *patch;   /* with no diff */
} FlUpdate;

/* The commits (of FlUpdate) in Updates.txt and FL_NOTE_UPDATES, each once, in the order given. */
GPtrArray *fl_updates_find(GPtrArray *notes);
