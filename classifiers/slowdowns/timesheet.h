/* The times of a configuration's latest laps, with what each whole build shares taken out. */
#pragma once
#include "schema/records/rise.h"

/* Four weeks of nights: enough to see a test's second speed, and quick to read for each build. */
#define FL_TIMESHEET_LAPS 28
/* A spike is so many times as long as the runs on both sides of it, or more. */
#define FL_SPIKE 1.4

/* One time of one test. */
typedef struct {
    const FlLap *lap;
    double seconds; /* as it was reported */
    double level;   /* the logarithm of the seconds that it would have taken at a pace of 1 */
} FlSample;

typedef struct {
    guint count;
    FlSample samples[FL_TIMESHEET_LAPS]; /* oldest first */
} FlSeries;

/* How times vary when nothing has changed. */
typedef struct {
    double deviation;  /* of a level */
    double spike_rate; /* the share of times that are far too high, once */
    double uneven;     /* the share of a change of pace that a test may feel more, or less */
    double two_speeds; /* the share of tests that have shown two speeds; the sheet leaves it 0 */
    double carry;      /* the share of a run's noise that the next one keeps; likewise */
    /* The tests that would tell the pace, if they are too few to. Their levels still hold it. */
    const FlSeries *few;
    guint few_count;
} FlNoise;

typedef struct FlTimesheet FlTimesheet;

FlTimesheet *fl_timesheet_new(void);
void fl_timesheet_free(FlTimesheet *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlTimesheet, fl_timesheet_free)

/* Adds the next lap, whose passes took TIMES (of FlTime, none 0), and sets its pace and its counts.
 */
void fl_timesheet_measure(FlTimesheet *self, FlLap *lap, const GArray *times);
/* The same for a lap that has been measured before. */
void fl_timesheet_recall(FlTimesheet *self, const FlLap *lap, const GArray *times);

/* TEST may be FL_WHOLE_SUITE. SERIES is valid until the next lap is added. */
void fl_timesheet_get_series(const FlTimesheet *self, gint64 test, FlSeries *series);

/* Of the tests, as of the lap that was last measured. It is valid until the next lap is added. */
FlNoise fl_timesheet_get_noise(const FlTimesheet *self);

/* The medians of COUNT samples, at least one. */
double fl_samples_get_level(const FlSample *samples, guint count);
double fl_samples_get_seconds(const FlSample *samples, guint count);
