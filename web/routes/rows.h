/* A cause with its triage, as every list shows it. */
#pragma once
#include "classifiers/causes/triage.h"
#include "schema/read/call.h"

/* As it stands now; NULL if there is no such cause. */
FlTriage *fl_dup_triage(FlStore *store, const char *cause);
/* Of FlTriage: those of SUMMARIES (of FlCauseSummary), which it takes over. */
GPtrArray *fl_list_triages(GPtrArray *summaries);

/* The suspects of one of the cause's incidents that nobody has ruled out. */
FlShortlist *fl_dup_shortlist(FlStore *store, const FlTriage *triage, gint64 ordinal);

/* A CauseRow, from a triage or from an id; NULL if there is no such cause. */
json_t *fl_describe_cause(FlStore *store, const FlTriage *triage);
json_t *fl_dup_cause_row(FlStore *store, const char *cause);
