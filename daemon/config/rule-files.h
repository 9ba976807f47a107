/* Users' rule files on disk. */
#pragma once
#include "schema/records/part.h"

/* Adds the file at PATH to FILES, an array of FlNote. */
gboolean fl_rule_files_add(GPtrArray *files, const char *path, GError **error);
