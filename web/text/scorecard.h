/* The Health page, as a part of a report. */
#pragma once
#include "web/text/page.h"

/* SCORECARD is a Scorecard of web/openapi.yaml. DASHBOARD is as for fl_brief_dup_link(). */
void fl_scorecard_write(FlPage *page, const char *dashboard, const json_t *scorecard);
