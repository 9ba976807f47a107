/* Hides secrets in logs, commands and notes before they are stored. */
#pragma once
#include <glib.h>

#define FL_REDACTED "[redacted]"

typedef struct FlRedactor FlRedactor;

/* The built-in patterns and PATTERNS (PCRE2; ends with NULL; may be NULL). Of a pattern with a
 * group named "secret" only that group is hidden. Any thread may use the result. */
FlRedactor *fl_redactor_new(const char *const *patterns, GError **error);
void fl_redactor_free(FlRedactor *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlRedactor, fl_redactor_free)

/* TEXT, which may be any bytes, with its secrets replaced and every line keeping its number.
 * NULL if there is nothing to hide. */
GString *fl_redactor_apply(const FlRedactor *self, const char *text, gsize size);

/* The same, but gives a new reference to TEXT if there is nothing to hide. */
GBytes *fl_redactor_apply_bytes(const FlRedactor *self, GBytes *text);

/* The same for a string, as a copy. NULL gives NULL. */
char *fl_redactor_dup_string(const FlRedactor *self, const char *text);
