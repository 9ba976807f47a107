/* Ranges and their commits, with what people said of them. */
#pragma once
#include <glib.h>

/* A hash or the beginning of one, as a person typed it, in lower case. NULL if it is neither. */
char *fl_parse_commit(const char *text, GError **error);
