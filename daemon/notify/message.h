/* An event in words. What comes from logs, names and commits stays text and mentions nobody. */
#pragma once
#include "schema/records/json.h"

typedef enum {
    FL_MARKUP_NONE,
    FL_MARKUP_SLACK,
    FL_MARKUP_MARKDOWN,
} FlMarkup;

/* EVENT is as in schema/notify/outbox.h. One line of plain text, of bounded length. */
char *fl_message_dup_subject(const json_t *event);
/* A few lines, each ending in a line feed. LINK may be NULL. */
char *fl_message_dup_body(const json_t *event, const char *link, FlMarkup markup);

/* The page of CAUSE, or with NULL the first page. NULL if PUBLIC_URL is. */
char *fl_message_dup_link(const char *public_url, const char *cause);
