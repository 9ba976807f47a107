/* Files, folders and archives into parts. A file's format is told by its content.
 * Any number of threads may use one FlCollect, if its callbacks allow that. */
#pragma once
#include "schema/records/part.h"

typedef struct FlDefaults FlDefaults;

typedef struct {
    FlPartFunc on_part;
    /* NAME is a file that could not be read. ERROR's message does not repeat it. */
    void (*on_problem)(const char *name, const GError *error, gpointer data);
    gpointer data;

    /* What the user says of the run, for formats that do not. Each may be NULL or 0. */
    const char *site;
    const char *build;
    const char *revision;
    const char *group;
    const char *change_id;
    const char *url;
    gint64 time;
    /* For what neither the user nor the file says. NULL for bytes from another machine. */
    const FlDefaults *defaults;
} FlCollect;

/* What ENVIRONMENT (as from g_get_environ()) tells of a GitHub Actions, GitLab or Jenkins job, and
 * the revision of the git checkout that holds the folder CHECKOUT, which may be NULL. */
FlDefaults *fl_defaults_new(char **environment, const char *checkout);
void fl_defaults_free(FlDefaults *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlDefaults, fl_defaults_free)

/* Lends SELF what its defaults say and it lacks. */
void fl_collect_fill_defaults(FlCollect *self);

/* The same for the file FD, which is about to be sent elsewhere: it is read from its start, and
 * lent only what it would take if it were stored here. The strings that SELF gains may belong to
 * STRINGS. */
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
