#include "classifiers/log/reports.h"

#include <string.h>

#include "classifiers/log/choose.h"
#include "classifiers/log/digest.h"
#include "classifiers/log/literals.h"
#include "classifiers/log/scanner.h"
#include "classifiers/log/stack.h"

/* So that it is never the fingerprint of a failure, which begins with a rule's id. */
#define PREFIX "in a pass, "
/* A loop can report without end. So many reports of one log are read. */
#define MAX_REPORTS 200

/* A stack of ThreadSanitizer's has no more lines than this, in all but a recursion. */
#define ACCESS_LINES 100
#define NO_CUT G_MAXINT

#define MARK_BITS 2U

static void
put_before(char **text, const char *prefix)
{
    g_autofree char *old = *text;

    *text = old != NULL ? g_strconcat(prefix, old, NULL) : NULL;
}

/* CTest cuts in the middle of a line, and what follows the cut belongs to another report. Frames
 * that end before the project's own would name another function. */
static void
drop_torn_frames(GPtrArray *frames, guint cut)
{
    gboolean torn = FALSE;

    while (frames->len > 0) {
        const FlFrame *last = frames->pdata[frames->len - 1];

        torn |= last->log_line + 2 >= cut;
        if (last->log_line + 1 < cut)
            break;
        g_ptr_array_set_size(frames, (int)frames->len - 1);
    }

    const FlFrame *culprit = fl_stack_get_culprit(frames);

    if (torn && culprit != NULL && !culprit->own)
        g_ptr_array_set_size(frames, 0);
}

/* ThreadSanitizer begins with whichever of a race's two accesses came last. So the race is named
 * after the function that is first in the alphabet. FALSE if the CUT took the other access. */
static gboolean
choose_access(FlEvidence *evidence, guint cut)
{
    static FlPattern previous = {"^\\s*Previous (?:atomic )?(?:read|write) of size"};
    const FlLog *log = &evidence->unit->scan->log;
    const FlFrame *one = fl_stack_get_culprit(fl_evidence_get_frames(evidence));
    guint end = evidence->match.number + ACCESS_LINES;
    g_auto(FlLine) line = {0};

    if (one == NULL || !g_str_has_prefix(fl_evidence_get(evidence, "defect") ?: "", "data race"))
        return TRUE;
    for (FlCursor at = evidence->match; at.number < end && fl_log_read(log, at, &line);
         at = line.next) {
        if (at.number + 1 >= cut)
            return FALSE;
        if (strstr(line.text->str, "SUMMARY: ") != NULL)
            break;
        if (!fl_pattern_match(&previous, line.text->str, NULL))
            continue;

        g_autoptr(GPtrArray) frames = fl_stack_read(log, at, at.number + ACCESS_LINES, FALSE);

        drop_torn_frames(frames, cut);

        const FlFrame *other = fl_stack_get_culprit(frames);

        /* A stack that could not be restored is followed by that of the thread's creation. */
        if (other == NULL || ((const FlFrame *)frames->pdata[0])->log_line != at.number + 1)
            return other != NULL || cut == NO_CUT;
        if (other->own > one->own ||
            (other->own == one->own && strcmp(other->function, one->function) < 0)) {
            g_ptr_array_unref(evidence->frames);
            evidence->frames = g_steal_pointer(&frames);
        }
        break;
    }
    return TRUE;
}

/* FINDING names one access of a race, and may be the same as a report that names the other. */
static void
mark_half(FlFinding *finding)
{
    g_autofree char *whole = finding->fingerprint;
    const char *function = g_strrstr(whole, " | ");

    finding->fingerprint = g_strconcat(whole, FL_REPORT_HALF, NULL);
    if (finding->weakness == NULL && function != NULL)
        finding->weakness = g_strndup(whole, function - whole);
}

/* Each report is a unit of its own, since none follows from another as a failure's symptoms do. */
static FlFinding *
dup_report(FlScan *scan, FlHit *hit, const char *test)
{
    g_autoptr(GPtrArray) hits = g_ptr_array_new();
    FlUnit unit = {scan, scan->sections->pdata[0], hits, test, FL_STATUS_PASSED};

    g_ptr_array_add(hits, hit);

    g_autoptr(FlEvidence) evidence = fl_choose_resolve(&unit, hit);
    guint cut = unit.section->cut.number;
    guint line = hit->place.number;

    if (evidence == NULL)
        return NULL;
    /* Of a line that lost its end only the place is sure, and not even that if it lost its start.
     */
    if (cut > 0 &&
        (line == cut + 1 || (line + 1 == cut && fl_evidence_get(evidence, "line") == NULL)))
        return NULL;

    guint next_cut = line < cut ? cut : NO_CUT;

    drop_torn_frames(fl_evidence_get_frames(evidence), next_cut);

    gboolean whole = choose_access(evidence, next_cut);

    evidence->reason = "The test passed, but it printed this report.";

    FlFinding *finding = fl_evidence_dup_finding(evidence);

    finding->kind = FL_FINDING_REPORT;
    if (!whole)
        mark_half(finding);
    put_before(&finding->fingerprint, PREFIX);
    put_before(&finding->gist, PREFIX);
    g_clear_pointer(&finding->prose, g_free);
    if (cut > 0)
        finding->caveat = g_strdup("CTest cut this output, and one that is cut proves neither that "
                                   "the report is new nor that it is gone. Raise "
                                   "CTEST_CUSTOM_MAXIMUM_PASSED_TEST_OUTPUT_SIZE.");
    return finding;
}

gboolean
fl_report_is_of_defect(const char *fingerprint, const char *weakness)
{
    g_autofree char *start =
        g_strconcat(PREFIX, weakness, strchr(weakness, ':') != NULL ? " | " : ": ", NULL);

    return g_str_has_prefix(fingerprint, start);
}

/* A report that names no function adds nothing to one of the same defect before it. */
static gboolean
adds_nothing(const GPtrArray *findings, const FlFinding *finding)
{
    for (guint i = 0; i < findings->len; i++) {
        const char *known = ((const FlFinding *)findings->pdata[i])->fingerprint;

        if (g_strcmp0(known, finding->fingerprint) == 0 ||
            (finding->weakness != NULL && fl_report_is_of_defect(known, finding->weakness)))
            return TRUE;
    }
    return FALSE;
}

GPtrArray *
fl_reports_find(const FlRules *rules, GBytes *log, const char *test)
{
    g_autofree char *name = test != NULL ? g_utf8_make_valid(test, -1) : NULL;
    g_autoptr(FlScan) scan = fl_scan_log(rules, log, FALSE);
    GPtrArray *findings = g_ptr_array_new_with_free_func((GDestroyNotify)fl_finding_free);
    guint line = 0;

    for (guint i = 0, read = 0; i < scan->hits->len && read < MAX_REPORTS; i++) {
        FlHit *hit = &g_array_index(scan->hits, FlHit, i);
        g_autoptr(FlFinding) finding =
            hit->trigger->rule->in_passed_cases && hit->place.number > line
                ? dup_report(scan, hit, name)
                : NULL;

        if (finding == NULL)
            continue;
        read++;
        line = hit->place.number;
        if (!adds_nothing(findings, finding))
            g_ptr_array_add(findings, g_steal_pointer(&finding));
    }
    return findings;
}

struct FlReportSieve {
    GPtrArray *literals[2]; /* masked as a digest's lines are; by whether letter case is ignored */
    guint32 hash;
};

static void
add_literal(FlReportSieve *self, const char *literal, gboolean caseless)
{
    GString *masked = g_string_new(NULL);

    fl_digest_mask_line(literal, strcspn(literal, FL_LITERAL_SEQUEL), masked);
    self->hash += g_str_hash(masked->str) + caseless;
    g_ptr_array_add(self->literals[caseless], g_string_free(masked, FALSE));
}

FlReportSieve *
fl_report_sieve_new(const FlRules *rules)
{
    FlReportSieve self = {
        {g_ptr_array_new_with_free_func(g_free), g_ptr_array_new_with_free_func(g_free)}, 1};

    for (guint i = 0; i < rules->triggers->len; i++) {
        const FlTrigger *trigger = &g_array_index(rules->triggers, FlTrigger, i);
        gboolean caseless = FALSE;

        if (!trigger->rule->in_passed_cases)
            continue;

        g_autoptr(GPtrArray) literals = fl_literals_of_pattern(trigger->pattern->source, &caseless);

        if (literals == NULL)
            add_literal(&self, "", FALSE);
        for (guint j = 0; literals != NULL && j < literals->len; j++)
            add_literal(&self, literals->pdata[j], caseless);
    }
    return g_memdup2(&self, sizeof self);
}

void
fl_report_sieve_free(FlReportSieve *self)
{
    g_ptr_array_unref(self->literals[FALSE]);
    g_ptr_array_unref(self->literals[TRUE]);
    g_free(self);
}

gint64
fl_report_sieve_mark(const FlReportSieve *self, const char *lines)
{
    gboolean suspect = fl_digest_leaves_lines_out(lines);

    for (guint i = 0; !suspect && i < self->literals[FALSE]->len; i++)
        suspect = strstr(lines, self->literals[FALSE]->pdata[i]) != NULL;
    for (guint i = 0; !suspect && i < self->literals[TRUE]->len; i++)
        suspect = strcasestr(lines, self->literals[TRUE]->pdata[i]) != NULL;
    return (gint64)self->hash << MARK_BITS | (suspect ? FL_DIGEST_SUSPECT : 0) |
           (fl_digest_is_of_cut_log(lines) ? FL_DIGEST_CUT : 0);
}

gboolean
fl_report_sieve_has_made(const FlReportSieve *self, gint64 marks)
{
    return marks >> MARK_BITS == self->hash;
}
