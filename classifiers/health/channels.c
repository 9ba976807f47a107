#include "classifiers/health/channels.h"

/* Seconds after which a source or a notifier that nobody tries counts as abandoned: a weekly cron
 * job, and a day to spare. */
#define ABANDONED_AFTER ((gint64)8 * 86400)

static gboolean
is_abandoned(gint64 due, gint64 now)
{
    return now - due > ABANDONED_AFTER;
}

const char *
fl_channel_judge_source(gint64 last_attempt, gint64 interval, gboolean failed, gint64 now)
{
    if (last_attempt == 0)
        return "starting";
    if (is_abandoned(last_attempt + interval, now))
        return "idle";
    return failed ? "failing" : "working";
}

/* 0 while it is in use. It also counts as removed once nobody tries its failed messages again. */
static gint64
find_removal(const FlNotifierRecord *notifier, gint64 now)
{
    if (notifier->retired != 0)
        return notifier->retired;
    return notifier->retrying && is_abandoned(notifier->last_due, now) ? notifier->last_due : 0;
}

const char *
fl_channel_judge_notifier(const FlNotifierRecord *notifier, gint64 now)
{
    gboolean lost_newest =
        notifier->last_lost != 0 && notifier->last_lost >= notifier->last_delivered;

    if (find_removal(notifier, now) != 0)
        return "removed";
    return notifier->retrying || lost_newest ? "failing" : "working";
}

gboolean
fl_channel_is_chosen(const FlNotifierRecord *notifier, FlNotifierChoice choice, gint64 now)
{
    gint64 removal = find_removal(notifier, now);

    if (removal == 0)
        return notifier->behind || choice != FL_NOTIFIERS_BEHIND;
    return notifier->behind && choice == FL_NOTIFIERS_ALL && now - removal < FL_LOSS_SHOWN_FOR;
}
