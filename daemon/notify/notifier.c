#include "daemon/notify/notifier.h"

#include "classifiers/owners/globs.h"
#include "daemon/system/secret.h"

#define COMMON_KEYS                                                                                \
    "name", "type", "url", "url_file", "url_env", "ca_file", "projects", "packages",               \
        "configurations", "branches", "groups", "owners", "events", "digest"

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
    g_strfreev(self->to_owners);
    g_strfreev(self->to_authors);
    g_clear_pointer(&self->digest_zone, g_time_zone_unref);
    g_strfreev(self->projects);
    g_strfreev(self->packages);
    g_strfreev(self->configurations);
    g_strfreev(self->branches);
    g_strfreev(self->groups);
    g_strfreev(self->owners);
    g_strfreev(self->events);
    g_free(self);
}

gboolean
fl_notifier_is_personal(const FlNotifier *self)
{
    return self->type == FL_NOTIFIER_MAIL && *self->to == NULL;
}

gboolean
fl_is_plain_address(const char *text)
{
    return g_regex_match_simple("^[A-Za-z0-9.!#$%&'*+/=?^_`{|}~-]+@[A-Za-z0-9.-]+\\z", text,
                                G_REGEX_RAW, 0);
}

static GStrv
read_events(const FlYamlNode *list)
{
    static const char *const kinds[] = {
        "cause.new",      "cause.regressed",   "cause.spread",       "cause.flaky",
        "cause.fixed",    "cause.disabled",    "cause.culprit",      "cause.assigned",
        "build.missing",  "slowdown.new",      "slowdown.regressed", "slowdown.spread",
        "slowdown.flaky", "slowdown.fixed",    "slowdown.disabled",  "slowdown.culprit",
        "warning.new",    "warning.regressed", "warning.spread",     "warning.flaky",
        "warning.fixed",  "warning.disabled",  "warning.culprit",    NULL};

    for (guint i = 0; i < fl_yaml_count(list); i++) {
        const FlYamlNode *item = fl_yaml_get_item(list, i);
        gboolean known = item == NULL || item->kind != FL_YAML_SCALAR;

        for (const char *const *kind = kinds; !known && *kind != NULL; kind++)
            known = fl_name_glob_matches(item->text, *kind);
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
    if (node != NULL && node->kind == FL_YAML_SCALAR && !fl_is_plain_address(node->text))
        fl_yaml_mistake(node, "expected one plain address, such as team@example.org");
}

static gboolean
is_this_machine(const char *host)
{
    g_autoptr(GInetAddress) address = g_inet_address_new_from_string(host);

    return address != NULL ? g_inet_address_get_is_loopback(address)
                           : g_ascii_strcasecmp(host, "localhost") == 0;
}

static GStrv
read_address_globs(const FlYamlNode *list)
{
    GStrv globs = fl_yaml_dup_strings(list);

    for (char **glob = globs; *glob != NULL; glob++) {
        if (!fl_is_plain_address(*glob) && !g_regex_match_simple("^\\*$|.@.*[*?]", *glob, 0, 0))
            fl_yaml_mistake(list, "expected a pattern for addresses, such as \"*@example.org\"");
    }
    return globs;
}

static void
read_recipients(FlNotifier *self, const FlYamlNode *map)
{
    self->to_owners = read_address_globs(fl_yaml_get(map, "to_owners"));
    self->to_authors = read_address_globs(fl_yaml_get(map, "to_authors"));

    gboolean personal = *self->to_owners != NULL || *self->to_authors != NULL;
    const FlYamlNode *to = personal ? fl_yaml_get(map, "to") : fl_yaml_require(map, "to");

    self->to = fl_yaml_dup_strings(to);
    for (guint i = 0; i < fl_yaml_count(to); i++)
        check_address(fl_yaml_get_item(to, i));
    if (to != NULL && fl_yaml_count(to) == 0)
        fl_yaml_mistake(to, "name at least one address");
    if (personal && (to != NULL || fl_yaml_get(map, "digest") != NULL))
        fl_yaml_mistake(map, "to_owners and to_authors need a notifier of their own, with no "
                             "`to` and no digest");
}

static void
read_mail(FlNotifier *self, const FlYamlNode *map)
{
    static const char *const keys[] = {
        COMMON_KEYS, "from",          "to",           "to_owners", "to_authors",
        "user",      "password_file", "password_env", "starttls",  NULL};
    const FlYamlNode *from = fl_yaml_require(map, "from");
    g_autofree char *host = read_url(self, map, "smtp");

    fl_yaml_expect_map(map, keys);
    check_address(from);
    read_recipients(self, map);
    self->from = g_strdup(fl_yaml_as_string(from, NULL));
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

static void
read_digest(FlNotifier *self, const FlYamlNode *node)
{
    const char *text = fl_yaml_as_string(node, NULL);

    if (text == NULL)
        return;

    g_auto(GStrv) fields = g_regex_split_simple(
        "^\\s*([01]?\\d|2[0-3]):([0-5]\\d)(?::00)?\\s*([A-Za-z+-]\\S*)?\\s*$", text, 0, 0);
    guint count = g_strv_length(fields);

    if (count > 2) {
        const char *zone =
            count > 4 && g_ascii_strcasecmp(fields[3], "UTC") != 0 ? fields[3] : "UTC";

        self->digest_hour = (int)g_ascii_strtoll(fields[1], NULL, 10);
        self->digest_minute = (int)g_ascii_strtoll(fields[2], NULL, 10);
        self->digest_zone = g_time_zone_new_identifier(zone);
    }
    if (self->digest_zone == NULL)
        fl_yaml_mistake(node, "expected a time of day, such as \"07:00\" (in UTC) or "
                              "\"07:00 America/Denver\"");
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
    self->groups = fl_yaml_dup_strings(fl_yaml_get(map, "groups"));
    self->owners = fl_yaml_dup_strings(fl_yaml_get(map, "owners"));
    read_digest(self, fl_yaml_get(map, "digest"));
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
