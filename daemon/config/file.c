#include "daemon/config/file.h"

#include <glob.h>
#include <string.h>

#include "classifiers/branches/branches.h"
#include "classifiers/builds/names.h"
#include "classifiers/builds/revisions.h"
#include "classifiers/owners/teams.h"
#include "classifiers/yaml.h"
#include "collectors/git/repo.h"
#include "collectors/redact.h"
#include "daemon/config/rule-files.h"
#include "daemon/intake/intake.h"
#include "daemon/notify/notifier.h"
#include "daemon/system/dates.h"
#include "daemon/system/secret.h"
#include "daemon/trackers/settings.h"
#include "schema/records/error.h"
#include "schema/records/text.h"

#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})
/* Seconds: soon enough for nightly builds, and light on the server. */
#define DEFAULT_INTERVAL 600
/* Above these, a setting is a typing error. */
#define MOST_PARALLEL 32
#define MOST_ATTEMPTS 20
#define MOST_BODY_MEGABYTES (1 << 20)

static char *
dup_string(const FlYamlNode *map, const char *key)
{
    return g_strdup(fl_yaml_as_string(fl_yaml_get(map, key), NULL));
}

static GStrv
dup_strings(const FlYamlNode *map, const char *key)
{
    return fl_yaml_get(map, key) != NULL ? fl_yaml_dup_strings(fl_yaml_get(map, key)) : NULL;
}

static int
read_count(const FlYamlNode *map, const char *key, int most)
{
    return (int)fl_yaml_as_integer(fl_yaml_get(map, key), 1, most, 0);
}

/* With a parser of daemon/system/dates.h. 0 if it is absent. */
static gint64
read_seconds(const FlYamlNode *map, const char *key,
             gboolean (*parse)(const char *text, gint64 *seconds, GError **error))
{
    const FlYamlNode *node = fl_yaml_get(map, key);
    const char *text = fl_yaml_as_string(node, NULL);
    g_autoptr(GError) error = NULL;
    gint64 seconds = 0;

    if (text != NULL && !parse(text, &seconds, &error))
        fl_yaml_mistake(node, "%s", error->message);
    else if (text != NULL && seconds <= 0)
        fl_yaml_mistake(node, "%s must be more than zero", key);
    return seconds;
}

gboolean
fl_repo_list_add(json_t *list, const char *name, const char *location, const char *web_url,
                 GError **error)
{
    g_autofree char *whole =
        fl_repo_is_url(location) ? g_strdup(location) : g_canonicalize_filename(location, NULL);
    g_auto(GStrv) pieces = g_regex_split_simple("([^/:]+?)(?:/?\\.git)?/*$", whole, 0, 0);
    json_t *repo = NULL;

    name = name ?: g_strv_length(pieces) > 1 ? pieces[1] : "repository";
    for (gsize i = 0; i < json_array_size(list); i++) {
        if (g_ascii_strcasecmp(name, fl_json_get_string(json_array_get(list, i), "name")) == 0)
            return fl_fail(error, FL_ERROR_USAGE,
                           "two repositories are named %s: give each its own name", name);
    }
    repo = json_pack("{ss ss ss?}", "name", name, "location", whole, "web_url", web_url);
    if (json_array_append_new(list, repo) != 0 || *location == '\0')
        return fl_fail(error, FL_ERROR_USAGE, "a repository needs a path or a URL, in UTF-8");
    return TRUE;
}

static json_t *
read_repos(const FlYamlNode *list)
{
    json_t *repos = json_array();

    for (guint i = 0; i < fl_yaml_count(list); i++) {
        const FlYamlNode *item = fl_yaml_get_item(list, i);
        const FlYamlNode *map = item != NULL && item->kind == FL_YAML_MAP ? item : NULL;
        const FlYamlNode *place = map != NULL ? fl_yaml_require(map, "location") : item;
        const char *typed = fl_yaml_as_string(place, NULL);
        const char *web_url = fl_yaml_as_string(fl_yaml_get(map, "web_url"), NULL);
        g_autoptr(GError) error = NULL;

        fl_yaml_expect_map(map, KEYS("name", "location", "web_url"));
        if (web_url != NULL && !fl_is_url(web_url))
            fl_yaml_mistake(fl_yaml_get(map, "web_url"),
                            "web_url must start with https:// or http://");
        if (typed == NULL)
            continue;

        g_autofree char *location =
            *typed == '\0' || fl_repo_is_url(typed) ? g_strdup(typed) : fl_config_dup_path(place);

        if (!fl_repo_list_add(repos, fl_yaml_as_string(fl_yaml_get(map, "name"), NULL), location,
                              web_url, &error))
            fl_yaml_mistake(item, "%s", error->message);
    }
    return repos;
}

static json_t *
read_redactions(const FlYamlNode *list)
{
    json_t *patterns = json_array();

    for (guint i = 0; i < fl_yaml_count(list); i++) {
        const FlYamlNode *item = fl_yaml_get_item(list, i);
        const char *pattern = fl_yaml_as_string(item, NULL);
        g_autoptr(GError) error = NULL;
        g_autoptr(json_t) alone = json_pack("[s]", pattern);
        g_autoptr(FlRedactor) redactor = alone != NULL ? fl_redactor_new(alone, &error) : NULL;

        if (error != NULL)
            fl_yaml_mistake(item, "%s", error->message);
        else if (redactor != NULL)
            json_array_append_new(patterns, json_string(pattern));
    }
    return patterns;
}

/* NULL if the key is absent. */
static json_t *
read_branches(const FlYamlNode *list)
{
    if (list == NULL)
        return NULL;

    g_auto(GStrv) patterns = fl_yaml_dup_strings(list);
    json_t *branches = json_array();

    for (char **pattern = patterns; *pattern != NULL; pattern++) {
        const char *name = fl_branch_get_name(*pattern);

        if (name == NULL)
            fl_yaml_mistake(list, "\"%s\" is not the name of a branch", *pattern);
        json_array_append_new(branches, json_string(name));
    }
    return branches;
}

static char *
dup_location(const FlYamlNode *map)
{
    const FlYamlNode *url = fl_yaml_get(map, "url");
    const FlYamlNode *path = fl_yaml_get(map, "path");

    if ((url == NULL) == (path == NULL))
        fl_yaml_mistake(map, "a source has either a url or a path");
    else if (url != NULL && !fl_is_url(fl_yaml_as_string(url, "http://")))
        fl_yaml_mistake(url, "url must start with https:// or http://");
    return url != NULL ? dup_string(map, "url") : fl_config_dup_path(path);
}

static void
read_source(FlConfig *self, const char *project, const FlYamlNode *map)
{
    if (!fl_yaml_expect_map(map, KEYS("url", "path", "interval", "since", "token_file", "token_env",
                                      "proxy", "ca_file", "groups", "builds", "parallel", "timeout",
                                      "attempts", "site", "build")))
        return;

    FlSource source = {
        .project = g_strdup(project),
        .location = dup_location(map),
        .interval = read_seconds(map, "interval", fl_parse_duration) ?: DEFAULT_INTERVAL,
        .since = read_seconds(map, "since", fl_parse_time),
        .token = fl_config_dup_secret(map, "token"),
        .proxy = dup_string(map, "proxy"),
        .ca_file = fl_config_dup_path(fl_yaml_get(map, "ca_file")),
        .groups = dup_strings(map, "groups"),
        .builds = dup_strings(map, "builds"),
        .parallel = read_count(map, "parallel", MOST_PARALLEL),
        .timeout = (int)MIN(read_seconds(map, "timeout", fl_parse_duration), FL_DAY_SECONDS),
        .attempts = read_count(map, "attempts", MOST_ATTEMPTS),
        .site = dup_string(map, "site"),
        .build = dup_string(map, "build"),
    };

    g_array_append_val(self->sources, source);
}

static void
read_tracker(FlConfig *self, const char *project, const FlYamlNode *map, gboolean whole)
{
    g_autoptr(FlTrackerSettings) tracker = fl_tracker_settings_read(map, project, whole);

    if (tracker == NULL)
        return;
    json_object_set_new(
        json_object_get(self->projects, project), "tracker",
        json_pack("{ss ss}", "type", fl_forge_names[tracker->forge], "url", tracker->url));
    if (whole)
        g_ptr_array_add(self->trackers, g_steal_pointer(&tracker));
}

static void
read_project(FlConfig *self, const FlYamlNode *key, const FlYamlNode *map, gboolean whole)
{
    const FlYamlNode *sources = fl_yaml_get(map, "sources");
    const FlYamlNode *names = fl_yaml_get(map, "names");
    const FlYamlNode *revisions = fl_yaml_get(map, "revisions");
    g_autoptr(GError) error = NULL;

    if (!fl_check_project_name(key->text, &error))
        fl_yaml_mistake(key, "%s", error->message);
    fl_yaml_expect_map(map, KEYS("public", "repos", "branches", "sources", "names", "revisions",
                                 "redact", "owners", "tracker"));
    json_object_set_new(
        self->projects, key->text,
        json_pack("{s{sb so* so* so* so} so*}", "settings", "public",
                  fl_yaml_as_boolean(fl_yaml_get(map, "public"), FALSE), "name_rules",
                  names != NULL ? fl_names_read(names) : NULL, "revision_patterns",
                  revisions != NULL ? fl_revision_rules_read(revisions) : NULL, "branch_patterns",
                  read_branches(fl_yaml_get(map, "branches")), "redact_patterns",
                  read_redactions(fl_yaml_get(map, "redact")), "repos",
                  fl_yaml_get(map, "repos") != NULL ? read_repos(fl_yaml_get(map, "repos"))
                                                    : NULL));
    if (fl_yaml_get(map, "owners") != NULL)
        json_object_set_new(fl_json_get(fl_json_get(self->projects, key->text), "settings"),
                            "owner_rules", fl_teams_read(fl_yaml_get(map, "owners")));
    read_tracker(self, key->text, fl_yaml_get(map, "tracker"), whole);
    for (guint i = 0; whole && i < fl_yaml_count(sources); i++)
        read_source(self, key->text, fl_yaml_get_item(sources, i));
}

/* A file, or a pattern for any number of them. */
static void
read_rule_files(FlConfig *self, const FlYamlNode *node)
{
    g_autofree char *pattern = fl_config_dup_path(node);
    glob_t found = {0};

    if (pattern != NULL)
        glob(pattern, GLOB_NOMAGIC, NULL, &found);
    for (gsize i = 0; i < found.gl_pathc; i++) {
        g_autoptr(GError) error = NULL;

        if (!fl_rule_files_add(self->rule_files, found.gl_pathv[i], &error))
            fl_yaml_mistake(node, "%s", error->message);
    }
    globfree(&found);
}

static void
read_server(FlConfig *self, const FlYamlNode *root)
{
    const FlYamlNode *proxy = fl_yaml_get(root, "proxy");
    const FlYamlNode *limits = fl_yaml_get(root, "limits");

    self->listen = dup_string(root, "listen");
    self->public_url = dup_string(root, "public_url");
    if (self->public_url != NULL && !fl_is_url(self->public_url))
        fl_yaml_mistake(fl_yaml_get(root, "public_url"),
                        "public_url must start with https:// or http://");
    self->auth_required =
        fl_yaml_as_choice(fl_yaml_get(root, "auth"), KEYS("loopback", "required"), 0);
    self->hosts = dup_strings(root, "hosts");
    if (fl_yaml_expect_map(proxy, KEYS("addresses", "user_header", "runs_as", "scopes")))
        fl_yaml_require(proxy, "addresses");
    self->proxy_addresses = dup_strings(proxy, "addresses");
    self->proxy_user_header = dup_string(proxy, "user_header");
    self->proxy_runs_as = dup_string(proxy, "runs_as");
    self->proxy_scopes = dup_strings(proxy, "scopes");
    fl_yaml_expect_map(limits, KEYS("body_megabytes", "idle"));
    self->body_limit = (guint64)read_count(limits, "body_megabytes", MOST_BODY_MEGABYTES) << 20;
    self->idle_seconds = MIN(read_seconds(limits, "idle", fl_parse_duration), FL_DAY_SECONDS);
}

gboolean
fl_config_read_file(FlConfig *self, gboolean whole, GError **error)
{
    g_autofree char *text = fl_text_read_file(self->file, error);
    g_autoptr(FlYaml) yaml = text != NULL ? fl_yaml_new(self->file, text, -1, error) : NULL;

    if (yaml == NULL)
        return FALSE;

    const FlYamlNode *root = fl_yaml_get_root(yaml);
    const FlYamlNode *rules = fl_yaml_get(root, "rules");
    const FlYamlNode *projects = fl_yaml_get(root, "projects");

    fl_yaml_expect_map(root,
                       KEYS("database", "listen", "public_url", "auth", "hosts", "proxy", "limits",
                            "fetch_interval", "retention", "rules", "projects", "notify"));
    self->database = fl_config_dup_path(fl_yaml_get(root, "database"));
    self->fetch_seconds = read_seconds(root, "fetch_interval", fl_parse_duration);
    self->retention_seconds = read_seconds(root, "retention", fl_parse_retention);
    self->notifiers = fl_notifiers_read(whole ? fl_yaml_get(root, "notify") : NULL);
    read_server(self, root);
    for (guint i = 0; i < fl_yaml_count(rules); i++)
        read_rule_files(self, fl_yaml_get_item(rules, i));
    if (fl_yaml_expect_map(projects, NULL)) {
        for (guint i = 0; i < projects->keys->len; i++)
            read_project(self, g_ptr_array_index(projects->keys, i),
                         g_ptr_array_index(projects->items, i), whole);
    }
    return fl_yaml_check(yaml, error);
}
