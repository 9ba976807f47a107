/* SQLite opens files only by name, so the copy goes through a VFS that stands for one descriptor.
 */
#include "schema/db/copy.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "schema/db/store-private.h"
#include "schema/records/error.h"

typedef struct {
    sqlite3_vfs vfs;
    int fd;
    int failure; /* errno */
} Target;

typedef struct {
    sqlite3_file file;
    Target *target;
    int fd;
} File;

static int
get_fd(sqlite3_file *file)
{
    return ((File *)file)->fd;
}

static int
fail(sqlite3_file *file)
{
    ((File *)file)->target->failure = errno;
    return SQLITE_IOERR;
}

static int
read_file(sqlite3_file *file, void *bytes, int size, sqlite3_int64 offset)
{
    ssize_t count = pread(get_fd(file), bytes, size, offset);

    if (count < 0)
        return fail(file);
    memset((char *)bytes + count, 0, size - count);
    return count < size ? SQLITE_IOERR_SHORT_READ : SQLITE_OK;
}

static int
write_file(sqlite3_file *file, const void *bytes, int size, sqlite3_int64 offset)
{
    for (ssize_t done = 0, count = 0; done < size; done += count) {
        count = pwrite(get_fd(file), (const char *)bytes + done, size - done, offset + done);
        if (count < 0)
            return fail(file);
    }
    return SQLITE_OK;
}

static int
truncate_file(sqlite3_file *file, sqlite3_int64 size)
{
    return ftruncate(get_fd(file), size) == 0 ? SQLITE_OK : fail(file);
}

static int
measure_file(sqlite3_file *file, sqlite3_int64 *size)
{
    struct stat status;

    if (fstat(get_fd(file), &status) != 0)
        return fail(file);
    *size = status.st_size;
    return SQLITE_OK;
}

static int
close_file(sqlite3_file *file)
{
    if (get_fd(file) != ((File *)file)->target->fd)
        close(get_fd(file));
    return SQLITE_OK;
}

static int
claim_nothing(sqlite3_file *file)
{
    return 0;
}

static int
ignore_level(sqlite3_file *file, int level)
{
    return SQLITE_OK;
}

static int
refuse_control(sqlite3_file *file, int operation, void *argument)
{
    return SQLITE_NOTFOUND;
}

static int
open_file(sqlite3_vfs *vfs, const char *name, sqlite3_file *file, int flags, int *granted)
{
    static const sqlite3_io_methods methods = {
        .iVersion = 1,
        .xClose = close_file,
        .xRead = read_file,
        .xWrite = write_file,
        .xTruncate = truncate_file,
        .xSync = ignore_level,
        .xFileSize = measure_file,
        .xLock = ignore_level,
        .xUnlock = ignore_level,
        .xFileControl = refuse_control,
        .xSectorSize = claim_nothing,
        .xDeviceCharacteristics = claim_nothing,
    };

    Target *target = (Target *)vfs;
    /* The other file is the journal, which for an empty database is only a header. */
    int fd = flags & SQLITE_OPEN_MAIN_DB ? target->fd : memfd_create("journal", MFD_CLOEXEC);

    *(File *)file = (File){{fd >= 0 ? &methods : NULL}, target, fd};
    if (granted != NULL)
        *granted = flags;
    return fd >= 0 ? SQLITE_OK : fail(file);
}

static int
find_no_file(sqlite3_vfs *vfs, const char *name, int flags, int *found)
{
    *found = FALSE;
    return SQLITE_OK;
}

static int
delete_no_file(sqlite3_vfs *vfs, const char *name, int sync)
{
    return SQLITE_OK;
}

gboolean
fl_store_copy(FlStore *store, int fd, GError **error)
{
    Target target = {*sqlite3_vfs_find(NULL), fd, 0};

    target.vfs.zName = "copy";
    target.vfs.xOpen = open_file;
    target.vfs.xAccess = find_no_file;
    target.vfs.xDelete = delete_no_file;
    sqlite3_vfs_register(&target.vfs, FALSE);

    /* Not as a query, which would keep the writers' turn all the while. */
    int code = sqlite3_exec(store->db, "VACUUM INTO 'file:/copy?vfs=copy'", NULL, NULL, NULL);

    sqlite3_vfs_unregister(&target.vfs);
    if (target.failure != 0)
        return fl_fail(error, FL_ERROR_STORAGE, "%s",
                       target.failure == ENOSPC ? "the disk is full" : g_strerror(target.failure));
    if (code != SQLITE_OK)
        fl_store_note_error(store);
    return fl_store_check(store, error);
}
