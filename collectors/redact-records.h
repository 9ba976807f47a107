/* Takes the secrets out of every text of a record, before it is stored or shown. */
#pragma once
#include "collectors/redact.h"
#include "schema/records/history.h"
#include "schema/records/part.h"

/* All but the results. Take the part's hash first, so that it does not depend on the patterns. */
void fl_redact_part(FlRedactor *redactor, FlPart *part);

/* As fl_part_foreach_result(), without secrets, and with output unpacked. A failure comes whole.
 * Any other result has its name, status, time, subproject and labels, and a pass its output too. */
gboolean fl_redact_foreach_result(FlRedactor *redactor, FlPart *part, FlResultFunc func,
                                  gpointer data, GError **error);

/* All of a part, for a reader other than the database. */
gboolean fl_redact_whole_part(FlRedactor *redactor, FlPart *part, GError **error);

void fl_redact_commit(FlRedactor *redactor, FlCommit *commit);
void fl_redact_patch(FlRedactor *redactor, FlPatch *patch);
