#include "schema/records/issue.h"

static const char *const states[] = {NULL, "filing", "open", "closed", "gone"};

const char *
fl_issue_state_to_string(FlIssueState state)
{
    return states[state];
}

FlIssueState
fl_issue_state_from_string(const char *text)
{
    for (gsize i = 0; i < G_N_ELEMENTS(states); i++)
        if (g_strcmp0(states[i], text) == 0)
            return (FlIssueState)i;
    return FL_ISSUE_UNKNOWN;
}

void
fl_issue_free(FlIssue *self)
{
    g_free(self->cause);
    g_free(self->url);
    g_free(self->key);
    g_free(self->author);
    g_free(self->address);
    g_free(self->culprit);
    json_decref(self->labels);
    g_free(self->seen);
    g_free(self->written);
    g_free(self->sending);
    g_free(self->problem);
    g_free(self);
}

void
fl_issue_set_text(char **field, const char *value)
{
    g_free(*field);
    *field = g_strdup(value);
}
