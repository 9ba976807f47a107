#include "classifiers/log/outline.h"

#include "classifiers/log/heading.h"
#include "classifiers/log/lane.h"
#include "classifiers/log/mask.h"

#define EXPECTED_LINES 8 /* as many as Teuchos takes to reach the message */
#define MAX_RECLAIMED 64 /* hits looked at again for one failed command */
#define CLOSING_LINES 3  /* a step that an annotation ended prints no more than these after it */
#define VERDICT_LINES 3  /* in LastTest.log, from the end of a test's output to its verdict */
#define SEARCH_LINES 100 /* CTest lists fewer places in which it looked for a test's program */
#define CHORE_LINES 100  /* a step that moves a file prints fewer, with its settings */
#define WORK_LINES 300   /* a step that fails at tidying up prints fewer */

struct FlOutline {
    FlScan *scan;
    const FlLine *line;
    FlLane main_lane;
    GHashTable *test_lanes;   /* by label */
    GHashTable *failed_cases; /* the latest section of each name */
    GHashTable *failed_tests; /* of each name, the sections of its latest attempts */
    FlSection *failed_step;   /* the one that failed the job, as far as is known */
    FlSection *annotated;     /* the failed step, while only annotations say that it failed */
    guint probe;              /* 1 + the number of hits before the latest probe began, or 0 */
    FlSection *record;        /* the latest test of a LastTest.log */
    gboolean in_heading;      /* of the step: its first group of lines has not ended */
    gboolean has_script;      /* that group shows what the step runs */
};

static void
section_free(gpointer data)
{
    g_free(((FlSection *)data)->name);
    g_free(data);
}

static FlHit *
get_hit(const FlOutline *self, guint index)
{
    return &g_array_index(self->scan->hits, FlHit, index);
}

static void
begin(FlOutline *self, FlLane *lane, FlLevel level, FlSectionState state, const char *name)
{
    FlSection *old = fl_section_find(lane->current, level);

    /* Under MPI every rank may announce the same case; Teuchos lists the failed ones again. */
    if (level == FL_LEVEL_CASE && state == FL_SECTION_OPEN) {
        const FlSection *failed = g_hash_table_lookup(self->failed_cases, name);

        if (old != NULL ? g_strcmp0(old->name, name) == 0
                        : failed != NULL && failed->parent == lane->current)
            return;
    }
    /* A CI job goes on to its next step only after a pass, or to clean up after a marked failure.
     */
    if (level == FL_LEVEL_STEP && old != NULL && old->state == FL_SECTION_OPEN)
        old->state = FL_SECTION_PASSED;
    if (level == FL_LEVEL_STEP && old != NULL && old == self->annotated &&
        self->line->place.number <= old->verdict.number + CLOSING_LINES)
        self->annotated = NULL;
    if (level == FL_LEVEL_STEP && self->failed_step != NULL)
        state = FL_SECTION_PASSED;
    if (level == FL_LEVEL_STEP) {
        self->in_heading = TRUE;
        self->has_script = FALSE;
    }
    fl_lane_close(lane, level, self->line->place);
    fl_lane_open(lane, level, name)->state = state;
    if (state == FL_SECTION_FAILED)
        lane->current->verdict = self->line->place;
}

static void
pass(const FlOutline *self, FlLane *lane, FlLevel level, const char *name)
{
    FlSection *section = fl_section_find(lane->current, level);

    if (section == NULL || (name != NULL && g_strcmp0(section->name, name) != 0))
        return;
    section->state = FL_SECTION_PASSED;
    fl_lane_close(lane, level, self->line->next);
}

static void
move_hits(const FlOutline *self, const FlSection *from, FlSection *to)
{
    for (guint i = self->scan->hits->len;
         i-- > 0 && get_hit(self, i)->place.offset >= from->start.offset;) {
        if (get_hit(self, i)->section == from)
            get_hit(self, i)->section = to;
    }
}

static void
fail_case(FlOutline *self, FlLane *lane, const char *name)
{
    FlSection *section = fl_section_find(lane->current, FL_LEVEL_CASE);
    FlSection *outer = section != NULL ? section->parent : lane->current;
    FlSection *known = g_hash_table_lookup(self->failed_cases, name);

    if (section == NULL || g_strcmp0(section->name, name) != 0) {
        if (known != NULL && known->parent == outer)
            return;
        /* It passed on another rank, or its first line was lost. */
        const FlSection *passed = lane->last_closed;

        section = fl_lane_enclose(lane, FL_LEVEL_CASE, name);
        lane->current = section->parent;
        section->parent = outer;
        if (passed != NULL && g_strcmp0(passed->name, name) == 0)
            move_hits(self, passed, section);
    } else {
        lane->current = outer;
    }
    section->state = FL_SECTION_FAILED;
    section->verdict = self->line->place;
    /* Teuchos gives the case's location on the line after its verdict. */
    section->end = self->line->next;
    lane->last_closed = section;
    lane->settled = self->scan->hits->len;
    g_hash_table_replace(self->failed_cases, g_strdup(name), section);
}

static void
fail_check(FlOutline *self, FlLane *lane, const char *name)
{
    FlSection *known = g_hash_table_lookup(self->failed_cases, name);

    if (lane->current->level == FL_LEVEL_CASE)
        return;
    if (known == NULL || known->parent != lane->current) {
        fail_case(self, lane, name);
        return;
    }
    for (; lane->settled < self->scan->hits->len; lane->settled++) {
        if (get_hit(self, lane->settled)->section == lane->current)
            get_hit(self, lane->settled)->section = known;
    }
    known->end = self->line->next;
}

/* Under `make -j` several compilers print before make names any of them. The errors that mention
 * this command's source file are its own. */
static void
reclaim_hits(const FlOutline *self, FlSection *command)
{
    static FlPattern object = {"(?<stem>[^/\\\\]+?\\.)(?:\\w+\\.)?(?:l?o|obj)$"};
    guint count = self->scan->hits->len;
    g_auto(FlLine) line = {0};
    FlMatch match;

    if (!fl_pattern_match(&object, command->name, &match))
        return;

    g_autofree char *stem = fl_match_dup(&match, "stem");
    for (guint i = count - MIN(count, MAX_RECLAIMED); i < count; i++) {
        FlHit *hit = get_hit(self, i);

        if (hit->section == NULL || hit->section == command ||
            hit->section->level != FL_LEVEL_COMMAND || hit->trigger->rule->rank > FL_RANK_ERROR)
            continue;
        fl_log_read(&self->scan->log, hit->place, &line);
        line.text->str[strcspn(line.text->str, ":(")] = '\0';
        if (g_str_has_prefix(fl_path_get_base(line.text->str), stem) &&
            !g_str_has_prefix(fl_path_get_base(hit->section->name), stem))
            hit->section = command;
    }
}

static gboolean
is_probe(const char *command)
{
    static FlPattern probe = {FL_MARKER_PROBE};

    return fl_pattern_match(&probe, command, NULL);
}

/* A job that cannot configure often prints CMake's record of all the probes that failed. */
static void
excuse_probe(FlOutline *self)
{
    if (self->probe == 0)
        return;
    for (; self->probe <= self->scan->hits->len; self->probe++)
        get_hit(self, self->probe - 1)->section = NULL;
}

static void
fail_command(FlOutline *self, FlLane *lane, const char *name)
{
    if (is_probe(name)) {
        excuse_probe(self);
        return;
    }
    /* What a test or one of ninja's commands runs is its own affair. */
    if (lane->current->level >= FL_LEVEL_COMMAND)
        return;

    FlSection *section = fl_lane_enclose(lane, FL_LEVEL_COMMAND, name);
    section->state = FL_SECTION_FAILED;
    section->verdict = self->line->place;
    reclaim_hits(self, section);
    fl_lane_close(lane, FL_LEVEL_COMMAND, self->line->next);
}

static void
fail_step(FlOutline *self, FlSection *step)
{
    if (step->state == FL_SECTION_PASSED)
        return;
    step->state = FL_SECTION_CLOSED;
    step->verdict = self->line->place;
    self->failed_step = step;
}

/* Whether STEP, which is over, was short and showed no error that a rule knows. */
static gboolean
is_chore(const FlOutline *self, const FlSection *step)
{
    if (step->verdict.number - step->start.number > CHORE_LINES)
        return FALSE;
    for (guint i = 0;
         i < self->scan->hits->len && get_hit(self, i)->place.number <= step->verdict.number; i++) {
        const FlHit *hit = get_hit(self, i);

        if (hit->place.number >= step->start.number && !hit->trigger->rule->generic)
            return FALSE;
    }
    return TRUE;
}

/* The server's own word that a step failed outweighs the annotations of one that went on. A log
 * does not say which steps may fail, but a chore did if the job then went on to its real work. */
static void
confirm_step(FlOutline *self, FlSection *step)
{
    FlSection *earlier = self->failed_step;

    if (earlier != NULL && earlier != step &&
        (earlier == self->annotated ||
         (self->line->place.number - step->start.number > WORK_LINES && is_chore(self, earlier)))) {
        earlier->state = FL_SECTION_PASSED;
        step->state = FL_SECTION_OPEN;
    }
    self->annotated = NULL;
    fail_step(self, step);
}

static void
fail_unmarked_step(const FlOutline *self, FlLane *lane)
{
    if (lane->current->level != FL_LEVEL_LOG || !self->scan->is_job)
        return;
    fl_lane_enclose(lane, FL_LEVEL_STEP, NULL)->verdict = self->line->place;
    fl_lane_close(lane, FL_LEVEL_STEP, self->line->next);
}

static void
annotate(FlOutline *self, FlLane *lane, FlSection *step)
{
    if (step == NULL) {
        fail_unmarked_step(self, lane);
        return;
    }
    if (self->failed_step == NULL && step->state != FL_SECTION_PASSED)
        self->annotated = step;
    fail_step(self, step);
}

/* Some servers mark no steps, or not which one failed. All that is known is that it is over. */
static void
begin_clean_up(FlOutline *self, FlLane *lane)
{
    FlSection *step = fl_section_find(lane->current, FL_LEVEL_STEP);

    fl_lane_close(lane, FL_LEVEL_COMMAND, self->line->place);
    if (self->failed_step == NULL)
        fail_step(self, step != NULL ? step : fl_lane_enclose(lane, FL_LEVEL_STEP, NULL));
    begin(self, lane, FL_LEVEL_STEP, FL_SECTION_PASSED, NULL);
}

static void
note_pass(const FlOutline *self)
{
    guint count = self->scan->hits->len;

    if (count > 0 && get_hit(self, count - 1)->next_pass == 0)
        get_hit(self, count - 1)->next_pass = self->line->place.number;
}

static void
begin_test_lane(FlOutline *self)
{
    guint label = self->line->writer.label;

    if (label == 0)
        return;
    fl_lane_close(&self->main_lane, FL_LEVEL_COMMAND, self->line->place);

    FlLane *lane = g_new0(FlLane, 1);
    *lane = (FlLane){self->scan, self->line, self->main_lane.current, NULL, self->scan->hits->len};
    fl_lane_open(lane, FL_LEVEL_TEST, NULL)->label = label;
    g_hash_table_insert(self->test_lanes, GUINT_TO_POINTER(label), lane);
}

/* Under --repeat, only the line of a test's FIRST attempt starts with a count. */
static void
note_attempt(const FlOutline *self, FlSection *test, gboolean first)
{
    GPtrArray *attempts = first ? NULL : g_hash_table_lookup(self->failed_tests, test->name);

    if (attempts == NULL) {
        attempts = g_ptr_array_new();
        g_hash_table_replace(self->failed_tests, g_strdup(test->name), attempts);
    }
    g_ptr_array_add(attempts, test);
}

static void
forgive_attempts(const FlOutline *self, const char *name)
{
    const GPtrArray *attempts = g_hash_table_lookup(self->failed_tests, name);

    for (guint i = 0; attempts != NULL && i < attempts->len; i++)
        ((FlSection *)attempts->pdata[i])->state = FL_SECTION_PASSED;
    g_hash_table_remove(self->failed_tests, name);
}

/* CTest says that it did not find the program of TEST before the line that begins its section. */
static void
claim_missing_program(const FlOutline *self, FlSection *test)
{
    for (guint i = self->scan->hits->len;
         i-- > 0 && get_hit(self, i)->place.number + SEARCH_LINES > test->verdict.number;) {
        FlHit *hit = get_hit(self, i);

        if (hit->section == test->parent && hit->trigger->rule->kind == FL_FINDING_UNBUILT)
            hit->section = test;
    }
}

/* CTest's result line follows a test's output under -V, and precedes it otherwise. */
static void
end_test(FlOutline *self, FlMark mark, const FlMatch *match)
{
    g_autofree char *number = fl_match_dup(match, "number");
    g_autofree char *name = fl_match_dup(match, "name");
    g_autofree char *status = fl_match_dup(match, "status");
    gpointer label = GUINT_TO_POINTER((guint)g_ascii_strtoull(number, NULL, 10) + 1);
    FlLane *lane = g_hash_table_lookup(self->test_lanes, label);
    FlSection *section = lane != NULL ? fl_section_find(lane->current, FL_LEVEL_TEST) : NULL;

    fl_lane_close(&self->main_lane, FL_LEVEL_COMMAND, self->line->place);
    if (mark == FL_MARK_PASS && name != NULL && !g_ascii_isdigit(*match->subject))
        forgive_attempts(self, name);
    if (section != NULL) {
        fl_lane_close(lane, FL_LEVEL_TEST, self->line->place);
        g_hash_table_remove(self->test_lanes, label);
    } else if (mark == FL_MARK_FAIL) {
        section = fl_lane_open(&self->main_lane, FL_LEVEL_TEST, NULL);
    } else {
        return;
    }
    section->name = fl_text_dup_short(name != NULL ? name : "", FL_SECTION_MAX_NAME);
    section->state = mark == FL_MARK_FAIL ? FL_SECTION_FAILED : FL_SECTION_PASSED;
    section->verdict = self->line->place;
    if (mark == FL_MARK_FAIL)
        note_attempt(self, section, g_ascii_isdigit(*match->subject));
    if (status != NULL)
        section->status =
            strstr(status, "Not Run") != NULL ? FL_STATUS_NOT_RUN : fl_status_of_failed(status);
    if (section->status == FL_STATUS_NOT_RUN)
        claim_missing_program(self, section);
}

/* Only CTest follows the test's name with its command. */
static void
begin_record(FlOutline *self, FlLane *lane, const char *name)
{
    g_auto(FlLine) below = {0};

    if (!fl_log_read(&self->scan->log, self->line->next, &below) ||
        !g_str_has_prefix(below.text->str, "Command: "))
        return;
    fl_lane_close(lane, FL_LEVEL_COMMAND, self->line->place);
    self->record = fl_lane_open(lane, FL_LEVEL_TEST, name);
}

static void
end_record(const FlOutline *self, FlLane *lane)
{
    FlSection *test = self->record;
    g_auto(FlLine) line = {0};
    FlCursor at = self->line->next;

    fl_lane_close(lane, FL_LEVEL_TEST, self->line->place);
    for (int i = 0; i < VERDICT_LINES && fl_log_read(&self->scan->log, at, &line);
         i++, at = line.next) {
        if (g_str_has_prefix(line.text->str, "Test Pass")) {
            test->state = FL_SECTION_PASSED;
        } else if (g_str_has_prefix(line.text->str, "Test Fail")) {
            test->state = FL_SECTION_FAILED;
            test->verdict = g_str_has_suffix(line.text->str, "Reason:") ? line.next : at;
        }
    }
}

static void
drop_probes(const FlOutline *self, FlLane *lane)
{
    for (; lane->settled < self->scan->hits->len; lane->settled++) {
        FlHit *hit = get_hit(self, lane->settled);

        if (hit->section == lane->current)
            hit->section = NULL;
    }
}

/* Errors before a passed item's line were expected. Only a failed item shows that the log has
 * such a harness: in other logs "PASS" may be one rank's word after another's error. */
static void
end_item(const FlOutline *self, FlLane *lane, gboolean failed)
{
    lane->item_failed |= failed;
    if (!failed) {
        lane->passed = self->scan->hits->len;
        note_pass(self);
    }
    for (guint i = MAX(lane->settled, lane->judged); lane->item_failed && i < lane->passed; i++) {
        FlHit *hit = get_hit(self, i);
        const FlRule *rule = hit->trigger->rule;

        if (hit->section == lane->current && rule->rank != FL_RANK_CHECK && !rule->in_passed_cases)
            hit->section = NULL;
    }
    if (lane->item_failed)
        lane->judged = self->scan->hits->len;
}

/* The heading itself only names the test. */
static void
begin_underlined(FlOutline *self, FlLane *lane)
{
    static FlPattern heading = {
        "^(?:(?<failed>FAIL|ERROR|XPASS)|XFAIL|SKIP): (?<name>\\S+)(?: \\(exit: \\d+\\))?$"};
    g_auto(FlLine) above = {0};
    FlMatch match;

    if (!fl_log_read_before(&self->scan->log, self->line->place, &above) ||
        !fl_pattern_match(&heading, above.text->str, &match))
        return;

    g_autofree char *name = fl_match_dup(&match, "name");
    g_autofree char *failed = fl_match_dup(&match, "failed");

    for (guint i = self->scan->hits->len;
         i-- > 0 && get_hit(self, i)->place.offset >= above.place.offset;)
        get_hit(self, i)->section = NULL;
    fl_lane_close(lane, FL_LEVEL_CASE, above.place);
    begin(self, lane, FL_LEVEL_CASE, failed != NULL ? FL_SECTION_FAILED : FL_SECTION_PASSED, name);
    if (failed != NULL)
        lane->current->verdict = above.place;
}

/* A script names the errors that it may print. */
static void
end_script(FlOutline *self, FlLane *lane)
{
    if (self->in_heading && self->has_script && lane->current->level == FL_LEVEL_STEP) {
        fl_lane_enclose(lane, FL_LEVEL_BLOCK, NULL)->state = FL_SECTION_PASSED;
        fl_lane_close(lane, FL_LEVEL_BLOCK, self->line->next);
    }
    self->in_heading = FALSE;
}

/* The line that ends it is not a part of it. */
static void
end_aside(FlOutline *self, FlLane *lane)
{
    FlSection *aside = lane->current;

    if (aside->level != FL_LEVEL_BLOCK || aside->state != FL_SECTION_PASSED)
        return;
    for (guint i = self->scan->hits->len;
         i-- > 0 && get_hit(self, i)->place.offset >= self->line->place.offset;)
        get_hit(self, i)->section = aside->parent;
    fl_lane_close(lane, FL_LEVEL_BLOCK, self->line->place);
}

static FlLane *
get_lane(FlOutline *self)
{
    FlLane *lane =
        g_hash_table_lookup(self->test_lanes, GUINT_TO_POINTER(self->line->writer.label));

    return lane != NULL ? lane : &self->main_lane;
}

void
fl_outline_apply(FlOutline *self, const FlMarker *marker, const FlMatch *match)
{
    FlLane *lane = get_lane(self);
    g_autofree char *name = fl_match_dup(match, "name");
    FlLevel level = marker->level;
    FlSection *section = fl_section_find(lane->current, level);

    switch (marker->mark) {
    case FL_MARK_BEGIN:
        if (level == FL_LEVEL_TEST)
            begin_test_lane(self);
        else
            begin(self, lane, level, FL_SECTION_OPEN, name);
        break;
    case FL_MARK_BEGIN_FAILED:
        if (level == FL_LEVEL_CASE || lane->current->level <= level)
            begin(self, lane, level,
                  level == FL_LEVEL_COMMAND && is_probe(name) ? FL_SECTION_PASSED
                                                              : FL_SECTION_FAILED,
                  name);
        break;
    case FL_MARK_BEGIN_LISTED:
        if (name != NULL ||
            (name = fl_heading_dup_case(&self->scan->log, self->line->place)) != NULL)
            begin(self, lane, level, FL_SECTION_CLOSED, name);
        break;
    case FL_MARK_PASS:
    case FL_MARK_SKIP:
    case FL_MARK_FAIL:
        if (level == FL_LEVEL_TEST)
            end_test(self, marker->mark, match);
        else if (marker->mark != FL_MARK_FAIL)
            pass(self, lane, level, name);
        else if (level == FL_LEVEL_CASE)
            fail_case(self, lane, name);
        else if (level == FL_LEVEL_COMMAND)
            fail_command(self, lane, name);
        else if (section != NULL)
            confirm_step(self, section);
        else
            fail_unmarked_step(self, lane);
        break;
    case FL_MARK_CHECK:
        fail_check(self, lane, name);
        break;
    case FL_MARK_END:
    case FL_MARK_SUMMARY:
        if (section != NULL && (level != FL_LEVEL_TEST || lane == &self->main_lane) &&
            (level != FL_LEVEL_COMMAND || section == lane->current))
            fl_lane_close(lane, level, self->line->place);
        break;
    case FL_MARK_END_FAILED:
        if (section != NULL && section->state == FL_SECTION_FAILED)
            fl_lane_close(lane, level, self->line->place);
        break;
    case FL_MARK_SUCCESS:
        lane->current->success = self->line->place.number;
        note_pass(self);
        break;
    case FL_MARK_WENT_ON:
        note_pass(self);
        break;
    case FL_MARK_CLEAN_UP:
        if (lane == &self->main_lane && self->scan->is_job)
            begin_clean_up(self, lane);
        break;
    case FL_MARK_CONFIGURED:
        drop_probes(self, lane);
        break;
    case FL_MARK_ITEM_PASS:
    case FL_MARK_ITEM_FAIL:
        /* A test's own checks print such lines too. */
        if (lane->current->level < FL_LEVEL_TEST && self->scan->is_job)
            end_item(self, lane, marker->mark == FL_MARK_ITEM_FAIL);
        break;
    case FL_MARK_EXPECTED:
        lane->expected_until = self->line->place.number + EXPECTED_LINES;
        break;
    case FL_MARK_UNDERLINE:
        begin_underlined(self, lane);
        break;
    case FL_MARK_ASIDE:
        begin(self, lane, level, FL_SECTION_PASSED, NULL);
        break;
    case FL_MARK_ASIDE_END:
        end_aside(self, lane);
        break;
    case FL_MARK_SCRIPT:
        self->has_script = TRUE;
        break;
    case FL_MARK_SCRIPT_END:
        end_script(self, lane);
        break;
    case FL_MARK_ANNOTATION:
        annotate(self, lane, section);
        break;
    case FL_MARK_PROBE:
        self->probe = self->scan->hits->len + 1;
        break;
    case FL_MARK_RECORD:
        if (self->scan->is_job)
            begin_record(self, lane, name);
        break;
    case FL_MARK_RECORD_END:
        if (section != NULL && section == self->record)
            end_record(self, lane);
        break;
    case FL_MARK_CUT:
        fl_lane_close(lane, level, self->line->place);
        for (section = lane->current; section != NULL; section = section->parent)
            section->cut = self->line->place;
        break;
    }
}

FlSection *
fl_outline_get_section(FlOutline *self, FlRank rank)
{
    const FlLane *lane = get_lane(self);

    if (self->line->place.number <= lane->expected_until && rank != FL_RANK_CHECK &&
        rank != FL_RANK_CRASH)
        return NULL;
    return lane->current;
}

FlOutline *
fl_outline_new(FlScan *scan, const FlLine *line)
{
    FlOutline *self = g_new0(FlOutline, 1);
    FlSection *whole = g_new0(FlSection, 1);

    whole->start = (FlCursor){0, 1};
    scan->sections = g_ptr_array_new_with_free_func(section_free);
    g_ptr_array_add(scan->sections, whole);
    *self = (FlOutline){
        scan,
        line,
        {scan, line, whole},
        g_hash_table_new_full(NULL, NULL, NULL, g_free),
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref)};
    return self;
}

void
fl_outline_free(FlOutline *self)
{
    g_hash_table_unref(self->test_lanes);
    g_hash_table_unref(self->failed_cases);
    g_hash_table_unref(self->failed_tests);
    g_free(self);
}
