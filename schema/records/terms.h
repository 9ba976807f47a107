/* The words of a text, as the search index holds them. */
#pragma once
#include "schema/records/words.h"

/* What the index holds of a text. Stored indexes were made with this, so a change to it needs a
 * migration that empties the index. */
typedef struct {
    GString *text;  /* terms, with a space after each */
    GBytes *filter; /* for a text with too many numbers to have terms for them; else NULL */
} FlTerms;

FlTerms *fl_terms_new(const GArray *words);
void fl_terms_free(FlTerms *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlTerms, fl_terms_free)

/* A text that holds PHRASE (of FlWord) passes both of these tests, and few others do. The first is
 * in FTS5's syntax, for its terms; the second is for its filter, of SIZE bytes. */
char *fl_terms_dup_query(const GArray *phrase);
gboolean fl_terms_filter_admits(const guint8 *filter, gsize size, const GArray *phrase);
