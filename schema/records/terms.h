/* The words of a text, as the search index holds them. */
#pragma once
#include "schema/records/words.h"

/* The term of a log that lost some of its text before it was stored. */
#define FL_TERM_CUT "cut"

/* What the index holds of a text. Stored indexes were made with this, so a change to it needs a
 * migration that empties the index. */
typedef struct {
    GString *text;  /* terms, with a space after each */
    GBytes *filter; /* for a text with too many numbers to have terms for them; else NULL */
} FlTerms;

/* Terms are hashes, so a part of a word is looked up among the words themselves. Those of TEXT are
 * added to VOCABULARY as its values, unless that is NULL. */
FlTerms *fl_terms_new(GBytes *text, GHashTable *vocabulary);
void fl_terms_free(FlTerms *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlTerms, fl_terms_free)

GHashTable *fl_vocabulary_new(void);
/* The term of one of its words. */
char *fl_terms_dup_word(const char *word);

/* Gives up to LIMIT words of the vocabulary that match GLOB. */
typedef GStrv FlSpellingsFunc(const char *glob, guint limit, gpointer data);

typedef struct {
    const FlWords *words;
    gboolean scattered; /* each may be within any word, as in a mangled name */
} FlPhrase;

/* A text that holds PHRASE passes both of these tests, and few others do. The first is in FTS5's
 * syntax, for its terms, and is NULL if any text may hold it. The second is for its filter, of SIZE
 * bytes, and takes the text of the phrase's words. */
char *fl_terms_dup_query(const FlPhrase *phrase, FlSpellingsFunc spell, gpointer data);
gboolean fl_terms_filter_admits(const guint8 *filter, gsize size, const char *words);
