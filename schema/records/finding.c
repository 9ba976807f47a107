#include "schema/records/finding.h"

static const char *const cause_kinds[] = {"failure", "slowdown", "warning", "all"};

FlCauseKind
fl_cause_kind_of(FlFindingKind kind)
{
    if (kind >= FL_FINDING_SLOWDOWN)
        return FL_CAUSE_SLOWDOWN;
    return kind >= FL_FINDING_WARNING ? FL_CAUSE_WARNING : FL_CAUSE_FAILURE;
}

const char *
fl_cause_kind_to_string(FlCauseKind kind)
{
    return cause_kinds[kind];
}

FlCauseKind
fl_cause_kind_from_string(const char *text)
{
    for (gsize i = 0; i < G_N_ELEMENTS(cause_kinds); i++) {
        if (g_strcmp0(text, cause_kinds[i]) == 0)
            return (FlCauseKind)i;
    }
    return FL_CAUSE_FAILURE;
}

void
fl_frame_free(FlFrame *self)
{
    g_free(self->function);
    g_free(self->file);
    g_free(self);
}

FlFinding *
fl_finding_new(void)
{
    FlFinding *self = g_new0(FlFinding, 1);

    self->frames = g_ptr_array_new_with_free_func((GDestroyNotify)fl_frame_free);
    return self;
}

void
fl_finding_free(FlFinding *self)
{
    g_free(self->fingerprint);
    g_free(self->rule);
    g_free(self->gist);
    g_free(self->prose);
    g_free(self->title);
    g_free(self->category);
    g_free(self->advice);
    g_free(self->weakness);
    g_free(self->text);
    g_free(self->reason);
    g_free(self->caveat);
    g_free(self->test_case);
    g_free(self->target);
    g_free(self->file);
    g_ptr_array_unref(self->frames);
    g_free(self);
}
