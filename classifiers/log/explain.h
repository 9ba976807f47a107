/* Why it failed: the findings of one log. */
#pragma once
#include "classifiers/log/rules.h"
#include "schema/records/finding.h"

/* The log in BYTES, which are a file as somebody saved it: decoded, and with the lines that GitLab
 * broke made whole. Every line keeps its number. */
GBytes *fl_log_decode(GBytes *bytes, GError **error);

/* The findings (of FlFinding) in LOG, the main one first: at least one, whatever LOG holds, and no
 * fingerprint twice. A test gives one per failed case; a build log one per failed command.
 * TEST may be NULL. Any thread may call this. */
GPtrArray *fl_explain(const FlRules *rules, GBytes *log, const char *test, FlStatus status);

/* LOG as a person should see it: valid UTF-8, without colour codes and CTest's markers for
 * unprintable bytes. Every line keeps its number. */
char *fl_log_dup_readable(GBytes *log);

/* Up to COUNT such lines from line FIRST on, each cut to 4 KiB; never NULL. */
GStrv fl_log_dup_lines(GBytes *log, guint first, guint count);
