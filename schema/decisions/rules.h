/* The rule files that people wrote. */
#pragma once
#include "schema/db/store.h"
#include "schema/records/part.h"

/* Users' rule files (of FlNote), in the order they apply. */
GPtrArray *fl_store_list_rule_files(FlStore *store, gboolean kept_only);
/* Replaces the copies of the configured files. The pipeline notices, and reclassifies. */
void fl_store_set_rule_files(FlStore *store, GPtrArray *files);

/* For the rule ID that a verdict keeps. */
void fl_store_keep_rule_file(FlStore *store, const char *id, const char *text);
void fl_store_drop_kept_rule_file(FlStore *store, const char *id);
