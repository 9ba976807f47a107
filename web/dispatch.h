/* What happens to a request, in two steps: before its body and after it. */
#pragma once
#include "web/site.h"

/* Finds its route, checks the caller and makes room for its body, or else replies. */
void fl_dispatch_admit(const FlSite *site, FlStore *store, FlRequest *request);

/* Whether answering may take seconds. Such requests wait for each other, and delay no page. */
gboolean fl_dispatch_is_slow(const FlRequest *request);

void fl_dispatch_answer(const FlSite *site, FlStore *store, FlRequest *request);
