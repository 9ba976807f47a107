/* Which warnings are the same: those with one file, flag and message, whatever the line, the
 * checkout and the compiler. */
#pragma once
#include "schema/records/finding.h"
#include "schema/records/spells.h"

/* The finding, without a line, of the warning that TEXT begins with; NULL if there is none. *FILE
 * and *STEP, unless they are NULL, get what an FlWarningKey has. */
FlFinding *fl_warning_dup_finding(const char *text, char **file, FlPartKind *step);

/* Whether two fingerprints differ at most in that one has more of its file's path. */
gboolean fl_warning_may_be(const char *fingerprint, const char *other);

/* The fingerprints of the warnings in TEXT, which is as in FlWarnings, each to the FlFinding of the
 * first that has it. */
GHashTable *fl_warnings_dup_findings(const char *text);
