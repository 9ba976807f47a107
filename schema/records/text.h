/* Bytes into text. Whatever is read from a file, a pipe or a request passes through here once.
 *
 * A byte-order mark names the encoding, and is dropped. Without one the bytes are taken for UTF-8
 * and stay as they are, valid or not. */
#pragma once
#include <glib.h>

typedef struct FlDecoder FlDecoder;

/* For the stream that begins with HEAD. NULL if it has no mark, and so needs no decoding. */
FlDecoder *fl_decoder_new(const char *head, gsize size);
void fl_decoder_free(FlDecoder *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlDecoder, fl_decoder_free)

/* TRUE for UTF-16 and UTF-32. */
gboolean fl_decoder_is_wide(const FlDecoder *self);

/* Adds the stream's next BYTES, from its first on, to TEXT as UTF-8. A bad character becomes
 * U+FFFD. Fails if the LAST bytes end within a character: one stray byte garbles all after it. */
gboolean fl_decoder_add(FlDecoder *self, const char *bytes, gsize size, gboolean last,
                        GString *text, GError **error);

/* All of BYTES at once. UTF-8 is not copied. Also fails for UTF-16 that has no mark. */
GBytes *fl_text_decode(GBytes *bytes, GError **error);

/* BYTES as a string of valid UTF-8, for a file that came within another: a note. */
char *fl_text_dup_valid(const char *bytes, gsize size);

/* The file at PATH as a string of valid UTF-8. An error names the file. */
char *fl_text_read_file(const char *path, GError **error);

#define FL_CTEST_MARKER "[NON-"

/* Turns CTest's [NON-XML-CHAR-0x1B] and [NON-UTF-8-BYTE-0xFF] back into what they stand for. */
void fl_text_unmark(GString *text);
