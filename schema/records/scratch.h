/* Room on disk for what is too large to hold in memory. */
#pragma once
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "schema/records/error.h"

/* An open file with no name, which is gone once it is closed; or -1. FOLDER is the system's
 * temporary one if it is NULL. */
static inline int
fl_open_scratch_file(const char *folder, GError **error)
{
    g_autofree char *path = g_build_filename(folder ?: g_get_tmp_dir(), ".faultline-XXXXXX", NULL);
    int fd = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);

    if (fd < 0)
        fl_fail(error, FL_ERROR_STORAGE, "cannot make a file in %s: %s", folder ?: g_get_tmp_dir(),
                g_strerror(errno));
    else
        unlink(path);
    return fd;
}
