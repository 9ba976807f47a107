#include "classifiers/log/scan.h"

#include "classifiers/log/mask.h"

#define MAX_NAME 300
#define MAX_RECLAIMED 300 /* hits looked at again for one failed command */

/* Where the lines of one writer stand. `ctest -V -j` interleaves one such lane per test. */
typedef struct {
    FlSection *current;
    FlSection *last_closed;
    guint settled; /* the hits before this index belong where they are */
} Lane;

typedef struct {
    const FlSection *section;
    guint count;
} Repeats;

typedef struct {
    FlScan *scan;
    FlLine line;
    FlCursor reached;
    GArray *selected;
    Repeats *repeats; /* by trigger */
    Lane main_lane;
    GHashTable *test_lanes;   /* by label */
    GHashTable *failed_cases; /* the latest section of each name */
    gboolean step_failed;
} Scanner;

static void
section_free(gpointer data)
{
    g_free(((FlSection *)data)->name);
    g_free(data);
}

FlSection *
fl_section_find(FlSection *self, FlLevel level)
{
    while (self != NULL && self->level != level)
        self = self->parent;
    return self;
}

static FlHit *
get_hit(const Scanner *scanner, guint index)
{
    return &g_array_index(scanner->scan->hits, FlHit, index);
}

/* Ends the lane's sections of LEVEL and within. One that was open stays so only if it is a case,
 * which then never finished. */
static void
close_sections(const Scanner *scanner, Lane *lane, FlLevel level, FlCursor end)
{
    while (lane->current->level >= level && lane->current->parent != NULL) {
        FlSection *section = lane->current;

        section->end = end;
        if (section->state == FL_SECTION_OPEN &&
            (section->level == level || section->level != FL_LEVEL_CASE))
            section->state = FL_SECTION_CLOSED;
        lane->last_closed = section;
        lane->current = section->parent;
        lane->settled = scanner->scan->hits->len;
    }
}

static FlSection *
open_section(const Scanner *scanner, Lane *lane, FlLevel level, const char *name)
{
    GPtrArray *sections = scanner->scan->sections;
    const GArray *hits = scanner->scan->hits;
    FlSection *section = sections->pdata[sections->len - 1];

    /* A passed case that holds no hit is of no more use, and there may be millions. */
    if (section == lane->last_closed && section->level == FL_LEVEL_CASE &&
        section->state == FL_SECTION_PASSED &&
        (hits->len == 0 || get_hit(scanner, hits->len - 1)->place.offset < section->start.offset)) {
        lane->last_closed = NULL;
        g_free(section->name);
    } else {
        section = g_new(FlSection, 1);
        g_ptr_array_add(sections, section);
    }
    *section = (FlSection){.parent = lane->current,
                           .level = level,
                           .name = name != NULL ? fl_text_dup_short(name, MAX_NAME) : NULL,
                           .status = FL_STATUS_FAILED,
                           .start = scanner->line.place,
                           .label = lane->current->label};
    lane->current = section;
    return section;
}

static void
begin(Scanner *scanner, Lane *lane, FlLevel level, FlSectionState state, const char *name)
{
    FlSection *old = fl_section_find(lane->current, level);

    /* Under MPI every rank may announce the same case; Teuchos lists the failed ones again. */
    if (level == FL_LEVEL_CASE && state == FL_SECTION_OPEN) {
        const FlSection *failed = g_hash_table_lookup(scanner->failed_cases, name);

        if (old != NULL ? g_strcmp0(old->name, name) == 0
                        : failed != NULL && failed->parent == lane->current)
            return;
    }
    /* A CI job goes on to its next step only after a pass, or to clean up after a marked failure.
     */
    if (level == FL_LEVEL_STEP && old != NULL && old->state == FL_SECTION_OPEN)
        old->state = FL_SECTION_PASSED;
    if (level == FL_LEVEL_STEP && scanner->step_failed)
        state = FL_SECTION_PASSED;
    close_sections(scanner, lane, level, scanner->line.place);
    open_section(scanner, lane, level, name)->state = state;
    if (state == FL_SECTION_FAILED)
        lane->current->verdict = scanner->line.place;
}

static void
pass(const Scanner *scanner, Lane *lane, FlLevel level, const char *name)
{
    FlSection *section = fl_section_find(lane->current, level);

    if (section == NULL || (name != NULL && g_strcmp0(section->name, name) != 0))
        return;
    section->state = FL_SECTION_PASSED;
    close_sections(scanner, lane, level, scanner->line.next);
}

/* Makes a section of what came before the line that names it. */
static FlSection *
enclose(const Scanner *scanner, Lane *lane, FlLevel level, const char *name)
{
    const FlSection *outer = lane->current;
    FlCursor start = lane->last_closed != NULL ? lane->last_closed->end : outer->start;
    FlSection *section = open_section(scanner, lane, level, name);

    for (guint i = lane->settled; i < scanner->scan->hits->len; i++) {
        if (get_hit(scanner, i)->section == outer)
            get_hit(scanner, i)->section = section;
    }
    section->start = start.offset > outer->start.offset ? start : outer->start;
    return section;
}

static void
move_hits(const Scanner *scanner, const FlSection *from, FlSection *to)
{
    for (guint i = scanner->scan->hits->len;
         i-- > 0 && get_hit(scanner, i)->place.offset >= from->start.offset;) {
        if (get_hit(scanner, i)->section == from)
            get_hit(scanner, i)->section = to;
    }
}

static void
fail_case(Scanner *scanner, Lane *lane, const char *name)
{
    FlSection *section = fl_section_find(lane->current, FL_LEVEL_CASE);
    FlSection *outer = section != NULL ? section->parent : lane->current;
    FlSection *known = g_hash_table_lookup(scanner->failed_cases, name);

    if (section == NULL || g_strcmp0(section->name, name) != 0) {
        if (known != NULL && known->parent == outer)
            return;
        /* It passed on another rank, or its first line was lost. */
        const FlSection *passed = lane->last_closed;

        section = enclose(scanner, lane, FL_LEVEL_CASE, name);
        lane->current = section->parent;
        section->parent = outer;
        if (passed != NULL && g_strcmp0(passed->name, name) == 0)
            move_hits(scanner, passed, section);
    } else {
        lane->current = outer;
    }
    section->state = FL_SECTION_FAILED;
    section->verdict = scanner->line.place;
    /* Teuchos gives the case's location on the line after its verdict. */
    section->end = scanner->line.next;
    lane->last_closed = section;
    lane->settled = scanner->scan->hits->len;
    g_hash_table_replace(scanner->failed_cases, g_strdup(name), section);
}

/* Under `make -j` several compilers print before make names any of them. The errors that mention
 * this command's source file are its own. */
static void
reclaim_hits(const Scanner *scanner, FlSection *command)
{
    static FlPattern object = {"(?<stem>[^/\\\\]+?\\.)(?:\\w+\\.)?(?:l?o|obj)$"};
    guint count = scanner->scan->hits->len;
    g_auto(FlLine) line = {0};
    FlMatch match;

    if (!fl_pattern_match(&object, command->name, &match))
        return;

    g_autofree char *stem = fl_match_dup(&match, "stem");
    for (guint i = count - MIN(count, MAX_RECLAIMED); i < count; i++) {
        FlHit *hit = get_hit(scanner, i);

        if (hit->section == NULL || hit->section == command ||
            hit->section->level != FL_LEVEL_COMMAND || hit->trigger->rule->rank > FL_RANK_ERROR)
            continue;
        fl_log_read(&scanner->scan->log, hit->place, &line);
        line.text->str[strcspn(line.text->str, ":(")] = '\0';
        if (g_str_has_prefix(fl_path_get_base(line.text->str), stem) &&
            !g_str_has_prefix(fl_path_get_base(hit->section->name), stem))
            hit->section = command;
    }
}

static void
fail_command(const Scanner *scanner, Lane *lane, const char *name)
{
    /* What a test or one of ninja's commands runs is its own affair. */
    if (lane->current->level >= FL_LEVEL_COMMAND)
        return;

    FlSection *section = enclose(scanner, lane, FL_LEVEL_COMMAND, name);
    section->state = FL_SECTION_FAILED;
    section->verdict = scanner->line.place;
    reclaim_hits(scanner, section);
    close_sections(scanner, lane, FL_LEVEL_COMMAND, scanner->line.next);
}

static void
fail_step(Scanner *scanner, FlSection *step)
{
    step->state = FL_SECTION_CLOSED;
    scanner->step_failed = TRUE;
}

static void
begin_test_lane(Scanner *scanner)
{
    guint label = scanner->line.writer.label;

    if (label == 0)
        return;
    close_sections(scanner, &scanner->main_lane, FL_LEVEL_COMMAND, scanner->line.place);

    Lane *lane = g_new0(Lane, 1);
    *lane = (Lane){scanner->main_lane.current, NULL, scanner->scan->hits->len};
    open_section(scanner, lane, FL_LEVEL_TEST, NULL)->label = label;
    g_hash_table_insert(scanner->test_lanes, GUINT_TO_POINTER(label), lane);
}

/* CTest's result line follows a test's output under -V, and precedes it otherwise. */
static void
end_test(Scanner *scanner, FlMark mark, const FlMatch *match)
{
    g_autofree char *number = fl_match_dup(match, "number");
    g_autofree char *name = fl_match_dup(match, "name");
    g_autofree char *status = fl_match_dup(match, "status");
    gpointer label = GUINT_TO_POINTER((guint)g_ascii_strtoull(number, NULL, 10) + 1);
    Lane *lane = g_hash_table_lookup(scanner->test_lanes, label);
    FlSection *section = lane != NULL ? fl_section_find(lane->current, FL_LEVEL_TEST) : NULL;

    close_sections(scanner, &scanner->main_lane, FL_LEVEL_COMMAND, scanner->line.place);
    if (section != NULL) {
        close_sections(scanner, lane, FL_LEVEL_TEST, scanner->line.place);
        g_hash_table_remove(scanner->test_lanes, label);
    } else if (mark == FL_MARK_FAIL) {
        section = open_section(scanner, &scanner->main_lane, FL_LEVEL_TEST, NULL);
    } else {
        return;
    }
    section->name = fl_text_dup_short(name != NULL ? name : "", MAX_NAME);
    section->state = mark == FL_MARK_FAIL ? FL_SECTION_FAILED : FL_SECTION_PASSED;
    section->verdict = scanner->line.place;
    if (status != NULL)
        section->status =
            strstr(status, "Not Run") != NULL ? FL_STATUS_NOT_RUN : fl_status_of_failed(status);
}

/* Catch2 prints a case's name, and those of its sections, between two rules of dashes. */
static char *
dup_name_above(const Scanner *scanner)
{
    g_auto(FlLine) line = {0};
    g_autofree char *name = NULL;
    FlCursor at = scanner->line.place;

    for (int i = 0, rules = 0; i < 16 && fl_log_read_before(&scanner->scan->log, at, &line); i++) {
        at = line.place;
        if (g_str_has_prefix(line.text->str, "--------") && ++rules == 2)
            return g_steal_pointer(&name);
        g_free(name);
        name = g_strdup(line.text->str);
    }
    return NULL;
}

static void
drop_probes(const Scanner *scanner, Lane *lane)
{
    for (; lane->settled < scanner->scan->hits->len; lane->settled++) {
        FlHit *hit = get_hit(scanner, lane->settled);

        if (hit->section == lane->current)
            hit->section = NULL;
    }
}

static void
apply_marker(Scanner *scanner, Lane *lane, const FlMarker *marker, const FlMatch *match)
{
    g_autofree char *name = fl_match_dup(match, "name");
    FlLevel level = marker->level;
    FlSection *section = fl_section_find(lane->current, level);

    switch (marker->mark) {
    case FL_MARK_BEGIN:
        if (level == FL_LEVEL_TEST)
            begin_test_lane(scanner);
        else
            begin(scanner, lane, level, FL_SECTION_OPEN, name);
        break;
    case FL_MARK_BEGIN_FAILED:
        if (level == FL_LEVEL_CASE || lane->current->level <= level)
            begin(scanner, lane, level, FL_SECTION_FAILED, name);
        break;
    case FL_MARK_BEGIN_LISTED:
        if (name != NULL || (name = dup_name_above(scanner)) != NULL)
            begin(scanner, lane, level, FL_SECTION_CLOSED, name);
        break;
    case FL_MARK_PASS:
    case FL_MARK_SKIP:
    case FL_MARK_FAIL:
        if (level == FL_LEVEL_TEST)
            end_test(scanner, marker->mark, match);
        else if (marker->mark != FL_MARK_FAIL)
            pass(scanner, lane, level, name);
        else if (level == FL_LEVEL_CASE)
            fail_case(scanner, lane, name);
        else if (level == FL_LEVEL_COMMAND)
            fail_command(scanner, lane, name);
        else if (section != NULL)
            fail_step(scanner, section);
        break;
    case FL_MARK_END:
    case FL_MARK_SUMMARY:
        if (section != NULL && (level != FL_LEVEL_TEST || lane == &scanner->main_lane) &&
            (level != FL_LEVEL_COMMAND || section == lane->current))
            close_sections(scanner, lane, level, scanner->line.place);
        break;
    case FL_MARK_SUCCESS:
        lane->current->success = scanner->line.place.number;
        break;
    case FL_MARK_CONFIGURED:
        drop_probes(scanner, lane);
        break;
    case FL_MARK_CUT:
        close_sections(scanner, lane, level, scanner->line.place);
        for (section = lane->current; section != NULL; section = section->parent)
            section->cut = scanner->line.place;
        break;
    }
}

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
try_trigger(const Scanner *scanner, const Lane *lane, guint index)
{
    FlScan *scan = scanner->scan;
    const FlTrigger *trigger = &g_array_index(scan->rules->triggers, FlTrigger, index);
    Repeats *repeats = &scanner->repeats[index];
    const FlSection *stretch =
        lane->last_closed != NULL && lane->last_closed->parent == lane->current ? lane->last_closed
                                                                                : lane->current;

    if (repeats->section != stretch)
        *repeats = (Repeats){stretch, 0};
    if (repeats->count >= FL_SCAN_MAX_REPEATS || scan->hits->len >= FL_SCAN_MAX_HITS ||
        !fl_scan_is_hit(scan, trigger->rule, trigger->pattern, scanner->line.text->str))
        return;
    repeats->count++;
    g_array_append_vals(scan->hits, &(FlHit){trigger, scanner->line.place, lane->current}, 1);
}

static Lane *
get_lane(Scanner *scanner)
{
    Lane *lane =
        g_hash_table_lookup(scanner->test_lanes, GUINT_TO_POINTER(scanner->line.writer.label));

    return lane != NULL ? lane : &scanner->main_lane;
}

static void
scan_piece(Scanner *scanner)
{
    guint marker_count = fl_markers_get_count();
    FlMatch match;

    fl_prefilter_select(scanner->scan->rules->prefilter, scanner->line.text, scanner->selected);
    /* Rules first: a message glued to the front of a verdict belongs to the case that it ends. */
    for (guint i = 0; i < scanner->selected->len; i++) {
        guint id = g_array_index(scanner->selected, guint, i);

        if (id >= marker_count)
            try_trigger(scanner, get_lane(scanner), id - marker_count);
    }
    for (guint i = 0;
         i < scanner->selected->len && scanner->scan->sections->len < FL_SCAN_MAX_SECTIONS; i++) {
        guint id = g_array_index(scanner->selected, guint, i);

        if (id < marker_count &&
            fl_pattern_match(&fl_markers_get(id)->pattern, scanner->line.text->str, &match))
            apply_marker(scanner, get_lane(scanner), fl_markers_get(id), &match);
    }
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
fl_scan_new(const FlRules *rules, GBytes *log)
{
    FlScan *self = g_new0(FlScan, 1);
    FlSection *whole = g_new0(FlSection, 1);
    g_autoptr(GArray) selected = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autofree Repeats *repeats = g_new0(Repeats, rules->triggers->len);
    g_autoptr(GHashTable) test_lanes = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GHashTable) failed_cases =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Scanner scanner = {self, {{0}}, {0, 1}, selected, repeats, {whole}, test_lanes, failed_cases};

    self->rules = rules;
    self->log = fl_log_of_bytes(log);
    self->sections = g_ptr_array_new_with_free_func(section_free);
    self->hits = g_array_new(FALSE, FALSE, sizeof(FlHit));
    self->gave_up = g_ptr_array_new();
    whole->start = scanner.reached;
    g_ptr_array_add(self->sections, whole);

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
