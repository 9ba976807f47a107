#include "schema/records/text.h"

#include <string.h>
#include <unicode/ucnv.h>

#include "schema/records/error.h"

#define BLOCK_SIZE 4096

struct FlDecoder {
    UConverter *from;
    UConverter *to;
    gsize mark_size; /* still to be passed over */
    /* ICU converts by way of UTF-16, and keeps its place here between calls. */
    UChar pivot[BLOCK_SIZE];
    UChar *pivot_read;
    UChar *pivot_written;
};

static const char *
get_encoding(const char *head, gsize size, gsize *mark_size)
{
    UErrorCode status = U_ZERO_ERROR;
    int32_t length = 0;
    const char *name =
        ucnv_detectUnicodeSignature(head, (int32_t)MIN(size, BLOCK_SIZE), &length, &status);

    *mark_size = length;
    return name;
}

static void
on_bad_bytes(const void *context, UConverterToUnicodeArgs *arguments, const char *bytes,
             int32_t size, UConverterCallbackReason reason, UErrorCode *status)
{
    if (*status != U_TRUNCATED_CHAR_FOUND || size % ucnv_getMinCharSize(arguments->converter) == 0)
        UCNV_TO_U_CALLBACK_SUBSTITUTE(context, arguments, bytes, size, reason, status);
}

FlDecoder *
fl_decoder_new(const char *head, gsize size)
{
    UErrorCode status = U_ZERO_ERROR;
    gsize mark_size = 0;
    const char *encoding = get_encoding(head, size, &mark_size);

    if (encoding == NULL)
        return NULL;

    FlDecoder *self = g_new0(FlDecoder, 1);

    self->from = ucnv_open(encoding, &status);
    self->to = ucnv_open("UTF-8", &status);
    self->mark_size = mark_size;
    self->pivot_read = self->pivot_written = self->pivot;
    ucnv_setToUCallBack(self->from, on_bad_bytes, NULL, NULL, NULL, &status);
    return self;
}

void
fl_decoder_free(FlDecoder *self)
{
    ucnv_close(self->from);
    ucnv_close(self->to);
    g_free(self);
}

gboolean
fl_decoder_is_wide(const FlDecoder *self)
{
    return ucnv_getMinCharSize(self->from) > 1;
}

gboolean
fl_decoder_add(FlDecoder *self, const char *bytes, gsize size, gboolean last, GString *text,
               GError **error)
{
    const char *end = bytes + size;
    gsize skipped = MIN(size, self->mark_size);
    UErrorCode status = U_ZERO_ERROR;

    bytes += skipped;
    self->mark_size -= skipped;
    do {
        char block[BLOCK_SIZE];
        char *written = block;
        const char *stop = bytes + MIN(end - bytes, BLOCK_SIZE);

        status = U_ZERO_ERROR;
        ucnv_convertEx(self->to, self->from, &written, block + sizeof block, &bytes, stop,
                       self->pivot, &self->pivot_read, &self->pivot_written,
                       self->pivot + BLOCK_SIZE, FALSE, (UBool)(last && stop == end), &status);
        g_string_append_len(text, block, written - block);
    } while (status == U_BUFFER_OVERFLOW_ERROR || (U_SUCCESS(status) && bytes < end));
    if (status == U_TRUNCATED_CHAR_FOUND)
        return fl_fail(error, FL_ERROR_INVALID,
                       "the text ends within a character of the encoding that its byte-order mark "
                       "names: it is cut off, or part of it is in another encoding");
    return U_SUCCESS(status) ||
           fl_fail(error, FL_ERROR_INVALID, "cannot decode the text: %s", u_errorName(status));
}

GBytes *
fl_text_decode(GBytes *bytes, GError **error)
{
    gsize size = 0;
    const char *data = g_bytes_get_data(bytes, &size);
    gsize mark_size = 0;
    const char *encoding = get_encoding(data, size, &mark_size);

    /* In UTF-16, every other byte of plain text is 0. */
    if (encoding == NULL && size >= 4 && !data[0] == !data[2] && !data[1] == !data[3] &&
        !data[0] != !data[1]) {
        fl_fail(error, FL_ERROR_INVALID,
                "this looks like UTF-16 with no byte-order mark; save the file as UTF-8");
        return NULL;
    }
    if (encoding == NULL || g_str_equal(encoding, "UTF-8"))
        return g_bytes_new_from_bytes(bytes, mark_size, size - mark_size);

    g_autoptr(FlDecoder) decoder = fl_decoder_new(data, size);
    g_autoptr(GString) text = g_string_new(NULL);

    if (!fl_decoder_add(decoder, data, size, TRUE, text, error))
        return NULL;
    return g_string_free_to_bytes(g_steal_pointer(&text));
}

char *
fl_text_dup_valid(const char *bytes, gsize size)
{
    g_autoptr(FlDecoder) decoder = fl_decoder_new(bytes, size);

    if (decoder == NULL)
        return g_utf8_make_valid(bytes, (gssize)size);

    g_autoptr(GString) text = g_string_new(NULL);

    fl_decoder_add(decoder, bytes, size, FALSE, text, NULL);
    return g_utf8_make_valid(text->str, (gssize)text->len);
}

char *
fl_text_read_file(const char *path, GError **error)
{
    char *contents = NULL;
    gsize size = 0;
    const char *bad = NULL;

    if (!g_file_get_contents(path, &contents, &size, error))
        return NULL;

    g_autoptr(GBytes) bytes = g_bytes_new_take(contents, size);
    g_autoptr(GBytes) decoded = fl_text_decode(bytes, error);

    if (decoded == NULL) {
        g_prefix_error(error, "%s: ", path);
        return NULL;
    }

    const char *text = g_bytes_get_data(decoded, &size) ?: "";
    guint line = 1;

    if (g_utf8_validate_len(text, size, &bad))
        return g_strndup(text, size);
    for (; text < bad; text++)
        line += *text == '\n';
    fl_fail(error, FL_ERROR_INVALID, "%s:%u: this is not UTF-8 text; save the file as UTF-8", path,
            line);
    return NULL;
}

/* Writes what the marker at *FROM stands for at *TO, and moves both on. */
static gboolean
undo_marker(const char **from, char **to)
{
    static const char character[] = "[NON-XML-CHAR-0x";
    static const char byte[] = "[NON-UTF-8-BYTE-0x";
    gboolean is_byte = strncmp(*from, byte, strlen(byte)) == 0;

    if (!is_byte && strncmp(*from, character, strlen(character)) != 0)
        return FALSE;

    const char *digits = *from + (is_byte ? strlen(byte) : strlen(character));
    const char *end = digits;
    gunichar value = 0;

    for (; g_ascii_isxdigit(*end) && end - digits < 6; end++)
        value = value * 16 + g_ascii_xdigit_value(*end);
    if (end == digits || *end != ']' || (is_byte && value > 0xFF))
        return FALSE;
    if (value == 0)
        value = '\n'; /* as CTest itself does in a test's output */
    if (is_byte)
        *(*to)++ = (char)value;
    else
        *to += g_unichar_to_utf8(value, *to);
    *from = end + 1;
    return TRUE;
}

void
fl_text_unmark(GString *text)
{
    char *to = memmem(text->str, text->len, FL_CTEST_MARKER, strlen(FL_CTEST_MARKER));

    if (to == NULL)
        return;
    for (const char *from = to; from < text->str + text->len;) {
        if (*from != '[' || !undo_marker(&from, &to))
            *to++ = *from++;
    }
    g_string_truncate(text, to - text->str);
}
