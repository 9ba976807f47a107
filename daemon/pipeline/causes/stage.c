#include "daemon/pipeline/causes/stage.h"

#include "classifiers/branches/combine.h"
#include "classifiers/causes/rangeless.h"
#include "classifiers/causes/title.h"
#include "classifiers/warnings/crowd.h"
#include "classifiers/warnings/standing.h"
#include "daemon/pipeline/causes/analysis.h"
#include "daemon/pipeline/causes/events.h"
#include "daemon/pipeline/causes/failing.h"
#include "daemon/pipeline/causes/grouping.h"
#include "daemon/pipeline/causes/merges.h"
#include "daemon/pipeline/causes/successions.h"
#include "daemon/pipeline/causes/suspects.h"
#include "daemon/pipeline/causes/twins.h"
#include "daemon/pipeline/slowdowns/findings.h"
#include "schema/conclusions/causes.h"
#include "schema/conclusions/configurations.h"
#include "schema/conclusions/findings.h"
#include "schema/conclusions/incidents.h"
#include "schema/conclusions/investigations.h"
#include "schema/conclusions/needs.h"
#include "schema/conclusions/occurrences.h"
#include "schema/conclusions/signatures.h"
#include "schema/conclusions/splits.h"
#include "schema/conclusions/successions.h"
#include "schema/conclusions/tasks.h"
#include "schema/decisions/imports.h"
#include "schema/facts/tests.h"

/* The weight of an analysis is about the rows that it makes: one for each commit, and this many. */
#define CAUSE_WEIGHT 50
/* One transaction's worth. Each commit empties the page cache of every reader. */
#define BATCH_WEIGHT 10000
/* Most causes have one signature, whose analysis for the joins is also the cause's. So much is kept
 * for that, which is some 20 MB; in a rebuild with more, the rest are made twice. */
#define KEPT_WEIGHT 200000

typedef struct {
    FlEdition *edition;
    GHashTable *analyses;         /* a signature to its own FlAnalysis */
    const GArray *configurations; /* of FlRhythm */
    guint kept_weight;
    gboolean reopened; /* builds have to be read again first */
} Stage;

static guint
weigh(const FlAnalysis *analysis)
{
    guint weight = CAUSE_WEIGHT;

    for (guint i = 0; analysis != NULL && i < analysis->incidents->len; i++) {
        const FlIncident *incident = analysis->incidents->pdata[i];

        for (guint j = 0; j < incident->ranges->len; j++)
            weight += ((const FlRange *)incident->ranges->pdata[j])->commits->len;
        for (guint j = 0; j < incident->fix_ranges->len; j++)
            weight += ((const FlRange *)incident->fix_ranges->pdata[j])->commits->len;
    }
    return weight;
}

/* What a signature's own history says. */
typedef struct {
    gint64 signature;
    GArray *resting;
    GArray *outlines; /* NULL if they are as stored */
    FlPredecessors predecessors;
} Survey;

static void
clear_survey(gpointer data)
{
    g_array_unref(((Survey *)data)->resting);
    g_clear_pointer(&((Survey *)data)->outlines, g_array_unref);
    fl_predecessors_clear(&((Survey *)data)->predecessors);
}

static Survey
survey_signature(Stage *self, const FlSignature *signature)
{
    g_autoptr(GArray) alone = g_array_new(FALSE, FALSE, sizeof(gint64));
    g_autoptr(GArray) stored = fl_store_list_outlines(self->edition->store, signature->id);
    g_autoptr(GArray) outlines = fl_outlines_new();
    g_autoptr(FlAnalysis) analysis =
        signature->kind != FL_FINDING_LAUNCHER
            ? fl_analyse(self->edition, g_array_append_val(alone, signature->id), outlines)
            : NULL;
    Survey survey = {signature->id, analysis != NULL ? g_array_ref(analysis->resting)
                                                     : g_array_new(FALSE, FALSE, sizeof(gint64))};

    if (!fl_outlines_equal(outlines, stored))
        survey.outlines = g_steal_pointer(&outlines);
    survey.predecessors = fl_predecessors_find(self->edition, signature);
    if (analysis != NULL && self->kept_weight < KEPT_WEIGHT) {
        self->kept_weight += weigh(analysis);
        g_hash_table_insert(self->analyses, GSIZE_TO_POINTER(signature->id),
                            g_steal_pointer(&analysis));
    }
    return survey;
}

static void
reopen_split(gpointer predecessor, gpointer value, gpointer data)
{
    Stage *self = data;

    self->reopened |= fl_store_reopen_split(self->edition->store, self->edition->project,
                                            (gint64)GPOINTER_TO_SIZE(predecessor));
}

/* Surveys SIGNATURES from *NEXT on, as many as make a batch. */
static gboolean
survey_batch(Stage *self, const GPtrArray *signatures, guint *next, GError **error)
{
    FlStore *store = self->edition->store;
    g_autoptr(GArray) surveys = g_array_new(FALSE, FALSE, sizeof(Survey));
    g_autoptr(GHashTable) renamed = g_hash_table_new(NULL, NULL);
    gboolean regroup = FALSE; /* one may belong elsewhere now */

    g_array_set_clear_func(surveys, clear_survey);
    fl_store_begin_read(store);
    while (*next < signatures->len && surveys->len < BATCH_WEIGHT / CAUSE_WEIGHT &&
           !g_cancellable_is_cancelled(self->edition->cancellable)) {
        const FlSignature *signature = signatures->pdata[(*next)++];

        regroup |= !signature->counts || signature->cause == NULL;
        /* The thousands of warnings that a build may bring have no tracks, and join nothing. */
        if (signature->kind == FL_FINDING_WARNING)
            continue;

        Survey survey = survey_signature(self, signature);

        g_array_append_val(surveys, survey);
    }
    if (!fl_edition_commit(self->edition, error))
        return FALSE;
    fl_store_begin(store);
    for (guint i = 0; i < surveys->len; i++) {
        const Survey *survey = &g_array_index(surveys, Survey, i);

        fl_store_set_resting(store, survey->signature, survey->resting);
        if (survey->outlines != NULL)
            fl_store_set_outlines(store, survey->signature, survey->outlines);
        regroup |= survey->outlines != NULL;
        regroup |=
            fl_predecessors_store(&survey->predecessors, self->edition, survey->signature, renamed);
    }
    if (regroup)
        fl_store_add_own_task(store, FL_TASK_REGROUP, 0, FALSE);
    g_hash_table_foreach(renamed, reopen_split, self);
    return fl_edition_commit(self->edition, error);
}

static gboolean
group(Stage *self, GError **error)
{
    FlStore *store = self->edition->store;
    g_autoptr(GPtrArray) changed = fl_store_list_changed_signatures(store);

    for (guint next = 0; next < changed->len;) {
        if (!survey_batch(self, changed, &next, error))
            return FALSE;
    }

    fl_store_begin(store);
    if (fl_store_update_debuts(store) + fl_store_update_moves(store) > 0)
        fl_store_add_own_task(store, FL_TASK_REGROUP, 0, FALSE);
    if (!fl_edition_commit(self->edition, error))
        return FALSE;

    g_autoptr(GArray) tasks = fl_store_list_tasks(store, FL_TASK_REGROUP);

    if (tasks->len == 0 || self->reopened)
        return TRUE;
    if (!fl_regroup(self->edition, error))
        return FALSE;
    fl_store_begin(store);
    fl_store_add_own_task(store, FL_TASK_CAUSES, 0, FALSE);
    fl_store_end_tasks(store, tasks);
    return fl_edition_commit(self->edition, error);
}

/* All that is to be stored of a cause. */
typedef struct {
    const FlNeedyCause *needy;
    gboolean counts; /* else there is nothing to store */
    FlTally tally;
    FlCauseName name;
    FlAnalysis *analysis; /* NULL if only its counts changed */
    GPtrArray *digests;   /* one for each incident */
} Cause;

static void
clear_cause(gpointer data)
{
    g_clear_pointer(&((Cause *)data)->analysis, fl_analysis_free);
    g_ptr_array_unref(((Cause *)data)->digests);
    g_free(((Cause *)data)->name.title);
    g_free(((Cause *)data)->name.mark);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Cause, clear_cause)

static FlAnalysis *
analyse_rangeless(const FlEdition *edition, const char *cause, const FlTally *tally)
{
    gint64 eldest =
        fl_store_find_first_kin(edition->store, cause, tally->failures == 0, G_MININT64);
    FlSighting first = fl_store_find_first_sighting(edition->store, eldest, tally->failures == 0,
                                                    FALSE, G_MININT64);
    g_auto(GStrv) branches = fl_store_dup_shown_branches(edition->store, cause);
    FlAnalysis *analysis = fl_rangeless_analyse(tally, first.build, edition->newest);

    for (char **branch = branches; *branch != NULL; branch++)
        fl_combine_label(analysis, *branch);
    return analysis;
}

static FlAnalysis *
analyse(Stage *self, const Cause *cause, GArray *members)
{
    const FlTally *tally = &cause->tally;
    FlAnalysis *analysis = NULL;

    if (!fl_rangeless_applies(tally)) {
        if (cause->needy->need != FL_NEED_ANALYSIS)
            return NULL;
        if (members->len == 1)
            g_hash_table_steal_extended(self->analyses, GSIZE_TO_POINTER(tally->leader), NULL,
                                        (gpointer *)&analysis);
        analysis = analysis ?: fl_analyse_cause(self->edition, cause->needy->cause);
    }
    analysis = analysis ?: analyse_rangeless(self->edition, cause->needy->cause, tally);
    fl_warning_complete_analysis(tally->kind, analysis);
    return analysis;
}

static FlCauseName
name_cause(FlStore *store, const char *cause, const FlTally *tally)
{
    FlCauseName name = fl_cause_kind_of(tally->kind) == FL_CAUSE_SLOWDOWN
                           ? fl_findings_name_cause(store, cause)
                           : (FlCauseName){0};

    if (name.title != NULL)
        return name;

    g_autoptr(GPtrArray) findings = fl_store_list_finding(store, tally->failure, tally->ordinal);
    g_autofree char *slot = fl_store_dup_slot(store, tally->leader);
    g_autofree char *test = NULL;
    g_autofree char *package = NULL;

    fl_store_describe_test(store, tally->test, &test, &package);
    return findings->len > 0 ? fl_cause_name(findings->pdata[0], test, slot) : name;
}

static Cause
work_out(Stage *self, const FlNeedyCause *needy)
{
    FlEdition *edition = self->edition;
    g_autoptr(GArray) members = fl_store_list_members(edition->store, needy->cause);
    Cause cause = {needy, .digests = g_ptr_array_new_with_free_func(g_free)};

    cause.counts = members->len > 0 &&
                   fl_store_count_cause(edition->store, needy->cause,
                                        members->len > 1
                                            ? fl_store_find_newest_kin(edition->store, needy->cause)
                                            : g_array_index(members, gint64, 0),
                                        edition->newest - FL_BLOCKED_SECONDS, &cause.tally);
    if (cause.counts) {
        cause.tally.failing = fl_failing_count(edition->cache, self->configurations, members);
        cause.name = name_cause(edition->store, needy->cause, &cause.tally);
        cause.analysis = analyse(self, &cause, members);
    }
    return cause;
}

/* This may ask git and store its answers, so no transaction is open. */
static void
complete(FlEdition *edition, Cause *cause)
{
    for (guint i = 0; cause->analysis != NULL && i < cause->analysis->incidents->len &&
                      !g_cancellable_is_cancelled(edition->cancellable);
         i++)
        g_ptr_array_add(cause->digests, fl_suspects_complete(edition, cause->needy->cause, i,
                                                             cause->analysis->incidents->pdata[i]));
}

static void
write_cause(const FlEdition *edition, const Cause *cause)
{
    const char *id = cause->needy->cause;

    fl_store_clear_needs(edition->store, id);
    if (!cause->counts)
        return;
    fl_store_set_cause(edition->store, id, &cause->tally, &cause->name, cause->analysis);
    for (guint i = 0; i < cause->digests->len; i++)
        fl_store_set_incident(edition->store, id, i, cause->analysis->incidents->pdata[i],
                              cause->digests->pdata[i]);
    if (cause->analysis != NULL) {
        fl_store_drop_incidents(edition->store, id, cause->digests->len);
        fl_store_reopen_trials(edition->store, id);
    }
    fl_announce(edition, id, cause->needy->news);
}

/* Writes the causes of NEEDY from *NEXT on, as many as make a batch. */
static gboolean
write_batch(Stage *self, const GArray *needy, guint *next, GError **error)
{
    FlEdition *edition = self->edition;
    g_autoptr(GArray) batch = g_array_new(FALSE, FALSE, sizeof(Cause));

    g_array_set_clear_func(batch, clear_cause);
    fl_store_begin_read(edition->store);
    for (guint weight = 0; *next < needy->len && weight < BATCH_WEIGHT &&
                           !g_cancellable_is_cancelled(edition->cancellable);) {
        Cause cause = work_out(self, &g_array_index(needy, FlNeedyCause, (*next)++));

        weight += weigh(cause.analysis);
        g_array_append_val(batch, cause);
    }
    if (!fl_edition_commit(edition, error))
        return FALSE;
    for (guint i = 0; i < batch->len; i++)
        complete(edition, &g_array_index(batch, Cause, i));
    fl_store_begin(edition->store);
    for (guint i = 0; i < batch->len; i++)
        write_cause(edition, &g_array_index(batch, Cause, i));
    return fl_edition_commit(edition, error);
}

static gboolean
write_twins(Stage *self, const FlTwins *twins, GError **error)
{
    FlEdition *edition = self->edition;
    const FlNeedyCause needy = {(char *)g_array_index(twins->members, FlTwin, 0).cause,
                                FL_NEED_ANALYSIS, twins->news};

    fl_store_begin_read(edition->store);

    g_auto(Cause) first = work_out(self, &needy);

    if (!fl_edition_commit(edition, error))
        return FALSE;
    complete(edition, &first);
    fl_store_begin(edition->store);
    write_cause(edition, &first);
    return fl_edition_commit(edition, error) &&
           (first.analysis == NULL ||
            fl_twins_follow(edition, twins, first.analysis, weigh(first.analysis), error));
}

gboolean
fl_stage_causes(FlEdition *edition, gboolean *again, GError **error)
{
    g_autoptr(GHashTable) analyses =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)fl_analysis_free);
    g_autoptr(GArray) configurations = fl_store_list_rhythms(edition->store);
    Stage self = {edition, analyses, configurations};

    if (!group(&self, error))
        return FALSE;
    *again = self.reopened;
    if (*again)
        return TRUE;

    g_autoptr(GArray) tasks = fl_store_list_tasks(edition->store, FL_TASK_CAUSES);
    g_autoptr(GStringChunk) strings = g_string_chunk_new(4096);
    g_autoptr(GPtrArray) twins = fl_store_list_twins(edition->store, FL_CROWD_TOLD, strings);

    for (guint i = 0; i < twins->len; i++) {
        if (!write_twins(&self, twins->pdata[i], error))
            return FALSE;
    }

    g_autoptr(GArray) needy = fl_store_list_needy_causes(edition->store);

    for (guint next = 0; next < needy->len;) {
        if (!write_batch(&self, needy, &next, error))
            return FALSE;
    }
    fl_store_begin(edition->store);
    if (edition->live)
        fl_store_apply_tracked_tests(edition->store, edition->project);
    fl_store_end_tasks(edition->store, tasks);
    return fl_edition_commit(edition, error) && fl_announce_all(edition, error);
}
