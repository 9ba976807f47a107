/* GitLab's timestamped logs: "2026-01-31T10:00:00.123456Z 01O text". The runner breaks a line that
 * is written in pieces. A "+" in place of the last space continues the line before it of the same
 * stream, here 01O. */
#pragma once
#include <glib.h>

/* LINE has no newline, and may be changed. */
typedef gboolean (*FlJoinedFunc)(GString *line, gpointer data, GError **error);

typedef struct FlJoiner FlJoiner;

/* FUNC gets every line, in order, with what continues it. Of a continuation that was moved, only a
 * husk is left: its timestamp and stream. So every line keeps its number. */
FlJoiner *fl_joiner_new(FlJoinedFunc func, gpointer data);
void fl_joiner_free(FlJoiner *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlJoiner, fl_joiner_free)

gboolean fl_joiner_add(FlJoiner *self, const char *line, gsize size, GError **error);
gboolean fl_joiner_finish(FlJoiner *self, GError **error);

/* The same for a whole log. One that is not GitLab's is not copied. */
GBytes *fl_gitlab_join(GBytes *log);

/* The size of the husk that TEXT begins with, up to its newline; 0 if that line is none. */
gsize fl_gitlab_measure_husk(const char *text, gsize size);
