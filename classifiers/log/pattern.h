/* A PCRE2 pattern that is compiled when first used, and to machine code once used often, so that
 * a run on one small log pays for only a few of the several hundred. Any thread may use one. */
#pragma once
#include <glib.h>

#define FL_PATTERN_MAX_BYTES 4000      /* it bounds the time to compile a pattern */
#define FL_PATTERN_MAX_GROUPS 31       /* so that a match has a fixed size */
#define FL_PATTERN_MATCH_LIMIT 1000000 /* backtracking steps from one place in a line */

/* A constant one is `static FlPattern name = {"source"};`. */
typedef struct {
    const char *source;
    gpointer code;
    gpointer fast_code;
    int uses;
} FlPattern;

typedef struct {
    FlPattern *pattern;
    const char *subject;
    gboolean gave_up; /* at the match limit */
    int groups;
    gsize offsets[2 * (FL_PATTERN_MAX_GROUPS + 1)];
} FlMatch;

FlPattern *fl_pattern_new(const char *source);
void fl_pattern_free(FlPattern *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlPattern, fl_pattern_free)

/* Compiles it now, to machine code too. Call it before another thread has the pattern. */
gboolean fl_pattern_check(FlPattern *self, GError **error);

/* SUBJECT is valid UTF-8, and outlives MATCH, which may be NULL. */
gboolean fl_pattern_match(FlPattern *self, const char *subject, FlMatch *match);

/* SUBJECT with every match replaced; $name in REPLACEMENT is a capture. */
char *fl_pattern_replace(FlPattern *self, const char *subject, const char *replacement);

/* Adds the names of the pattern's captures that are not yet in NAMES, in alphabetical order. */
void fl_pattern_list_names(FlPattern *self, GPtrArray *names);

/* A copy of the capture NAME; NULL if it took no part in the match, or is empty. */
char *fl_match_dup(const FlMatch *self, const char *name);

typedef void (*FlCaptureFunc)(const char *name, gsize start, gsize end, gpointer data);
/* Calls FUNC for each named capture that is not empty. */
void fl_match_foreach(const FlMatch *self, FlCaptureFunc func, gpointer data);
