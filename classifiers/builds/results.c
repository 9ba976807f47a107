#include "classifiers/builds/results.h"

#include "classifiers/builds/parts.h"

static FlWinner *
find_winner(const FlResults *self, gint64 test)
{
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(self->places, GSIZE_TO_POINTER(test)));

    return place > 0 ? &g_array_index(self->winners, FlWinner, place - 1) : NULL;
}

const FlWinner *
fl_results_get(const FlResults *self, gint64 test)
{
    return find_winner(self, test);
}

static void
add_attempt(FlResults *self, const FlAttempt *attempt, const FlStoredPart *part)
{
    FlWinner *winner = find_winner(self, attempt->test);
    FlStatus status = attempt->status;

    if (winner == NULL) {
        g_array_append_vals(self->winners, &(FlWinner){*attempt, part->id}, 1);
        g_hash_table_insert(self->places, GSIZE_TO_POINTER(attempt->test),
                            GUINT_TO_POINTER(self->winners->len));
        winner = &g_array_index(self->winners, FlWinner, self->winners->len - 1);
        if (part->start > 0)
            self->oldest = MIN(self->oldest ?: part->start, part->start);
    }
    winner->attempts++;
    if (winner->part != part->id) {
        winner->retried |= fl_status_is_failure(status);
        return;
    }
    if (status > winner->attempt.status)
        winner->attempt = *attempt;
    if (part->kind == FL_PART_TEST) {
        self->passed += status == FL_STATUS_PASSED;
        self->failed += status >= FL_STATUS_FAILED;
        self->not_run += status != FL_STATUS_PASSED && status < FL_STATUS_FAILED;
    }
}

FlResults *
fl_results_new(GPtrArray *parts)
{
    FlResults *self = g_new0(FlResults, 1);

    self->parts = fl_parts_sort(parts);
    self->winners = g_array_new(FALSE, FALSE, sizeof(FlWinner));
    self->places = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < parts->len; i++) {
        const FlStoredPart *part = parts->pdata[i];

        for (guint j = 0; part->attempts != NULL && j < part->attempts->len; j++)
            add_attempt(self, &g_array_index(part->attempts, FlAttempt, j), part);
    }
    return self;
}

void
fl_results_free(FlResults *self)
{
    g_ptr_array_unref(self->parts);
    g_array_unref(self->winners);
    g_hash_table_unref(self->places);
    g_free(self);
}

GArray *
fl_results_list_vanished(const FlResults *self, const FlResults *before)
{
    GArray *tests = g_array_new(FALSE, FALSE, sizeof(gint64));

    for (guint i = 0; i < before->winners->len && self->passed + self->failed + self->not_run > 0;
         i++) {
        const FlWinner *winner = &g_array_index(before->winners, FlWinner, i);

        /* A memory check lists only the tests with defects. */
        if (find_winner(self, winner->attempt.test) == NULL &&
            fl_parts_find(before->parts, winner->part)->kind == FL_PART_TEST)
            g_array_append_val(tests, winner->attempt.test);
    }
    return tests;
}

gboolean
fl_results_count_part(const FlResults *self, gint64 test, gint64 part)
{
    if (test == 0) {
        const FlStoredPart *step = fl_parts_find(self->parts, part);

        return step != NULL && fl_parts_is_live_step(self->parts, step);
    }

    const FlWinner *winner = find_winner(self, test);

    return winner != NULL && winner->part == part;
}
