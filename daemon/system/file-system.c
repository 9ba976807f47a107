#include "daemon/system/file-system.h"

#include <linux/magic.h>
#include <mntent.h>
#include <stdio.h>
#include <string.h>
#include <sys/vfs.h>

#define FUSE_MAGIC 0x65735546

static guint32
get_magic(const char *path)
{
    struct statfs status;

    return statfs(path, &status) == 0 ? (guint32)status.f_type : 0;
}

static gboolean
is_within(const char *path, const char *folder)
{
    return g_str_has_prefix(path, folder) &&
           (strcmp(folder, "/") == 0 || strchr("/", path[strlen(folder)]) != NULL);
}

/* FUSE has one number for local and remote systems alike. The table of mounts tells them apart. */
static const char *
name_fuse_network(const char *path)
{
    static const char *const remote[] = {
        "fuse.sshfs",  "fuse.glusterfs", "fuse.ceph-fuse", "fuse.daos",    "fuse.juicefs",
        "fuse.rclone", "fuse.s3fs",      "fuse.gcsfuse",   "fuse.quobyte", NULL,
    };
    FILE *table = setmntent("/proc/self/mounts", "re");
    const char *name = NULL;

    if (table == NULL)
        return NULL;
    /* A later mount covers an earlier one. */
    for (const struct mntent *mount = NULL; (mount = getmntent(table)) != NULL;) {
        const char *const *type = remote;

        while (*type != NULL && strcmp(*type, mount->mnt_type) != 0)
            type++;
        if (is_within(path, mount->mnt_dir))
            name = *type;
    }
    endmntent(table);
    return name;
}

const char *
fl_file_system_name_network(const char *path)
{
    static const struct {
        guint32 magic;
        const char *name;
    } systems[] = {
        {0x6969, "NFS"},        {0x0bd00bd0, "Lustre"}, {0x47504653, "GPFS"},
        {0x19830326, "BeeGFS"}, {0xff534d42, "CIFS"},   {0xfe534d42, "SMB"},
        {0x517b, "SMB"},        {0x00c36400, "CephFS"}, {0x5346414f, "AFS"},
        {0x6b414653, "AFS"},    {0xaad7aaea, "PanFS"},  {0x20030528, "OrangeFS"},
        {0x01161970, "GFS2"},   {0x7461636f, "OCFS2"},  {0xbeefdead, "StorNext"},
        {0x01021997, "9P"},     {0x18031977, "WekaFS"},
    };
    guint32 magic = get_magic(path);

    for (gsize i = 0; i < G_N_ELEMENTS(systems); i++) {
        if (magic == systems[i].magic)
            return systems[i].name;
    }
    return magic == FUSE_MAGIC ? name_fuse_network(path) : NULL;
}

gboolean
fl_file_system_is_memory(const char *path)
{
    guint32 magic = get_magic(path);

    return magic == TMPFS_MAGIC || magic == RAMFS_MAGIC;
}
