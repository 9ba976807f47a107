/* An analysis as a tree of named values, so that a table of cases can say what it expects. */
#pragma once
#include "schema/records/incident.h"
#include "schema/records/json.h"

/* The names are those of the API. A build is its id. */
json_t *describe_analysis(const FlAnalysis *analysis);

/* The value at PATH, such as "incidents.0.origin", as text; a list's items are joined by spaces. */
char *describe_path(const json_t *json, const char *path);

#define assert_text(json, path, expected)                                                          \
    G_STMT_START                                                                                   \
    {                                                                                              \
        g_autofree char *found = describe_path(json, path);                                        \
        g_assert_cmpstr(found, ==, expected);                                                      \
    }                                                                                              \
    G_STMT_END
