#include "classifiers/log/job.h"

/* More than any stack, summary or tidying up that follows an error. */
#define OUTLIVED_LINES 300
#define MAX_READ_LINES 5000 /* in search of work; it bounds the time of one log */

static FlHit *
get_hit(const FlScan *scan, guint index)
{
    return &g_array_index(scan->hits, FlHit, index);
}

static gboolean
counts(const FlHit *hit)
{
    return hit->section != NULL && !fl_section_has_passed(hit->section);
}

/* make names a command only at its end, so the command holds all that the job printed before. */
static gboolean
is_loose(const FlHit *hit)
{
    const FlSection *section = hit->section;

    return section->level < FL_LEVEL_COMMAND ||
           (section->level == FL_LEVEL_COMMAND && section->verdict.offset > section->start.offset);
}

/* TRUE for what any helper script may print, as opposed to news of the project's code. */
static gboolean
is_commonplace(const FlRule *rule)
{
    return rule->rank != FL_RANK_CHECK && rule->rank != FL_RANK_SYMPTOM &&
           (rule->generic || g_str_equal(rule->info.category, "environment") ||
            g_str_equal(rule->info.id, "python-exception"));
}

/* The last line that says a section of LEVEL failed, or 0. */
static guint
find_last_verdict(const FlScan *scan, FlLevel level)
{
    guint last = 0;

    for (guint i = 0; i < scan->sections->len; i++) {
        const FlSection *section = scan->sections->pdata[i];

        if (section->level == level && !fl_section_has_passed(section))
            last = MAX(last, section->verdict.number);
    }
    return last;
}

/* Drops what is commonplace just after line FAILED, and all of it after line ENDED. */
static void
drop_aftermath(const FlScan *scan, guint failed, guint ended)
{
    for (guint i = 0; i < scan->hits->len; i++) {
        FlHit *hit = get_hit(scan, i);
        guint line = hit->place.number;

        if (!counts(hit) || !is_loose(hit) || !is_commonplace(hit->trigger->rule))
            continue;
        if ((failed > 0 && line > failed && line - failed <= FL_JOB_STALE_LINES) ||
            (ended > 0 && line > ended))
            hit->section = NULL;
    }
}

/* Drops the errors that a word of success follows, if the job has other trouble well after them.
 * A failed check or a crash is not excused, nor is what led up to it. */
static void
drop_excused(const FlScan *scan, guint trouble)
{
    guint passed = 0;

    for (guint i = scan->hits->len; i-- > 0;) {
        FlHit *hit = get_hit(scan, i);
        const FlRule *rule = hit->trigger->rule;
        guint line = hit->place.number;

        passed = hit->next_pass > 0 ? hit->next_pass : passed;
        if (!counts(hit))
            continue;
        if (rule->rank == FL_RANK_CHECK || rule->rank == FL_RANK_CRASH ||
            rule->rank == FL_RANK_SYMPTOM || rule->in_passed_cases || !is_loose(hit))
            passed = 0;
        if (passed == 0 || passed - line > FL_JOB_STALE_LINES)
            trouble = MAX(trouble, line);
        else if (trouble > passed + FL_SCAN_RUN_GAP)
            hit->section = NULL;
    }
}

/* Drops what is commonplace long before the last trouble. Slight trouble counts only if it leads
 * up to line END. */
static void
drop_stale(const FlScan *scan, guint trouble, guint end)
{
    for (guint i = scan->hits->len; i-- > 0;) {
        FlHit *hit = get_hit(scan, i);
        const FlRule *rule = hit->trigger->rule;
        guint line = hit->place.number;

        if (!counts(hit))
            continue;
        if (line + FL_JOB_STALE_LINES < trouble && is_loose(hit) && is_commonplace(rule))
            hit->section = NULL;
        else if (rule->rank <= FL_RANK_CHECK ||
                 (rule->rank <= FL_RANK_WARNING && line <= end && line + FL_JOB_STALE_LINES >= end))
            trouble = MAX(trouble, line);
    }
}

/* Drops the error lines and warnings that the job went on from for long, before anything said that
 * it had failed. It did so at line END. */
static void
drop_outlived(const FlScan *scan, guint end)
{
    for (guint i = scan->hits->len; i-- > 0;) {
        FlHit *hit = get_hit(scan, i);
        const FlRule *rule = hit->trigger->rule;
        guint line = hit->place.number;

        if (!counts(hit))
            continue;
        if (line + OUTLIVED_LINES < end && is_loose(hit) &&
            (rule->rank == FL_RANK_WARNING ||
             (rule->rank == FL_RANK_REPORT && is_commonplace(rule))))
            hit->section = NULL;
        else
            end = MIN(end, line);
    }
}

gboolean
fl_job_is_work(const char *line)
{
    static FlPattern work = {
        "^(?:\\[[ \\d/%]+\\] (?:Building|Built|Linking|Generating|Compiling|Scanning) |checking "
        "|-- (?:Performing|Looking|Detecting|Check|Found|Installing)|libtool: (?:compile|link)"
        "|(?:CC|CXX|FC|CCLD|CXXLD|AR|[Cc]ompiling|linking|Unpacking|Setting up|Collecting) +\\S"
        "|(?:ccache )?\\S*(?:cc|\\+\\+|clang|fortran)[\\d.-]* (?:.* )?-c )"};

    return fl_pattern_match(&work, line, NULL);
}

/* How many lines show work, from AT up to line END. The lines that it reads come out of BUDGET. */
static guint
count_work(const FlScan *scan, FlCursor at, guint end, guint *budget)
{
    g_auto(FlLine) line = {0};
    guint count = 0;

    for (; *budget > 0 && count < FL_JOB_WORK_LINES && at.number < end &&
           fl_log_read(&scan->log, at, &line);
         at = line.next, (*budget)--)
        count += fl_job_is_work(line.text->str);
    return count;
}

/* Drops what is commonplace if the build went on from it, before any word that something failed.
 * The job did so at line END. */
static void
drop_worked_past(const FlScan *scan, guint end)
{
    guint budget = MAX_READ_LINES;
    guint work = 0;

    for (guint i = scan->hits->len; i-- > 0;) {
        FlHit *hit = get_hit(scan, i);

        if (!counts(hit) || hit->place.number > end)
            continue;
        if (!is_loose(hit) || !is_commonplace(hit->trigger->rule))
            work = 0;
        else if (work < FL_JOB_WORK_LINES)
            work +=
                count_work(scan, hit->place, MIN(end, hit->place.number + OUTLIVED_LINES), &budget);
        if (work >= FL_JOB_WORK_LINES)
            hit->section = NULL;
        end = hit->place.number;
    }
}

/* Whether NEXT is other trouble than an error of RULE long before it. A compiler may go on for long
 * after its error, but a tool that configures stops at once, and make then says so. */
static gboolean
is_other_trouble(const FlHit *next, const FlRule *rule)
{
    return next->trigger->rule->rank <= FL_RANK_CHECK ||
           (next->trigger->rule->kind == FL_FINDING_FOLLOW_ON &&
            next->section->level == FL_LEVEL_COMMAND &&
            g_str_equal(rule->family, "build-tool-error"));
}

/* Drops an error of a build's tool that the build worked on from for long with no word of failure,
 * if other trouble comes later. The build was trying something out. */
static void
drop_trials(const FlScan *scan)
{
    static const char *const families[] = {
        "compile-error",    "missing-header", "unknown-name",     "missing-link-library",
        "undefined-symbol", "link-error",     "build-tool-error", NULL};
    guint budget = MAX_READ_LINES;
    const FlHit *next = NULL;
    guint dropped = 0; /* the line of the next hit, if that was a trial */

    for (guint i = scan->hits->len; i-- > 0;) {
        FlHit *hit = get_hit(scan, i);
        const FlRule *rule = hit->trigger->rule;
        guint line = hit->place.number;

        if (!counts(hit) || (rule->rank == FL_RANK_REPORT && is_commonplace(rule)))
            continue;
        if (next != NULL && is_other_trouble(next, rule) &&
            line + OUTLIVED_LINES < next->place.number && is_loose(hit) &&
            g_strv_contains(families, rule->family) &&
            ((dropped > 0 && dropped - line <= OUTLIVED_LINES) ||
             count_work(scan, hit->place, next->place.number, &budget) >= FL_JOB_WORK_LINES)) {
            hit->section = NULL;
            dropped = line;
        } else if (next == NULL || next->place.number > line ||
                   next->trigger->rule->rank > rule->rank) {
            next = hit;
        }
    }
}

void
fl_job_drop_noise(FlScan *scan)
{
    guint test = find_last_verdict(scan, FL_LEVEL_TEST);
    guint command = find_last_verdict(scan, FL_LEVEL_COMMAND);
    guint step = find_last_verdict(scan, FL_LEVEL_STEP);
    guint failed = MAX(test, command);
    guint end = MAX(failed, step);

    if (scan->is_job) {
        drop_aftermath(scan, failed, step);
        drop_excused(scan, end);
        drop_outlived(scan, end);
        drop_worked_past(scan, end);
        drop_trials(scan);
    }
    /* With no word from a build tool or a CI server, this may be the log of one program. */
    if (scan->is_job ? end > 0 : command > 0)
        drop_stale(scan, test, scan->is_job ? end : 0);
}
