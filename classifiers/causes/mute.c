#include "classifiers/causes/mute.h"

/* The counts alone also grow by a merge, and a new place alone may be an old revision run again. */
static gboolean
has_spread(const FlCauseVerdict *mute)
{
    return mute->course.strayed != 0 &&
           (mute->course.test_count > mute->test_count ||
            mute->course.configuration_count > mute->configuration_count);
}

FlMuteEnd
fl_mute_find_end(const FlCauseVerdict *mute, gint64 now)
{
    gint64 spread = mute->spreads && has_spread(mute) ? mute->course.strayed : 0;
    /* While it fails in one place, its return to another is no sign that it was fixed meanwhile. */
    gboolean only_spread = mute->configuration_count > 0 && spread == mute->course.returned;
    const FlMuteEnd ends[] = {
        {FL_MUTE_FIXED, mute->course.fixed},
        {FL_MUTE_RETURNED, only_spread ? 0 : mute->course.returned},
        {FL_MUTE_SPREAD, spread},
        {FL_MUTE_EXPIRED, mute->until <= now ? mute->until : 0},
    };
    FlMuteEnd first = {FL_MUTE_HOLDS};

    for (gsize i = 0; i < G_N_ELEMENTS(ends); i++) {
        if (ends[i].time != 0 && (first.time == 0 || ends[i].time < first.time))
            first = ends[i];
    }
    return first;
}

const char *
fl_mute_reason_to_string(FlMuteReason reason)
{
    static const char *const names[] = {NULL, "fixed", "returned", "spread", "expired"};

    return names[reason];
}

char *
fl_mute_dup_explanation(const FlCauseVerdict *mute, FlMuteReason reason)
{
    static const char *const clauses[] = {
        [FL_MUTE_FIXED] = "it passed again",
        [FL_MUTE_RETURNED] = "it came back after a fix",
        [FL_MUTE_EXPIRED] = "its date came",
    };
    const FlMuteCourse *course = &mute->course;

    if (reason != FL_MUTE_SPREAD)
        return g_strdup(clauses[reason]);
    return course->new_configuration != NULL
               ? g_strconcat("it spread to ", course->new_configuration, NULL)
               : g_strconcat("it spread to the test ", course->new_test, NULL);
}
