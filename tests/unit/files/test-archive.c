#include <archive.h>
#include <archive_entry.h>
#include <string.h>

#include "schema/records/error.h"
#include "tests/unit/files/describe.h"

#define XML                                                                                        \
    "<Site BuildStamp='x'><Testing><Test Status='passed'><Name>xml</Name></Test></Testing></Site>"
#define LOG "1/1 Test #1: log ...   Passed    0.00 sec\n"

static la_ssize_t
append(struct archive *archive, void *bytes, const void *data, size_t size)
{
    g_string_append_len(bytes, data, (gssize)size);
    return (la_ssize_t)size;
}

/* ENDING is such as ".tar.gz". MEMBERS are names and texts by turns; the first text has SIZE bytes,
 * or is that many zeros if NULL. */
static GString *
pack(const char *ending, const char *const *members, gsize size)
{
    GString *bytes = g_string_new(NULL);
    struct archive *archive = archive_write_new();

    archive_write_set_format_filter_by_ext(archive, ending);
    /* bzip2 writes its level into its signature. */
    archive_write_set_filter_option(archive, "bzip2", "compression-level", "1");
    archive_write_set_bytes_in_last_block(archive, 1);
    archive_write_open(archive, bytes, NULL, append, NULL);
    for (; members[0] != NULL; members += 2, size = 0) {
        struct archive_entry *entry = archive_entry_new();

        size = size > 0 ? size : strlen(members[1]);
        archive_entry_set_pathname(entry, members[0]);
        archive_entry_set_filetype(entry, AE_IFREG);
        archive_entry_set_size(entry, (la_int64_t)size);
        archive_write_header(archive, entry);
        if (members[1] != NULL)
            archive_write_data(archive, members[1], size);
        archive_entry_free(entry);
    }
    archive_write_free(archive);
    return bytes;
}

static void
test_each_run_once(void)
{
    static const char *const endings[] = {".zip", ".tar", ".tar.gz", ".tar.xz", ".tar.bz2"};
    static const char *const members[] = {
        "b/ctest.log", LOG,       "b/Testing/1/Test.xml", XML, "b/README.md", LOG,
        "b/a.o",       "\177ELF", "b/logs/old.log",       LOG, NULL};

    for (gsize i = 0; i < G_N_ELEMENTS(endings); i++) {
        g_autoptr(GString) bytes = pack(endings[i], members, 0);
        g_autoptr(Seen) seen = seen_new();

        g_assert_true(fl_collect_bytes(&seen->collect, bytes->str, bytes->len, "a", NULL));
        g_assert_cmpstr(seen->text->str, ==, "xml passed []\nlog passed []\n");
    }
}

static void
test_nesting(void)
{
    g_autoptr(GString) one = pack(".tar.gz", (const char *[]){"Test.xml", XML, NULL}, 0);
    g_autoptr(GString) two = pack(".zip", (const char *[]){"a", one->str, NULL}, one->len);
    g_autoptr(GString) three = pack(".zip", (const char *[]){"a", two->str, NULL}, two->len);
    g_autoptr(GString) four = pack(".zip", (const char *[]){"a", three->str, NULL}, three->len);
    g_autoptr(Seen) seen = seen_new();

    g_assert_true(fl_collect_bytes(&seen->collect, three->str, three->len, "a", NULL));
    g_assert_cmpstr(seen->text->str, ==, "xml passed []\n");
    assert_refused(four->str, (gssize)four->len, FL_ERROR_LIMIT, "nested");
}

static void
test_bad_member_spares_the_rest(void)
{
    g_autoptr(GString) bytes =
        pack(".zip", (const char *[]){"bad.xml", "<Site ", "good.xml", XML, NULL}, 0);
    g_autoptr(Seen) seen = seen_new();
    g_autoptr(GError) error = NULL;

    g_assert_false(fl_collect_bytes(&seen->collect, bytes->str, bytes->len, "a", &error));
    g_assert_cmpstr(error->message, ==, "bad.xml: line 1, column 1: the XML is cut off");
    g_assert_cmpstr(seen->text->str, ==, "xml passed []\n");
}

static void
test_refusals(void)
{
    g_autoptr(GString) whole = pack(".tar", (const char *[]){"a.xml", XML, "b.xml", XML, NULL}, 0);
    g_autoptr(GString) other = pack(".zip", (const char *[]){"a.txt", "hello", NULL}, 0);
    g_autoptr(GString) zeros = pack(".tar.gz", (const char *[]){"a", NULL, NULL}, 400 << 20);

    assert_refused(whole->str, 1550, FL_ERROR_INVALID, "cut off");
    assert_refused(other->str, (gssize)other->len, FL_ERROR_UNKNOWN_FORMAT, "no test results");
    assert_refused(zeros->str, (gssize)zeros->len, FL_ERROR_LIMIT, "200 times");
}

int
main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/archive/each-run-once", test_each_run_once);
    g_test_add_func("/archive/nesting", test_nesting);
    g_test_add_func("/archive/bad-member-spares-the-rest", test_bad_member_spares_the_rest);
    g_test_add_func("/archive/refusals", test_refusals);
    return g_test_run();
}
