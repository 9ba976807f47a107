/* A text as search sees it: words of letters, without case or accents, and numbers. A hexadecimal
 * number is one word. Colour codes, and the tags that Open MPI puts within a line, part no words.
 */
#pragma once
#include <glib.h>

typedef struct {
    GString *text; /* a space, and each word with a space after it */
    GArray *lines; /* of guint32: where in that each line begins */
} FlWords;

FlWords *fl_words_new(const char *text, gsize size);
FlWords *fl_words_of_bytes(GBytes *text);
void fl_words_free(FlWords *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlWords, fl_words_free)

gboolean fl_words_is_empty(const FlWords *self);

typedef struct {
    const char *start;
    gsize length;
    gboolean is_number;
    guint64 hash;
} FlWord;

/* Reads the word at *AT, within the text of some FlWords, and moves past it. FALSE at the end. */
gboolean fl_words_next(const char **at, FlWord *word);

/* The first line, from 1, from which the words go on as those of PHRASE do; or 0. The phrase may
 * begin and end within a word, but not within a number. */
guint fl_words_find(const FlWords *self, const FlWords *phrase);
