/* Hides a project's secrets in text that a client sends and that is not stored. The patterns may be
 * secrets themselves, so they never leave the daemon. */
#pragma once
#include "web/http/site.h"

/* Answers the route `redact`. */
void fl_redact_answer(const FlSite *site, FlStore *store, FlRequest *request);

/* The log that is the body of REQUEST, as its project would store it. The names in the query are
 * changed likewise. */
GBytes *fl_redact_dup_log(const FlSite *site, FlStore *store, FlRequest *request, GError **error);
