/* What the fields of CTest's elements mean. */
#include <math.h>
#include <string.h>

#include "collectors/ctest/memcheck.h"
#include "collectors/ctest/reader.h"
#include "collectors/ctest/wording.h"
#include "schema/records/cut.h"
#include "schema/records/error.h"
#include "schema/records/text.h"

/* Allows for the allocations around each thing kept. */
#define KEEP_OVERHEAD 128

gboolean
fl_ctest_keep(FlCtestReader *self, gsize size, GError **error)
{
    self->kept_size += size + KEEP_OVERHEAD;
    if (self->kept_size <= FL_CTEST_NOTES_LIMIT)
        return TRUE;
    return fl_fail(error, FL_ERROR_LIMIT, "more than %zu MB of notes, labels and updated files",
                   FL_CTEST_NOTES_LIMIT >> 20);
}

static const char *
get(const FlCtestReader *self, FlCtestField field)
{
    return self->fields[field]->len > 0 ? self->fields[field]->str : NULL;
}

static gboolean
is(const FlCtestReader *self, FlCtestField field, const char *text)
{
    return g_ascii_strcasecmp(self->fields[field]->str, text) == 0;
}

static void
append_lines(GString *text, const GString *lines)
{
    if (lines->len == 0)
        return;
    g_string_append_len(text, lines->str, (gssize)lines->len);
    if (text->str[text->len - 1] != '\n')
        g_string_append_c(text, '\n');
    fl_text_cut(text, FL_OUTPUT_LIMIT);
}

static void
decode_output(FlCtestReader *self)
{
    GString *output = self->fields[FIELD_OUTPUT];
    gsize size = 0;

    if (!self->encoded) {
        fl_text_unmark(output);
    } else if (!self->packed && output->len > 1) {
        g_base64_decode_inplace(output->str, &size);
        g_string_truncate(output, size);
    }
}

static void
unpack_output(FlCtestReader *self)
{
    GString *output = self->fields[FIELD_OUTPUT];

    decode_output(self);
    if (!self->encoded || !self->packed)
        return;

    FlResult packed = {.output = output->str, .output_size = output->len, .packed = TRUE};
    g_autoptr(GBytes) text = fl_result_dup_output(&packed);

    g_string_truncate(output, 0);
    if (g_bytes_get_size(text) > 0)
        g_string_append_len(output, g_bytes_get_data(text, NULL), (gssize)g_bytes_get_size(text));
    self->packed = FALSE;
}

static gboolean
add_result(FlCtestReader *self, FlStatus status, const char *detail, GError **error)
{
    const char *seconds = get(self, FIELD_SECONDS);
    FlResult result = {
        .name = self->fields[FIELD_NAME]->str,
        .status = status,
        .seconds = seconds != NULL ? g_ascii_strtod(seconds, NULL) : 0,
        .detail = detail,
        .subproject = get(self, FIELD_SUBPROJECT),
        .labels = get(self, FIELD_LABELS),
        .command = get(self, FIELD_COMMAND),
        .directory = get(self, FIELD_DIRECTORY),
        .output = self->fields[FIELD_OUTPUT]->str,
        .output_size = self->fields[FIELD_OUTPUT]->len,
        .packed = self->encoded && self->packed,
    };

    if (!isfinite(result.seconds) || result.seconds < 0)
        result.seconds = 0;
    if (result.subproject == NULL)
        result.subproject = self->part->subproject;
    return fl_part_add_result(self->part, &result, error);
}

gboolean
fl_ctest_end_test(FlCtestReader *self, GError **error)
{
    const char *completion = get(self, FIELD_COMPLETION);

    if (get(self, FIELD_NAME) == NULL)
        return fl_fail(error, FL_ERROR_INVALID, "a <Test> has no <Name>");
    decode_output(self);
    self->checked |= fl_memcheck_is_command(get(self, FIELD_COMMAND));
    if (is(self, FIELD_STATUS, "passed"))
        return add_result(self, FL_STATUS_PASSED, NULL, error);
    if (is(self, FIELD_STATUS, "notrun"))
        return add_result(self, fl_status_of_not_run(completion), completion, error);
    if (!is(self, FIELD_STATUS, "failed"))
        return fl_fail(error, FL_ERROR_INVALID,
                       "a <Test> has a Status other than passed, failed or notrun");

    g_autofree char *detail =
        fl_ctest_dup_detail(get(self, FIELD_EXIT_CODE) ?: completion, get(self, FIELD_EXIT_VALUE),
                            get(self, FIELD_FAIL_REASON));

    return add_result(self, fl_status_of_failed(get(self, FIELD_EXIT_CODE)), detail, error);
}

gboolean
fl_ctest_end_testing(FlCtestReader *self, GError **error)
{
    if (self->awaited > 0)
        self->part->partial = FL_PARTIAL_STOPPED;
    return !self->checked || fl_memcheck_set_apart(self->part, error);
}

gboolean
fl_ctest_end_memcheck_test(FlCtestReader *self, GError **error)
{
    if (get(self, FIELD_DEFECTS) == NULL)
        return TRUE;
    unpack_output(self);
    fl_memcheck_remove_tags(self->fields[FIELD_OUTPUT]);
    g_string_append(self->fields[FIELD_NAME], FL_MEMCHECK_SUFFIX);
    return add_result(self, FL_STATUS_FAILED, get(self, FIELD_DEFECTS), error);
}

gboolean
fl_ctest_end_failure(FlCtestReader *self, GError **error)
{
    GString *output = self->fields[FIELD_OUTPUT];

    fl_warnings_add_source(self->part->warnings, get(self, FIELD_SOURCE));
    if (!is(self, FIELD_STATUS, "Error")) {
        self->launched_warnings++;
        fl_warnings_read(self->part->warnings, get(self, FIELD_BEFORE));
        fl_warnings_read(self->part->warnings, get(self, FIELD_AFTER));
        return TRUE;
    }
    self->part->build_errors++;
    append_lines(output, self->fields[FIELD_BEFORE]);
    append_lines(output, self->fields[FIELD_AFTER]);
    decode_output(self);
    return add_result(self, FL_STATUS_BUILD_ERROR, NULL, error);
}

static void
append_with_context(const FlCtestReader *self, GString *text)
{
    append_lines(text, self->fields[FIELD_BEFORE]);
    append_lines(text, self->fields[FIELD_OUTPUT]);
    append_lines(text, self->fields[FIELD_AFTER]);
}

void
fl_ctest_end_error(FlCtestReader *self)
{
    self->part->build_errors++;
    append_with_context(self, self->errors);
}

void
fl_ctest_end_warning(FlCtestReader *self)
{
    if (g_str_has_prefix(self->fields[FIELD_OUTPUT]->str, FL_CTEST_FAILED_BUILD))
        append_with_context(self, self->failed_command);
    self->scraped_warnings++;
    fl_warnings_add_source(self->part->warnings, get(self, FIELD_SOURCE));
    fl_warnings_read_context(self->part->warnings, get(self, FIELD_BEFORE));
    fl_warnings_read(self->part->warnings, get(self, FIELD_OUTPUT));
    fl_warnings_read_context(self->part->warnings, get(self, FIELD_AFTER));
}

gboolean
fl_ctest_end_build(FlCtestReader *self, GError **error)
{
    const GString *log = self->part->build_errors > 0 ? self->errors : self->failed_command;

    fl_warnings_finish(self->part->warnings);
    fl_warnings_count(self->part->warnings, self->scraped_warnings, FALSE);
    fl_warnings_count(self->part->warnings, self->launched_warnings, TRUE);
    if (log->len == 0)
        return TRUE;
    append_lines(self->fields[FIELD_OUTPUT], log);
    decode_output(self);
    return add_result(self, FL_STATUS_BUILD_ERROR, NULL, error);
}

static gboolean
add_output_as_note(FlCtestReader *self, const char *name, GError **error)
{
    GString *output = self->fields[FIELD_OUTPUT];

    unpack_output(self);

    g_autofree char *note = fl_text_dup_valid(output->str, output->len);

    fl_part_add_note(self->part, name, note);
    return fl_ctest_keep(self, strlen(name) + output->len, error);
}

gboolean
fl_ctest_end_note(FlCtestReader *self, GError **error)
{
    return add_output_as_note(self, self->fields[FIELD_NAME]->str, error);
}

gboolean
fl_ctest_end_configure(FlCtestReader *self, GError **error)
{
    if (get(self, FIELD_COMMAND) != NULL)
        fl_part_add_note(self->part, FL_NOTE_CONFIGURE_COMMAND, get(self, FIELD_COMMAND));
    if (!add_output_as_note(self, FL_NOTE_CONFIGURE_LOG, error))
        return FALSE;
    fl_warnings_read(self->part->warnings, get(self, FIELD_OUTPUT));
    if (g_ascii_strtoll(self->fields[FIELD_STATUS]->str, NULL, 10) == 0)
        return TRUE;
    return add_result(self, FL_STATUS_CONFIGURE_ERROR, NULL, error);
}

gboolean
fl_ctest_end_updated_file(FlCtestReader *self, GError **error)
{
    const char *hash = get(self, FIELD_REVISION);

    if (!self->has_commits || hash == NULL || is(self, FIELD_REVISION, "Unknown"))
        return TRUE;

    GString *commit = g_hash_table_lookup(self->commits_by_hash, hash);
    gsize old_size = commit != NULL ? commit->len : 0;

    if (commit == NULL) {
        commit = g_string_new(NULL);
        g_ptr_array_add(self->commits, commit);
        g_hash_table_insert(self->commits_by_hash, g_strdup(hash), commit);
    }
    fl_ctest_add_updated_file(commit, hash, get(self, FIELD_AUTHOR), get(self, FIELD_EMAIL),
                              get(self, FIELD_OUTPUT), get(self, FIELD_NAME));
    return fl_ctest_keep(self, commit->len - old_size, error);
}

void
fl_ctest_end_update(FlCtestReader *self)
{
    g_autoptr(GString) updates = g_string_new(NULL);
    const char *revision = self->part->revision;

    /* CTest asks the checkout for its revision even after a failed fetch, so that one is still
     * what was built. A tree with conflicts is no revision at all. */
    if (self->has_conflicts || g_strcmp0(revision, "Unknown") == 0)
        g_clear_pointer(&self->part->revision, g_free);
    for (guint i = 0; i < self->commits->len; i++)
        append_lines(updates, g_ptr_array_index(self->commits, i));
    if (updates->len > 0)
        fl_part_add_note(self->part, FL_NOTE_UPDATES, updates->str);
}
