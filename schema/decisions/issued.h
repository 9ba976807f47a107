/* The ids that were given out. Each resolves for good. */
#pragma once
#include <jansson.h>

#include "schema/db/store.h"

/* 0 if there is none. */
gint64 fl_store_find_configuration_id(FlStore *store, gint64 project, const char *site,
                                      const char *name, const char *branch);
/* The same, new or old. */
gint64 fl_store_issue_configuration_id(FlStore *store, gint64 project, const char *site,
                                       const char *name, const char *branch);

/* SIGNATURES is an object, from an id to the signature whose fingerprint gives it. Records each id
 * with a finding that shows it as its anchor. */
void fl_store_issue_cause_ids(FlStore *store, gint64 project, const json_t *signatures);
gboolean fl_store_is_issued(FlStore *store, const char *id);

/* In a test of a build, one signature took the place of another because of the rules alone. */
typedef struct {
    gint64 predecessor;
    gint64 successor;
    gint64 test;
    gint64 build;
} FlRenaming;

void fl_store_add_renaming(FlStore *store, gint64 project, const FlRenaming *renaming);
gboolean fl_store_has_renaming(FlStore *store, gint64 project, const FlRenaming *renaming);
/* Of gint64: the signatures that SUCCESSOR is on record as having taken the place of. */
GArray *fl_store_list_renamed(FlStore *store, gint64 project, const char *successor);
