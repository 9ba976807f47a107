#include "daemon/notify/notifier.h"

#include "daemon/system/secret.h"
#include "schema/records/finding.h"

#include <fnmatch.h>

#define COMMON_KEYS                                                                                \
    "name", "type", "url", "url_file", "url_env", "ca_file", "projects", "packages",               \
        "configurations", "branches", "events"

static void
notifier_free(FlNotifier *self)
{
    g_free(self->name);
    g_free(self->url);
    g_free(self->secret);
    g_free(self->ca_file);
    g_free(self->proxy);
    g_free(self->user);
    g_free(self->from);
    g_strfreev(self->to);
    g_strfreev(self->projects);
    g_strfreev(self->packages);
    g_strfreev(self->configurations);
    g_strfreev(self->branches);
    g_strfreev(self->events);
    g_free(self);
}

static gboolean
matches(const char *glob, const char *text)
{
    return text != NULL && (g_str_equal(glob, text) || fnmatch(glob, text, FNM_CASEFOLD) == 0);
}

static gboolean
any_matches(char **globs, const json_t *text)
{
    for (; *globs != NULL; globs++)
        if (matches(*globs, json_string_value(text)))
            return TRUE;
    return FALSE;
}

static gboolean
wants_packages(char **globs, const json_t *packages)
{
    const json_t *package;
    gsize i;

    json_array_foreach (packages, i, package) {
        if (any_matches(globs, package))
            return TRUE;
    }
    return *globs == NULL;
}

static gboolean
wants_configurations(char **globs, const json_t *configurations)
{
    const json_t *configuration;
    gsize i;

    json_array_foreach (configurations, i, configuration) {
        const json_t *name = json_object_get(configuration, "name");
        const char *site = fl_json_get_string(configuration, "site");
        g_autofree char *path = g_strconcat(site ? site : "", "/", json_string_value(name), NULL);
        g_autoptr(json_t) both = json_string(path);

        if (any_matches(globs, name) || any_matches(globs, both))
            return TRUE;
    }
    return *globs == NULL;
}

gboolean
fl_notifier_follows(const FlNotifier *self, const char *branch)
{
    g_autoptr(json_t) name = json_string(branch);

    return any_matches(self->branches, name);
}

/* Warnings and slowdowns are only for those who name them, which "*" and "*.new" do not. */
static gboolean
wants_event(char **globs, const char *event)
{
    g_autofree char *subject = g_strndup(event, strcspn(event, "."));
    gboolean usual = fl_cause_kind_from_string(subject) == FL_CAUSE_FAILURE;

    for (char **glob = globs; *glob != NULL; glob++)
        if (matches(*glob, event) && (usual || g_ascii_isalpha(**glob)))
            return TRUE;
    return usual && *globs == NULL;
}

gboolean
fl_notifier_wants(const FlNotifier *self, const json_t *event)
{
    const json_t *data = json_object_get(event, "data");

    return (*self->projects == NULL ||
            any_matches(self->projects, json_object_get(event, "project"))) &&
           wants_event(self->events, fl_json_get_string(event, "kind") ?: "") &&
           wants_packages(self->packages, json_object_get(data, "packages")) &&
           wants_configurations(self->configurations, json_object_get(data, "configurations"));
}

static GStrv
read_events(const FlYamlNode *list)
{
    static const char *const kinds[] = {"cause.new",
                                        "cause.regressed",
                                        "cause.spread",
                                        "cause.flaky",
                                        "cause.fixed",
                                        "cause.disabled",
                                        "cause.culprit",
                                        "build.missing",
                                        "slowdown.new",
                                        "slowdown.regressed",
                                        "slowdown.spread",
                                        "slowdown.flaky",
                                        "slowdown.fixed",
                                        "slowdown.disabled",
                                        "slowdown.culprit",
                                        "warning.new",
                                        "warning.regressed",
                                        "warning.spread",
                                        "warning.flaky",
                                        "warning.fixed",
                                        "warning.disabled",
                                        "warning.culprit",
                                        NULL};

    for (guint i = 0; i < fl_yaml_count(list); i++) {
        const FlYamlNode *item = fl_yaml_get_item(list, i);
        gboolean known = item == NULL || item->kind != FL_YAML_SCALAR;

        for (const char *const *kind = kinds; !known && *kind != NULL; kind++)
            known = matches(item->text, *kind);
        if (!known)
            fl_yaml_as_choice(item, kinds, 0);
    }
    return fl_yaml_dup_strings(list);
}

static gboolean
names_secret(const FlYamlNode *map, const char *name)
{
    g_autofree char *file = g_strconcat(name, "_file", NULL);
    g_autofree char *env = g_strconcat(name, "_env", NULL);

    return fl_yaml_get(map, file) != NULL || fl_yaml_get(map, env) != NULL;
}

/* Returns the URL's host, or NULL after a mistake. */
static char *
read_url(FlNotifier *self, const FlYamlNode *map, const char *scheme)
{
    const FlYamlNode *written = fl_yaml_get(map, "url");
    g_autofree char *secure = g_strconcat(scheme, "s", NULL);
    g_autoptr(GUri) uri = NULL;

    if ((written != NULL) == names_secret(map, "url")) {
        fl_yaml_mistake(map, "give one of url, url_file and url_env");
        return NULL;
    }
    self->url =
        written ? g_strdup(fl_yaml_as_string(written, NULL)) : fl_config_dup_secret(map, "url");
    if (self->url == NULL)
        return NULL;
    uri = g_uri_parse(self->url, G_URI_FLAGS_ENCODED, NULL);
    if (uri != NULL && g_uri_get_host(uri) != NULL && *g_uri_get_host(uri) != '\0' &&
        g_strv_contains((const char *[]){scheme, secure, NULL}, g_uri_get_scheme(uri)))
        return g_strdup(g_uri_get_host(uri));
    fl_yaml_mistake(written != NULL ? written : map,
                    "the url must start with %s://HOST or %s://HOST", scheme, secure);
    return NULL;
}

static void
check_address(const FlYamlNode *node)
{
    if (node != NULL && node->kind == FL_YAML_SCALAR &&
        !g_regex_match_simple("^[A-Za-z0-9.!#$%&'*+/=?^_`{|}~-]+@[A-Za-z0-9.-]+\\z", node->text, 0,
                              0))
        fl_yaml_mistake(node, "expected one plain address, such as team@example.org");
}

static gboolean
is_this_machine(const char *host)
{
    g_autoptr(GInetAddress) address = g_inet_address_new_from_string(host);

    return address != NULL ? g_inet_address_get_is_loopback(address)
                           : g_ascii_strcasecmp(host, "localhost") == 0;
}

static void
read_mail(FlNotifier *self, const FlYamlNode *map)
{
    static const char *const keys[] = {COMMON_KEYS,     "from",         "to",       "user",
                                       "password_file", "password_env", "starttls", NULL};
    const FlYamlNode *from = fl_yaml_require(map, "from");
    const FlYamlNode *to = fl_yaml_require(map, "to");
    g_autofree char *host = read_url(self, map, "smtp");

    fl_yaml_expect_map(map, keys);
    check_address(from);
    for (guint i = 0; i < fl_yaml_count(to); i++)
        check_address(fl_yaml_get_item(to, i));
    if (to != NULL && fl_yaml_count(to) == 0)
        fl_yaml_mistake(to, "name at least one address");
    self->from = g_strdup(fl_yaml_as_string(from, NULL));
    self->to = fl_yaml_dup_strings(to);
    self->user = g_strdup(fl_yaml_as_string(fl_yaml_get(map, "user"), NULL));
    self->secret = fl_config_dup_secret(map, "password");
    if ((self->user != NULL) != names_secret(map, "password"))
        fl_yaml_mistake(map, "user goes together with password_file or password_env");
    self->starttls =
        fl_yaml_as_boolean(fl_yaml_get(map, "starttls"), host == NULL || !is_this_machine(host));
}

static void
read_post(FlNotifier *self, const FlYamlNode *map)
{
    static const char *const chat_keys[] = {COMMON_KEYS, "proxy", NULL};
    static const char *const keys[] = {COMMON_KEYS, "proxy", "secret_file", "secret_env", NULL};

    fl_yaml_expect_map(map, self->type == FL_NOTIFIER_WEBHOOK ? keys : chat_keys);
    g_free(read_url(self, map, "http"));
    self->proxy = g_strdup(fl_yaml_as_string(fl_yaml_get(map, "proxy"), NULL));
    if (self->type == FL_NOTIFIER_WEBHOOK)
        self->secret = fl_config_dup_secret(map, "secret");
}

static FlNotifier *
read_notifier(const FlYamlNode *map)
{
    static const char *const types[] = {"webhook", "slack", "mattermost", "mail", NULL};
    FlNotifier *self = g_new0(FlNotifier, 1);
    int type = fl_yaml_as_choice(fl_yaml_require(map, "type"), types, -1);

    self->type = (FlNotifierType)MAX(type, 0);
    self->name = g_strdup(fl_yaml_as_string(fl_yaml_require(map, "name"), ""));
    self->ca_file = fl_config_dup_path(fl_yaml_get(map, "ca_file"));
    self->projects = fl_yaml_dup_strings(fl_yaml_get(map, "projects"));
    self->packages = fl_yaml_dup_strings(fl_yaml_get(map, "packages"));
    self->configurations = fl_yaml_dup_strings(fl_yaml_get(map, "configurations"));
    self->branches = fl_yaml_dup_strings(fl_yaml_get(map, "branches"));
    self->events = read_events(fl_yaml_get(map, "events"));
    if (type == FL_NOTIFIER_MAIL)
        read_mail(self, map);
    else if (type >= 0)
        read_post(self, map);
    return self;
}

GPtrArray *
fl_notifiers_read(const FlYamlNode *list)
{
    GPtrArray *notifiers = g_ptr_array_new_with_free_func((GDestroyNotify)notifier_free);
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);

    for (guint i = 0; i < fl_yaml_count(list); i++) {
        const FlYamlNode *map = fl_yaml_get_item(list, i);
        FlNotifier *notifier;

        if (!fl_yaml_expect_map(map, NULL))
            continue;
        notifier = read_notifier(map);
        g_ptr_array_add(notifiers, notifier);
        if (*notifier->name != '\0' && !g_hash_table_add(names, notifier->name))
            fl_yaml_mistake(map, "another notifier is named %s", notifier->name);
    }
    return notifiers;
}
