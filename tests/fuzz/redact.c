/* Redaction must keep every line's number. */
#include "tests/fuzz/fuzz.h"

#include "collectors/redact.h"

static gsize
count_lines(const char *text, gsize size)
{
    gsize count = 0;

    for (gsize i = 0; i < size; i++)
        count += text[i] == '\n';
    return count;
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static FlRedactor *redactor;

    if (redactor == NULL)
        redactor = fl_redactor_new(NULL, NULL);

    g_autoptr(GString) hidden = fl_redactor_apply(redactor, (const char *)data, size);

    if (hidden != NULL)
        g_assert_true(count_lines(hidden->str, hidden->len) ==
                      count_lines((const char *)data, size));
    return 0;
}
