#include "daemon/triage/undo.h"

#include "schema/records/error.h"

static const char *const kinds[] = {"owner",   "issue", "note",  "known", "mute",
                                    "culprit", "merge", "split", NULL};
/* Each of these takes the place of the one before it, which would hold again if only the last
 * were undone. */
static const char *const replacing[] = {"owner", "issue", "known", "mute", NULL};

static gboolean
undo(FlBackend *backend, gint64 id, json_t *verdicts, GError **error)
{
    g_autofree char *path = g_strdup_printf("/verdicts/%" G_GINT64_FORMAT, id);
    json_t *verdict = fl_backend_delete(backend, path, error);

    return verdict != NULL && json_array_append_new(verdicts, verdict) == 0;
}

/* A number that was mistyped must not undo what somebody decided of another cause. */
static gboolean
undo_number(FlBackend *backend, const json_t *causes, gint64 id, json_t *verdicts, GError **error)
{
    gboolean listed = json_array_size(causes) == 0;

    for (gsize i = 0; i < json_array_size(causes); i++) {
        const json_t *own = json_object_get(json_array_get(causes, i), "verdicts");

        for (gsize j = 0; j < json_array_size(own); j++)
            listed |= fl_json_get_integer(json_array_get(own, j), "id") == id;
    }
    if (!listed)
        return fl_fail(error, FL_ERROR_NOT_FOUND,
                       "verdict %" G_GINT64_FORMAT " is not about that cause", id);
    return undo(backend, id, verdicts, error);
}

/* Adds to IDS those of CAUSE's verdicts, which are listed newest first, that KIND stands for. */
static void
choose(const json_t *cause, const char *kind, GArray *ids)
{
    const json_t *own = json_object_get(cause, "verdicts");

    for (gsize i = 0; i < json_array_size(own); i++) {
        const json_t *verdict = json_array_get(own, i);
        gint64 id = fl_json_get_integer(verdict, "id");

        if (fl_json_get(verdict, "undone_time") != NULL ||
            (*kind != '\0' && g_strcmp0(fl_json_get_string(verdict, "kind"), kind) != 0))
            continue;
        g_array_append_val(ids, id);
        if (!g_strv_contains(replacing, kind))
            return;
    }
}

gboolean
fl_triage_undo(FlBackend *backend, const json_t *causes, const char *which, json_t *verdicts,
               GError **error)
{
    g_autofree char *kind = g_ascii_strdown(which, -1);
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(gint64));
    gint64 id = 0;

    if (g_ascii_string_to_signed(which, 10, 1, G_MAXINT64, &id, NULL))
        return undo_number(backend, causes, id, verdicts, error);
    if (json_array_size(causes) == 0 || (*kind != '\0' && !g_strv_contains(kinds, kind))) {
        g_autofree char *known = g_strjoinv(", ", (GStrv)kinds);

        return fl_fail(
            error, FL_ERROR_USAGE,
            "--undo takes a verdict's number; or, after a cause's id, nothing or one of %s", known);
    }
    for (gsize i = 0; i < json_array_size(causes); i++)
        choose(json_array_get(causes, i), kind, ids);
    for (guint i = 0; i < ids->len; i++) {
        if (!undo(backend, g_array_index(ids, gint64, i), verdicts, error))
            return FALSE;
    }
    return ids->len > 0 || fl_fail(error, FL_ERROR_NOT_FOUND, "there is no such verdict to undo");
}
