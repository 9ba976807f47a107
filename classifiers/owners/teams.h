/* A project's `owners`: each team, with the packages, tests, configurations and paths it owns. */
#pragma once
#include "classifiers/yaml.h"
#include "schema/records/json.h"

/* The map as an array of {name, packages, tests, configurations, paths}, in its order. Mistakes are
 * noted in its document. */
json_t *fl_teams_read(const FlYamlNode *map);

/* Whether any of TEAMS, which may be NULL, has something under KEY. */
gboolean fl_teams_have(const json_t *teams, const char *key);

/* Borrows from the teams. Both are NULL if nobody owns it. */
typedef struct {
    const char *team;
    const char *pattern;
} FlTeamMatch;

/* Each gives the first team that owns it. */
FlTeamMatch fl_teams_find_package(const json_t *teams, const char *package);
FlTeamMatch fl_teams_find_test(const json_t *teams, const char *test);
FlTeamMatch fl_teams_find_configuration(const json_t *teams, const char *site, const char *name);
/* PATH is from the root of REPO, and matches with that name before it too. With a NULL REPO it is
 * as a log gave it, and the root may be any of its folders. */
FlTeamMatch fl_teams_find_path(const json_t *teams, const char *repo, const char *path);
