#include "schema/records/triage.h"

static void
verdict_clear(FlCauseVerdict *self)
{
    g_free(self->kind);
    g_free(self->owner);
    g_free(self->url);
    g_free(self->label);
    g_free(self->repo);
    g_free(self->commit);
    g_free(self->course.new_test);
    g_free(self->course.new_configuration);
}

FlCauseSummary *
fl_cause_summary_new(const char *id)
{
    FlCauseSummary *self = g_new0(FlCauseSummary, 1);

    self->id = g_strdup(id);
    self->verdicts = g_array_new(FALSE, FALSE, sizeof(FlCauseVerdict));
    g_array_set_clear_func(self->verdicts, (GDestroyNotify)verdict_clear);
    return self;
}

void
fl_cause_summary_free(FlCauseSummary *self)
{
    g_free(self->id);
    g_free(self->branch);
    g_free(self->category);
    g_array_unref(self->verdicts);
    g_free(self);
}

FlShortlist *
fl_shortlist_new(gboolean clear)
{
    FlShortlist *self = g_new(FlShortlist, 1);

    self->suspects = g_ptr_array_new_with_free_func((GDestroyNotify)fl_suspect_commit_free);
    self->clear = clear;
    return self;
}

void
fl_shortlist_free(FlShortlist *self)
{
    g_ptr_array_unref(self->suspects);
    g_free(self);
}
