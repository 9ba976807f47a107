#include "classifiers/owners/teams.h"

#include <string.h>

#include "classifiers/owners/globs.h"

static const char *const keys[] = {"packages", "tests", "configurations", "paths", NULL};

static json_t *
read_patterns(const FlYamlNode *list, gboolean are_paths)
{
    g_auto(GStrv) patterns = fl_yaml_dup_strings(list);
    json_t *array = json_array();

    for (char **pattern = patterns; *pattern != NULL; pattern++) {
        const char *text = g_strstrip(*pattern);

        if (are_paths && g_str_has_prefix(g_strdelimit(*pattern, "\\", '/'), "./"))
            text++;
        if (*text == '\0' || (are_paths && *text == '!'))
            fl_yaml_mistake(list, "a pattern cannot be empty, and a path cannot start with !");
        json_array_append_new(array, json_string(text));
    }
    return array;
}

json_t *
fl_teams_read(const FlYamlNode *map)
{
    json_t *teams = json_array();
    guint count = fl_yaml_expect_map(map, NULL) ? map->keys->len : 0;

    for (guint i = 0; i < count; i++) {
        const FlYamlNode *key = map->keys->pdata[i];
        const FlYamlNode *owned = map->items->pdata[i];
        g_autofree char *name = g_strstrip(g_strdup(key->text));
        json_t *team = json_pack("{s:s}", "name", name);

        if (*name == '\0' || g_str_equal(name, "-") || strchr(name, '\n') != NULL)
            fl_yaml_mistake(key, "an owner's name is one line, and not empty or \"-\"");
        if (owned == NULL)
            fl_yaml_mistake(key, "give %s some packages, tests, configurations or paths", name);
        fl_yaml_expect_map(owned, keys);
        for (const char *const *kind = keys; *kind != NULL; kind++)
            json_object_set_new(
                team, *kind, read_patterns(fl_yaml_get(owned, *kind), g_str_equal(*kind, "paths")));
        json_array_append_new(teams, team);
    }
    return teams;
}

gboolean
fl_teams_have(const json_t *teams, const char *key)
{
    for (gsize i = 0; i < json_array_size(teams); i++) {
        if (json_array_size(json_object_get(json_array_get(teams, i), key)) > 0)
            return TRUE;
    }
    return FALSE;
}

typedef gboolean (*MatchFunc)(const char *pattern, const char *within, const char *name);

static FlTeamMatch
find(const json_t *teams, const char *key, MatchFunc matches, const char *within, const char *name)
{
    for (gsize i = 0; i < json_array_size(teams); i++) {
        const json_t *team = json_array_get(teams, i);
        const json_t *patterns = json_object_get(team, key);

        for (gsize j = 0; j < json_array_size(patterns); j++) {
            const char *pattern = json_string_value(json_array_get(patterns, j));

            if (matches(pattern, within, name))
                return (FlTeamMatch){fl_json_get_string(team, "name"), pattern};
        }
    }
    return (FlTeamMatch){0};
}

static gboolean
matches_name(const char *pattern, const char *within, const char *name)
{
    return fl_name_glob_matches(pattern, name);
}

static gboolean
matches_path(const char *pattern, const char *repo, const char *path)
{
    const char *start = pattern + (*pattern == '/');
    g_autofree char *first = g_strndup(start, strcspn(start, "/*?\\"));

    /* This spares most patterns being split. */
    if (strstr(path, first) == NULL && (repo == NULL || strstr(repo, first) == NULL))
        return FALSE;

    g_auto(GStrv) glob = fl_path_glob_new(pattern, FL_GLOB_GITHUB);
    g_auto(GStrv) names = g_strsplit(path, "/", -1);

    for (char **root = names; *root != NULL && (repo == NULL || root == names); root++) {
        if (fl_path_glob_matches(glob, root))
            return TRUE;
    }
    if (repo == NULL || g_strcmp0(*glob, "**") == 0)
        return FALSE;

    g_autofree char *whole = g_strconcat(repo, "/", path, NULL);
    g_auto(GStrv) within = g_strsplit(whole, "/", -1);

    return fl_path_glob_matches(glob, within);
}

FlTeamMatch
fl_teams_find_package(const json_t *teams, const char *package)
{
    return find(teams, "packages", matches_name, NULL, package);
}

FlTeamMatch
fl_teams_find_test(const json_t *teams, const char *test)
{
    return find(teams, "tests", matches_name, NULL, test);
}

FlTeamMatch
fl_teams_find_configuration(const json_t *teams, const char *site, const char *name)
{
    return find(teams, "configurations", fl_configuration_glob_matches, site, name);
}

FlTeamMatch
fl_teams_find_path(const json_t *teams, const char *repo, const char *path)
{
    return find(teams, "paths", matches_path, repo, path);
}
