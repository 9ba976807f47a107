/* Times and durations as people type them. */
#pragma once
#include <glib.h>

#define FL_DAY_SECONDS ((gint64)86400)

/* "90s", "10m", "2 hours", "7d", "1 week", "6 months" (of 30 days), "1y". */
gboolean fl_parse_duration(const char *text, gint64 *seconds, GError **error);
/* The same, but at least a day: someone who writes "6m" for months must not lose their logs. */
gboolean fl_parse_retention(const char *text, gint64 *seconds, GError **error);

/* A date with the year first ("2026-11-01", "2026/11/1", "20261101") or the month in words
 * ("1 Nov 2026"), with a time or without, in UTC unless it names a zone; "today" or "yesterday"; a
 * duration, meaning that long ago; or seconds since 1970. "01/02/2026" is refused as ambiguous. */
gboolean fl_parse_time(const char *text, gint64 *time, GError **error);

gint64 fl_now(void);
