/* The text that goes to a tracker, and the hidden markers by which it is found again. */
#pragma once
#include <glib.h>

/* TITLE within every tracker's limit, mentioning nobody and referring to nothing. */
char *fl_issue_dup_title(const char *title);

/* A line that readers do not see. NAME is any text, and may be NULL. */
char *fl_issue_dup_marker(const char *kind, const char *name);
/* Whether MARKER is a line of TEXT, which may be NULL. A quotation of it is not. */
gboolean fl_issue_has_marker(const char *text, const char *marker);

/* MARKDOWN under MARKER. */
char *fl_issue_dup_comment(const char *marker, const char *markdown);

/* The issue's BODY, which may be NULL, with REPORT in place of the last one, under the marker of
 * the kind "issue" and the name KEY. What people wrote within the last one moves below it. */
char *fl_issue_dup_body(const char *body, const char *key, const char *report);
