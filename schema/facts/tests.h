/* The tests of a project. The build step, which build and configure errors belong to, is test 0. */
#pragma once
#include "schema/db/store.h"

/* 0 if there is none. */
gint64 fl_store_find_test(FlStore *store, gint64 project, const char *name);

/* The test, new or old. A new one is of PACKAGE. *PROVISIONAL: no published part has named it. */
gint64 fl_store_add_test(FlStore *store, gint64 project, const char *name, const char *package,
                         gboolean *provisional);

/* A part that started at TIME has named the test, with its SUBPROJECT and LABELS (as in FlResult)
 * unless those are NULL. */
void fl_store_publish_test(FlStore *store, gint64 test, const char *subproject, const char *labels,
                           gint64 time);

gboolean fl_store_has_failed(FlStore *store, gint64 test);

/* FALSE if there is no such test. The caller frees the two. */
gboolean fl_store_describe_test(FlStore *store, gint64 test, char **name, char **package);
