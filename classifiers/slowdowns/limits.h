/* What a test's time limit is known to be, and whether the test is heading for it. */
#pragma once
#include "classifiers/slowdowns/timesheet.h"

/* What one lap knows of limits. Borrows its arrays, which are of FlTime and sorted by test. */
typedef struct {
    const GArray *stated;   /* by ctest, in this build */
    const GArray *timeouts; /* as in FlLap */
    gint64 setting;         /* the default that its settings give, in milliseconds; or 0 */
    gint64 common;          /* at which most of TIMEOUTS came, if they agree; or 0 */
} FlLimits;

typedef struct {
    gint64 millis;
    FlLimitSource source;
} FlLimit;

/* "timeout", "setting" and so on; NULL for FL_LIMIT_NONE. */
const char *fl_limit_source_to_string(FlLimitSource source);

void fl_times_sort(GArray *times);

/* The default limit in SETTINGS (of FlSetting), in milliseconds; or 0. */
gint64 fl_limits_read_setting(const GPtrArray *settings);

/* The timeouts of an FlLap, from those of the lap BEFORE and from its own PASSES and CUT_OFF. All
 * are of FlTime, and sorted by test. */
GArray *fl_limits_follow_timeouts(const GArray *before, const GArray *passes,
                                  const GArray *cut_off);

FlLimits fl_limits_gather(const GArray *stated, const GArray *timeouts, gint64 setting);

/* The limit of TEST, whose longest recent pass took LONGEST seconds. */
FlLimit fl_limits_find(const FlLimits *self, gint64 test, double longest);

/* Whether the test of SERIES is heading for LIMIT. If so, sets the onset and the times of RISE. */
gboolean fl_limit_is_near(FlLimit limit, const FlSeries *series, FlRise *rise);

/* Whether a test that was near LIMIT is well clear of it in SAMPLE. */
gboolean fl_limit_is_clear(FlLimit limit, const FlSample *sample);
