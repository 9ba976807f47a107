#include "schema/read/call.h"

void
fl_json_set(json_t *object, const char *key, json_t *value)
{
    json_object_set_new(object, key, value != NULL ? value : json_null());
}

json_t *
fl_json_id(gint64 value)
{
    return value != 0 ? json_integer(value) : json_null();
}

const char *
fl_call_get_string(const FlCall *self, const char *name)
{
    return fl_json_get_string(self->params, name);
}

gint64
fl_call_get_integer(const FlCall *self, const char *name)
{
    return fl_json_get_integer(self->params, name);
}

gboolean
fl_call_get_boolean(const FlCall *self, const char *name)
{
    return fl_json_get_boolean(self->params, name);
}

gint64
fl_call_get_ceiling(const FlCall *self, guint index)
{
    return self->resumed ? self->cursor[index] : G_MAXINT64;
}

json_t *
fl_call_make_page(const FlCall *self, json_t *rows)
{
    json_t *next = NULL;
    json_t *row = NULL;
    gsize i = 0;

    if (json_array_remove(rows, self->limit) == 0) {
        next = json_incref(json_object_get(json_array_get(rows, self->limit - 1), "cursor"));
        if (next == NULL)
            next = json_sprintf("%" G_GINT64_FORMAT, self->cursor[0] + self->limit);
    }
    json_array_foreach (rows, i, row)
        json_object_del(row, "cursor");
    return json_pack("{s:o, s:o?}", "items", rows, "next", next);
}

gint64
fl_call_get_reach(const FlCall *self)
{
    return CLAMP(self->cursor[0], 0, G_MAXINT) + self->limit + 1;
}

json_t *
fl_call_cut_page(const FlCall *self, const json_t *all)
{
    gint64 total = (gint64)json_array_size(all);
    json_t *rows = json_array();

    for (gint64 i = MAX(self->cursor[0], 0); i < total && i <= self->cursor[0] + self->limit; i++)
        json_array_append(rows, json_array_get(all, i));

    json_t *page = fl_call_make_page(self, rows);

    fl_json_set(page, "total", json_integer(total));
    return page;
}

void
fl_json_add(json_t *object, const char *key, gint64 amount)
{
    fl_json_set(object, key, json_integer(fl_json_get_integer(object, key) + amount));
}

gboolean
fl_json_holds(const json_t *array, const char *text)
{
    for (gsize i = 0; i < json_array_size(array); i++) {
        if (g_strcmp0(json_string_value(json_array_get(array, i)), text) == 0)
            return TRUE;
    }
    return FALSE;
}
