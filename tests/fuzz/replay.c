/* Stands in for libFuzzer: runs a target once on each file of a folder, as one GLib test each. */
#include <glib.h>

#include "tests/fuzz/fuzz.h"

static void
replay(gconstpointer path)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *contents = NULL;
    gsize size = 0;

    g_file_get_contents(path, &contents, &size, &error);
    g_assert_no_error(error);

    /* Without the NUL that GLib appends, so that AddressSanitizer sees a read past the end. */
    g_autofree uint8_t *exact = size > 0 ? g_memdup2(contents, size) : g_malloc0(1);

    g_assert_cmpint(LLVMFuzzerTestOneInput(exact, size), ==, 0);
}

int
main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    if (argc != 2)
        g_error("usage: %s CORPUS-FOLDER", argv[0]);

    g_autoptr(GError) error = NULL;
    g_autoptr(GDir) corpus = g_dir_open(argv[1], 0, &error);
    const char *name = NULL;
    guint count = 0;

    g_assert_no_error(error);
    for (; (name = g_dir_read_name(corpus)) != NULL; count++) {
        g_autofree char *test = g_strconcat("/replay/", name, NULL);

        g_test_add_data_func_full(test, g_build_filename(argv[1], name, NULL), replay, g_free);
    }
    g_assert_cmpuint(count, >, 0);
    return g_test_run();
}
