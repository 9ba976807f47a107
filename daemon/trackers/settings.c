#include "daemon/trackers/settings.h"

#include "collectors/url.h"
#include "daemon/system/secret.h"
#include "schema/records/error.h"
#include "schema/records/finding.h"

#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})
/* A bad night's causes, and no more than a team reads. */
#define DEFAULT_DAILY_LIMIT 10
/* Above this it is a typing error: GitHub takes 500 writes an hour. */
#define MOST_DAILY_LIMIT 500

static gboolean
read_type(FlTrackerSettings *self, const char *type, GError **error)
{
    for (self->forge = 0; fl_forge_names[self->forge] != NULL; self->forge++)
        if (g_ascii_strcasecmp(type, fl_forge_names[self->forge]) == 0)
            return TRUE;
    self->forge = FL_FORGE_GITEA;
    return g_ascii_strcasecmp(type, "forgejo") == 0 ||
           fl_fail(error, FL_ERROR_INVALID, "a tracker's type is github, gitlab, gitea or forgejo");
}

/* People also paste the page of its issues, or the address to clone it from. */
static char *
dup_page(const char *url)
{
    g_autofree char *typed = g_strstrip(g_strdup(url));
    g_autofree char *web = fl_is_url(typed) ? fl_link_dup_web(typed) : NULL;
    g_autoptr(GRegex) tail = g_regex_new("^\\w+://[^/]+/[^/]+/.+?\\K(/-)?/issues$", 0, 0, NULL);

    return web != NULL ? g_regex_replace_literal(tail, web, -1, 0, "", 0, NULL) : NULL;
}

/* ROOT is the server's first page. */
static char *
dup_usual_api(FlForge forge, const char *root)
{
    const char *host = strstr(root, "://") + strlen("://");

    if (forge != FL_FORGE_GITHUB)
        return g_strconcat(root, forge == FL_FORGE_GITLAB ? "/api/v4" : "/api/v1", NULL);
    if (g_regex_match_simple("^(www\\.)?github\\.com$", host, G_REGEX_CASELESS, 0))
        return g_strdup("https://api.github.com");
    if (g_regex_match_simple("\\.ghe\\.com$", host, G_REGEX_CASELESS, 0))
        return g_strconcat("https://api.", host, NULL);
    return g_strconcat(root, "/api/v3", NULL);
}

/* The length of the start of its URL that is the server's first page; 0 if no owner and name
 * follow. GitLab's groups nest, so only the address of its API tells that it is served from a
 * folder. */
static gsize
measure_root(const FlTrackerSettings *self)
{
    const char *path = strchr(strstr(self->url, "://") + strlen("://"), '/');
    const char *owner = g_strrstr_len(path, strrchr(path, '/') - path, "/");

    if (owner == NULL || self->forge != FL_FORGE_GITLAB)
        return owner != NULL ? (gsize)(owner - self->url) : 0;
    if (self->api != NULL && g_str_has_suffix(self->api, "/api/v4")) {
        gsize length = strlen(self->api) - strlen("/api/v4");

        if (strncmp(self->url, self->api, length) == 0 && self->url[length] == '/')
            return length;
    }
    return (gsize)(path - self->url);
}

FlTrackerSettings *
fl_tracker_settings_new(const char *type, const char *url, const char *api, GError **error)
{
    g_autoptr(FlTrackerSettings) self = g_new0(FlTrackerSettings, 1);
    g_autofree char *origin = api != NULL ? fl_url_dup_origin(api, error) : NULL;

    if ((api != NULL && origin == NULL) || !read_type(self, type, error))
        return NULL;
    self->url = dup_page(url);
    self->api = api != NULL ? fl_url_dup_public(api) : NULL;
    while (self->api != NULL && g_str_has_suffix(self->api, "/"))
        self->api[strlen(self->api) - 1] = '\0';

    gsize length = self->url != NULL ? measure_root(self) : 0;

    if (length == 0) {
        fl_fail(error, FL_ERROR_INVALID,
                "a tracker's url is the page of a repository, as in https://HOST/OWNER/NAME");
        return NULL;
    }

    g_autofree char *root = g_strndup(self->url, length);
    g_autofree char *escaped = g_uri_escape_string(self->url + length + 1, NULL, FALSE);

    self->api = self->api ?: dup_usual_api(self->forge, root);
    self->repository = self->forge == FL_FORGE_GITLAB
                           ? g_strconcat(self->api, "/projects/", escaped, NULL)
                           : g_strconcat(self->api, "/repos", self->url + length, NULL);
    return g_steal_pointer(&self);
}

void
fl_tracker_settings_free(FlTrackerSettings *self)
{
    g_free(self->project);
    g_free(self->url);
    g_free(self->api);
    g_free(self->repository);
    g_free(self->token);
    g_free(self->proxy);
    g_free(self->ca_file);
    g_strfreev(self->labels);
    g_free(self->package_label);
    g_free(self);
}

static guint
read_kinds(const FlYamlNode *list)
{
    const char *const *names = KEYS("failure", "slowdown", "warning");
    guint kinds = list == NULL ? 1U << FL_CAUSE_FAILURE : 0;

    for (guint i = 0; i < fl_yaml_count(list); i++)
        kinds |= 1U << fl_cause_kind_from_string(
                     names[fl_yaml_as_choice(fl_yaml_get_item(list, i), names, 0)]);
    return kinds;
}

static void
read_policy(FlTrackerSettings *self, const FlYamlNode *map)
{
    const FlYamlNode *label = fl_yaml_get(map, "package_label");
    guint kinds = read_kinds(fl_yaml_get(map, "kinds"));

    self->kinds =
        fl_yaml_as_choice(fl_yaml_get(map, "file"), KEYS("manual", "auto"), 0) ? kinds : 0;
    self->closes = fl_yaml_as_choice(fl_yaml_get(map, "close"), KEYS("manual", "auto"), 0);
    self->daily_limit = (guint)fl_yaml_as_integer(fl_yaml_get(map, "daily_limit"), 1,
                                                  MOST_DAILY_LIMIT, DEFAULT_DAILY_LIMIT);
    self->labels = fl_yaml_dup_strings(fl_yaml_get(map, "labels"));
    self->package_label = g_strdup(fl_yaml_as_string(label, NULL));
    if (self->package_label != NULL && strstr(self->package_label, FL_PACKAGE_SLOT) == NULL)
        fl_yaml_mistake(label, "package_label needs " FL_PACKAGE_SLOT " in it");
}

FlTrackerSettings *
fl_tracker_settings_read(const FlYamlNode *map, const char *project, gboolean secrets)
{
    if (!fl_yaml_expect_map(map, KEYS("type", "url", "api", "token_file", "token_env", "proxy",
                                      "ca_file", "file", "close", "daily_limit", "kinds", "labels",
                                      "package_label")))
        return NULL;

    const char *type = fl_yaml_as_string(fl_yaml_require(map, "type"), NULL);
    const char *url = fl_yaml_as_string(fl_yaml_require(map, "url"), NULL);
    const char *api = fl_yaml_as_string(fl_yaml_get(map, "api"), NULL);
    g_autoptr(GError) error = NULL;
    FlTrackerSettings *self =
        type != NULL && url != NULL ? fl_tracker_settings_new(type, url, api, &error) : NULL;

    if (error != NULL)
        fl_yaml_mistake(map, "%s", error->message);
    if (fl_yaml_get(map, "token_file") == NULL && fl_yaml_get(map, "token_env") == NULL)
        fl_yaml_mistake(map, "a tracker needs token_file or token_env");
    if (self == NULL)
        return NULL;
    self->project = g_strdup(project);
    self->token = secrets ? fl_config_dup_secret(map, "token") : NULL;
    self->proxy = g_strdup(fl_yaml_as_string(fl_yaml_get(map, "proxy"), NULL));
    self->ca_file = fl_config_dup_path(fl_yaml_get(map, "ca_file"));
    read_policy(self, map);
    return self;
}

const FlTrackerSettings *
fl_tracker_settings_find(const GPtrArray *all, const char *project)
{
    for (guint i = 0; i < all->len; i++)
        if (g_strcmp0(((const FlTrackerSettings *)all->pdata[i])->project, project) == 0)
            return all->pdata[i];
    return NULL;
}
