/* A repository's CODEOWNERS, read as its forge reads it. */
#pragma once
#include "schema/records/json.h"

typedef struct FlCodeowners FlCodeowners;

/* FILES is an array of {place, text}: all that the repository has, where the text of one that could
 * not be read is null. WEB is its page, and TRACKER the project's {type, url}; both may be NULL.
 * Gives NULL if there are no FILES. Lines that the forge would skip are skipped. */
FlCodeowners *fl_codeowners_new(const json_t *files, const char *web, const json_t *tracker);
void fl_codeowners_free(FlCodeowners *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlCodeowners, fl_codeowners_free)

/* The one of the files that counts, such as ".github/CODEOWNERS". */
const char *fl_codeowners_get_place(const FlCodeowners *self);
gboolean fl_codeowners_is_readable(const FlCodeowners *self);

/* The owners of PATH, one a line; NULL if it has none. *WHERE then gets the lines that say so:
 * "line 3", or "lines 3, 8". It keeps what it found, so is for one thread at a time. */
char *fl_codeowners_dup_owners(FlCodeowners *self, const char *path, char **where);

/* Adds each owner that it names to the set NAMES, which frees its keys. */
void fl_codeowners_collect_names(const FlCodeowners *self, GHashTable *names);
