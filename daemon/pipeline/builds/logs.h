/* Reads what a build's parts hold in text: its failures' logs, and its notes. */
#pragma once
#include "daemon/pipeline/edition.h"

/* Stores the findings of the failures that have none yet. */
gboolean fl_logs_explain(FlEdition *edition, gint64 build, GError **error);

/* Of FlNote: those that count among the notes of PARTS (of FlStoredPart, sorted). */
GPtrArray *fl_logs_list_notes(FlStore *store, const GPtrArray *parts);
