/* TriBITS's CSV files. */
#include "tests/fuzz/fuzz.h"

#include "collectors/files/tribits.h"

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(FlTribitsFile) file =
        fl_tribits_read(size > 0 ? (const char *)data : "", size, &error);

    g_assert_true((file == NULL) != (error == NULL));
    for (guint i = 0; file != NULL && i < file->rows->len; i++) {
        const FlTribitsRow *row = file->rows->pdata[i];

        g_assert_true(*row->site != '\0' && g_utf8_validate(row->site, -1, NULL));
    }
    return 0;
}
