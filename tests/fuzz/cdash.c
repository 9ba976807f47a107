/* The input is an address, or JSON that stands in turn for each of CDash's replies. */
#include "collectors/cdash/protocol.h"
#include "tests/fuzz/fuzz.h"

static void
read_build(const FlCdashProtocol *protocol, const json_t *document)
{
    FlCdashRow row = {.id = 1, .has_build = TRUE, .numeric_name = TRUE};
    g_autoptr(FlCdashBuild) build = fl_cdash_build_new(&row);
    g_autoptr(GPtrArray) parts = NULL;

    if (!protocol->read_build(build, document, NULL))
        return;
    if (build->tests->len > 0)
        protocol->read_logs(build, build->tests,
                            json_array_get(document, json_array_size(document) - 1));
    for (guint i = 0; i < build->tests->len; i++)
        fl_cdash_build_spool_test(build, g_ptr_array_index(build->tests, i), "/", NULL);
    parts = fl_cdash_build_finish(build, "/", NULL);
    g_assert(parts == NULL || parts->len > 0);
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_utf8_make_valid(size > 0 ? (const char *)data : "", (gssize)size);
    g_autoptr(FlCdashAddress) address = fl_cdash_address_new(text, NULL);
    g_autoptr(json_t) json = json_loads(text, JSON_ALLOW_NUL, NULL);
    FlCdashSource source = {0};
    g_autoptr(FlCdashListing) listing = fl_cdash_listing_new(&source);

    if (address != NULL)
        g_strfreev(fl_cdash_address_dup_lists(address, 0, G_MAXINT32, NULL));
    if (fl_cdash_listing_read(listing, "", json, NULL))
        g_ptr_array_unref(fl_cdash_listing_dup_rows(listing, listing->start));
    read_build(&fl_cdash_rest, json);
    read_build(&fl_cdash_graphql, json);
    return 0;
}
