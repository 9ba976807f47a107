#include "collectors/git/tree.h"

#include <string.h>

#include "collectors/git/repo-private.h"
#include "schema/records/error.h"
#include "schema/records/owner.h"
#include "schema/records/text.h"

GPtrArray *
fl_repo_list_files(const FlRepo *self, const char *hash, GError **error)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    FlGitCall call = {FL_ARGUMENTS("ls-tree", "-r", "-z", "--name-only", "--full-tree", hash),
                      .nul = TRUE, .func = fl_git_collect, .data = paths};

    return fl_repo_run(self, call, error) ? g_steal_pointer(&paths) : NULL;
}

/* Each line follows a line feed, so that a file in UTF-16 is put together as it was. */
static gboolean
add_line(char *line, gsize size, gpointer data, GError **error)
{
    GString *bytes = data;

    g_string_append_len(g_string_append_c(bytes, '\n'), line, (gssize)size);
    return bytes->len <= FL_CODEOWNERS_LIMIT || fl_fail(error, FL_ERROR_LIMIT, "it is too large");
}

/* RECORD is "MODE blob HASH\tPATH". A symbolic link is not followed, as on the forges. */
static gboolean
add_file(const FlRepo *self, const char *record, json_t *files, GError **error)
{
    g_auto(GStrv) fields = g_strsplit_set(record, " \t", 4);

    if (!g_str_has_prefix(record, "100") || g_strv_length(fields) < 4 ||
        !fl_is_full_hash(fields[2]))
        return TRUE;

    g_autoptr(GString) bytes = g_string_new(NULL);
    g_autoptr(GError) problem = NULL;
    FlGitCall call = {FL_ARGUMENTS("cat-file", "blob", fields[2]), .func = add_line, .data = bytes};
    g_autofree char *text = NULL;

    if (fl_repo_run(self, call, &problem)) {
        g_string_erase(bytes, 0, MIN(1, (gssize)bytes->len));
        text = fl_text_dup_valid(bytes->str, bytes->len);
    } else if (g_error_matches(problem, FL_ERROR, FL_ERROR_UNAVAILABLE)) {
        g_propagate_error(error, g_steal_pointer(&problem));
        return FALSE;
    }
    json_array_append_new(
        files, json_pack("{s:s, s:s, s:s?}", "place", fields[3], "blob", fields[2], "text", text));
    return TRUE;
}

json_t *
fl_repo_read_codeowners(const FlRepo *self, const char *hash, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

    g_strv_builder_add_many(builder, "ls-tree", "--full-tree", hash, "--", NULL);
    g_strv_builder_addv(builder, (const char **)fl_codeowners_places);

    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    g_autoptr(GPtrArray) records =
        fl_repo_dup_lines(self, (const char *const *)arguments, NULL, error);
    g_autoptr(json_t) files = json_array();

    for (guint i = 0; records != NULL && i < records->len; i++) {
        if (!add_file(self, records->pdata[i], files, error))
            return NULL;
    }
    return records != NULL ? g_steal_pointer(&files) : NULL;
}
