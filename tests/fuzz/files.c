/* Any file: CTest XML, JUnit, LastTest.log, a console log or an archive, told apart by content. */
#include "tests/fuzz/fuzz.h"

#include "collectors/files/files.h"

static void
check_text(const char *text)
{
    g_assert_true(text == NULL || g_utf8_validate(text, -1, NULL));
}

static gboolean
check_result(const FlResult *result, gpointer data, GError **error)
{
    g_assert_nonnull(result->name);
    check_text(result->name);
    check_text(result->detail);
    check_text(result->command);
    g_assert_true(result->seconds >= 0);
    g_bytes_unref(fl_result_dup_output(result));
    return TRUE;
}

static gboolean
check_part(FlPart *given, gpointer data, GError **error)
{
    g_autoptr(FlPart) part = given;

    g_assert_true(part->site != NULL && part->name != NULL && part->stamp != NULL);
    check_text(part->site);
    check_text(part->name);
    check_text(part->stamp);
    return fl_part_foreach_result(part, check_result, NULL, error);
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    FlCollect collect = {.on_part = check_part};
    g_autoptr(GError) error = NULL;
    gboolean read = fl_collect_bytes(&collect, (const char *)data, size, "file", &error);

    g_assert_true(read == (error == NULL));
    return 0;
}
