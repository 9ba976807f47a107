/* Patterns for the paths of a repository, and for names. */
#pragma once
#include <glib.h>

typedef enum {
    /* As in .gitignore, but with no ranges: a slash before the end ties it to the root, and a
     * folder's name stands for all that it holds. */
    FL_GLOB_GITHUB,
    /* Only a first slash ties it to the root, and only a last one makes it a folder. */
    FL_GLOB_GITLAB,
} FlGlobDialect;

/* PATTERN as a list of steps, for fl_path_glob_matches(). */
GStrv fl_path_glob_new(const char *pattern, FlGlobDialect dialect);
/* NAMES is a path from the root, split at its slashes. */
gboolean fl_path_glob_matches(char *const *glob, char *const *names);

/* Letter case is ignored, and a name with brackets in it matches itself. TEXT may be NULL. */
gboolean fl_name_glob_matches(const char *glob, const char *text);
/* The same for a configuration, by NAME or by SITE/NAME. */
gboolean fl_configuration_glob_matches(const char *glob, const char *site, const char *name);
