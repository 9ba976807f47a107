#include "web/routes/mutes.h"

#include <time.h>

#include "classifiers/causes/triage.h"
#include "schema/read/call.h"
#include "schema/read/summaries.h"

json_t *
fl_describe_mute_end(const FlCauseVerdict *mute)
{
    FlMuteEnd end = mute != NULL ? fl_mute_find_end(mute, time(NULL)) : (FlMuteEnd){FL_MUTE_HOLDS};

    if (end.reason == FL_MUTE_HOLDS)
        return NULL;

    g_autofree char *text = fl_mute_dup_explanation(mute, end.reason);

    return json_pack("{s:I, s:s, s:s}", "time", (json_int_t)end.time, "reason",
                     fl_mute_reason_to_string(end.reason), "text", text);
}

void
fl_add_mute_ends(FlStore *store, json_t *verdicts)
{
    json_t *verdict = NULL;
    gsize i = 0;

    json_array_foreach (verdicts, i, verdict) {
        FlCauseSummary *cause = g_str_equal(fl_json_get_string(verdict, "kind"), "mute")
                                    ? fl_read_summary(store, fl_json_get_string(verdict, "cause"))
                                    : NULL;

        if (cause == NULL)
            continue;

        g_autoptr(FlTriage) triage = fl_triage_new(cause, time(NULL));

        fl_json_set(verdict, "ended",
                    fl_describe_mute_end(
                        fl_triage_find_verdict(triage, fl_json_get_integer(verdict, "id"))));
    }
}
