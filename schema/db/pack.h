/* What is stored in blobs: lists of numbers, and compressed text. */
#pragma once
#include "schema/db/query.h"

/* NUMBERS (of gint64, none negative) in groups of seven bits, the lowest first. */
GBytes *fl_pack_numbers(const GArray *numbers);
/* Of gint64: those in BYTES, or in a column of the current row. */
GArray *fl_unpack_numbers(const guint8 *bytes, gsize size);
GArray *fl_query_unpack_numbers(FlQuery *query, int column);

/* In zstd. Any thread may call this. */
GBytes *fl_pack_text(const void *text, gsize size);
/* Such a column of the current row, followed by a NUL byte. Damage gives a warning, and no text. */
GBytes *fl_query_unpack_text(FlQuery *query, int column);

#define FL_BYTES(bytes) FL_BLOB(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes))
