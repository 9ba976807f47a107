#include "classifiers/log/veto.h"

#include "classifiers/log/stack.h"

/* A harness's own line for a test, whose name may hold any word. */
static FlPattern verdict = {"^(?:(?:X?PASS(?:ED)?|XFAIL|SKIP(?:PED)?)\\b|(?:not )?ok\\b.*# "
                            "*(?i:skip|todo)|ok(?: +\\d|\\s+\\S+/)"
                            /* Mozilla's say UNEXPECTED of any result that fails the job. */
                            "|(?:REFTEST )?TEST-(?!UNEXPECTED)[A-Z-]+(?:\\(\\S+\\))? \\| "
                            "|[✓✔√○] |--- (?:PASS|SKIP): |=== (?:RUN|PAUSE|CONT) |\\[ "
                            "*(?:[Oo][Kk]|PASS(?:ED)?|SKIP(?:PED)?|RUN"
                            "|skip|ignore) *\\]|Start +\\d+: \\S+$)"
                            "|(?:\\.\\.\\.*+|\\s\\s) *+\\[? *(?i:ok|pass(?:ed)?|ignored|expected "
                            "fail(?:ure)?)\\b[ \\d.()%\\[\\]ms]*+"
                            "(?:sec\\)?)?$"
                            "|\\.\\.\\.*+ *+\\**(?i:skip(?:ped)?)\\b| (?:PASSED|SKIPPED|XFAIL)(?: "
                            "\\(.*\\))? *+(?:\\[ *\\d+%\\])?$"};

/* The same in a program's own words. Only a line that no rule knows is judged by them. */
static FlPattern good_news = {
    "^(?!\\W*(?i:error|fatal)\\b)(?!.*(?:\\bFAIL|\\b(?i:not|never) (?i:pass)))"
    "(?:.*\\b(?:PASSED|SKIPPED)\\b|\\W*(?i:skipp(?:ed|ing))\\b|.*(?:[:,;(-] "
    "?(?i:skipp(?:ed|ing))\\b"
    "|: (?i:passed|ok)\\W*$))"};

static gboolean
is_guess(const FlRule *rule)
{
    return rule->generic && rule->rank >= FL_RANK_REPORT;
}

static FlHit *
get_hit(const FlScan *scan, guint index)
{
    return &g_array_index(scan->hits, FlHit, index);
}

/* Whether the line of the hit at INDEX is also one with which a tool gives up. */
static gboolean
is_closing_word(const FlScan *scan, guint index)
{
    gsize offset = get_hit(scan, index)->place.offset;

    while (index > 0 && get_hit(scan, index - 1)->place.offset == offset)
        index--;
    for (; index < scan->hits->len && get_hit(scan, index)->place.offset == offset; index++) {
        if (g_str_equal(get_hit(scan, index)->trigger->rule->info.id, "tool-gave-up"))
            return TRUE;
    }
    return FALSE;
}

void
fl_veto_passes(FlScan *scan)
{
    g_auto(FlLine) line = {0};

    for (guint i = 0; i < scan->hits->len; i++) {
        FlHit *hit = get_hit(scan, i);
        const FlRule *rule = hit->trigger->rule;

        if (hit->section == NULL || !rule->info.built_in || rule->in_passed_cases ||
            rule->rank == FL_RANK_SYMPTOM || !fl_log_read(&scan->log, hit->place, &line))
            continue;
        if (fl_pattern_match(&verdict, line.text->str, NULL) ||
            (is_guess(rule) && is_closing_word(scan, i)) ||
            (is_guess(rule) && fl_pattern_match(&good_news, line.text->str, NULL)))
            hit->section = NULL;
    }
}

static gboolean
has_frame(const FlScan *scan, FlEvidence *evidence)
{
    const FlFrame *frame = fl_stack_get_culprit(fl_evidence_get_frames(evidence));
    FlCursor shown = evidence->place;

    fl_evidence_show_frame(evidence, frame);

    gboolean has = fl_usual_has(scan->usual, &scan->log, evidence->place);

    evidence->place = shown;
    return has;
}

/* A heading is the same whatever it announces. */
static gboolean
has_sequel(const FlScan *scan, FlCursor place)
{
    static FlPattern heading = {"(?::|: Failure)$"};
    g_auto(FlLine) line = {0};

    if (!fl_log_read(&scan->log, place, &line) || !fl_pattern_match(&heading, line.text->str, NULL))
        return TRUE;
    return !fl_log_read(&scan->log, line.next, &line) || line.text->len == 0 ||
           fl_usual_has(scan->usual, &scan->log, line.place);
}

static gboolean
is_usual(FlScan *scan, const FlHit *hit)
{
    if (!fl_usual_has(scan->usual, &scan->log, hit->place))
        return FALSE;

    FlUnit unit = {scan, scan->sections->pdata[0], .status = FL_STATUS_FAILED};
    g_autoptr(FlEvidence) evidence =
        fl_evidence_new(&unit, hit->trigger->rule, hit->trigger->pattern, hit->place);

    return evidence != NULL && has_sequel(scan, evidence->place) &&
           fl_usual_has(scan->usual, &scan->log, evidence->place) &&
           (is_guess(evidence->rule) || has_frame(scan, evidence));
}

gboolean
fl_veto_usual(FlScan *scan, FlStatus status)
{
    gboolean crashed = status == FL_STATUS_SEGFAULT || status == FL_STATUS_ABORTED;
    gboolean any = FALSE;

    for (guint i = 0; i < scan->hits->len; i++) {
        FlHit *hit = get_hit(scan, i);
        FlRank rank = hit->trigger->rule->rank;

        /* A closing word may differ from a pass's in nothing but its exit code. */
        if (hit->section == NULL || rank == FL_RANK_SYMPTOM || (rank == FL_RANK_CRASH && crashed) ||
            !is_usual(scan, hit))
            continue;
        hit->section = NULL;
        any = TRUE;
    }
    return any;
}

gboolean
fl_veto_line(FlScan *scan, const FlLine *line)
{
    return fl_scan_has_passed_at(scan, line->place) ||
           fl_pattern_match(&verdict, line->text->str, NULL) ||
           fl_pattern_match(&good_news, line->text->str, NULL) ||
           (scan->usual != NULL && fl_usual_has(scan->usual, &scan->log, line->place));
}
