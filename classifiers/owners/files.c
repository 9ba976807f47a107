#include "classifiers/owners/files.h"

#include <string.h>

#include "classifiers/log/pattern.h"

/* Further out, a frame is only a caller of what went wrong. */
#define MOST_FRAMES 8

/* What follows "/.../", where CTest has shortened a path, is a relative one. */
static char *
dup_normal(const char *path)
{
    g_auto(GStrv) parts = g_strsplit_set(path, "/\\", -1);
    g_autoptr(GPtrArray) names = g_ptr_array_new();

    for (char **part = parts; *part != NULL; part++) {
        if (g_str_equal(*part, "..."))
            g_ptr_array_set_size(names, 0);
        else if (g_str_equal(*part, ".."))
            g_ptr_array_set_size(names, (int)MAX(names->len, 1) - 1);
        else if (!g_str_equal(*part, ".") && (**part != '\0' || part == parts))
            g_ptr_array_add(names, *part);
    }
    g_ptr_array_add(names, NULL);
    return g_strjoinv("/", (char **)names->pdata);
}

static void
add_file(GStrvBuilder *files, const char *path)
{
    static FlPattern system = {
        "^/usr/(?:local/)?(?:include|lib\\w*)/|/include/c\\+\\+/"
        "|/(?:site|dist)-packages/|/lib/python\\d|\\.(?:so[.\\d]*|dll|dylib)$"};
    g_autofree char *normal = path != NULL ? dup_normal(path) : NULL;

    if (normal != NULL && *normal != '\0' && !fl_pattern_match(&system, normal, NULL))
        g_strv_builder_add(files, normal);
}

GStrv
fl_finding_dup_files(const FlFinding *finding)
{
    static FlPattern place = {"(?<![\\w./\\\\+@-])(?<file>[\\w./\\\\+@-]+\\.[A-Za-z]\\w*)"
                              "(?::\\d|\\(\\d+[,)]|\"?,? line \\d)"};
    g_autoptr(GStrvBuilder) files = g_strv_builder_new();
    FlMatch match;
    g_autofree char *mentioned =
        finding->text != NULL && fl_pattern_match(&place, finding->text, &match)
            ? fl_match_dup(&match, "file")
            : NULL;

    add_file(files, finding->file ?: mentioned);
    for (guint i = 0, own = 0; i < finding->frames->len && own < MOST_FRAMES; i++) {
        const FlFrame *frame = finding->frames->pdata[i];

        own += frame->own;
        add_file(files, frame->own ? frame->file : NULL);
    }
    return g_strv_builder_end(files);
}

static gboolean
ends_in(const char *path, const char *end)
{
    return g_str_has_suffix(path, end) &&
           (strlen(path) == strlen(end) || path[strlen(path) - strlen(end) - 1] == '/');
}

/* How much of LOGGED speaks for the file at PATH in REPO; 0 if it is another. A path that is
 * relative may start anywhere in the repository, though most often at its root. */
static gsize
weigh(const char *logged, const char *repo, const char *path)
{
    g_autofree char *within = g_strconcat(repo, "/", path, NULL);

    if (ends_in(logged, path))
        return 2 * strlen(path) + (strchr(logged, '/') != NULL) + ends_in(logged, within);
    return ends_in(path, logged) ? 2 * strlen(logged) : 0;
}

json_t *
fl_files_find(const json_t *namesakes, const char *logged)
{
    json_t *best = NULL;
    gsize most = 0;

    for (gsize i = 0; i < json_array_size(namesakes); i++) {
        json_t *file = json_array_get(namesakes, i);
        gsize weight =
            weigh(logged, fl_json_get_string(file, "repo"), fl_json_get_string(file, "path"));

        if (weight >= most)
            best = weight > most ? file : NULL;
        most = MAX(most, weight);
    }
    return best;
}
