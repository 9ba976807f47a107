/* Takes the secrets out of every text of a record, before it is stored or shown. */
#pragma once
#include "collectors/redact.h"
#include "schema/records/history.h"
#include "schema/records/part.h"

/* All but the results. Take the part's hash first, so that it does not depend on the patterns. */
void fl_redact_part(FlRedactor *redactor, FlPart *part);

/* Whether the output of a test that did not fail is worth unpacking and searching. */
typedef gboolean (*FlWantsOutputFunc)(const char *test, FlStatus status, gpointer data);

/* As fl_part_foreach_result(), without secrets. A failure comes whole, with its output unpacked.
 * Any other result has its name, status, time and subproject, and its output if that is wanted. */
gboolean fl_redact_foreach_result(FlRedactor *redactor, FlPart *part,
                                  FlWantsOutputFunc wants_output, FlResultFunc func, gpointer data,
                                  GError **error);

/* All of a part, for a reader other than the database. Only failures keep their output. */
gboolean fl_redact_whole_part(FlRedactor *redactor, FlPart *part, GError **error);

void fl_redact_commit(FlRedactor *redactor, FlCommit *commit);
void fl_redact_patch(FlRedactor *redactor, FlPatch *patch);
