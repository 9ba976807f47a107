/* Records what became of causes. Only a live edition does. */
#pragma once
#include "daemon/pipeline/edition.h"

/* Within a transaction, after the cause was written or dropped. NEWS is as in FlNeedyCause. */
void fl_announce(const FlEdition *edition, const char *cause, gint64 news);

/* Catches up, in silence, with an edition that has just become the live one. */
gboolean fl_announce_all(FlEdition *edition, GError **error);
