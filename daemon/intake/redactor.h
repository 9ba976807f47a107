/* The redactor of a stored project. */
#pragma once
#include "collectors/redact.h"
#include "schema/db/store.h"

/* With the patterns of PROJECT, or the built-in ones alone if there is no such project. */
FlRedactor *fl_project_redactor_new(FlStore *store, gint64 project, GError **error);
