#include "daemon/system/folder.h"

#include <errno.h>
#include <ftw.h>
#include <glib.h>
#include <stdio.h>

static int
remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    return remove(path);
}

void
fl_remove_folder(const char *path)
{
    if (nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS) != 0 && errno != ENOENT)
        g_message("cannot remove %s: %s", path, g_strerror(errno));
}
