/* Brings a database to today's format. */
#pragma once
#include "schema/db/store.h"

/* Each migration is one transaction, so one that is cut short leaves the format before it. */
gboolean fl_store_migrate(FlStore *self, GError **error);
