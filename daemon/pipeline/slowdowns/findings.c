#include "daemon/pipeline/slowdowns/findings.h"

#include "classifiers/slowdowns/edges.h"
#include "classifiers/slowdowns/times.h"
#include "classifiers/slowdowns/votes.h"
#include "classifiers/slowdowns/words.h"
#include "daemon/pipeline/notices.h"
#include "schema/conclusions/configurations.h"
#include "schema/conclusions/laps.h"
#include "schema/facts/tests.h"
#include "schema/records/outline.h"
#include "web/routes/results.h"

/* The build that notices are made for. */
typedef struct {
    FlStore *store;
    const FlLap *lap;
    const char *branch;
    FlResults *results; /* NULL until they are needed */
} Lap;

static void
clear_notice(gpointer notice)
{
    fl_finding_free((FlFinding *)((FlNotice *)notice)->finding);
}

static GArray *
notices_new(void)
{
    GArray *notices = g_array_new(FALSE, FALSE, sizeof(FlNotice));

    g_array_set_clear_func(notices, clear_notice);
    return notices;
}

static void
add_notice(Lap *self, const FlPooledRise *rise, GArray *notices)
{
    gint64 test = rise->rise.test;
    g_autofree char *name = NULL;
    g_autofree char *package = NULL;

    self->results = self->results ?: fl_dup_results(self->lap->build, NULL, self->store);

    const FlWinner *winner = test != FL_WHOLE_SUITE ? fl_results_get(self->results, test)
                             : self->lap->paced     ? (FlWinner *)self->results->winners->data
                                                    : NULL;

    if (winner == NULL)
        return;

    gint64 millis = test != FL_WHOLE_SUITE ? fl_times_get(self->results, winner, FL_STATUS_PASSED)
                                           : self->lap->total;

    if (millis == 0)
        return;
    fl_store_describe_test(self->store, test, &name, &package);
    g_array_append_vals(
        notices,
        &(FlNotice){winner->part, test, fl_rise_dup_finding(rise, name, self->branch, millis)}, 1);
}

static void
list_notices(FlStore *store, gint64 configuration, gint64 number, GArray *steps, GArray *limits)
{
    g_autoptr(GArray) laps = fl_store_list_laps(store, configuration, number, number);
    g_autoptr(GArray) rises = fl_store_list_rises(store, configuration, number);
    g_autofree char *branch = fl_store_dup_configuration_branch(store, configuration);
    Lap self = {store, (const FlLap *)laps->data, branch};

    for (guint i = 0; laps->len > 0 && i < rises->len; i++) {
        const FlPooledRise *rise = &g_array_index(rises, FlPooledRise, i);

        if (fl_rise_shows_in(rise, self.lap))
            add_notice(&self, rise, rise->rise.near_limit ? limits : steps);
    }
    g_clear_pointer(&self.results, fl_results_free);
}

void
fl_findings_of_lap_set(const FlEdition *edition, gint64 build, gboolean news)
{
    g_autoptr(GArray) steps = notices_new();
    g_autoptr(GArray) limits = notices_new();
    gint64 configuration = 0;
    gint64 number = fl_store_find_lap(edition->store, build, &configuration);

    if (number != 0)
        list_notices(edition->store, configuration, number, steps, limits);
    fl_notices_set(edition, build, FL_FINDING_SLOWDOWN, steps, news);
    fl_notices_set(edition, build, FL_FINDING_NEAR_LIMIT, limits, news);
}

void
fl_findings_shape_pair(FlStore *store, FlPair *pair, const GArray *signatures)
{
    g_autoptr(GArray) rises =
        fl_store_list_rise_edges(store, pair->configuration->id, pair->test_id, signatures);

    fl_edges_apply(pair, rises);
}

void
fl_findings_complete_outlines(FlStore *store, gint64 signature, GArray *outlines)
{
    g_autoptr(GArray) rises = fl_store_list_signature_rises(store, signature);
    FlLines likeliest = fl_votes_find_likeliest(rises);

    for (guint i = 0; i < outlines->len; i++) {
        g_array_index(outlines, FlIncidentOutline, i).likely_good = likeliest.good;
        g_array_index(outlines, FlIncidentOutline, i).likely_bad = likeliest.bad;
    }
}

FlCauseName
fl_findings_name_cause(FlStore *store, const char *cause)
{
    g_autoptr(GStringChunk) strings = g_string_chunk_new(4096);
    g_autoptr(GArray) rises = fl_store_list_cause_rises(store, cause, strings);

    return rises->len > 0 ? fl_slowdown_name(rises) : (FlCauseName){0};
}
