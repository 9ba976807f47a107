#include "daemon/pipeline/notices.h"

#include "schema/conclusions/builds.h"
#include "schema/conclusions/findings.h"
#include "schema/conclusions/needs.h"
#include "schema/conclusions/occurrences.h"
#include "schema/conclusions/tasks.h"
#include "schema/facts/runs.h"

void
fl_notices_set(const FlEdition *edition, gint64 build, FlFindingKind lane, const GArray *notices,
               gboolean news)
{
    FlStore *store = edition->store;
    g_autoptr(FlFindingWriter) writer = fl_finding_writer_new(store);
    g_autoptr(GArray) occurrences = g_array_new(FALSE, FALSE, sizeof(FlOccurrence));
    gboolean voided = fl_store_get_placement(store, build).voided;
    gboolean reworded = FALSE;
    FlOccurrence last = {0};

    for (guint i = 0; i < notices->len; i++) {
        const FlNotice *notice = &g_array_index(notices, FlNotice, i);
        gint64 failure =
            notice->failure ?: fl_store_add_run(store, notice->part, notice->test, lane);
        guint ordinal = failure == last.failure ? last.ordinal + 1 : 0;
        gint64 signature = fl_store_find_same_finding(store, failure, ordinal, notice->finding);

        if (signature == 0) {
            signature = fl_finding_writer_add(writer, failure, ordinal, notice->finding);
            fl_store_raise_need(store, signature, FL_NEED_COUNTS, 0);
            reworded = TRUE;
        }
        last = (FlOccurrence){notice->part, failure, ordinal, notice->test, lane, signature};
        if (!voided)
            g_array_append_val(occurrences, last);
    }
    if (reworded)
        fl_store_add_own_task(store, FL_TASK_CAUSES, 0, FALSE);
    if (fl_store_has_occurrences(store, build, lane, occurrences))
        return;
    fl_store_drop_occurrences(store, build, lane);
    fl_store_add_occurrences(store, build, lane, occurrences);
    fl_store_add_own_task(store, FL_TASK_TIMELINE, build, news);
}
