/* Reads the configuration's YAML, for config.c. */
#pragma once
#include "daemon/config/values.h"

/* Fills SELF from its file; with its sources and notifiers only if WHOLE. */
gboolean fl_config_read_file(FlConfig *self, gboolean whole, GError **error);

/* Adds a repository to LIST, as fl_store_set_repos() takes it. NAME defaults to the last part of
 * LOCATION. WEB_URL may be NULL. */
gboolean fl_repo_list_add(json_t *list, const char *name, const char *location, const char *web_url,
                          GError **error);
