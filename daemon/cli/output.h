/* What a command prints. */
#pragma once
#include "web/text/page.h"

/* Wrapped and coloured as standard output allows. */
FlPage *fl_terminal_page_new(void);

/* Ends the page and writes it to the file PATH, whole or not at all; if that is NULL, to standard
 * output. */
gboolean fl_print_page(FlPage *page, const char *path, GError **error);

/* Writes VALUE to standard output in ASCII, so that it too carries no control character. */
gboolean fl_print_json(const json_t *value, GError **error);
