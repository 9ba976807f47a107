#include "daemon/pipeline/trials/stage.h"

#include "classifiers/causes/news.h"
#include "daemon/pipeline/patches.h"
#include "daemon/pipeline/trials/reading.h"
#include "schema/conclusions/investigations.h"
#include "schema/conclusions/tasks.h"
#include "schema/decisions/events.h"
#include "schema/read/investigations.h"
#include "web/routes/events.h"
#include "web/routes/rows.h"

typedef struct {
    gint64 trial;
    FlAnswer answer;
    char *reason;
} Judgement;

static void
clear_judgement(gpointer data)
{
    g_free(((Judgement *)data)->reason);
}

/* Of FlQuestion: one for each incident. */
static GPtrArray *
list_questions(FlStore *store, const char *cause)
{
    GPtrArray *questions = g_ptr_array_new_with_free_func((GDestroyNotify)fl_question_free);
    FlQuestion *question = NULL;

    while ((question = fl_question_new(store, cause, questions->len)) != NULL)
        g_ptr_array_add(questions, question);
    return questions;
}

/* Each new time may change what all the others say. */
static void
judge_timings(const FlInquiry *inquiry, GArray *judgements)
{
    for (guint i = 0; i < inquiry->timed->len; i++) {
        Judgement judgement = {g_array_index(inquiry->timed, gint64, i)};

        judgement.answer = fl_inquiry_judge_timing(inquiry, i, &judgement.reason);
        if (judgement.answer != FL_ANSWER_AWAITED)
            g_array_append_val(judgements, judgement);
    }
}

/* Adds to JUDGEMENTS those of the incident's trials that have none. Returns whether it has any. */
static gboolean
judge_trials(const FlEdition *edition, const FlQuestion *question, GArray *judgements)
{
    g_autoptr(GArray) ids =
        fl_read_investigation_ids(edition->store, question->cause, question->ordinal);
    gboolean any = FALSE;

    for (guint i = 0; i < ids->len; i++) {
        g_autoptr(FlInquiry) inquiry = fl_inquiry_new(question, g_array_index(ids, gint64, i));

        for (gsize j = 0; inquiry != NULL && j < json_array_size(inquiry->attempts); j++) {
            const json_t *attempt = json_array_get(inquiry->attempts, j);
            Judgement judgement = {fl_json_get_integer(attempt, "id")};

            any |= fl_json_get_boolean(attempt, "answered");
            if (!fl_json_get_boolean(attempt, "answered") ||
                fl_json_get(attempt, "answer") != NULL ||
                (question->timed && !fl_json_get_boolean(attempt, "said")))
                continue;
            judgement.answer = fl_read_trial(edition, inquiry, attempt, &judgement.reason);
            g_array_append_val(judgements, judgement);
        }
        if (inquiry != NULL)
            judge_timings(inquiry, judgements);
    }
    return any;
}

static void
write_outcome(FlStore *store, const FlQuestion *question)
{
    g_autoptr(GPtrArray) inquiries = fl_inquiries_list(question);
    const FlInquiry *best = fl_inquiries_find_best(inquiries);
    g_autoptr(json_t) summary = best != NULL ? fl_inquiry_describe(best) : NULL;

    if (best != NULL)
        fl_store_set_investigated(store, question->cause, question->first_bad,
                                  best->investigation->id, summary);
}

static gboolean
settle(FlEdition *edition, const char *cause, GError **error)
{
    FlStore *store = edition->store;
    g_autoptr(GArray) judgements = g_array_new(FALSE, FALSE, sizeof(Judgement));

    g_array_set_clear_func(judgements, clear_judgement);
    fl_store_begin_read(store);

    g_autoptr(GPtrArray) questions = list_questions(store, cause);
    gboolean tried = fl_store_is_investigated(store, cause);

    for (guint i = 0; i < questions->len; i++)
        tried |= judge_trials(edition, questions->pdata[i], judgements);
    if (!fl_edition_commit(edition, error))
        return FALSE;
    if (!tried)
        return TRUE;
    fl_store_begin(store);
    for (guint i = 0; i < judgements->len; i++) {
        const Judgement *judged = &g_array_index(judgements, Judgement, i);

        fl_store_set_trial_answer(store, cause, judged->trial, judged->answer, judged->reason);
    }
    fl_store_clear_investigated(store, cause);
    for (guint i = 0; i < questions->len; i++)
        write_outcome(store, questions->pdata[i]);
    return fl_edition_commit(edition, error);
}

/* A person who has ruled the commit out, or has named another, knows better. */
static void
announce(const FlEdition *edition, const json_t *proof)
{
    FlStore *store = edition->store;
    const char *cause = fl_json_get_string(proof, "cause");
    const char *commit = fl_json_get_string(proof, "commit");
    gint64 ordinal = fl_json_get_integer(proof, "ordinal");
    g_autoptr(FlTriage) triage = fl_dup_triage(store, cause);

    if (triage == NULL || fl_triage_rules_out(triage, commit) ||
        (ordinal == 0 && triage->culprit != NULL && !g_str_equal(triage->culprit->commit, commit)))
        return;

    g_autoptr(json_t) stored = fl_read_investigated(store, cause, ordinal);
    const json_t *summary = json_object_get(stored, "summary");
    const FlAudience audience = {TRUE, fl_json_get_string(proof, "branch")};
    g_autoptr(json_t) data = fl_dup_incident_event_data(store, cause, audience, ordinal);
    g_autofree char *name = fl_news_dup_name("cause.culprit", triage->cause->status.kind);

    json_object_set(data, "culprit", json_object_get(summary, "culprit"));
    json_object_set(data, "trial_count", json_object_get(summary, "trial_count"));
    fl_store_add_event(store, &(FlNewEvent){edition->project, name, cause, audience, FALSE, data});
}

gboolean
fl_stage_trials(FlEdition *edition, GError **error)
{
    FlStore *store = edition->store;
    g_autoptr(GArray) tasks = fl_store_list_tasks(store, FL_TASK_TRIALS);

    if (tasks->len == 0)
        return TRUE;
    for (guint i = 0; i < tasks->len; i++) {
        g_auto(GStrv) causes =
            fl_read_build_cause_ids(store, g_array_index(tasks, FlTask, i).build);

        for (char **cause = causes; *cause != NULL; cause++)
            if (!settle(edition, *cause, error))
                return FALSE;
    }
    if (edition->live && !fl_patches_fetch_culprits(edition->repos, error))
        return FALSE;
    fl_store_begin(store);

    g_autoptr(json_t) untold = edition->live ? fl_read_untold_culprits(store) : NULL;

    for (gsize i = 0; i < json_array_size(untold); i++)
        announce(edition, json_array_get(untold, i));
    fl_store_end_tasks(store, tasks);
    return fl_edition_commit(edition, error);
}
