/* The settings that builds report. Each set is stored once. */
#pragma once
#include "schema/db/store.h"
#include "schema/records/history.h"

/* The id of SETTINGS (of FlSetting, sorted), new or old; 0 if there are none. */
gint64 fl_store_add_settings(FlStore *store, const GPtrArray *settings);

/* Of FlSetting. */
GPtrArray *fl_store_list_settings(FlStore *store, gint64 settings);
