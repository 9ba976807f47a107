/* The settings that a build's notes tell of, and how two builds differ in them. */
#pragma once
#include "schema/records/history.h"
#include "schema/records/part.h"

/* The kind of entries that are no settings, but say where the settings came from.
 * Store them with the others, and do not show them. */
#define FL_SETTING_SOURCE "source"
/* The name of the one that has the modules in full and in their order, with blanks between. */
#define FL_SOURCE_LOADED "loaded"
/* Those of the two that have CTest's default time limit, of which the first overrides the other. */
#define FL_SOURCE_TEST_TIMEOUT "CTEST_TEST_TIMEOUT"
#define FL_SOURCE_DART_TIMEOUT "DART_TESTING_TIMEOUT"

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
 * removed only if both lists have the source that shows it: a missing note changes nothing. */
GArray *fl_settings_compare(GPtrArray *before, GPtrArray *after);
