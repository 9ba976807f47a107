#include "classifiers/log/explain.h"

#include "classifiers/log/choose.h"
#include "classifiers/log/departure.h"
#include "classifiers/log/harness.h"
#include "classifiers/log/job.h"
#include "classifiers/log/mask.h"
#include "classifiers/log/scanner.h"
#include "classifiers/log/stack.h"
#include "classifiers/log/veto.h"
#include "schema/records/cut.h"

/* A program that fails more cases than this in different ways has one thing wrong with it. */
#define MAX_FINDINGS 1000
#define MAX_UNITS 5000    /* failed sections that are judged; it bounds the time of one log */
#define MAX_TEST_NAME 400 /* it goes into titles and fingerprints */
#define MAX_NAMED_RULES 5 /* in a caveat, which should stay short */

typedef struct {
    FlFinding *finding;
    const FlRule *rule;
    const FlSection *test; /* may be NULL */
    gboolean in_build;
    gboolean in_ended_case;
    gsize offset;
} Candidate;

typedef struct {
    FlScan *scan;
    const char *test;
    FlStatus status;
    GHashTable *hits;        /* of each section that gets a finding */
    GHashTable *first_child; /* of each such section, the first within it that gave a finding */
    GArray *candidates;
    gboolean departs; /* a line that the baseline lacks is new */
} Judge;

static gboolean
is_unit(const FlSection *section)
{
    return section->level != FL_LEVEL_STEP && section->level != FL_LEVEL_BLOCK &&
           !fl_section_has_passed(section);
}

static FlSection *
get_unit_section(FlSection *section)
{
    while (!is_unit(section))
        section = section->parent;
    return section;
}

static GPtrArray *
get_hits(const Judge *judge, FlSection *section)
{
    GPtrArray *hits = g_hash_table_lookup(judge->hits, section);

    if (hits == NULL) {
        hits = g_ptr_array_new();
        g_hash_table_insert(judge->hits, section, hits);
    }
    return hits;
}

static void
distribute_hits(const Judge *judge)
{
    for (guint i = 0; i < judge->scan->hits->len; i++) {
        FlHit *hit = &g_array_index(judge->scan->hits, FlHit, i);
        FlSection *section = hit->section;

        if (section != NULL && section->level == FL_LEVEL_CASE &&
            section->state == FL_SECTION_PASSED && hit->trigger->rule->in_passed_cases)
            section = section->parent;
        if (section != NULL && !fl_section_has_passed(section))
            g_ptr_array_add(get_hits(judge, get_unit_section(section)), hit);
    }
}

static FlUnit
make_unit(const Judge *judge, FlSection *section)
{
    const FlSection *test = fl_section_find(section, FL_LEVEL_TEST);
    FlUnit unit = {judge->scan, section, get_hits(judge, section), judge->test, judge->status};

    if (test != NULL && test->name != NULL && judge->test == NULL) {
        unit.test = test->name;
        unit.status = test->status;
    }
    /* How the program ended is no news of a case that had ended before. */
    if (section->level == FL_LEVEL_CASE && section->state != FL_SECTION_OPEN)
        unit.status = FL_STATUS_FAILED;
    return unit;
}

/* A script that runs tests may raise an exception only to say that they failed. */
static gboolean
is_closing_exception(const FlEvidence *evidence)
{
    static FlPattern failed = {"(?i)\\btests?(?:\\b|_)[^:]* failed\\W*$"};

    return g_str_equal(evidence->rule->info.id, "python-exception") &&
           fl_pattern_match(&failed, fl_evidence_get(evidence, "message") ?: "", NULL);
}

/* Outside the parts that failed, only what happened on its own account is one more finding. */
static gboolean
stands_alone(const FlUnit *unit, FlEvidence *best, const FlSection *first_child)
{
    if (best == NULL)
        return FALSE;
    if (best->match.offset < first_child->start.offset)
        return best->rule->rank == FL_RANK_CAUSE && unit->section->level == FL_LEVEL_LOG
                   ? first_child->level >= FL_LEVEL_BLOCK || !fl_status_is_test(unit->status)
                   : best->rule->rank == FL_RANK_CAUSE;
    if (best->rule->rank == FL_RANK_CRASH)
        return fl_stack_get_top(fl_evidence_get_frames(best)) != NULL;
    return best->rule->rank <= FL_RANK_ERROR && !is_closing_exception(best);
}

static gboolean
deserves_finding(const Judge *judge, const FlUnit *unit, FlEvidence *best)
{
    const FlSection *section = unit->section;
    const FlSection *first_child = g_hash_table_lookup(judge->first_child, section);

    if (first_child != NULL)
        return stands_alone(unit, best, first_child);
    /* That a command failed is news only where nothing else is. */
    if (section->level == FL_LEVEL_COMMAND)
        return best != NULL && best->rule->rank < FL_RANK_SYMPTOM;
    if (section->state == FL_SECTION_CLOSED)
        return best != NULL && best->rule->rank <= FL_RANK_CRASH &&
               best->rule->rank != FL_RANK_REPORT;
    return TRUE;
}

/* Returns whether it was CTest that cut the log. */
static gboolean
explain_cut(GString *caveat, const FlLog *log, FlCursor cut)
{
    g_auto(FlLine) line = {0};
    gboolean ours = fl_log_read(log, cut, &line) && strstr(line.text->str, FL_CUT_START) != NULL;

    if (ours)
        g_string_append_printf(caveat,
                               "This log was too long to keep whole. Its middle was cut at line "
                               "%u, so the cause may be missing. ",
                               cut.number);
    else
        g_string_append_printf(
            caveat,
            "CTest cut this log at line %u, so the cause may be missing. Set "
            "CTEST_CUSTOM_TEST_OUTPUT_TRUNCATION to head (CMake 3.24 or newer) to keep "
            "the end, or raise CTEST_CUSTOM_MAXIMUM_FAILED_TEST_OUTPUT_SIZE. ",
            cut.number);
    return !ours;
}

/* Whether the whole of a baseline that was cut might have shown another line. */
static gboolean
is_past_the_cut(const FlUnit *unit, const FlEvidence *evidence)
{
    return evidence->rule->generic && evidence->rule->rank >= FL_RANK_REPORT &&
           (evidence->place.number == 0 || fl_usual_judge_line(unit->scan->usual, &unit->scan->log,
                                                               evidence->place) != FL_NOVELTY_NEW);
}

static void
add_caveat(const FlUnit *unit, const FlEvidence *evidence, FlFinding *finding)
{
    const FlSection *test = fl_section_find(unit->section, FL_LEVEL_TEST);
    const FlSection *outer = test != NULL ? test : unit->scan->sections->pdata[0];
    const GPtrArray *gave_up = unit->scan->gave_up;
    g_autoptr(GString) caveat = g_string_new(NULL);

    finding->incomplete = (outer->cut.number > 0 && finding->test_case != NULL) ||
                          unit->scan->hits->len >= FL_SCAN_MAX_HITS ||
                          unit->scan->sections->len >= FL_SCAN_MAX_SECTIONS;
    if (outer->cut.number > 0 && evidence->rule->rank > FL_RANK_CHECK)
        finding->cut = explain_cut(caveat, &unit->scan->log, outer->cut);
    if (unit->scan->usual != NULL && fl_usual_is_cut(unit->scan->usual) &&
        is_past_the_cut(unit, evidence))
        g_string_append(caveat, "Only a part of the last pass was kept, so the rest of this log "
                                "could not be compared with it. Raise "
                                "CTEST_CUSTOM_MAXIMUM_PASSED_TEST_OUTPUT_SIZE. ");
    for (guint i = 0; i < MIN(gave_up->len, MAX_NAMED_RULES); i++)
        g_string_append_printf(caveat, "Rule %s hit the match limit and was left out. ",
                               ((const FlRule *)gave_up->pdata[i])->info.id);
    if (unit->scan->hits->len >= FL_SCAN_MAX_HITS ||
        unit->scan->sections->len >= FL_SCAN_MAX_SECTIONS)
        g_string_append(caveat, "The log has too many errors or cases to weigh them all.");
    finding->caveat = caveat->len > 0 ? g_strdup(g_strchomp(caveat->str)) : NULL;
}

static void
add_candidate(const Judge *judge, const FlUnit *unit, FlEvidence *evidence)
{
    Candidate candidate = {NULL,
                           evidence->rule,
                           fl_section_find(unit->section, FL_LEVEL_TEST),
                           unit->section->level == FL_LEVEL_COMMAND,
                           unit->section->level == FL_LEVEL_CASE &&
                               unit->section->state != FL_SECTION_OPEN,
                           evidence->place.offset};
    gboolean has_frame = fl_stack_get_top(fl_evidence_get_frames(evidence)) != NULL;

    candidate.finding = fl_evidence_dup_finding(evidence);
    add_caveat(unit, evidence, candidate.finding);
    if (g_str_equal(evidence->rule->info.id, "crash") && !has_frame)
        candidate.finding->kind = FL_FINDING_SILENT;
    g_array_append_val(judge->candidates, candidate);

    for (FlSection *outer = unit->section->parent; outer != NULL; outer = outer->parent)
        g_hash_table_insert(judge->first_child, outer, unit->section);
}

static int
compare_hits(gconstpointer a, gconstpointer b)
{
    const FlHit *left = *(const FlHit *const *)a;
    const FlHit *right = *(const FlHit *const *)b;

    return (left > right) - (left < right);
}

/* Some runners name a failed case only where they report it, so it has no section. The other cases
 * that the rule of FIRST finds are findings too. */
static void
add_other_cases(const Judge *judge, const FlUnit *unit, const FlEvidence *first)
{
    if (first->rule->rank != FL_RANK_CHECK || fl_evidence_get(first, "case") == NULL)
        return;
    for (guint i = 0; i < unit->hits->len && judge->candidates->len < MAX_UNITS; i++) {
        const FlHit *hit = unit->hits->pdata[i];
        g_autoptr(FlEvidence) other =
            hit->trigger->rule == first->rule && hit->place.offset > first->match.offset
                ? fl_choose_resolve(unit, hit)
                : NULL;

        if (other == NULL)
            continue;
        other->reason = "It is the first failed check of its case.";
        add_candidate(judge, unit, other);
    }
}

static void
judge_section(const Judge *judge, FlSection *section)
{
    FlUnit unit = make_unit(judge, section);

    g_ptr_array_sort(unit.hits, compare_hits);

    g_autoptr(FlEvidence) best = fl_choose_hit(&unit);
    if (deserves_finding(judge, &unit, best)) {
        best = fl_choose_ending(&unit, g_steal_pointer(&best));
        if (judge->departs)
            best = fl_departure_find(&unit, g_steal_pointer(&best));
        best = fl_harness_weigh(&unit, g_steal_pointer(&best));
        add_candidate(judge, &unit, best);
        if (section->level != FL_LEVEL_CASE)
            add_other_cases(judge, &unit, best);
    } else if (section->parent != NULL && !g_hash_table_contains(judge->first_child, section)) {
        g_ptr_array_extend(get_hits(judge, get_unit_section(section->parent)), unit.hits, NULL,
                           NULL);
    }
}

/* A broken build comes first, since tests fail because of it; then the strongest evidence. An
 * exception that only ended its case is no stronger than the failed check of another. */
static int
get_precedence(const Candidate *candidate)
{
    const FlRule *rule = candidate->rule;

    if (candidate->in_build && rule->rank <= FL_RANK_ERROR)
        return -1;
    if (candidate->in_ended_case && rule->rank == FL_RANK_ERROR &&
        g_str_has_suffix(rule->info.id, "-exception"))
        return FL_RANK_CHECK;
    return (int)rule->rank;
}

static int
compare_candidates(gconstpointer a, gconstpointer b)
{
    const Candidate *left = a;
    const Candidate *right = b;
    int left_rank = get_precedence(left);
    int right_rank = get_precedence(right);

    if (left_rank != right_rank)
        return left_rank - right_rank;
    return (left->offset > right->offset) - (left->offset < right->offset);
}

/* Whether the candidate at INDEX only repeats an error that an earlier case of its test raised. */
static gboolean
is_echo(const GArray *candidates, guint index)
{
    const Candidate *echo = &g_array_index(candidates, Candidate, index);

    for (guint i = 0; echo->rule->echo_of[0] != NULL && i < index; i++) {
        const Candidate *other = &g_array_index(candidates, Candidate, i);

        if (other->test == echo->test && other->offset < echo->offset &&
            g_strv_contains((const char *const *)echo->rule->echo_of, other->rule->info.id))
            return TRUE;
    }
    return FALSE;
}

/* INCOMPLETE: some failed sections were not judged. */
static GPtrArray *
take_findings(GArray *candidates, gboolean incomplete)
{
    GPtrArray *findings = g_ptr_array_new_with_free_func((GDestroyNotify)fl_finding_free);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);

    g_array_sort(candidates, compare_candidates);
    for (guint i = 0; i < candidates->len; i++) {
        FlFinding *finding = g_array_index(candidates, Candidate, i).finding;

        incomplete |=
            findings->len == MAX_FINDINGS && !g_hash_table_contains(seen, finding->fingerprint);
        if (findings->len == MAX_FINDINGS || g_hash_table_contains(seen, finding->fingerprint) ||
            is_echo(candidates, i)) {
            fl_finding_free(finding);
            continue;
        }
        g_hash_table_add(seen, finding->fingerprint);
        g_ptr_array_add(findings, finding);
    }
    if (incomplete)
        ((FlFinding *)findings->pdata[0])->incomplete = TRUE;
    return findings;
}

static GPtrArray *
judge_scan(FlScan *scan, const char *test, FlStatus status, gboolean departs)
{
    g_autoptr(GHashTable) hits =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) first_child = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    Judge judge = {scan, test, status, hits, first_child, candidates, departs};
    guint count = 0;

    fl_job_drop_noise(scan);
    distribute_hits(&judge);
    for (guint units = 0; count < scan->sections->len && units < MAX_UNITS; count++)
        units += is_unit(scan->sections->pdata[count]);
    /* Backwards, so that the parts of a section come before it. */
    for (guint i = count; i-- > 0;) {
        if (is_unit(scan->sections->pdata[i]))
            judge_section(&judge, scan->sections->pdata[i]);
    }
    return take_findings(candidates, count < scan->sections->len || candidates->len >= MAX_UNITS);
}

/* Marks FINDING, and says so in its reason, unless it is among the PLAIN ones that the log gives
 * with no baseline. */
static void
note_comparison(FlFinding *finding, const GPtrArray *plain)
{
    guint passed_over = 0;

    for (guint i = plain->len; i-- > 0;) {
        const FlFinding *other = plain->pdata[i];

        if (other->line == finding->line && g_str_equal(other->fingerprint, finding->fingerprint))
            return;
        if (g_strcmp0(other->test_case, finding->test_case) == 0)
            passed_over = other->line;
    }
    finding->compared = TRUE;
    if (strstr(finding->reason, "baseline") != NULL)
        return;

    g_autofree char *reason = finding->reason;

    finding->reason =
        passed_over > 0
            ? g_strdup_printf("%s The baseline (the last pass) ruled out line %u.", reason,
                              passed_over)
            : g_strconcat(reason, " The baseline (the last pass) ruled out other lines.", NULL);
}

/* Whether a line that no rule knows could take the place of one of FINDINGS. */
static gboolean
has_guess(const GPtrArray *findings)
{
    for (guint i = 0; i < findings->len; i++) {
        const FlFinding *finding = findings->pdata[i];

        if (finding->rule == NULL || finding->kind != FL_FINDING_PLAIN)
            return TRUE;
    }
    return FALSE;
}

GPtrArray *
fl_explain_against(const FlRules *rules, GBytes *log, const char *test, FlStatus status,
                   const char *detail, const FlUsual *usual)
{
    g_autofree char *valid = test != NULL && *test != '\0' ? g_utf8_make_valid(test, -1) : NULL;
    g_autofree char *name = valid != NULL ? fl_text_dup_short(valid, MAX_TEST_NAME) : NULL;
    g_autoptr(FlScan) scan = fl_scan_log(rules, log, name == NULL);

    scan->detail = detail;
    fl_veto_passes(scan);
    if (usual == NULL)
        return judge_scan(scan, name, status, FALSE);

    GArray *unjudged = g_array_copy(scan->hits);
    g_autoptr(GPtrArray) plain = judge_scan(scan, name, status, FALSE);

    g_array_unref(scan->hits);
    scan->hits = unjudged;
    scan->usual = usual;

    FlLikeness likeness = fl_veto_usual(scan, status) || has_guess(plain)
                              ? fl_usual_judge_likeness(usual, &scan->log)
                              : FL_LIKENESS_NONE;

    if (likeness == FL_LIKENESS_NONE)
        return g_steal_pointer(&plain);

    GPtrArray *findings = judge_scan(scan, name, status, likeness == FL_LIKENESS_CLOSE);

    for (guint i = 0; i < findings->len; i++)
        note_comparison(findings->pdata[i], plain);
    return findings;
}

GPtrArray *
fl_explain(const FlRules *rules, GBytes *log, const char *test, FlStatus status)
{
    return fl_explain_against(rules, log, test, status, NULL, NULL);
}
