/* Hides secrets in text. */
#pragma once
#include "schema/records/json.h"
#include "schema/records/redacted.h"

typedef struct FlRedactor FlRedactor;

/* The built-in patterns and PATTERNS (an array of PCRE2; may be NULL). Of a pattern with a
 * group named "secret" only that group is hidden. For one thread at a time. */
FlRedactor *fl_redactor_new(const json_t *patterns, GError **error);
/* A redactor that leaves the work to FUNC, which answers as fl_redactor_apply() does. */
typedef GString *(*FlRedactFunc)(const char *text, gsize size, gboolean is_name, gpointer data);
FlRedactor *fl_redactor_new_for_func(FlRedactFunc func, gpointer data);
void fl_redactor_free(FlRedactor *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlRedactor, fl_redactor_free)

/* TEXT, which may be any bytes, with its secrets replaced and every line keeping its number.
 * NULL if there is nothing to hide. */
GString *fl_redactor_apply(FlRedactor *self, const char *text, gsize size);

/* The same, but gives a new reference to TEXT if there is nothing to hide. */
GBytes *fl_redactor_apply_bytes(FlRedactor *self, GBytes *text);

/* The same for a string, as a copy. NULL gives NULL. */
char *fl_redactor_dup_string(FlRedactor *self, const char *text);

/* The same for a name that tells things apart. A mark follows each secret, as in "[redacted]~kqcf",
 * so that names which differ only there stay different. The result lasts as long as SELF. */
const char *fl_redactor_get_name(FlRedactor *self, const char *name);
