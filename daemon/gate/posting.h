/* The gate's one comment on a pull request. */
#pragma once
#include "daemon/client/backend.h"

/* Any of them may be NULL. */
typedef struct {
    const char *tracker; /* TYPE=URL; else the configuration's, else that of the CI job */
    const char *name;    /* tells it from the comments of the request's other jobs */
    const char *request; /* if the builds name none; else that of the CI job */
    const FlBackendOptions *where;
    const char *project;
} FlPosting;

/* Makes MARKDOWN, which tells of JUDGEMENT, the text of the comment. */
gboolean fl_posting_send(const FlPosting *self, const json_t *judgement, const char *markdown,
                         GError **error);
