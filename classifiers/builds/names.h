/* Name rules: which configuration a build belongs to, and whether it tests a pull request. */
#pragma once
#include "classifiers/yaml.h"
#include "schema/records/json.h"

typedef struct FlNames FlNames;

/* The `names` section of the configuration as the settings that fl_names_new() takes.
 * NODE may be NULL. Mistakes are noted in its document. */
json_t *fl_names_read(const FlYamlNode *node);

/* The built-in rules and those of SETTINGS, which may be NULL. Any thread may use the result. */
FlNames *fl_names_new(json_t *settings, GError **error);
void fl_names_free(FlNames *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlNames, fl_names_free)

typedef struct {
    char *site; /* of the configuration; "" where any free node does the job */
    char *name;
    gboolean is_request;
    char *request; /* the pull request's number; NULL if it is none, or if that is not known */
} FlIdentity;

/* GROUP and CHANGE_ID may be NULL. */
FlIdentity *fl_names_identify(const FlNames *self, const char *site, const char *name,
                              const char *group, const char *change_id);
void fl_identity_free(FlIdentity *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlIdentity, fl_identity_free)

/* The package of a test that names no subproject: its name up to the first '_', '.' or ':', or "".
 */
char *fl_names_dup_package(const char *test);
