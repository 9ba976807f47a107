/* The outline of an incident: as much of it as decides which fingerprints history joins. */
#pragma once
#include <glib.h>

/* Each entry of COMMITS and PAIRS has this many characters. */
#define FL_OUTLINE_HASH 12

/* Owns its strings. */
typedef struct {
    gint64 onset;
    gint64 good;          /* the start of its last good build; 0 if it never passed before */
    gint64 ended;         /* 0 if it has not */
    char *commits;        /* sorted hashes run together; NULL unless they are all known, and few */
    char *pairs;          /* likewise, a hash for each pair */
    GStrv tests;          /* sorted */
    char *configurations; /* their sorted names, one a line */
    gboolean took_over;   /* it only ever replaced another cause */
    gboolean takes_turns; /* some pair fails now with it and now with another */
    /* Of a slowdown, as in FlLines: the commits that best fit its runs. Else both are 0. */
    gint64 likely_good;
    gint64 likely_bad;
} FlIncidentOutline;

/* An empty array of FlIncidentOutline. */
GArray *fl_outlines_new(void);
gboolean fl_outlines_equal(const GArray *a, const GArray *b);
