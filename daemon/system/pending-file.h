/* A file that gets its name only once it is whole and on disk. Until then, however the process
 * ends, it leaves nothing behind. One at a time, in a process that has started no threads. */
#pragma once
#include <glib.h>

typedef struct FlPendingFile FlPendingFile;

/* An empty file, for its owner only, that is to become PATH. */
FlPendingFile *fl_pending_file_new(const char *path, GError **error);
void fl_pending_file_free(FlPendingFile *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlPendingFile, fl_pending_file_free)

int fl_pending_file_get_fd(const FlPendingFile *self);

/* Puts it in the place of whatever PATH was. */
gboolean fl_pending_file_publish(FlPendingFile *self, GError **error);
