/* A cause or a finding in full. The types named are those of web/openapi.yaml. */
#pragma once
#include "web/text/page.h"

/* A Cause: its title and state, evidence, origin, suspects, earlier incidents and tests. */
void fl_account_write(FlPage *page, const json_t *cause);

/* Sections for the evidence and the stack of a Cause, or of a Finding that has a "context". */
void fl_account_write_evidence(FlPage *page, const json_t *finding);

/* A section for an array of Suspect, if it has any. CLEAR says that the first stands out. */
void fl_account_write_suspects(FlPage *page, const json_t *suspects, gboolean clear);
