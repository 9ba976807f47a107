/* Texts that must read the same whether a build was submitted or pulled from CDash. */
#pragma once
#include <glib.h>

/* The warning that is all that tells of a failed build in which no line looked like an error. */
#define FL_CTEST_FAILED_BUILD "*** WARNING non-zero return value"

/* The attributes of <Site> that make FL_NOTE_SYSTEM, as a list of strings. */
#define FL_CTEST_SYSTEM_NAMES "OSName", "OSRelease", "OSPlatform", "CompilerName", "CompilerVersion"

/* Below, any string may be NULL. */

/* A failed test's detail, from its measurements Exit Code, Exit Value and Fail Reason. */
char *fl_ctest_dup_detail(const char *code, const char *value, const char *reason);

/* Adds PATH to COMMIT, the lines of one commit in FL_NOTE_UPDATES; if it is empty, its head first.
 */
void fl_ctest_add_updated_file(GString *commit, const char *hash, const char *author,
                               const char *email, const char *message, const char *path);
