/* What the scorecard counts. */
#pragma once
#include "schema/records/incident.h"

/* A time during which a cause was open: one incident, or several of different branches that
 * overlap. */
typedef struct {
    gint64 onset;
    gint64 end;          /* meaningless while it is active */
    FlState state;       /* active, fixed, disabled or stale */
    gboolean on_default; /* that state is the default branch's */
    gboolean dated;      /* a build before the onset is known to have been good */
    gboolean flaky;
    gboolean doubtful; /* it passes again, but that may be luck */
} FlStint;

/* The time that a scorecard covers. */
typedef struct {
    gint64 first_build; /* these two are the starts of the oldest build and of the newest */
    gint64 as_of;
    gint64 since; /* no earlier than FIRST_BUILD */
} FlPeriod;
