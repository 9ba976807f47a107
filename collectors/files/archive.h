/* zip and tar archives and gz, zst, xz and bz2 files, read as a stream and never put on disk. */
#pragma once
#include "collectors/files/collect.h"
#include "collectors/files/formats.h"

#define FL_ARCHIVE_SIZE_LIMIT ((gint64)16 << 30) /* unpacked, in all */
/* Beyond FL_ARCHIVE_FREE_SIZE, it may unpack to this many times its own size. */
#define FL_ARCHIVE_RATIO_LIMIT 200
#define FL_ARCHIVE_FREE_SIZE ((gint64)256 << 20)
#define FL_ARCHIVE_MEMBER_LIMIT 500000 /* a whole build tree fits */
#define FL_ARCHIVE_DEPTH_LIMIT 3       /* a compressed log, in a tar file, in a CI's zip */

/* Delivers the results among the members, as fl_collect_fd() says. */
gboolean fl_archive_collect(const FlCollect *collect, FlInput *input, GError **error);
