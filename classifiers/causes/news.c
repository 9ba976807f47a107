#include "classifiers/causes/news.h"

#include <string.h>

#define DAY ((gint64)86400)

/* Tonight's builds and last night's stragglers. */
#define RECENT_SECONDS (2 * DAY)
/* A configuration's newest build may be older still: one under valgrind runs for days. */
#define SLOW_SECONDS (14 * DAY)
/* A slowdown is found some runs after its onset, and those may be a week apart. */
#define SLOWDOWN_SECONDS (28 * DAY)

/* One night's builds arrive over hours, and each shows the cause in one more place. That is one
 * piece of news, so a spread is told only this long after the last event. */
#define SPREAD_SECONDS ((gint64)20 * 3600)

/* Two failures in two places may be one flaky test, so a spread is told only from this many on. */
#define SPREAD_FAILURES 3

/* A build that has sent nothing for so long has no more to send, or not soon. */
#define QUIET_SECONDS 120

gint64
fl_news_get_quiet_time(gint64 now)
{
    return now - QUIET_SECONDS;
}

gboolean
fl_news_is_backfill(gint64 oldest, gint64 newest)
{
    return newest - oldest > RECENT_SECONDS;
}

gboolean
fl_news_is_recent(gint64 start, gint64 newest, gboolean latest)
{
    return newest - start < RECENT_SECONDS + (latest ? SLOW_SECONDS : 0);
}

/* Launcher faults and flaky causes turn up in new places by chance. */
static gboolean
has_spread(const FlCauseStatus *before, const FlCauseStatus *now)
{
    return !now->flaky && now->kind != FL_FINDING_LAUNCHER &&
           now->last_seen - before->last_seen >= SPREAD_SECONDS &&
           (now->configuration_count > before->configuration_count ||
            now->test_count > before->test_count);
}

/* A configuration that is behind the others shows the old incident, though they have the fix. */
static gboolean
has_reached_a_laggard(const FlCauseStatus *before, const FlCauseStatus *now)
{
    return !now->regression && now->configuration_count > before->configuration_count;
}

static gboolean
is_over(FlState state)
{
    return state == FL_STATE_FIXED || state == FL_STATE_DISABLED;
}

/* Whether its comings and goings may be chance, so that none of them is news. */
static gboolean
is_in_doubt(const FlCauseStatus *before, const FlCauseStatus *now)
{
    if (now->perhaps_flaky)
        return now->state == FL_STATE_ACTIVE ||
               (now->state == FL_STATE_FIXED && !is_over(before->state));
    return now->flaky && now->kind != FL_FINDING_LAUNCHER && now->state == FL_STATE_ACTIVE &&
           !(is_over(before->state) && now->regression);
}

static const char *
name_change(const FlCauseStatus *before, const FlCauseStatus *now)
{
    if (now->state == FL_STATE_ACTIVE && is_over(before->state))
        return has_reached_a_laggard(before, now) ? "cause.spread" : "cause.regressed";
    /* It was taken for chance, and has come back to stay. */
    if (now->state == FL_STATE_ACTIVE && before->flaky && !now->flaky && now->regression)
        return "cause.regressed";
    if (now->state == FL_STATE_ACTIVE)
        return has_spread(before, now) ? "cause.spread" : NULL;
    if (now->state == before->state)
        return NULL;
    if (now->state == FL_STATE_FIXED)
        return "cause.fixed";
    return now->state == FL_STATE_DISABLED ? "cause.disabled" : NULL;
}

static FlNews
judge_known(const FlCauseStatus *before, const FlCauseStatus *now)
{
    FlNews news = {.told = *now};

    if (is_in_doubt(before, now)) {
        news.kind = before->flaky && !is_over(before->state) ? NULL : "cause.flaky";
        news.told.state = FL_STATE_ACTIVE;
        news.told.flaky = TRUE;
        return news;
    }
    news.kind = name_change(before, now);
    if (news.kind == NULL)
        news.told.flaky = before->flaky;
    if (g_strcmp0(news.kind, "cause.spread") == 0 && before->state == FL_STATE_ACTIVE &&
        now->failures < SPREAD_FAILURES)
        return (FlNews){.told = *before};
    return news;
}

static FlNews
judge_unknown(const FlCauseStatus *now, gint64 oldest_news, gboolean renamed)
{
    FlNews news = {.told = *now};

    news.told.flaky |= now->perhaps_flaky;
    if (now->state != FL_STATE_ACTIVE || (renamed && !now->regression))
        return news;
    news.kind = now->regression ? "cause.regressed" : "cause.new";
    /* An old cause can get a new id, from new rules, a join, or a join that no longer holds. */
    news.quiet = now->onset <= oldest_news - (fl_cause_kind_of(now->kind) == FL_CAUSE_SLOWDOWN
                                                  ? SLOWDOWN_SECONDS
                                                  : RECENT_SECONDS);
    return news;
}

gboolean
fl_news_is_on_branch(FlState state)
{
    return state != FL_STATE_NONE && state != FL_STATE_PULL_REQUEST && state != FL_STATE_ASIDE &&
           state != FL_STATE_WITHDRAWN;
}

FlNews
fl_news_judge(const FlCauseStatus *before, const FlCauseStatus *now, gint64 oldest_news,
              gboolean renamed)
{
    /* Of a warning that was always there, only the end is news. */
    if (now->standing && now->state == FL_STATE_ACTIVE)
        return (FlNews){.told = *now};

    FlNews news = fl_news_is_on_branch(before->state) ? judge_known(before, now)
                                                      : judge_unknown(now, oldest_news, renamed);

    news.quiet |= oldest_news == 0;
    if (news.kind == NULL)
        news.told.last_seen = before->last_seen;
    return news;
}

char *
fl_news_dup_name(const char *event, FlFindingKind kind)
{
    if (fl_cause_kind_of(kind) == FL_CAUSE_FAILURE)
        return g_strdup(event);
    return g_strconcat(fl_cause_kind_to_string(fl_cause_kind_of(kind)), strchr(event, '.'), NULL);
}
