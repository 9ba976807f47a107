/* A gate's judgement as a comment for the pull request. */
#pragma once
#include "daemon/client/backend.h"
#include "web/gate/judgement.h"
#include "web/text/page.h"

/* Markdown of less than 65,536 bytes, GitHub's limit. BACKEND may be NULL if the judgement has no
 * causes. */
FlPage *fl_comment_new(const json_t *judgement, const FlBackend *backend);
