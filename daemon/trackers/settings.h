/* A project's `tracker:` in the configuration. See docs/reference/trackers.md. */
#pragma once
#include "classifiers/yaml.h"
#include "schema/records/links.h"

/* Owns everything. */
typedef struct {
    char *project;
    FlForge forge;
    char *url;        /* the repository's page, without a last slash */
    char *api;        /* the root of the API: the token goes to its scheme, host and port alone */
    char *repository; /* its address in the API */
    char *token;
    char *proxy; /* these two may be NULL */
    char *ca_file;
    guint kinds; /* a bit for each FlCauseKind that is filed unasked */
    gboolean closes;
    guint daily_limit;
    GStrv labels;
    char *package_label; /* with FL_PACKAGE_SLOT in it, or NULL */
} FlTrackerSettings;

#define FL_PACKAGE_SLOT "{package}"

/* With no more than where it is. API may be NULL, for the usual one. */
FlTrackerSettings *fl_tracker_settings_new(const char *type, const char *url, const char *api,
                                           GError **error);
void fl_tracker_settings_free(FlTrackerSettings *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlTrackerSettings, fl_tracker_settings_free)

/* Mistakes are noted in MAP's document. NULL if MAP is, and after some of them. Without SECRETS the
 * token is not read. */
FlTrackerSettings *fl_tracker_settings_read(const FlYamlNode *map, const char *project,
                                            gboolean secrets);

/* The one of ALL, an array of them, that is PROJECT's; or NULL. */
const FlTrackerSettings *fl_tracker_settings_find(const GPtrArray *all, const char *project);
