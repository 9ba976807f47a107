/* What somebody searches the logs for. */
#pragma once
#include "schema/records/terms.h"

typedef struct FlNeedle FlNeedle;

/* NULL if TEXT has no letter and no digit. */
FlNeedle *fl_needle_new(const char *text);
void fl_needle_free(FlNeedle *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlNeedle, fl_needle_free)

/* What to ask the index for. It is lent. */
FlPhrase fl_needle_get_phrase(const FlNeedle *self);

/* The first line of LOG that holds it, from 1; or 0. A qualified name is also found mangled. */
guint fl_needle_find(const FlNeedle *self, GBytes *log);

/* Whether it is a qualified name; and whether it is a part of FUNCTION, as a stack names that. */
gboolean fl_needle_is_name(const FlNeedle *self);
gboolean fl_needle_names(const FlNeedle *self, const char *function);
