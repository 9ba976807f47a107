/* The settings that a build's notes tell of, and how two builds differ in them. */
#pragma once
#include "schema/records/history.h"
#include "schema/records/part.h"

/* Not a setting: its name is a kind, and its value says where the settings of that kind came
 * from ("cache", "command"). Store it with the others, and do not show it. */
#define FL_SETTING_SOURCE "source"

/* The settings (of FlSetting) in NOTES (of FlNote), sorted by kind and name, without those that
 * differ every night or on every node. The kinds are "option", "module", "compiler", "os" and
 * "variable", a run-time setting such as UCX_TLS. The order of NOTES does not matter. */
GPtrArray *fl_settings_find(GPtrArray *notes);

/* Borrows its strings from the lists compared. */
typedef struct {
    const char *kind;
    const char *name;
    const char *before; /* NULL: it was added */
    const char *after;  /* NULL: it was removed */
} FlSettingChange;

/* The differences (of FlSettingChange) between two sorted lists. A setting counts as added or
 * removed only if both lists have its kind from the same source: a missing note changes nothing. */
GArray *fl_settings_compare(GPtrArray *before, GPtrArray *after);
