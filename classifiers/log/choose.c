#include "classifiers/log/choose.h"

#include "classifiers/log/heading.h"
#include "classifiers/log/veto.h"

#define MESSAGE_LINES 4 /* after a message's first */

static const char *const reasons[] = {
    [FL_RANK_CAUSE] =
        "It is the first line that names a cause; errors and signals around it follow from it.",
    [FL_RANK_ERROR] = "It is the first fatal error, and no line names a more specific cause.",
    [FL_RANK_CHECK] = "It is the first failed check, and no line names a cause or a fatal error.",
    [FL_RANK_REPORT] =
        "It is the first of the error lines nearest to the end, and no rule knows a cause.",
    [FL_RANK_CRASH] = "The program crashed, and printed no error just before.",
    [FL_RANK_WARNING] = "It is only a warning, but nothing stronger was printed.",
    [FL_RANK_SYMPTOM] = "It is only a symptom: the log does not show what went wrong.",
    [FL_RANK_HINT] =
        "It is a guess: the line sounds like trouble, and nothing stronger was printed.",
};

static const FlHit *
get_hit(const FlUnit *unit, guint index)
{
    return unit->hits->pdata[index];
}

const char *
fl_choose_get_reason(FlRank rank)
{
    return reasons[rank];
}

FlEvidence *
fl_choose_resolve(const FlUnit *unit, const FlHit *hit)
{
    return fl_evidence_new(unit, hit->trigger->rule, hit->trigger->pattern, hit->place);
}

/* TRUE if HIT tells of the same event as EVIDENCE, which came from the hit CHOSEN, and better. */
static gboolean
refines(const FlHit *hit, const FlHit *chosen, const FlEvidence *evidence)
{
    if (hit->trigger >= chosen->trigger || hit->trigger->rule->rank != evidence->rule->rank)
        return FALSE;
    if (hit->trigger->rule == evidence->rule)
        return evidence->rule->rank == FL_RANK_CAUSE &&
               hit->place.number <= chosen->place.number + FL_SCAN_RUN_GAP;
    /* An exception's message may run on for a few lines, and a general rule sees only the first. */
    return hit->place.number <=
           evidence->place.number + (evidence->rule->evidence != NULL ? MESSAGE_LINES : 0);
}

/* The first hit of RANK from index START on that has all its rule requires. */
static FlEvidence *
find_first(const FlUnit *unit, FlRank rank, guint start)
{
    g_autoptr(FlEvidence) best = NULL;
    const FlHit *chosen = NULL;

    for (guint i = start; i < unit->hits->len; i++) {
        const FlHit *hit = get_hit(unit, i);
        FlEvidence *evidence = NULL;

        if (best == NULL ? hit->trigger->rule->rank == rank : refines(hit, chosen, best))
            evidence = fl_choose_resolve(unit, hit);
        if (evidence == NULL)
            continue;
        g_clear_pointer(&best, fl_evidence_free);
        best = evidence;
        chosen = hit;
    }
    return g_steal_pointer(&best);
}

static const FlHit *
find_hit(const FlUnit *unit, FlRank rank)
{
    for (guint i = 0; i < unit->hits->len; i++) {
        if (get_hit(unit, i)->trigger->rule->rank == rank)
            return get_hit(unit, i);
    }
    return NULL;
}

static gboolean
ended_abruptly(const FlUnit *unit)
{
    return unit->status == FL_STATUS_SEGFAULT || unit->status == FL_STATUS_TIMEOUT;
}

/* Programs print harmless errors and warnings too, so only those that lead up to the end count. */
static FlEvidence *
find_last_run(const FlUnit *unit, FlRank rank)
{
    const FlHit *crash = find_hit(unit, FL_RANK_CRASH);
    guint end = crash != NULL ? crash->place.number : unit->section->end.number;
    gboolean anchored = crash != NULL || ended_abruptly(unit);
    guint first = G_MAXUINT;
    guint next_line = end;

    for (guint i = unit->hits->len; i-- > 0;) {
        const FlHit *hit = get_hit(unit, i);
        guint line = hit->place.number;

        if (hit->trigger->rule->rank != rank || line > end)
            continue;
        if ((anchored && next_line - line > FL_SCAN_RUN_GAP) ||
            (line < unit->section->success && crash != NULL) ||
            (line < unit->section->success && ended_abruptly(unit)))
            break;
        first = i;
        next_line = line;
        anchored = TRUE;
    }
    return first != G_MAXUINT ? find_first(unit, rank, first) : NULL;
}

/* What went wrong before the first hit of RANK: an error line only if it came shortly before. */
static FlEvidence *
find_lead_up(const FlUnit *unit, FlRank rank)
{
    guint end = find_hit(unit, rank)->place.number;

    for (guint i = 0; get_hit(unit, i)->place.number < end; i++) {
        const FlHit *hit = get_hit(unit, i);
        FlRank own = hit->trigger->rule->rank;

        if (own <= rank || (own == FL_RANK_REPORT && end - hit->place.number > FL_SCAN_RUN_GAP))
            continue;

        g_autoptr(FlEvidence) found = fl_choose_resolve(unit, hit);
        if (found == NULL || (own > FL_RANK_CRASH && fl_evidence_get(found, "abort") == NULL))
            continue;
        found->reason = "It comes before an error of a kind that often follows from another.";
        return g_steal_pointer(&found);
    }
    return NULL;
}

FlEvidence *
fl_choose_hit(const FlUnit *unit)
{
    for (FlRank rank = FL_RANK_CAUSE; rank < FL_RANK_HINT; rank++) {
        g_autoptr(FlEvidence) best = rank == FL_RANK_REPORT || rank == FL_RANK_WARNING
                                         ? find_last_run(unit, rank)
                                         : find_first(unit, rank, 0);

        if (best == NULL)
            continue;
        best->reason = reasons[rank];

        FlEvidence *earlier = best->rule->may_follow ? find_lead_up(unit, rank) : NULL;
        return earlier != NULL ? earlier : g_steal_pointer(&best);
    }
    return NULL;
}

/* A heading sounds the same whatever it announces, so the guess is the message below it. Over a
 * count it only names what is counted, and is no guess. Nor is it over a report of several fields,
 * of which a later one is the message. */
static FlEvidence *
guess(const FlUnit *unit, const FlRule *rule, FlPattern *pattern, const FlLine *line)
{
    static FlPattern field = {"^[A-Z]\\w+: "};
    static FlPattern count = {"^[\\s|*#>:=]*\\d+$"};
    const FlLog *log = &unit->scan->log;
    g_autoptr(FlEvidence) hint = fl_evidence_new(unit, rule, pattern, line->place);
    g_auto(FlLine) below = {0};

    if (hint == NULL || !g_str_has_suffix(line->text->str, ":"))
        return g_steal_pointer(&hint);
    if (fl_log_read(log, line->next, &below) &&
        (fl_pattern_match(&count, below.text->str, NULL) ||
         (fl_pattern_match(&field, below.text->str, NULL) &&
          fl_heading_has_message_field(log, below.next, unit->section->end.offset))))
        return NULL;

    g_autofree char *message = fl_heading_dup_message(log, &hint->place, unit->section->end.offset);

    if (message != NULL) {
        g_autofree char *whole = g_strconcat(line->text->str, " ", message, NULL);

        if (fl_log_read(log, hint->place, &below) && fl_veto_line(unit->scan, &below))
            return NULL;
        fl_evidence_set(hint, "message", whole);
    }
    return g_steal_pointer(&hint);
}

FlEvidence *
fl_choose_match_hint(const FlUnit *unit, const FlLine *line)
{
    const GPtrArray *rules = unit->scan->rules->rules;

    for (guint i = 0; i < rules->len; i++) {
        const FlRule *rule = rules->pdata[i];

        for (guint j = 0; rule->rank == FL_RANK_HINT && j < rule->match->len; j++) {
            if (fl_rule_is_hit(rule, rule->match->pdata[j], line->text->str, unit->scan->gave_up))
                return fl_veto_line(unit->scan, line)
                           ? NULL
                           : guess(unit, rule, rule->match->pdata[j], line);
        }
    }
    return NULL;
}
