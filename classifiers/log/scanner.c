#include "classifiers/log/scanner.h"

#include "classifiers/log/outline.h"
#include "classifiers/log/sift.h"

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
    FlLine line;      /* the outline reads it here */
    Repeats *repeats; /* by trigger */
    guint last_marker;
} Scanner;

static void
on_hit(gpointer data, const FlLine *line, guint index)
{
    Scanner *scanner = data;
    FlScan *scan = scanner->scan;
    const FlTrigger *trigger = &g_array_index(scan->rules->triggers, FlTrigger, index);
    Repeats *repeats = &scanner->repeats[index];
    guint number = line->place.number;

    if (scan->hits->len >= FL_SCAN_MAX_HITS || g_ptr_array_find(scan->gave_up, trigger->rule, NULL))
        return;
    if (repeats->line <= scanner->last_marker || number - repeats->line > FL_SCAN_RUN_GAP)
        repeats->count = 0;
    repeats->line = number;
    /* Of a flood, enough to keep it one run. */
    if (repeats->count++ >= FL_SCAN_MAX_REPEATS && number - repeats->kept < FL_SCAN_RUN_GAP / 2)
        return;
    repeats->kept = number;
    scanner->line = *line;

    FlHit hit = {trigger, line->place,
                 fl_outline_get_section(scanner->outline, trigger->rule->rank)};
    g_array_append_val(scan->hits, hit);
}

static void
on_gave_up(gpointer data, const FlRule *rule)
{
    const FlScan *scan = ((Scanner *)data)->scan;

    if (!g_ptr_array_find(scan->gave_up, rule, NULL))
        g_ptr_array_add(scan->gave_up, (gpointer)rule);
}

static void
on_marker(gpointer data, const FlLine *line, guint index, const FlMatch *match)
{
    Scanner *scanner = data;

    if (scanner->scan->sections->len >= FL_SCAN_MAX_SECTIONS)
        return;
    scanner->line = *line;
    scanner->last_marker = line->place.number;
    fl_outline_apply(scanner->outline, fl_markers_get(index), match);
}

FlScan *
fl_scan_log(const FlRules *rules, GBytes *log, gboolean is_job)
{
    static const FlSiftFuncs funcs = {on_hit, on_gave_up, on_marker};
    FlScan *self = g_new0(FlScan, 1);
    g_autofree Repeats *repeats = g_new0(Repeats, rules->triggers->len);
    Scanner scanner = {self, .repeats = repeats};
    g_autoptr(FlOutline) outline = fl_outline_new(self, &scanner.line);

    self->rules = rules;
    self->is_job = is_job;
    self->log = fl_log_of_bytes(log);
    self->hits = g_array_new(FALSE, FALSE, sizeof(FlHit));
    self->gave_up = g_ptr_array_new();
    scanner.outline = outline;

    FlCursor end = fl_sift(rules, &self->log, &funcs, &scanner);
    for (guint i = 0; i < self->sections->len; i++) {
        FlSection *section = self->sections->pdata[i];

        if (section->end.number == 0)
            section->end = end;
    }
    return self;
}
