/* How a program ended, for a log in which no line names an error. */
#include "classifiers/log/choose.h"
#include "classifiers/log/harness.h"
#include "classifiers/log/job.h"
#include "classifiers/log/stack.h"
#include "classifiers/log/veto.h"

/* All in lines. */
#define HINT_REACH 40      /* back from the end */
#define LAST_WORDS_REACH 3 /* back from an abort */
#define SUCCESS_REACH 25   /* from a success line to a crash at exit */
/* Blank or another test's; it bounds the search in an interleaved log. */
#define MAX_SKIPPED_LINES 1000
#define MAX_STACK_TRIES 8 /* every rank may report the crash, and each try reads a stack */
#define STARS "*** "

static gboolean
has_hit_at(const FlUnit *unit, guint line)
{
    for (guint i = unit->hits->len; i-- > 0;) {
        const FlHit *hit = unit->hits->pdata[i];

        if (hit->place.number <= line)
            return hit->place.number == line;
    }
    return FALSE;
}

/* FALSE for a blank line, and for one that only decorates others. */
static gboolean
says_something(const char *text)
{
    for (const char *at = text; *at != '\0'; at = g_utf8_next_char(at)) {
        if (g_unichar_isalnum(g_utf8_get_char(at)))
            return TRUE;
    }
    return FALSE;
}

/* Reads the unit's nearest line before AT that says something, and moves AT to it. */
static gboolean
read_previous(const FlUnit *unit, FlCursor *at, FlLine *line)
{
    const FlSection *section = unit->section;

    for (int i = 0; i < MAX_SKIPPED_LINES && at->offset > section->start.offset &&
                    fl_log_read_before(&unit->scan->log, *at, line);
         i++) {
        *at = line->place;
        if (says_something(line->text->str) &&
            (section->label == 0 || section->label == line->writer.label))
            return TRUE;
    }
    return FALSE;
}

/* Of the hints in the REACH lines before AT, the earliest by the first rule that has one. A run of
 * hints that crosses the limit is followed to its start. What a job worked past is no hint. */
static FlEvidence *
find_hint(const FlUnit *unit, FlCursor at, guint reach)
{
    g_autoptr(FlEvidence) best = NULL;
    g_auto(FlLine) line = {0};
    guint work = 0;

    /* Rows of numbers do not count. */
    for (guint seen = 0, rows = 0;
         seen < reach && seen < 2 * HINT_REACH && rows < MAX_SKIPPED_LINES &&
         read_previous(unit, &at, &line) && at.number > unit->section->success;
         rows++, seen += strpbrk(line.text->str, "aiouAIOU") != NULL) {
        work += unit->scan->is_job && fl_job_is_work(line.text->str);
        if (work >= FL_JOB_WORK_LINES)
            break;

        g_autoptr(FlEvidence) hint =
            has_hit_at(unit, at.number) ? NULL : fl_choose_match_hint(unit, &line);

        if (hint != NULL)
            reach = MAX(reach, seen + 2);
        if (hint == NULL || (best != NULL && best->rule->order < hint->rule->order))
            continue;
        g_clear_pointer(&best, fl_evidence_free);
        best = g_steal_pointer(&hint);
        best->reason = fl_choose_get_reason(FL_RANK_HINT);
    }
    return g_steal_pointer(&best);
}

static FlEvidence *
relabel(FlEvidence *evidence, const char *id, const char *reason)
{
    evidence->rule = fl_rules_get(evidence->unit->scan->rules, id);
    evidence->reason = reason;
    return evidence;
}

/* A message printed just before an abort is the program's reason for it. */
static FlEvidence *
find_last_words(const FlUnit *unit, FlCursor before)
{
    FlEvidence *hint = find_hint(unit, before, LAST_WORDS_REACH);

    return hint != NULL
               ? relabel(hint, "abort-message", "The program printed it just before it aborted.")
               : NULL;
}

/* TEXT is the log's word for it, and SAID is from fl_harness_dup_signal(). */
static const char *
name_signal(const char *text, const char *said, FlStatus status)
{
    static struct {
        FlPattern pattern;
        const char *name;
    } signals[] = {
        {{"(?i)segv|segm|segf|^11$|^139$|access.violation"}, "SIGSEGV"},
        {{"(?i)abrt|abort|^6$|^134$"}, "SIGABRT"},
        {{"(?i)fpe|floating|arithm|^8$"}, "SIGFPE"},
        {{"(?i)sigill|^ill|^4$"}, "SIGILL"},
        {{"(?i)bus|^7$"}, "SIGBUS"},
        {{"(?i)trap|^5$"}, "SIGTRAP"},
    };

    for (gsize i = 0; text != NULL && i < G_N_ELEMENTS(signals); i++) {
        if (fl_pattern_match(&signals[i].pattern, text, NULL))
            return signals[i].name;
    }
    if (said != NULL)
        return said;
    if (status == FL_STATUS_SEGFAULT)
        return "SIGSEGV";
    return status == FL_STATUS_ABORTED ? "SIGABRT" : NULL;
}

/* A launcher's banner may come first and a debugger's stack after it, or the other way round. */
static FlEvidence *
add_stack(const FlUnit *unit, FlEvidence *crash)
{
    guint tries = 0;

    for (guint i = 0; i < unit->hits->len && tries < MAX_STACK_TRIES; i++) {
        const FlHit *hit = unit->hits->pdata[i];

        if (hit->trigger->rule->rank != FL_RANK_CRASH || hit->place.number <= crash->match.number)
            continue;
        if (fl_evidence_get_frames(crash)->len > 0 && fl_evidence_get(crash, "signal") != NULL)
            break;
        tries++;

        g_autoptr(FlEvidence) other = fl_choose_resolve(unit, hit);
        if (other == NULL)
            continue;
        /* What ends a hang is not its cause. */
        if (fl_evidence_get(crash, "hung") == NULL && fl_evidence_get(crash, "signal") == NULL)
            fl_evidence_set(crash, "signal", fl_evidence_get(other, "signal"));
        if (crash->frames->len == 0 && fl_evidence_get_frames(other)->len > 0) {
            g_ptr_array_unref(crash->frames);
            crash->frames = g_steal_pointer(&other->frames);
        }
    }
    return crash;
}

static gboolean
follows_success(const FlUnit *unit, const FlEvidence *crash)
{
    guint success = unit->section->success;
    guint line = crash->match.number > 0 ? crash->match.number : unit->section->end.number;

    return success > 0 && line >= success && line - success <= SUCCESS_REACH;
}

/* CRASH is a signal's line, a stack, or no line at all. */
static FlEvidence *
judge_crash(const FlUnit *unit, FlEvidence *crash)
{
    gboolean bare_stack = fl_evidence_get(crash, "signal") == NULL && crash->match.number > 0;
    const GPtrArray *frames = fl_evidence_get_frames(add_stack(unit, crash));
    const FlFrame *top = fl_stack_get_top(frames);
    g_autofree char *said = fl_harness_dup_signal(unit);
    const char *signal = name_signal(fl_evidence_get(crash, "signal"), said, unit->status);
    gboolean hung = fl_evidence_get(crash, "hung") != NULL ||
                    (unit->status == FL_STATUS_TIMEOUT && (signal == NULL || bare_stack));

    fl_evidence_set(crash, "signal", signal);
    if (hung) {
        gboolean late = fl_evidence_get(crash, "late") != NULL;

        fl_evidence_show_frame(crash, late ? fl_stack_get_culprit(frames) : top);
        return relabel(crash, top != NULL ? "hang" : "timeout",
                       late ? "The test ran out of time. This rank is not where the others wait."
                            : "The test ran out of time, and this is where it waited.");
    }
    if ((signal == NULL || g_str_equal(signal, "SIGSEGV")) && fl_stack_is_at_exit(frames)) {
        fl_evidence_show_frame(crash, fl_stack_get_culprit(frames));
        return relabel(crash, "exit-handler-segfault",
                       "The stack runs through exit(), so main() had finished.");
    }
    if (g_strcmp0(signal, "SIGSEGV") == 0 && top == NULL && follows_success(unit, crash))
        return relabel(crash, "exit-handler-segfault",
                       "The test reported success and then crashed. With no stack, a crash at exit "
                       "is probable, not certain.");
    if (bare_stack)
        fl_evidence_show_frame(crash, top);
    return crash;
}

/* The unit's last line, or no line at all. */
static FlEvidence *
point_at_end(const FlUnit *unit, const char *id, const char *reason)
{
    FlCursor at = unit->section->end;
    g_auto(FlLine) line = {0};
    FlEvidence *evidence = fl_evidence_new(unit, NULL, NULL, (FlCursor){0, 0});

    if (read_previous(unit, &at, &line))
        evidence->place = at;
    return relabel(evidence, id, reason);
}

static gboolean
is_abort(const char *signal)
{
    return g_str_equal(signal, "SIGABRT") || g_str_has_prefix(signal, "abort");
}

static FlEvidence *
explain_signal(const FlUnit *unit, FlEvidence *crash)
{
    g_autoptr(FlEvidence) best = crash;

    if (best == NULL)
        best = point_at_end(
            unit, "crash",
            "The program died of a signal without an error; this is the last line it printed.");
    judge_crash(unit, best);
    if (is_abort(fl_evidence_get(best, "signal") ?: "") && best->rule->rank == FL_RANK_CRASH) {
        FlEvidence *words =
            find_last_words(unit, best->match.number > 0 ? best->match : unit->section->end);

        if (words != NULL)
            return words;
    }
    return g_steal_pointer(&best);
}

static FlEvidence *
explain_silence(const FlUnit *unit, const FlEvidence *symptom)
{
    const FlSection *section = unit->section;
    FlEvidence *found = NULL;

    if (unit->status == FL_STATUS_TIMEOUT)
        return point_at_end(
            unit, "timeout",
            "The test ran out of time without an error; this is the last line it printed.");
    if (unit->status == FL_STATUS_NOT_RUN)
        return point_at_end(unit, "not-run", "CTest could not start the test.");
    if (symptom != NULL && fl_evidence_get(symptom, "abort") != NULL)
        found = find_last_words(unit, symptom->match);
    if (found == NULL && symptom != NULL)
        found = find_hint(unit, symptom->match, HINT_REACH);
    /* In a job, only tidying up follows the word of a build tool or a CI server. */
    if (found == NULL && !(unit->scan->is_job && symptom != NULL &&
                           (symptom->rule->kind == FL_FINDING_FOLLOW_ON ||
                            g_str_equal(symptom->rule->info.id, "tool-gave-up") ||
                            g_str_equal(symptom->rule->info.id, "failed-step"))))
        found = find_hint(unit,
                          section->level == FL_LEVEL_CASE &&
                                  section->verdict.offset > section->start.offset
                              ? section->verdict
                              : section->end,
                          HINT_REACH);
    if (found != NULL)
        return found;
    /* Of a case that never ended, there is only the line that began it. */
    found = fl_evidence_new(unit, NULL, NULL,
                            symptom != NULL ? symptom->place
                            : section->level == FL_LEVEL_CASE && section->state == FL_SECTION_OPEN
                                ? section->start
                                : section->verdict);
    if (symptom != NULL && symptom->rule->kind == FL_FINDING_SILENT &&
        section->level != FL_LEVEL_CASE)
        return relabel(found, symptom->rule->info.id, fl_choose_get_reason(FL_RANK_SYMPTOM));
    return relabel(found, section->level == FL_LEVEL_CASE ? "failed-case" : "unexplained",
                   found->place.number > 0 ? fl_choose_get_reason(FL_RANK_SYMPTOM)
                                           : "No line of the log shows a failure.");
}

/* A job prints many harmless errors. A guess at its end is better than one from long before. */
static FlEvidence *
find_fresher_hint(const FlUnit *unit, const FlEvidence *report)
{
    guint last = report->match.number;

    /* A diff may be long, and hold any word. */
    if (g_str_equal(report->rule->info.id, "unexpected-diff"))
        return NULL;
    for (guint i = 0; i < unit->hits->len; i++) {
        const FlHit *hit = unit->hits->pdata[i];
        FlRank rank = hit->trigger->rule->rank;

        if (hit->place.number < last)
            continue;
        if (rank == FL_RANK_SYMPTOM)
            return hit->place.number - last > FL_JOB_STALE_LINES
                       ? find_hint(unit, hit->place, HINT_REACH)
                       : NULL;
        last = hit->place.number;
    }
    return NULL;
}

/* The command whose output follows the line of FAILURE, as under ninja; NULL if there is none. */
static FlSection *
find_command_below(const FlUnit *unit, const FlEvidence *failure)
{
    for (guint i = 0; i < unit->scan->sections->len; i++) {
        FlSection *section = unit->scan->sections->pdata[i];

        if (section->level == FL_LEVEL_COMMAND &&
            section->verdict.offset == failure->match.offset &&
            section->start.offset == failure->match.offset)
            return section;
    }
    return NULL;
}

/* Makefiles mark each line of a message with stars. Returns where the one that has LAST begins. */
static FlCursor
find_message_start(const FlUnit *unit, const FlLine *last)
{
    g_auto(FlLine) line = {0};
    FlCursor start = last->place;

    if (!g_str_has_prefix(last->text->str, STARS))
        return start;
    while (last->place.number - start.number < HINT_REACH &&
           start.offset > unit->section->start.offset &&
           fl_log_read_before(&unit->scan->log, start, &line) &&
           g_str_has_prefix(line.text->str, STARS) && says_something(line.text->str))
        start = line.place;
    return start;
}

/* Moves FAILURE to the last line before AT, and after line FIRST, if the command printed it. */
static FlEvidence *
show_last_output(const FlUnit *unit, FlEvidence *failure, FlCursor at, guint first)
{
    static FlPattern echo = {
        "^(?:\\S*make(?:\\[\\d+\\])?: |\\S+:\\d+: recipe for target |cd |\\+ |##\\[)"};
    g_auto(FlLine) line = {0};

    if (unit->scan->is_job && read_previous(unit, &at, &line) && at.number > first &&
        !fl_job_is_work(line.text->str) && !fl_pattern_match(&echo, line.text->str, NULL) &&
        !fl_veto_line(unit->scan, &line)) {
        failure->place = find_message_start(unit, &line);
        failure->reason =
            "It is the last message before the build tool said that a command failed.";
    }
    return failure;
}

/* FAILURE is a build tool's word that a command failed, and no rule knows why. */
static FlEvidence *
explain_command(const FlUnit *unit, FlEvidence *failure)
{
    FlUnit command = *unit;
    FlEvidence *found = NULL;

    command.section = find_command_below(unit, failure);
    found = command.section != NULL ? find_hint(&command, command.section->end, HINT_REACH)
                                    : explain_silence(unit, failure);
    if (found != NULL && found->rule->kind != FL_FINDING_SILENT) {
        found->unit = unit;
        fl_evidence_set(found, "target", fl_evidence_get(failure, "target"));
        fl_evidence_free(failure);
        return found;
    }
    g_clear_pointer(&found, fl_evidence_free);
    /* Its line may itself say what is missing. */
    if (fl_evidence_get(failure, "target") == NULL)
        return failure;
    /* ninja repeats the command line below its own. */
    return command.section != NULL
               ? show_last_output(unit, failure, command.section->end, failure->match.number + 1)
               : show_last_output(unit, failure, failure->match, 0);
}

FlEvidence *
fl_choose_ending(const FlUnit *unit, FlEvidence *best)
{
    FlRank rank = best != NULL ? best->rule->rank : FL_RANK_HINT;
    FlEvidence *hint =
        rank == FL_RANK_REPORT && unit->scan->is_job ? find_fresher_hint(unit, best) : NULL;

    if (hint != NULL) {
        fl_evidence_free(best);
        return hint;
    }
    if (rank == FL_RANK_CRASH)
        return explain_signal(unit, best);
    if (rank < FL_RANK_CRASH || (rank == FL_RANK_WARNING && unit->status != FL_STATUS_SEGFAULT) ||
        (rank == FL_RANK_SYMPTOM && best->rule->kind != FL_FINDING_SILENT &&
         best->rule->kind != FL_FINDING_FOLLOW_ON))
        return best;

    g_autoptr(FlEvidence) symptom = best;
    if (unit->status == FL_STATUS_SEGFAULT || unit->status == FL_STATUS_ABORTED)
        return explain_signal(unit, NULL);
    if (symptom == NULL || symptom->rule->kind != FL_FINDING_FOLLOW_ON)
        return explain_silence(unit, symptom);
    return fl_status_is_test(unit->status) ? explain_command(unit, g_steal_pointer(&symptom))
                                           : g_steal_pointer(&symptom);
}
