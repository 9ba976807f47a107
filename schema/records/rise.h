/* Run times, and the stretches of builds in which they were high. */
#pragma once
#include <glib.h>

/* Stands for a configuration's tests all together. */
#define FL_WHOLE_SUITE 0

/* Factors are kept as whole numbers, so that what is read back is what was worked with. */
#define FL_FACTOR_UNIT 1000000

/* A test that passed in so long, or that was cut off after so long. */
typedef struct {
    gint64 test;
    gint64 millis;
} FlTime;

/* Where a time limit is known from, the surest first. Stored in the database. */
typedef enum {
    FL_LIMIT_NONE = 0,
    FL_LIMIT_STATED = 1,  /* ctest printed it */
    FL_LIMIT_TIMEOUT = 2, /* the test has timed out */
    FL_LIMIT_SETTING = 3, /* it is the configuration's default */
    FL_LIMIT_OTHERS = 4,  /* other tests have timed out */
} FlLimitSource;

/* The commits of a branch after the line GOOD, up to the line BAD. Lines are as in FlRank. */
typedef struct {
    gint64 good;
    gint64 bad;
} FlLines;

/* The laps in which one test of one configuration was slower than before, or near its limit. Laps
 * count from 1. Every field is a number that is not negative, and all are stored as a list. */
typedef struct {
    gint64 test;
    gint64 near_limit; /* else it is a step */
    gint64 good;       /* the last lap that was surely as before; 0 if none is known */
    gint64 first;      /* the first that was surely slow, */
    gint64 last;       /* and the last */
    gint64 back;       /* the first from which the time was back; 0 until then */
    gint64 good_start; /* these four are of the laps GOOD and FIRST */
    gint64 first_start;
    gint64 good_line;
    gint64 first_line;
    gint64 reconfigured; /* the settings changed between those two */
    FlLines likeliest;   /* of the two laps in a row between which a step fits best */
    gint64 evidence;     /* in tenths: the logarithm of the odds that it is no noise */
    gint64 witness;      /* the same, if the test is known to have two speeds */
    gint64 tests;        /* how many had those chances */
    gint64 level;        /* the milliseconds that it took before, at a pace of 1 */
    gint64 usual;        /* the same, as they were reported */
    gint64 factor;       /* by which it is slower */
    gint64 limit;        /* near a limit: its milliseconds, and an FlLimitSource */
    gint64 limit_source;
    gint64 young;      /* it has not lasted yet, and only bears out other configurations' steps */
    gint64 two_speeds; /* it is no step: the test went back and forth between two speeds */
    gint64 retired;    /* the lap from which nothing can change it; 0 until then */
} FlRise;

/* A build of a configuration that ran tests, and all that the next one needs to know of it. */
typedef struct {
    gint64 number;
    gint64 build;
    gint64 start;
    gint64 line;     /* as in FlRank */
    gint64 settings; /* as in FlBuild */
    /* The rest is worked out. */
    gint64 pace;      /* the factor that its tests share, against the configuration's first lap */
    gboolean paced;   /* that was measured on much of the suite */
    gint64 total;     /* the milliseconds of its passes together */
    gint64 timed;     /* tests with a time */
    gint64 spikes;    /* of those, the ones that were slow in the lap before and in no other */
    GArray *rises;    /* of FlRise: those that are not retired, by test and then the oldest first */
    GArray *timeouts; /* of FlTime, by test: the last of each that no longer pass has overturned */
} FlLap;

/* Frees its arrays, if it has any. */
void fl_lap_clear(FlLap *self);
/* An empty array of FlLap. */
GArray *fl_laps_new(void);

/* A rise, and what it comes to beside those of other configurations. */
typedef struct {
    gint64 configuration;
    FlRise rise;
    gint64 episode; /* which of its test's slowdowns it is part of, from 1; 0 if it may be noise */
    /* The others show that no lap above the first of these lines is surely good, and none below the
     * second is surely slow. Both are 0 if they show nothing. */
    gint64 good_line;
    gint64 slow_line;
} FlPooledRise;

/* The builds between which a rise lies: its last good one and the first that was back. 0 for none.
 */
typedef struct {
    gint64 good;
    gint64 back;
} FlRiseEdges;

/* A rise as a part of its cause. Borrows its strings. */
typedef struct {
    FlRise rise;
    gint64 configuration;
    const char *test; /* NULL for the whole suite */
    const char *configuration_name;
    gboolean stale;
    gint64 newest_lap; /* of its configuration */
} FlCauseRise;
