#include "classifiers/log/sift.h"

#include "classifiers/log/markers.h"

#define MAX_THREADS 8     /* one thread takes in what they all find */
#define STRETCHES_AHEAD 4 /* for each thread; they bound the memory */
#define MEMORIES 64       /* recent lines; a flood repeats only a few */

typedef enum {
    SEEN_HIT,
    SEEN_GIVING_UP,
    SEEN_MARKER,
} Seen;

typedef struct {
    FlLine line; /* without its text, and numbered from the start of its stretch */
    Seen seen;
    guint index; /* of the trigger or the marker */
    /* Of a marker's match. OFFSETS is not aligned. */
    int groups;
    const char *subject;
    const char *offsets;
} Sighting;

/* Whole lines, sifted by one thread. */
typedef struct {
    const FlRules *rules;
    const FlLog *log;
    gsize start;
    gsize end;
    guint newlines;
    GArray *sightings;
    GStringChunk *strings;
    GAsyncQueue *done; /* gets the stretch itself once it is sifted */
} Stretch;

/* A recent line and its sightings. Ranks and compilers print the same lines over and over. */
typedef struct {
    GString *text;
    guint first;
    guint count;
} Memory;

typedef struct {
    Stretch *stretch;
    FlLine line;
    FlCursor reached;
    GArray *selected;
    GPtrArray *gave_up;
    Memory memories[MEMORIES]; /* by the line's length */
} Sifter;

static void
add_sighting(const Sifter *self, Sighting sighting)
{
    sighting.line = self->line;
    sighting.line.text = NULL;
    g_array_append_val(self->stretch->sightings, sighting);
}

static void
try_trigger(const Sifter *self, guint index)
{
    const FlTrigger *trigger = &g_array_index(self->stretch->rules->triggers, FlTrigger, index);
    guint given_up = self->gave_up->len;

    if (fl_rule_is_hit(trigger->rule, trigger->pattern, self->line.text->str, self->gave_up))
        add_sighting(self, (Sighting){.seen = SEEN_HIT, .index = index});
    if (self->gave_up->len > given_up)
        add_sighting(self, (Sighting){.seen = SEEN_GIVING_UP, .index = index});
}

static void
try_marker(const Sifter *self, guint index)
{
    GStringChunk *strings = self->stretch->strings;
    const GString *text = self->line.text;
    Sighting sighting = {.seen = SEEN_MARKER, .index = index};
    FlMatch match;

    if (!fl_pattern_match(&fl_markers_get(index)->pattern, text->str, &match))
        return;
    sighting.groups = match.groups;
    sighting.subject = g_string_chunk_insert_len(strings, text->str, (gssize)text->len);
    sighting.offsets = g_string_chunk_insert_len(strings, (const char *)match.offsets,
                                                 (gssize)(2 * sizeof(gsize) * match.groups));
    add_sighting(self, sighting);
}

static void
try_patterns(const Sifter *self)
{
    guint marker_count = fl_markers_get_count();
    guint markers = 0;

    fl_prefilter_select(self->stretch->rules->prefilter, self->line.text, self->selected);

    const guint *ids = (const guint *)(gconstpointer)self->selected->data;
    while (markers < self->selected->len && ids[markers] < marker_count)
        markers++;
    for (guint i = markers; i < self->selected->len; i++)
        try_trigger(self, ids[i] - marker_count);
    for (guint i = 0; i < markers; i++)
        try_marker(self, ids[i]);
}

static void
sift_piece(Sifter *self)
{
    const GArray *sightings = self->stretch->sightings;
    const GString *text = self->line.text;
    Memory *memory = &self->memories[text->len % MEMORIES];

    if (memory->text != NULL && memory->text->len == text->len &&
        memcmp(memory->text->str, text->str, text->len) == 0) {
        for (guint i = 0; i < memory->count; i++)
            add_sighting(self, g_array_index(sightings, Sighting, memory->first + i));
        return;
    }
    memory->first = sightings->len;
    try_patterns(self);
    memory->count = sightings->len - memory->first;
    memory->text = g_string_assign(memory->text ?: g_string_new(NULL), text->str);
}

static gsize
sift_line(gsize offset, gpointer data)
{
    Sifter *self = data;
    const FlLog *log = self->stretch->log;
    FlCursor at = fl_log_find_place(log, self->reached, self->stretch->start + offset);

    for (guint number = at.number; at.number == number && fl_log_read(log, at, &self->line);
         at = self->line.next)
        sift_piece(self);
    self->reached = at;
    return at.offset - self->stretch->start;
}

static void
sift_stretch(gpointer data, gpointer unused)
{
    Stretch *stretch = data;
    g_autoptr(GAsyncQueue) done = g_async_queue_ref(stretch->done);
    g_autoptr(GArray) selected = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(GPtrArray) gave_up = g_ptr_array_new();
    Sifter self = {stretch, .reached = {stretch->start, 0}, .selected = selected,
                   .gave_up = gave_up};

    fl_prefilter_scan(stretch->rules->prefilter, stretch->log->data + stretch->start,
                      stretch->end - stretch->start, sift_line, &self);
    stretch->newlines = fl_log_find_place(stretch->log, self.reached, stretch->end).number;
    fl_line_clear(&self.line);
    for (guint i = 0; i < MEMORIES; i++) {
        if (self.memories[i].text != NULL)
            g_string_free(self.memories[i].text, TRUE);
    }
    g_async_queue_push(done, stretch);
}

static Stretch *
stretch_new(const FlRules *rules, const FlLog *log, gsize start)
{
    Stretch *self = g_new(Stretch, 1);
    gsize least = MIN(start + FL_SIFT_STRETCH, log->size);
    const char *newline = memchr(log->data + least, '\n', log->size - least);

    *self = (Stretch){rules,
                      log,
                      start,
                      newline != NULL ? (gsize)(newline + 1 - log->data) : log->size,
                      .sightings = g_array_new(FALSE, FALSE, sizeof(Sighting)),
                      .strings = g_string_chunk_new(4096),
                      .done = g_async_queue_new()};
    return self;
}

static void
stretch_free(Stretch *self)
{
    g_array_unref(self->sightings);
    g_string_chunk_free(self->strings);
    g_async_queue_unref(self->done);
    g_free(self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Stretch, stretch_free)

/* The stretch starts on line FIRST. */
static void
report(const Stretch *stretch, guint first, const FlSiftFuncs *funcs, gpointer data)
{
    FlMatch match = {0};

    for (guint i = 0; i < stretch->sightings->len; i++) {
        Sighting *sighting = &g_array_index(stretch->sightings, Sighting, i);

        sighting->line.place.number += first;
        sighting->line.next.number += first;
        if (sighting->seen == SEEN_HIT) {
            funcs->hit(data, &sighting->line, sighting->index);
        } else if (sighting->seen == SEEN_GIVING_UP) {
            funcs->gave_up(
                data, g_array_index(stretch->rules->triggers, FlTrigger, sighting->index).rule);
        } else {
            match.pattern = &fl_markers_get(sighting->index)->pattern;
            match.subject = sighting->subject;
            match.groups = sighting->groups;
            memcpy(match.offsets, sighting->offsets, 2 * sizeof(gsize) * match.groups);
            funcs->marker(data, &sighting->line, sighting->index, &match);
        }
    }
}

/* NULL if the system does not allow that many. */
static GThreadPool *
start_threads(guint count)
{
    g_autoptr(GError) error = NULL;
    GThreadPool *pool = g_thread_pool_new(sift_stretch, NULL, (int)count, TRUE, &error);

    if (error == NULL)
        return pool;
    g_thread_pool_free(pool, FALSE, TRUE);
    return NULL;
}

FlCursor
fl_sift(const FlRules *rules, const FlLog *log, const FlSiftFuncs *funcs, gpointer data)
{
    guint threads =
        log->size >= FL_SIFT_THREADED_SIZE ? MIN(g_get_num_processors(), MAX_THREADS) : 1;
    GThreadPool *pool = threads > 1 ? start_threads(threads) : NULL;
    GQueue begun = G_QUEUE_INIT;
    FlCursor end = {0, 1};

    while (end.offset < log->size || begun.length > 0) {
        while (end.offset < log->size && begun.length < threads * STRETCHES_AHEAD) {
            Stretch *next = stretch_new(rules, log, end.offset);

            end.offset = next->end;
            g_queue_push_tail(&begun, next);
            if (pool != NULL)
                g_thread_pool_push(pool, next, NULL);
            else
                sift_stretch(next, NULL);
        }
        fl_prefilter_prepare(rules->prefilter, log->size);

        const Stretch *oldest = g_queue_pop_head(&begun);
        g_autoptr(Stretch) sifted = g_async_queue_pop(oldest->done);

        report(sifted, end.number, funcs, data);
        end.number += sifted->newlines;
    }
    if (pool != NULL)
        g_thread_pool_free(pool, FALSE, TRUE);
    return end;
}
