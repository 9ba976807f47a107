/* The history of warnings in one configuration. Positions are those of its timeline. */
#pragma once
#include "schema/records/part.h"

/* What the fingerprint of every warning of a configure or build step begins with. No other does. */
#define FL_WARNING_PREFIX "build warning: "

/* What a warning counts as. Borrows its text. */
typedef struct {
    gint64 signature;
    FlPartKind step; /* FL_PART_CONFIGURE or FL_PART_BUILD */
    /* The end of its path, which is within the project; "" if it names none. One that is known to
     * lie in the project's root begins with "./". */
    const char *file;
} FlWarningKey;

/* What a build can tell of the warnings that it does not show. */
typedef struct {
    gint64 build;
    gint64 start;
    guint digest;        /* of all that its warnings' history depends on */
    gboolean configured; /* that step succeeded, and all its warnings are known */
    gboolean built;      /* likewise */
    gboolean fresh;      /* it began in an empty tree, */
    gboolean reused;     /* or in one that had been built before; it may tell neither */
    guint parts;         /* that its build step came in */
    guint compiled;      /* sources that it names as compiled; 0 if it does not list them */
    gboolean whole;      /* it is taken to have compiled everything */
} FlCoverage;

#define FL_NO_POSITION (-1)

/* A warning stands from a build that shows it until one proves it gone. Any position but FIRST may
 * be FL_NO_POSITION. */
typedef struct {
    FlWarningKey key;
    int good; /* the last build before it that proves it absent */
    int first;
    int last; /* the last that shows it; stored only once it is FIXED */
    int fixed;
} FlWarningSpell;
