#include "collectors/files/files.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "collectors/ctest/ctest.h"
#include "schema/records/error.h"

FlDefaults *
fl_defaults_new(char **environment, const char *checkout)
{
    return NULL;
}

void
fl_defaults_free(FlDefaults *self)
{
}

gboolean
fl_collect_fd(const FlCollect *self, int fd, const char *name, GError **error)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func((GDestroyNotify)fl_part_free);
    FlSource source;

    if (!fl_source_init_fd(&source, &fd, error))
        return FALSE;
    if (source.head[0] != '<')
        return fl_fail(error, FL_ERROR_UNKNOWN_FORMAT, "a file of unknown kind");
    if (!fl_ctest_read(&source, parts, error))
        return FALSE;
    while (parts->len > 0) {
        FlPart *part = g_ptr_array_steal_index(parts, 0);

        part->site = part->site != NULL ? part->site : g_strdup("unknown");
        part->name = part->name != NULL ? part->name : g_strdup("default");
        if (!self->on_part(part, self->data, error))
            return FALSE;
    }
    return TRUE;
}

static void
walk(const char *path, GPtrArray *files)
{
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);

    for (const char *name; folder != NULL && (name = g_dir_read_name(folder)) != NULL;) {
        g_autofree char *child = g_build_filename(path, name, NULL);

        if (g_str_has_suffix(name, ".xml"))
            g_ptr_array_add(files, g_steal_pointer(&child));
        else
            walk(child, files);
    }
}

GPtrArray *
fl_collect_list(const char *path, GError **error)
{
    GPtrArray *files = g_ptr_array_new_with_free_func(g_free);

    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        walk(path, files);
    else
        g_ptr_array_add(files, g_strdup(path));
    return files;
}

gboolean
fl_collect_path(const FlCollect *self, const char *path)
{
    g_autoptr(GPtrArray) files = fl_collect_list(path, NULL);
    gboolean good = TRUE;

    for (guint i = 0; i < files->len; i++) {
        g_autoptr(GError) error = NULL;
        int fd = open(files->pdata[i], O_RDONLY | O_CLOEXEC);

        if (!fl_collect_fd(self, fd, files->pdata[i], &error)) {
            self->on_problem(files->pdata[i], error, self->data);
            good = FALSE;
        }
        close(fd);
    }
    return good;
}
