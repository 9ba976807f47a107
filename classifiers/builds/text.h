/* Small tools for reading names and notes. */
#pragma once
#include "classifiers/yaml.h"
#include "schema/records/json.h"
#include "schema/records/part.h"

/* The built-in PATTERN, compiled when first used. */
#define FL_REGEX(pattern)                                                                          \
    ({                                                                                             \
        static GRegex *compiled;                                                                   \
        fl_regex_get_once(&compiled, pattern);                                                     \
    })
GRegex *fl_regex_get_once(GRegex **slot, const char *pattern);

/* A user's list of patterns, checked and as an array of strings; and that array as GRegex.
 * Each pattern must have a group named in GROUPS, which ends with NULL. */
json_t *fl_patterns_read(const FlYamlNode *node, const char *const *groups);
GPtrArray *fl_patterns_compile(json_t *patterns, const char *const *groups, GError **error);

gboolean fl_regex_matches(const GRegex *regex, const char *text);

/* What the first group matches in TEXT, or NULL. */
char *fl_regex_dup_capture(const GRegex *regex, const char *text);

/* What the group NAME matched; NULL if that is nothing, or if there is no such group. */
char *fl_match_dup_group(const GMatchInfo *match, const char *name);

/* Replaces each match in *TEXT. TRUE if that changed it. */
gboolean fl_regex_substitute(const GRegex *regex, char **text, const char *replacement);

/* Each line meets many patterns, and what they look for stands near its start. */
#define FL_NOTE_LINE_LIMIT 8192

/* The lines of NOTE without colour codes, a CI log's time stamps or trailing blanks, each cut at
 * FL_NOTE_LINE_LIMIT bytes. */
GPtrArray *fl_note_dup_lines(const FlNote *note);

/* The last part of NOTE's name, which is often a path on the machine that built. */
const char *fl_note_get_file_name(const FlNote *note);

/* NOTES, borrowed, in an order that does not depend on their arrival and in which a later one is
 * the better witness: a console, then a configure log, then notes sent on purpose. */
GPtrArray *fl_notes_dup_ordered(GPtrArray *notes);

/* TRUE for a console or a configure log, which hold all sorts of text. */
gboolean fl_note_is_log(const FlNote *note);
