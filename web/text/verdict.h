/* A Verdict of web/openapi.yaml in words. */
#pragma once
#include "web/text/page.h"

/* A line with its number, who decided what and when, and whether it still stands. */
void fl_verdict_write(FlPage *page, const json_t *verdict);
