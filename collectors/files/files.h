/* Files, folders and archives into parts. A file's format is told by its content.
 * Any number of threads may use one FlCollect, if its callbacks allow that. */
#pragma once
#include "collectors/files/collect.h"

/* Lends SELF what its defaults say of the file FD, which is about to be sent elsewhere: it is read
 * from its start, and lent only what it would take if it were stored here. The strings that SELF
 * gains may belong to STRINGS. */
void fl_collect_lend_to_file(FlCollect *self, int fd, const char *name, GStringChunk *strings);

/* Reads FD from where it stands, and delivers its parts once all of it has parsed. Done.xml and
 * Project.xml deliver nothing. NAME is only a hint, and ERROR's message does not repeat it.
 *
 * Fails with FL_ERROR_UNKNOWN_FORMAT, FL_ERROR_INVALID (malformed or cut off), FL_ERROR_LIMIT,
 * FL_ERROR_STORAGE, or the error of on_part. An archive with a bad member delivers the others and
 * then fails. Does not call on_problem. */
gboolean fl_collect_fd(const FlCollect *self, int fd, const char *name, GError **error);

/* The same for bytes in memory. */
gboolean fl_collect_bytes(const FlCollect *self, const char *bytes, gsize size, const char *name,
                          GError **error);

/* The files (of char *) to read for PATH: itself if it is a file or "-"; for a folder, those in it
 * that hold results, each run once, the newest first. Fails if there are none. */
GPtrArray *fl_collect_list(const char *path, GError **error);

/* Reads PATH: a file, a folder, or "-" for standard input. Gives each bad file to on_problem and
 * carries on; returns FALSE if there was one. */
gboolean fl_collect_path(const FlCollect *self, const char *path);
