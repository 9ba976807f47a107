/* Many programs announce an error on one line and say what it is on a later one. */
#pragma once
#include "classifiers/log/lines.h"
#include "classifiers/log/pattern.h"

/* TRUE if MESSAGE only announces an error, or says where or in whom it happened. */
gboolean fl_heading_is(const char *message);

/* Captures `file` and `line` if MESSAGE names a place in the source. */
gboolean fl_heading_match_place(const char *message, FlMatch *match);

/* What the heading at PLACE announces, before the offset END; PLACE moves to its line. NULL if a
 * stack or the program's end follows with no message. */
char *fl_heading_dup_message(const FlLog *log, FlCursor *place, gsize end);

/* Whether a field that calls itself the failure's message follows within a few lines from AT. */
gboolean fl_heading_has_message_field(const FlLog *log, FlCursor at, gsize end);

/* The name of the Catch2 case whose heading ends at AT, or NULL. It stands first between two rules
 * of dashes. */
char *fl_heading_dup_case(const FlLog *log, FlCursor at);
