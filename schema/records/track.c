#include "schema/records/track.h"

#include <string.h>

/* A streak's words. Its list of cases follows, if it has one, and then its signatures. */
enum {
    COUNT,
    OUTCOME,
    N_SIGNATURES,
    HEADER,
};

#define HAS_CASES 0x100U /* a flag beside the outcome */

gboolean
fl_run_equal(const FlRun *a, const FlRun *b)
{
    return a->outcome == b->outcome && a->cases == b->cases && a->n_signatures == b->n_signatures &&
           (a->n_signatures == 0 ||
            memcmp(a->signatures, b->signatures, a->n_signatures * sizeof(guint32)) == 0);
}

gint64
fl_run_find(const FlRun *self, const gint64 *signatures, guint count)
{
    for (guint i = 0; i < self->n_signatures; i++) {
        for (guint j = 0; j < count; j++) {
            if (self->signatures[i] == signatures[j])
                return signatures[j];
        }
    }
    return 0;
}

static guint32 *
words_at(const FlTrack *self, guint index)
{
    return &g_array_index(self->words, guint32, index);
}

/* Stored words are little-endian. */
static void
swap_words(guint32 *words, guint count)
{
    for (guint i = 0; i < count; i++)
        words[i] = GUINT32_TO_LE(words[i]);
}

FlTrack *
fl_track_new(gint64 test, const void *bytes, gsize size)
{
    FlTrack *self = g_new0(FlTrack, 1);

    self->test = test;
    self->words = g_array_sized_new(FALSE, FALSE, sizeof(guint32), size / sizeof(guint32) + 8);
    g_array_append_vals(self->words, bytes, size / sizeof(guint32));
    swap_words(words_at(self, 0), self->words->len);
    fl_track_truncate(self, G_MAXUINT);
    return self;
}

void
fl_track_free(FlTrack *self)
{
    g_array_unref(self->words);
    g_free(self);
}

GBytes *
fl_track_dup_bytes(const FlTrack *self)
{
    gsize size = self->words->len * sizeof(guint32);
    guint32 *words = g_memdup2(self->words->data, size);

    swap_words(words, self->words->len);
    return g_bytes_new_take(words, size);
}

gboolean
fl_track_next(const FlTrack *self, FlTrackIter *iter)
{
    if (iter->next + HEADER > self->words->len)
        return FALSE;

    const guint32 *streak = words_at(self, iter->next);

    iter->first += iter->count;
    iter->count = streak[COUNT];
    guint has_cases = (streak[OUTCOME] & HAS_CASES) != 0;

    iter->next += HEADER + has_cases + streak[N_SIGNATURES];
    if (iter->next > self->words->len)
        return FALSE;
    iter->run = (FlRun){(FlOutcome)(streak[OUTCOME] & ~HAS_CASES), has_cases ? streak[HEADER] : 0,
                        streak[N_SIGNATURES], streak + HEADER + has_cases};
    return TRUE;
}

void
fl_track_truncate(FlTrack *self, guint builds)
{
    guint end = 0;

    for (FlTrackIter iter = {0}; fl_track_next(self, &iter) && iter.first < builds;
         end = iter.next) {
        self->last = end;
        words_at(self, end)[COUNT] = MIN(iter.count, builds - iter.first);
    }
    g_array_set_size(self->words, end);
}

void
fl_track_append(FlTrack *self, const FlRun *run)
{
    guint32 header[] = {1, run->outcome | (run->cases != 0 ? HAS_CASES : 0), run->n_signatures,
                        run->cases};
    FlTrackIter last = {self->last};

    if (fl_track_next(self, &last) && fl_run_equal(&last.run, run)) {
        words_at(self, self->last)[COUNT]++;
        return;
    }
    self->last = self->words->len;
    g_array_append_vals(self->words, header, HEADER + (run->cases != 0));
    g_array_append_vals(self->words, run->signatures, run->n_signatures);
}

FlRun
fl_track_get_run(const FlTrack *self, guint position)
{
    for (FlTrackIter iter = {0}; fl_track_next(self, &iter);) {
        if (position < iter.first + iter.count)
            return iter.run;
    }
    return (FlRun){FL_OUTCOME_UNTESTED};
}
