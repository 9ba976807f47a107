#include "daemon/pipeline/causes/twins.h"

#include "classifiers/causes/title.h"
#include "daemon/pipeline/causes/suspects.h"

/* One transaction's worth. A copy takes a tenth of the time of an analysis. */
#define BATCH_WEIGHT 250000

static FlCauseName
name_twin(const FlFinding *finding)
{
    return fl_cause_name(finding, NULL, NULL);
}

gboolean
fl_twins_follow(FlEdition *edition, const FlTwins *twins, const FlAnalysis *analysis, guint weight,
                GError **error)
{
    const FlTwin *members = (const FlTwin *)twins->members->data;
    guint batch = 1 + BATCH_WEIGHT / weight;
    gboolean alike = TRUE;

    for (guint i = 0; i < analysis->incidents->len; i++)
        alike &= !fl_suspects_have_clue(edition, members->cause, analysis->incidents->pdata[i]);
    for (guint next = 1; next < twins->members->len; next += batch) {
        guint count = MIN(batch, twins->members->len - next);

        fl_store_begin(edition->store);
        if (alike)
            fl_store_copy_twin(edition->store, members->cause, members + next, count, name_twin);
        if (alike && next + count == twins->members->len)
            fl_store_clear_needs_of_twins(edition->store, twins);
        if (edition->live)
            fl_store_copy_told(edition->store, members->cause, members + next, count);
        if (!fl_edition_commit(edition, error))
            return FALSE;
    }
    return TRUE;
}
