/* The values that a rule's key and title name. docs/reference/rules.md lists the names that do more
 * than repeat a capture. */
#pragma once
#include "classifiers/log/evidence.h"

typedef enum {
    FL_VALUE_SHOWN,  /* as a person should read it */
    FL_VALUE_MASKED, /* without what varies from run to run */
} FlValueForm;

/* The value NAME, or NULL if it is empty. */
char *fl_value_dup(FlEvidence *evidence, const char *name, FlValueForm form);

/* The same for the first of NAMES, which stand between bars, that has one. */
char *fl_value_dup_first(FlEvidence *evidence, const char *names, FlValueForm form);

/* The name of the build target that PATH is, or is an object file of. */
char *fl_value_dup_target(const char *path);
