#include "classifiers/log/scan.h"

#include "classifiers/log/outline.h"

/* How often a pattern has matched since the last marker or break, where last, and where it was
 * last kept. */
typedef struct {
    guint count;
    guint line;
    guint kept;
} Repeats;

typedef struct {
    FlScan *scan;
    FlOutline *outline;
    FlLine line;
    FlCursor reached;
    GArray *selected;
    Repeats *repeats; /* by trigger */
    guint last_marker;
} Scanner;

gboolean
fl_scan_match(FlScan *self, const FlRule *rule, FlPattern *pattern, const char *text,
              FlMatch *match)
{
    if (g_ptr_array_find(self->gave_up, rule, NULL))
        return FALSE;
    if (fl_pattern_match(pattern, text, match))
        return TRUE;
    if (match->gave_up)
        g_ptr_array_add(self->gave_up, (gpointer)rule);
    return FALSE;
}

gboolean
fl_scan_is_hit(FlScan *self, const FlRule *rule, FlPattern *pattern, const char *text)
{
    FlMatch match;

    if (!fl_scan_match(self, rule, pattern, text, &match))
        return FALSE;
    for (guint i = 0; i < rule->unless->len; i++) {
        if (fl_scan_match(self, rule, rule->unless->pdata[i], text, &match))
            return FALSE;
    }
    return TRUE;
}

static void
try_trigger(const Scanner *scanner, guint index)
{
    FlScan *scan = scanner->scan;
    const FlTrigger *trigger = &g_array_index(scan->rules->triggers, FlTrigger, index);
    Repeats *repeats = &scanner->repeats[index];
    FlHit hit = {trigger, scanner->line.place,
                 fl_outline_get_section(scanner->outline, trigger->rule->rank)};

    if (scan->hits->len >= FL_SCAN_MAX_HITS ||
        !fl_scan_is_hit(scan, trigger->rule, trigger->pattern, scanner->line.text->str))
        return;
    if (repeats->line <= scanner->last_marker || hit.place.number - repeats->line > FL_SCAN_RUN_GAP)
        repeats->count = 0;
    repeats->line = hit.place.number;
    /* Of a flood, enough to keep it one run. */
    if (repeats->count++ < FL_SCAN_MAX_REPEATS ||
        hit.place.number - repeats->kept >= FL_SCAN_RUN_GAP / 2) {
        repeats->kept = hit.place.number;
        g_array_append_val(scan->hits, hit);
    }
}

static void
try_marker(Scanner *scanner, FlMarker *marker)
{
    FlMatch match;

    if (scanner->scan->sections->len >= FL_SCAN_MAX_SECTIONS ||
        !fl_pattern_match(&marker->pattern, scanner->line.text->str, &match))
        return;
    fl_outline_apply(scanner->outline, marker, &match);
    scanner->last_marker = scanner->line.place.number;
}

static void
scan_piece(Scanner *scanner)
{
    guint marker_count = fl_markers_get_count();
    guint markers = 0;

    fl_prefilter_select(scanner->scan->rules->prefilter, scanner->line.text, scanner->selected);

    const guint *ids = (const guint *)(gconstpointer)scanner->selected->data;
    while (markers < scanner->selected->len && ids[markers] < marker_count)
        markers++;
    /* Rules first: a message glued to the front of a verdict belongs to the case that it ends. */
    for (guint i = markers; i < scanner->selected->len; i++)
        try_trigger(scanner, ids[i] - marker_count);
    for (guint i = 0; i < markers; i++)
        try_marker(scanner, fl_markers_get(ids[i]));
}

static gsize
scan_line(gsize offset, gpointer data)
{
    Scanner *scanner = data;
    const FlLog *log = &scanner->scan->log;
    FlCursor at = fl_log_find_place(log, scanner->reached, offset);

    for (guint number = at.number; at.number == number && fl_log_read(log, at, &scanner->line);
         at = scanner->line.next)
        scan_piece(scanner);
    scanner->reached = at;
    return at.offset;
}

FlScan *
fl_scan_new(const FlRules *rules, GBytes *log, gboolean is_job)
{
    FlScan *self = g_new0(FlScan, 1);
    g_autoptr(GArray) selected = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autofree Repeats *repeats = g_new0(Repeats, rules->triggers->len);
    Scanner scanner = {self, .reached = {0, 1}, .selected = selected, .repeats = repeats};
    g_autoptr(FlOutline) outline = fl_outline_new(self, &scanner.line);

    self->rules = rules;
    self->is_job = is_job;
    self->log = fl_log_of_bytes(log);
    self->hits = g_array_new(FALSE, FALSE, sizeof(FlHit));
    self->gave_up = g_ptr_array_new();
    scanner.outline = outline;
    fl_prefilter_scan(rules->prefilter, self->log.data, self->log.size, scan_line, &scanner);
    fl_line_clear(&scanner.line);

    FlCursor end = fl_log_find_place(&self->log, scanner.reached, self->log.size);
    end.offset = self->log.size;
    for (guint i = 0; i < self->sections->len; i++) {
        FlSection *section = self->sections->pdata[i];

        if (section->end.number == 0)
            section->end = end;
    }
    return self;
}

void
fl_scan_free(FlScan *self)
{
    g_ptr_array_unref(self->sections);
    g_array_unref(self->hits);
    g_ptr_array_unref(self->gave_up);
    g_free(self);
}

FlSection *
fl_section_find(FlSection *self, FlLevel level)
{
    while (self != NULL && self->level != level)
        self = self->parent;
    return self;
}

gboolean
fl_section_has_passed(const FlSection *self)
{
    while (self != NULL && self->state != FL_SECTION_PASSED)
        self = self->parent;
    return self != NULL;
}
