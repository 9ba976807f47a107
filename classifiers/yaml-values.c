/* Takes values out of the tree that yaml.c builds, and notes those of the wrong shape. */
#include "classifiers/yaml.h"

gboolean
fl_yaml_expect_map(const FlYamlNode *node, const char *const *keys)
{
    if (node == NULL)
        return FALSE;
    if (node->kind != FL_YAML_MAP) {
        fl_yaml_mistake(node, "expected 'key: value' lines, not %s",
                        node->kind == FL_YAML_LIST ? "a list" : "a single value");
        return FALSE;
    }
    for (guint i = 0; keys != NULL && i < node->keys->len; i++) {
        const FlYamlNode *key = node->keys->pdata[i];

        if (g_strv_contains(keys, key->text))
            continue;
        g_autofree char *known = g_strjoinv(", ", (GStrv)keys);
        fl_yaml_mistake(key, "unknown key '%s'; the keys here are %s", key->text, known);
    }
    return TRUE;
}

const FlYamlNode *
fl_yaml_get(const FlYamlNode *map, const char *key)
{
    for (guint i = 0; map != NULL && map->kind == FL_YAML_MAP && i < map->keys->len; i++) {
        if (g_str_equal(((const FlYamlNode *)map->keys->pdata[i])->text, key))
            return map->items->pdata[i];
    }
    return NULL;
}

const FlYamlNode *
fl_yaml_require(const FlYamlNode *map, const char *key)
{
    const FlYamlNode *value = fl_yaml_get(map, key);

    if (value == NULL && map != NULL && map->kind == FL_YAML_MAP)
        fl_yaml_mistake(map, "'%s' is missing", key);
    return value;
}

const char *
fl_yaml_as_string(const FlYamlNode *node, const char *fallback)
{
    if (node == NULL)
        return fallback;
    if (node->kind == FL_YAML_SCALAR)
        return node->text;
    fl_yaml_mistake(node, "expected a single value, not %s; text with %s needs quotes",
                    node->kind == FL_YAML_LIST ? "a list" : "'key: value'",
                    node->kind == FL_YAML_LIST ? "brackets" : "a colon or braces");
    return fallback;
}

gint64
fl_yaml_as_integer(const FlYamlNode *node, gint64 min, gint64 max, gint64 fallback)
{
    const char *text = fl_yaml_as_string(node, NULL);
    gint64 value = fallback;

    if (text != NULL && !g_ascii_string_to_signed(text, 10, min, max, &value, NULL)) {
        fl_yaml_mistake(node,
                        "'%s' is not a whole number from %" G_GINT64_FORMAT " to %" G_GINT64_FORMAT,
                        text, min, max);
        return fallback;
    }
    return value;
}

gboolean
fl_yaml_as_boolean(const FlYamlNode *node, gboolean fallback)
{
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on", NULL};

    return fl_yaml_as_choice(node, words, fallback ? 1 : 0) % 2;
}

int
fl_yaml_as_choice(const FlYamlNode *node, const char *const *choices, int fallback)
{
    const char *text = fl_yaml_as_string(node, NULL);

    if (text == NULL)
        return fallback;
    for (int i = 0; choices[i] != NULL; i++) {
        if (g_ascii_strcasecmp(text, choices[i]) == 0)
            return i;
    }
    g_autofree char *known = g_strjoinv(", ", (GStrv)choices);
    fl_yaml_mistake(node, "'%s' is not one of %s", text, known);
    return fallback;
}

guint
fl_yaml_count(const FlYamlNode *node)
{
    if (node == NULL)
        return 0;
    return node->kind == FL_YAML_LIST ? node->items->len : 1;
}

const FlYamlNode *
fl_yaml_get_item(const FlYamlNode *node, guint index)
{
    if (index >= fl_yaml_count(node))
        return NULL;
    return node->kind == FL_YAML_LIST ? node->items->pdata[index] : node;
}

GStrv
fl_yaml_dup_strings(const FlYamlNode *node)
{
    g_autoptr(GStrvBuilder) strings = g_strv_builder_new();

    for (guint i = 0; i < fl_yaml_count(node); i++) {
        const char *text = fl_yaml_as_string(fl_yaml_get_item(node, i), NULL);

        if (text != NULL)
            g_strv_builder_add(strings, text);
    }
    return g_strv_builder_end(strings);
}
