/* Which builds are news, and which changes of a cause are worth telling. */
#pragma once
#include "schema/records/cause.h"

/* Whether a project's first builds, which start from OLDEST to NEWEST, are its past. */
gboolean fl_news_is_backfill(gint64 oldest, gint64 newest);

/* Whether a build that has just come, and started at START, is recent. NEWEST is the start of the
 * project's newest. LATEST: no build of its configuration started later. */
gboolean fl_news_is_recent(gint64 start, gint64 newest, gboolean latest);

/* A build that has not said that it is done is taken for whole if it last sent a part by this time.
 */
gint64 fl_news_get_quiet_time(gint64 now);

/* Whether a cause in this state is one that people are told of. */
gboolean fl_news_is_on_branch(FlState state);

typedef struct {
    const char *kind;   /* "cause.new" and so on; NULL if there is nothing to tell */
    gboolean quiet;     /* it is old news, of which nobody is notified */
    FlCauseStatus told; /* how people take the cause to stand from now on */
} FlNews;

/* What became of a cause. OLDEST_NEWS is the start of the oldest recent build that changed it, or 0
 * if none did. RENAMED: it is weak, and was told of under the id of another of its fingerprints. */
FlNews fl_news_judge(const FlCauseStatus *before, const FlCauseStatus *now, gint64 oldest_news,
                     gboolean renamed);

/* What EVENT, such as "cause.new", is called for a cause of KIND: "warning.new" for a warning. */
char *fl_news_dup_name(const char *event, FlFindingKind kind);
