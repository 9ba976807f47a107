#include "schema/db/pack.h"

#include <zstd.h>

/* Logs come out within a few percent of the default level's size, in much less time. */
#define ZSTD_LEVEL 1

#define GROUP_BITS 7U
#define MORE (1U << GROUP_BITS)

GBytes *
fl_pack_numbers(const GArray *numbers)
{
    GString *bytes = g_string_sized_new(2 * (gsize)numbers->len);

    for (guint i = 0; i < numbers->len; i++) {
        guint64 number = g_array_index(numbers, gint64, i);

        for (; number >= MORE; number >>= GROUP_BITS)
            g_string_append_c(bytes, (char)(MORE | number % MORE));
        g_string_append_c(bytes, (char)number);
    }
    return g_string_free_to_bytes(bytes);
}

GArray *
fl_unpack_numbers(const guint8 *bytes, gsize size)
{
    GArray *numbers = g_array_sized_new(FALSE, FALSE, sizeof(gint64), size);
    guint64 number = 0;
    guint shift = 0;

    for (gsize i = 0; i < size && shift < 64; i++) {
        number |= (guint64)(bytes[i] % MORE) << shift;
        shift += GROUP_BITS;
        if (bytes[i] < MORE) {
            g_array_append_val(numbers, number);
            number = shift = 0;
        }
    }
    return numbers;
}

GArray *
fl_query_unpack_numbers(FlQuery *query, int column)
{
    gsize size = 0;
    const guint8 *bytes = fl_query_blob(query, column, &size);

    return fl_unpack_numbers(bytes, size);
}

static void
free_compressor(gpointer context)
{
    ZSTD_freeCCtx(context);
}

static void
free_decompressor(gpointer context)
{
    ZSTD_freeDCtx(context);
}

static GPrivate compressor = G_PRIVATE_INIT(free_compressor);
static GPrivate decompressor = G_PRIVATE_INIT(free_decompressor);

GBytes *
fl_pack_text(const void *text, gsize size)
{
    gsize room = ZSTD_compressBound(size);
    void *zstd = g_malloc(room);

    if (g_private_get(&compressor) == NULL)
        g_private_set(&compressor, ZSTD_createCCtx());
    size = ZSTD_compressCCtx(g_private_get(&compressor), zstd, room, text, size, ZSTD_LEVEL);
    g_assert(!ZSTD_isError(size));
    return g_bytes_new_take(g_realloc(zstd, size), size);
}

GBytes *
fl_query_unpack_text(FlQuery *query, int column)
{
    gsize zstd_size = 0;
    const void *zstd = fl_query_blob(query, column, &zstd_size);
    guint64 said = ZSTD_getFrameContentSize(zstd, zstd_size);
    gsize size = said <= G_MAXINT32 ? said : 0;
    char *text = g_malloc(size + 1);

    if (g_private_get(&decompressor) == NULL)
        g_private_set(&decompressor, ZSTD_createDCtx());
    size = ZSTD_decompressDCtx(g_private_get(&decompressor), text, size, zstd, zstd_size);
    if (ZSTD_isError(size)) {
        g_warning("a stored log is damaged: %s", ZSTD_getErrorName(size));
        size = 0;
    }
    text[size] = '\0';
    return g_bytes_new_take(text, size);
}
