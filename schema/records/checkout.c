#include "schema/records/checkout.h"

#include <string.h>

/* More files than a project has. Those after them only repeat where the checkout is. */
#define MAX_PATHS 100000
#define MAX_PATH_BYTES 1000

struct FlCheckout {
    GHashTable *names; /* resolved */
    GHashTable *paths; /* as they were printed */
};

FlCheckout *
fl_checkout_new(void)
{
    FlCheckout self = {g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                       g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};

    return g_memdup2(&self, sizeof self);
}

void
fl_checkout_free(FlCheckout *self)
{
    g_hash_table_unref(self->names);
    g_hash_table_unref(self->paths);
    g_free(self);
}

gboolean
fl_path_is_whole(const char *path)
{
    if ((g_ascii_isalpha(path[0]) && path[1] == ':') || (path[0] == '.' && path[1] == '.'))
        path += 2;
    return *path == '/' || *path == '\\';
}

char *
fl_path_dup_resolved(const char *path, gsize length)
{
    g_autoptr(GString) slashed = g_string_append_len(g_string_new("/./"), path, (gssize)length);

    return g_canonicalize_filename(g_strdelimit(slashed->str, "\\", '/'), NULL);
}

static gboolean
has_room(GHashTable *set, gsize length)
{
    return length > 0 && length <= MAX_PATH_BYTES && g_hash_table_size(set) < MAX_PATHS;
}

void
fl_checkout_add_name(FlCheckout *self, const char *name)
{
    if (name != NULL && !fl_path_is_whole(name) && has_room(self->names, strlen(name)))
        g_hash_table_add(self->names, fl_path_dup_resolved(name, strlen(name)));
}

/* The length of the whole path that *LINE begins with, or 0. *LINE is moved past MSBuild's number
 * for the project, and past NVHPC's quote. */
static gsize
find_path(const char **line)
{
    const char *path = *line += strspn(*line, "0123456789>\"");

    if (!fl_path_is_whole(path) || path[1] == '\0' || path[1] == '\n')
        return 0;

    const char *end = path + 2;

    while (*(end += strcspn(end, ":\"(\n")) == '(' && !g_ascii_isdigit(end[1]))
        end++;
    return *end != '\n' && *end != '\0' ? (gsize)(end - path) : 0;
}

void
fl_checkout_read_line(FlCheckout *self, const char *line)
{
    static const char *const leads[] = {"In file included ", "from "};

    line += strspn(line, " ");
    for (gsize i = 0; i < G_N_ELEMENTS(leads); i++)
        line += g_str_has_prefix(line, leads[i]) ? strlen(leads[i]) : 0;

    gsize length = find_path(&line);

    if (has_room(self->paths, length))
        g_hash_table_add(self->paths, g_strndup(line, length));
}

/* Keeps the paths that lead out of the working folder apart from the absolute ones. */
static char *
dup_anchored(const char *path, gsize length)
{
    g_autofree char *resolved = fl_path_dup_resolved(path, length);

    return g_strconcat(*path == '.' ? ".." : "", resolved, NULL);
}

/* The set of what stands before a name in a path. The build tree may be among them. */
static GHashTable *
list_roots(const FlCheckout *self)
{
    GHashTable *roots = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GHashTableIter iter;
    gpointer printed = NULL;

    g_hash_table_iter_init(&iter, self->paths);
    while (g_hash_table_size(self->names) > 0 && g_hash_table_iter_next(&iter, &printed, NULL)) {
        g_autofree char *path = dup_anchored(printed, strlen(printed));
        const char *end = strchr(path, '/');

        while (end != NULL && !g_hash_table_contains(self->names, end))
            end = strchr(end + 1, '/');
        if (end != NULL)
            g_hash_table_add(roots, g_strndup(path, end - path));
    }
    return roots;
}

/* What follows the outermost of ROOTS in PATH, which is written to; or NULL. */
static const char *
skip_root(GHashTable *roots, char *path)
{
    for (char *end = strchr(path, '/'); end != NULL; end = strchr(end + 1, '/')) {
        *end = '\0';
        if (g_hash_table_contains(roots, path))
            return end + 1;
        *end = '/';
    }
    return NULL;
}

void
fl_checkout_strip(const FlCheckout *self, GString *text)
{
    g_autoptr(GHashTable) roots = list_roots(self);

    if (g_hash_table_size(roots) == 0)
        return;

    g_autofree char *lines = g_strdup(text->str);

    g_string_truncate(text, 0);
    for (const char *line = lines, *end = NULL; *line != '\0'; line = end) {
        const char *start = line;
        gsize length = find_path(&start);
        g_autofree char *path = length > 0 ? dup_anchored(start, length) : NULL;
        const char *own = path != NULL ? skip_root(roots, path) : NULL;

        end = strchrnul(line, '\n');
        end += *end != '\0';
        if (own != NULL) {
            g_string_append(g_string_append_len(text, line, start - line), own);
            line = start + length;
        }
        g_string_append_len(text, line, end - line);
    }
}
