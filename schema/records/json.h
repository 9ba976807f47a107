/* jansson, with automatic cleanup: g_autoptr(json_t). */
#pragma once
#include <glib.h>
#include <jansson.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* A member of OBJECT; NULL, 0 or FALSE if it is absent or of another type. */
static inline const char *
fl_json_get_string(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static inline gint64
fl_json_get_integer(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

static inline gboolean
fl_json_get_boolean(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

/* A member of OBJECT; NULL if it is absent or null. */
static inline json_t *
fl_json_get(const json_t *object, const char *key)
{
    json_t *value = json_object_get(object, key);

    return json_is_null(value) ? NULL : value;
}
