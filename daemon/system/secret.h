/* Secrets and files that the configuration names. */
#pragma once
#include "classifiers/yaml.h"

/* The path in NODE, taken from the configuration file's folder if it is relative and from the
 * home folder if it starts with "~/"; or NULL. */
char *fl_config_dup_path(const FlYamlNode *node);

/* The text of the file at PATH, without a byte-order mark or the blanks around it. */
char *fl_secret_dup_from_file(const char *path, GError **error);

/* The secret that MAP names with NAME_file or NAME_env, without the blanks around it. NULL if it
 * has neither, and after noting a mistake. */
char *fl_config_dup_secret(const FlYamlNode *map, const char *name);

/* The token in FILE or, if that is NULL, in the environment's VARIABLE; "" if there is none. */
char *fl_secret_dup_token(const char *file, const char *variable, GError **error);
