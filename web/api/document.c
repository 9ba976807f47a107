#include "web/api/document.h"

#include <gio/gio.h>

#include "classifiers/yaml.h"
#include "schema/read/call.h"
#include "schema/records/error.h"

#define DEFAULT_MAX_LENGTH 4000           /* characters: a long note or address fits */
#define DEFAULT_MAXIMUM ((gint64)1 << 53) /* JavaScript's numbers are exact up to here */

/* An empty item of a list is dropped, so the source has no bare null in one. */
static json_t *
convert(const FlYamlNode *node)
{
    if (node == NULL)
        return json_null();
    if (node->kind == FL_YAML_SCALAR)
        return (node->plain ? json_loads(node->text, JSON_DECODE_ANY, NULL) : NULL)
                   ?: json_string(node->text);

    json_t *json = node->kind == FL_YAML_LIST ? json_array() : json_object();

    for (guint i = 0; i < node->items->len; i++) {
        json_t *item = convert(node->items->pdata[i]);

        if (node->kind == FL_YAML_LIST)
            json_array_append_new(json, item);
        else
            json_object_set_new(json, ((const FlYamlNode *)node->keys->pdata[i])->text, item);
    }
    return json;
}

/* The source leaves out "type: object", and `required` where it would list every property. */
static void
complete_schemas(json_t *node)
{
    json_t *properties = json_object_get(node, "properties");
    const char *key = NULL;
    json_t *child = NULL;
    gsize i = 0;

    if (properties != NULL && json_object_get(node, "type") == NULL)
        fl_json_set(node, "type", json_string("object"));
    if (properties != NULL && json_object_get(node, "required") == NULL) {
        json_t *required = json_array();

        json_object_foreach (properties, key, child)
            json_array_append_new(required, json_string(key));
        fl_json_set(node, "required", required);
    }
    json_object_foreach (node, key, child)
        complete_schemas(child);
    json_array_foreach (node, i, child)
        complete_schemas(child);
}

static gpointer
load(gpointer unused)
{
    g_autoptr(GBytes) source = g_resources_lookup_data("/faultline/openapi.yaml", 0, NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(FlYaml) yaml =
        fl_yaml_new("openapi.yaml", g_bytes_get_data(source, NULL), -1, &error);
    const char *key = NULL;
    json_t *value = NULL;
    void *next = NULL;

    if (yaml == NULL || !fl_yaml_check(yaml, &error))
        g_error("%s", error->message);

    json_t *document = convert(fl_yaml_get_root(yaml));
    json_t *components = json_object_get(document, "components");

    /* These only hold YAML anchors. */
    json_object_foreach_safe(components, next, key, value)
    {
        if (g_str_has_prefix(key, "x-"))
            json_object_del(components, key);
    }
    complete_schemas(document);
    return document;
}

json_t *
fl_document_get(void)
{
    static GOnce once = G_ONCE_INIT;

    return g_once(&once, load, NULL);
}

static gboolean
check_choice(const json_t *choices, const char *name, const json_t *value, GError **error)
{
    g_autoptr(GString) list = g_string_new(NULL);
    json_t *choice = NULL;
    gsize i = 0;

    json_array_foreach (choices, i, choice) {
        if (json_equal(choice, value))
            return TRUE;
        g_string_append_printf(list, "%s%s", i > 0 ? ", " : "", json_string_value(choice));
    }
    return fl_fail(error, FL_ERROR_INVALID, "\"%s\" must be one of %s", name, list->str);
}

static gint64
get_bound(const json_t *schema, const char *key, gint64 fallback)
{
    return json_object_get(schema, key) != NULL ? fl_json_get_integer(schema, key) : fallback;
}

static gboolean
check_value(const json_t *schema, const char *name, const json_t *value, GError **error)
{
    const char *type = fl_json_get_string(schema, "type");

    if (json_object_get(schema, "enum") != NULL)
        return check_choice(json_object_get(schema, "enum"), name, value, error);
    if (g_strcmp0(type, "boolean") == 0)
        return json_is_boolean(value) ||
               fl_fail(error, FL_ERROR_INVALID, "\"%s\" must be true or false", name);
    if (g_strcmp0(type, "array") == 0)
        return json_is_array(value) ||
               fl_fail(error, FL_ERROR_INVALID, "\"%s\" must be a list", name);
    if (g_strcmp0(type, "integer") == 0) {
        gint64 least = get_bound(schema, "minimum", 0);
        gint64 most = get_bound(schema, "maximum", DEFAULT_MAXIMUM);

        if (!json_is_integer(value))
            return fl_fail(error, FL_ERROR_INVALID, "\"%s\" must be a whole number", name);
        return (json_integer_value(value) >= least && json_integer_value(value) <= most) ||
               fl_fail(error, FL_ERROR_INVALID,
                       "\"%s\" must be from %" G_GINT64_FORMAT " to %" G_GINT64_FORMAT, name, least,
                       most);
    }
    if (!json_is_string(value))
        return fl_fail(error, FL_ERROR_INVALID, "\"%s\" must be text", name);

    gint64 length = g_utf8_strlen(json_string_value(value), -1);
    gint64 longest = get_bound(schema, "maxLength", DEFAULT_MAX_LENGTH);

    if (length < get_bound(schema, "minLength", 0))
        return fl_fail(error, FL_ERROR_INVALID, "\"%s\" must not be empty", name);
    return length <= longest || fl_fail(error, FL_ERROR_INVALID,
                                        "\"%s\" is longer than %d characters", name, (int)longest);
}

static json_t *
find_parameter(const json_t *operation, const char *name)
{
    json_t *parameter = NULL;
    gsize i = 0;

    json_array_foreach (json_object_get(operation, "parameters"), i, parameter) {
        if (g_str_equal(fl_json_get_string(parameter, "name"), name) &&
            g_str_equal(fl_json_get_string(parameter, "in"), "query"))
            return parameter;
    }
    return NULL;
}

static json_t *
dup_typed(const json_t *schema, json_t *value)
{
    const char *type = fl_json_get_string(schema, "type");
    json_t *typed = json_is_string(value) && type != NULL && !g_str_equal(type, "string")
                        ? json_loads(json_string_value(value), JSON_DECODE_ANY, NULL)
                        : NULL;

    return typed != NULL ? typed : json_incref(value);
}

json_t *
fl_document_read_params(const json_t *operation, json_t *given, GError **error)
{
    g_autoptr(json_t) params = json_object();
    const char *name = NULL;
    json_t *value = NULL;
    json_t *parameter = NULL;
    gsize i = 0;

    json_object_foreach (given, name, value) {
        const json_t *schema = json_object_get(find_parameter(operation, name), "schema");

        if (schema == NULL) {
            fl_fail(error, FL_ERROR_INVALID, "this route has no parameter \"%s\"", name);
            return NULL;
        }
        if (json_is_null(value) || g_strcmp0(json_string_value(value), "") == 0)
            continue;
        fl_json_set(params, name, dup_typed(schema, value));
        if (!check_value(schema, name, json_object_get(params, name), error))
            return NULL;
    }
    json_array_foreach (json_object_get(operation, "parameters"), i, parameter) {
        name = fl_json_get_string(parameter, "name");
        if (json_object_get(params, name) != NULL || find_parameter(operation, name) == NULL)
            continue;
        if (fl_json_get_boolean(parameter, "required")) {
            fl_fail(error, FL_ERROR_INVALID, "the parameter \"%s\" is required", name);
            return NULL;
        }
        value = json_object_get(json_object_get(parameter, "schema"), "default");
        json_object_set_new(params, name, json_copy(value));
    }
    return g_steal_pointer(&params);
}

json_t *
fl_document_get_body_schema(const json_t *operation)
{
    json_t *content = json_object_get(json_object_get(operation, "requestBody"), "content");

    return json_object_get(json_object_get(content, "application/json"), "schema");
}

/* Only a list of texts with a stated longest length is looked into. */
static gboolean
check_texts(const json_t *schema, const char *name, const json_t *list, GError **error)
{
    gint64 least = get_bound(schema, "minItems", 0);
    gint64 most = get_bound(schema, "maxItems", 0);
    gint64 size = (gint64)json_array_size(list);

    if (most > 0 && (size < least || size > most))
        return fl_fail(error, FL_ERROR_INVALID, "\"%s\" must have from %d to %d items", name,
                       (int)least, (int)most);
    for (gint64 i = 0; most > 0 && i < size; i++) {
        if (!check_value(json_object_get(schema, "items"), name, json_array_get(list, i), error))
            return FALSE;
    }
    return TRUE;
}

/* The variants of a body differ in their constant "kind". */
static gboolean
check_variant(const json_t *variants, json_t *body, GError **error)
{
    g_autoptr(json_t) kinds = json_array();
    json_t *variant = NULL;
    gsize i = 0;

    json_array_foreach (variants, i, variant) {
        json_t *kind = json_object_get(
            json_object_get(json_object_get(variant, "properties"), "kind"), "const");

        if (json_equal(kind, json_object_get(body, "kind")))
            return fl_document_check_body(variant, body, error);
        json_array_append_new(kinds, json_copy(kind));
    }
    return check_choice(kinds, "kind", NULL, error);
}

gboolean
fl_document_check_body(const json_t *schema, json_t *body, GError **error)
{
    const char *name = NULL;
    json_t *value = NULL;
    gsize i = 0;

    if (!json_is_object(body))
        return fl_fail(error, FL_ERROR_INVALID, "the body must be a JSON object");
    if (json_object_get(schema, "oneOf") != NULL)
        return check_variant(json_object_get(schema, "oneOf"), body, error);
    json_array_foreach (json_object_get(schema, "required"), i, value) {
        if (json_object_get(body, json_string_value(value)) == NULL)
            return fl_fail(error, FL_ERROR_INVALID, "the field \"%s\" is required",
                           json_string_value(value));
    }
    json_object_foreach (body, name, value) {
        const json_t *field = json_object_get(json_object_get(schema, "properties"), name);

        if (field == NULL)
            return fl_fail(error, FL_ERROR_INVALID, "this body has no field \"%s\"", name);
        if (json_object_get(field, "oneOf") != NULL
                ? !check_variant(json_object_get(field, "oneOf"), value, error)
                : !check_value(field, name, value, error) ||
                      !check_texts(field, name, value, error))
            return FALSE;
    }
    return TRUE;
}
