/* What an upload that was cut short has left behind, hidden. */
#pragma once
#include "schema/db/store.h"

gboolean fl_store_has_hidden_parts(FlStore *store);

/* Drops them, and all that they alone named. No process may be writing one. */
void fl_store_drop_hidden_parts(FlStore *store);
