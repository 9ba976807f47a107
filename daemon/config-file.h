/* Reading the YAML of the configuration file, for config.c. */
#pragma once
#include "daemon/config.h"

gboolean fl_config_read_file(FlConfig *self, GError **error);

/* Adds a repository to LIST, as fl_store_set_repos() takes it. NAME defaults to the last part of
 * LOCATION, and a path is taken from the folder BASE, by default the current one. */
gboolean fl_repo_list_add(json_t *list, const char *name, const char *location, const char *web_url,
                          const char *base, GError **error);
