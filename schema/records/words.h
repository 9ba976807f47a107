/* A text as search sees it: words of letters and digits, without case or accents. */
#pragma once
#include <glib.h>

/* Search covers this much at each end of a log. */
#define FL_SEARCH_SPAN ((gsize)256 << 10)

typedef struct {
    guint64 hash;
    guint32 offset; /* in the text */
    gboolean has_digit;
} FlWord;

/* Of FlWord. */
GArray *fl_words_new(GBytes *text);

/* The first of WORDS from which they go on as PHRASE (of FlWord, not empty) does, or NULL. */
const FlWord *fl_words_find(const GArray *words, const GArray *phrase);
