/* From evidence to a finding. */
#include "classifiers/log/identity.h"
#include "classifiers/log/mask.h"
#include "classifiers/log/title.h"
#include "classifiers/log/values.h"

#define MAX_TEXT 1000 /* characters of the evidence; the log has the rest */

static char *
dup_target(FlEvidence *self)
{
    const FlSection *command = fl_section_find(self->unit->section, FL_LEVEL_COMMAND);
    const char *path = fl_evidence_get(self, "target");

    if (path == NULL && command != NULL)
        path = command->name;
    return path != NULL ? fl_value_dup_target(path) : NULL;
}

FlFinding *
fl_evidence_dup_finding(FlEvidence *self)
{
    const FlRule *rule = self->rule;
    FlFinding *finding = fl_finding_new();
    g_auto(FlLine) line = {0};

    finding->title = fl_title_dup(self, fl_identify(self, finding));
    finding->rule = rule->generic ? NULL : g_strdup(rule->info.id);
    finding->category = g_strdup(rule->info.category);
    finding->advice = rule->info.advice != NULL ? g_strchomp(g_strdup(rule->info.advice)) : NULL;
    finding->kind = rule->kind;
    finding->departure = g_str_equal(rule->info.id, "departure");
    if (self->place.number > 0 && fl_log_read(&self->unit->scan->log, self->place, &line)) {
        finding->line = self->place.number;
        /* Of a long line, the part that matched. */
        if (self->place.offset == self->match.offset && self->column > MAX_TEXT / 2)
            g_string_prepend(g_string_erase(line.text, 0, (gssize)self->column), "... ");
        finding->text = fl_text_dup_short(line.text->str, MAX_TEXT);
    }
    finding->reason = g_strdup(self->reason);
    finding->test_case = fl_value_dup(self, "case", FL_VALUE_SHOWN);
    finding->target = dup_target(self);
    if (fl_evidence_get(self, "file") != NULL)
        finding->file = fl_text_dup_short(fl_evidence_get(self, "file"), MAX_TEXT);
    fl_evidence_get_frames(self);
    g_ptr_array_extend_and_steal(finding->frames, g_steal_pointer(&self->frames));
    return finding;
}
