/* What is shown of a rule. */
#pragma once
#include <glib.h>

/* The strings belong to its set. */
typedef struct {
    const char *id;
    const char *title; /* with {name} where a capture goes */
    const char *category;
    const char *advice; /* may be NULL */
    const char *file;
    guint line;
    gboolean built_in;
} FlRuleInfo;
