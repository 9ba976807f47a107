#include "daemon/system/secret.h"

#include "schema/records/text.h"

char *
fl_config_dup_path(const FlYamlNode *node)
{
    const char *path = fl_yaml_as_string(node, NULL);
    g_autofree char *folder = NULL;

    if (path == NULL || g_path_is_absolute(path))
        return g_strdup(path);
    if (g_str_has_prefix(path, "~/"))
        return g_build_filename(g_get_home_dir(), path + 2, NULL);
    folder = g_path_get_dirname(fl_yaml_get_file(node->document));
    return g_build_filename(folder, path, NULL);
}

char *
fl_secret_dup_from_file(const char *path, GError **error)
{
    char *text = fl_text_read_file(path, error);

    return text != NULL ? g_strstrip(text) : NULL;
}

static char *
dup_file(const FlYamlNode *node)
{
    g_autofree char *path = fl_config_dup_path(node);
    g_autoptr(GError) error = NULL;
    char *text = path != NULL ? fl_secret_dup_from_file(path, &error) : NULL;

    if (error != NULL)
        fl_yaml_mistake(node, "%s", error->message);
    return text;
}

static char *
dup_variable(const FlYamlNode *node)
{
    const char *name = fl_yaml_as_string(node, NULL);

    /* The name is not shown: someone may have written the secret in its place. */
    if (name != NULL && g_getenv(name) == NULL)
        fl_yaml_mistake(node, "the environment variable named here is not set");
    return name != NULL ? g_strdup(g_getenv(name)) : NULL;
}

char *
fl_config_dup_secret(const FlYamlNode *map, const char *name)
{
    g_autofree char *file_key = g_strconcat(name, "_file", NULL);
    g_autofree char *env_key = g_strconcat(name, "_env", NULL);
    const FlYamlNode *file = fl_yaml_get(map, file_key);
    const FlYamlNode *env = fl_yaml_get(map, env_key);
    g_autofree char *text = NULL;
    char *secret;

    if (file != NULL && env != NULL) {
        fl_yaml_mistake(env, "give %s or %s, not both", file_key, env_key);
        return NULL;
    }
    text = file != NULL ? dup_file(file) : dup_variable(env);
    if (text == NULL)
        return NULL;
    secret = g_strstrip(text);
    if (*secret != '\0' && strpbrk(secret, "\r\n") == NULL && g_utf8_validate(secret, -1, NULL))
        return g_strdup(secret);
    fl_yaml_mistake(file != NULL ? file : env, "the %s must be one line of UTF-8 text", name);
    return NULL;
}

char *
fl_secret_dup_token(const char *file, const char *variable, GError **error)
{
    return file != NULL ? fl_secret_dup_from_file(file, error)
                        : g_strstrip(g_strdup(g_getenv(variable) ?: ""));
}
