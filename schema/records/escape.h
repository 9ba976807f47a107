/* The escape sequences of terminals, such as colour codes. The search index depends on how they
 * are read: see terms.h. */
#pragma once

/* How gh and some pagers write the start of a colour code. A digit follows it. */
#define FL_CARET_ESCAPE "^[["

/* AT follows an escape character. Returns the end of its sequence. */
const char *fl_escape_skip(const char *at, const char *end);
