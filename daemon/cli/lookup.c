#include "daemon/cli/lookup.h"

#include "schema/records/error.h"

#define SHOWN_MATCHES 8

/* Adds the ids that start with PREFIX, in the project named or else in any. */
static gboolean
find_ids(FlBackend *backend, const char *prefix, GPtrArray *ids, GError **error)
{
    g_autoptr(json_t) reply = fl_backend_get(backend, "/projects", NULL, error);
    g_autoptr(json_t) params = json_pack("{s:s, s:s}", "state", "all", "q", prefix);
    json_t *project = NULL;
    gsize i = 0;

    json_array_foreach (json_object_get(reply, "items"), i, project) {
        const char *name = fl_json_get_string(project, "name");

        if (backend->project != NULL && g_strcmp0(name, backend->project) != 0)
            continue;

        g_autofree char *path = g_strconcat("/projects/", name, "/causes", NULL);
        g_autoptr(json_t) causes = fl_backend_get_items(backend, path, params, error);

        if (causes == NULL)
            return FALSE;
        for (gsize j = 0; j < json_array_size(causes); j++) {
            const char *id = fl_json_get_string(json_array_get(causes, j), "id");

            if (id != NULL && g_str_has_prefix(id, prefix))
                g_ptr_array_add(ids, g_strdup(id));
        }
    }
    return reply != NULL;
}

static char *
dup_whole_id(FlBackend *backend, const char *prefix, GError **error)
{
    g_autoptr(GPtrArray) ids = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) list = g_string_new(NULL);

    if (!find_ids(backend, prefix, ids, error))
        return NULL;
    if (ids->len == 1)
        return g_ptr_array_steal_index(ids, 0);
    for (guint i = 0; i < MIN(ids->len, SHOWN_MATCHES); i++)
        g_string_append_printf(list, " %s", (char *)ids->pdata[i]);
    if (ids->len == 0)
        fl_fail(error, FL_ERROR_NOT_FOUND,
                "no cause that you may read has an id that starts with %s", prefix);
    else
        fl_fail(error, FL_ERROR_INVALID, "%u ids start with %s:%s%s", ids->len, prefix, list->str,
                ids->len > SHOWN_MATCHES ? " ..." : "");
    return NULL;
}

static json_t *
get_cause(FlBackend *backend, const char *id, GError **error)
{
    g_autofree char *path = g_strconcat("/causes/", id, NULL);

    return fl_backend_get(backend, path, NULL, error);
}

/* A whole id comes first, since one that a merge retired is in no list. */
json_t *
fl_lookup_cause(FlBackend *backend, const char *typed, GError **error)
{
    g_autofree char *prefix = g_strstrip(g_ascii_strdown(typed, -1));
    g_autoptr(GError) problem = NULL;

    if (!g_regex_match_simple("^[0-9a-z]{1,64}$", prefix, G_REGEX_RAW, 0)) {
        fl_fail(error, FL_ERROR_USAGE, "a cause's id has only letters and digits");
        return NULL;
    }

    json_t *cause = get_cause(backend, prefix, &problem);

    if (cause != NULL)
        return cause;
    if (!g_error_matches(problem, FL_ERROR, FL_ERROR_NOT_FOUND) &&
        !(g_error_matches(problem, FL_ERROR, FL_ERROR_DENIED) && backend->token == NULL)) {
        g_propagate_error(error, g_steal_pointer(&problem));
        return NULL;
    }

    g_autofree char *id = dup_whole_id(backend, prefix, error);

    return id != NULL ? get_cause(backend, id, error) : NULL;
}
