#include "classifiers/suspects/kinship.h"

/* A change in a few numbers: its revert has the same paths and the opposite balance. */
typedef struct {
    guint64 paths;
    guint64 balance; /* added lines count up, removed ones down */
} Shape;

static void
kinship_clear(gpointer data)
{
    g_clear_pointer(&((FlKinship *)data)->merged, g_array_unref);
}

static void
find_merged(const FlPatch *patch, GHashTable *indices, GArray *all, guint index)
{
    static const char header[] = "\ncommit ";
    FlKinship *self = &g_array_index(all, FlKinship, index);

    for (const char *at = strstr(patch->message, header); at != NULL; at = strstr(at, header)) {
        g_autofree char *hash = NULL;
        guint inner = 0;

        at += strlen(header);
        hash = g_strndup(at, strcspn(at, "\n"));
        inner = GPOINTER_TO_UINT(g_hash_table_lookup(indices, hash));
        if (inner-- == 0 || inner == index)
            continue;
        if (self->merged == NULL)
            self->merged = g_array_new(FALSE, FALSE, sizeof(guint));
        g_array_append_val(self->merged, inner);
    }
}

static guint64
hash_line(const char *line, gsize length)
{
    guint64 hash = 1;

    for (gsize i = 0; i < length; i++)
        hash = (hash ^ (hash >> 29) ^ (guchar)line[i]) * 0x9E3779B97F4A7C15ULL;
    return hash;
}

static Shape
get_shape(const FlPatch *patch)
{
    Shape shape = {0};

    for (char **path = patch->paths; *path != NULL; path++)
        shape.paths += hash_line(*path, strlen(*path));
    for (const char *line = patch->diff; *line != '\0'; line += *line == '\n') {
        gsize length = strcspn(line, "\n");

        if (*line == '+')
            shape.balance += hash_line(line + 1, length - 1);
        else if (*line == '-')
            shape.balance -= hash_line(line + 1, length - 1);
        line += length;
    }
    return shape;
}

static gboolean
says_it_reverts(const FlPatch *revert, const FlPatch *original)
{
    g_autofree char *by_hash = g_strdup_printf("This reverts commit %s", original->hash);
    g_autofree char *by_subject = g_strdup_printf(
        "Revert \"%.*s\"", (int)strcspn(original->message, "\n"), original->message);

    return strstr(revert->message, by_hash) != NULL ||
           g_str_has_prefix(revert->message, by_subject);
}

/* The diffs decide, since a "revert" may be partial. The message does only where there are none. */
static gboolean
cancel_out(const FlPatch *a, Shape a_shape, const FlPatch *b, Shape b_shape)
{
    if (a_shape.paths != b_shape.paths || a_shape.balance + b_shape.balance != 0)
        return FALSE;
    return a_shape.balance != 0 || says_it_reverts(a, b) || says_it_reverts(b, a);
}

/* From the oldest on, so that of a change, its revert and its return, the return is left. */
static void
find_reverts(GPtrArray *patches, GArray *all)
{
    g_autofree Shape *shapes = g_new(Shape, patches->len);
    FlKinship *kin = &g_array_index(all, FlKinship, 0);

    for (guint i = 0; i < patches->len; i++)
        shapes[i] = get_shape(patches->pdata[i]);
    for (int old = (int)patches->len - 1; old > 0; old--)
        for (int new = old - 1; new >= 0 && kin[old].undone < 0 && kin[old].merged == NULL; new --)
            if (kin[new].undone < 0 && kin[new].merged == NULL &&
                cancel_out(patches->pdata[old], shapes[old], patches->pdata[new], shapes[new])) {
                kin[old].undone = new;
                kin[new].undone = old;
            }
}

GArray *
fl_kinship_find(GPtrArray *patches)
{
    g_autoptr(GHashTable) indices = g_hash_table_new(g_str_hash, g_str_equal);
    GArray *all = g_array_new(FALSE, FALSE, sizeof(FlKinship));

    g_array_set_clear_func(all, kinship_clear);
    for (guint i = 0; i < patches->len; i++) {
        FlKinship none = {.undone = -1};

        g_array_append_val(all, none);
        g_hash_table_insert(indices, ((FlPatch *)patches->pdata[i])->hash, GUINT_TO_POINTER(i + 1));
    }
    for (guint i = 0; i < patches->len; i++)
        find_merged(patches->pdata[i], indices, all, i);
    if (patches->len > 1)
        find_reverts(patches, all);
    return all;
}
