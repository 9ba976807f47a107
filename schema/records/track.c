#include "schema/records/track.h"

#include <string.h>

enum {
    COUNT,
    OUTCOME,
    N_SIGNATURES,
    HEADER,
};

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
    iter->outcome = (FlOutcome)streak[OUTCOME];
    iter->n_signatures = streak[N_SIGNATURES];
    iter->signatures = streak + HEADER;
    iter->next += HEADER + iter->n_signatures;
    return iter->next <= self->words->len;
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
fl_track_append(FlTrack *self, FlOutcome outcome, const GArray *signatures)
{
    guint32 header[HEADER] = {1, outcome, signatures != NULL ? signatures->len : 0};
    guint32 *last = self->words->len > 0 ? words_at(self, self->last) : NULL;

    if (last != NULL && last[OUTCOME] == outcome && last[N_SIGNATURES] == header[N_SIGNATURES] &&
        (signatures == NULL ||
         memcmp(last + HEADER, signatures->data, signatures->len * sizeof(guint32)) == 0)) {
        last[COUNT]++;
        return;
    }
    self->last = self->words->len;
    g_array_append_vals(self->words, header, HEADER);
    if (signatures != NULL)
        g_array_append_vals(self->words, signatures->data, signatures->len);
}

gint64
fl_track_iter_find(const FlTrackIter *iter, const gint64 *signatures, guint count)
{
    for (guint i = 0; i < iter->n_signatures; i++) {
        for (guint j = 0; j < count; j++) {
            if (iter->signatures[i] == signatures[j])
                return signatures[j];
        }
    }
    return 0;
}

FlOutcome
fl_track_get_outcome(const FlTrack *self, guint position)
{
    for (FlTrackIter iter = {0}; fl_track_next(self, &iter);) {
        if (position < iter.first + iter.count)
            return iter.outcome;
    }
    return FL_OUTCOME_UNTESTED;
}

gboolean
fl_track_has_recovered(const FlTrack *self, gint64 signature, guint end)
{
    gboolean recovered = FALSE;

    for (FlTrackIter iter = {0}; fl_track_next(self, &iter) && iter.first < end;) {
        if (iter.outcome == FL_OUTCOME_PASS)
            recovered = TRUE;
        else if (fl_track_iter_find(&iter, &signature, 1) != 0)
            recovered = FALSE;
    }
    return recovered;
}
