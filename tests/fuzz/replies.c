/* What other programs answer: the input stands for CDash's replies and address, and for all that
 * git and gdb print. */
#include "tests/fuzz/fuzz.h"

#include "collectors/cdash/protocol.h"
#include "collectors/git/repo-private.h"
#include "daemon/stacks/gdb.h"

#define HASH "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"

/* What git has yet to print. A form feed ends the output of one run. */
static const char *unread;
static const char *unread_end;

/* Gives the text up to the next SEPARATOR before END, and moves *AT past it. */
static GString *
take_until(const char **at, const char *end, char separator)
{
    const char *stop = memchr(*at, separator, end - *at) ?: end;
    GString *text = g_string_new_len(*at, stop - *at);

    *at = stop < end ? stop + 1 : end;
    return text;
}

/* The linker puts this in the place of fl_git_run(), so no git is started. */
gboolean fake_git(const char *git_dir, const FlGitCall *call, GCancellable *cancellable,
                  GError **error) __asm__("__wrap_fl_git_run");

gboolean
fake_git(const char *git_dir, const FlGitCall *call, GCancellable *cancellable, GError **error)
{
    g_autoptr(GString) output = take_until(&unread, unread_end, '\f');

    for (const char *at = output->str, *end = at + output->len; at < end;) {
        g_autoptr(GString) record = take_until(&at, end, call->nul ? '\0' : '\n');

        if (!call->func(record->str, record->len, call->data, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean
check_commit(const FlCommit *commit, gpointer data, GError **error)
{
    g_assert_true(g_utf8_validate(commit->subject, -1, NULL));
    return TRUE;
}

static void
read_as_git(const char *output, gsize size)
{
    FlRepo repo = {.common_dir = "/dev/null", .hung_until = &(gint){0}};

    unread_end = output + size;
    unread = output;
    g_array_unref(fl_repo_resolve(&repo, FL_ARGUMENTS("aaaaaaa", "abcd123"), NULL));
    unread = output;
    g_free(fl_repo_dup_hash(&repo, "HEAD", NULL));
    unread = output;
    fl_repo_foreach_commit(&repo, FL_ARGUMENTS(HASH), NULL, check_commit, NULL, NULL);
    unread = output;
    g_ptr_array_unref(fl_repo_read_patches(&repo, FL_ARGUMENTS(HASH), NULL));
    unread = output;
    g_ptr_array_unref(fl_repo_list_submodules(&repo, HASH, NULL));
}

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
    g_autoptr(GString) stacks = g_string_new(NULL);
    FlCdashSource source = {0};
    g_autoptr(FlCdashListing) listing = fl_cdash_listing_new(&source);

    if (address != NULL)
        g_strfreev(fl_cdash_address_dup_lists(address, 0, G_MAXINT32, NULL));
    if (fl_cdash_listing_read(listing, "", json, NULL))
        g_ptr_array_unref(fl_cdash_listing_dup_rows(listing, listing->start));
    read_build(&fl_cdash_rest, json);
    read_build(&fl_cdash_graphql, json);
    fl_gdb_add_stacks(stacks, text, 7);
    read_as_git(size > 0 ? (const char *)data : "", size);
    return 0;
}
