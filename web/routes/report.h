/* A cause as a bug report in Markdown. */
#pragma once
#include "schema/read/call.h"

/* {title, markdown} for the cause of CALL, of less than 65,536 bytes; NULL if there is none. It
 * does not name the issue at the address HOME, which may be NULL: that is where it is to stand. */
json_t *fl_dup_report(const FlCall *call, const char *home);
