/* What a cause's owner is judged by. The shapes are those of classifiers/owners/. */
#pragma once
#include "schema/db/store.h"
#include "schema/records/json.h"

/* Changes when anything that the two functions below give does. Sets PROJECT to the one in view. */
char *fl_read_ownership_version(FlStore *store, gint64 *project);
/* The project's `owners`, or NULL. */
json_t *fl_read_teams(FlStore *store);
/* Its repositories that have a CODEOWNERS. */
json_t *fl_read_codeowners(FlStore *store);

/* Who last gave the cause that OWNER, "" being nobody; NULL if no such verdict stands. */
char *fl_read_assigner(FlStore *store, const char *cause, const char *owner);

/* {failure, ordinal} of the cause's evidence, and `has_repos`. */
json_t *fl_read_owner_basis(FlStore *store, const char *cause);
/* The repositories' files of that base name. */
json_t *fl_read_files_named(FlStore *store, const char *name);
/* The files that a commit changed; NULL if they are not known. */
GStrv fl_read_changed_files(FlStore *store, const char *repo, const char *hash);
/* [{cause, repo, hash}]: the proven or confirmed culprits of which they are not, but could be. */
json_t *fl_read_culprits_without_patch(FlStore *store);

json_t *fl_read_error_subprojects(FlStore *store, const char *cause);
json_t *fl_read_tests_with_packages(FlStore *store, const char *cause);
json_t *fl_read_cause_configurations(FlStore *store, const char *cause);
