#include "collectors/cdash/build.h"

#include "collectors/cdash/reply.h"
#include "collectors/ctest/wording.h"
#include "schema/records/cut.h"
#include "schema/records/error.h"
#include "schema/records/text.h"

/* Text gathered under one key: a configure step, a subproject's scraped errors or a commit. */
typedef struct {
    char *subproject;
    char *command;
    gboolean failed;
    GString *text;
    guint scraped; /* these two count a subproject's warnings */
    guint launched;
} Entry;

static void
entry_free(Entry *self)
{
    g_free(self->subproject);
    g_free(self->command);
    g_string_free(self->text, TRUE);
    g_free(self);
}

FlCdashBuild *
fl_cdash_build_new(const FlCdashRow *row)
{
    FlCdashBuild *self = g_new0(FlCdashBuild, 1);

    self->row = row;
    self->site = g_strdup(row->site);
    self->name = g_strdup(row->name);
    self->tests = g_ptr_array_new_with_free_func((GDestroyNotify)fl_cdash_test_free);
    self->system = g_string_new(NULL);
    self->configures = g_ptr_array_new_with_free_func((GDestroyNotify)entry_free);
    self->scraped = g_ptr_array_new_with_free_func((GDestroyNotify)entry_free);
    self->commits = g_ptr_array_new_with_free_func((GDestroyNotify)entry_free);
    self->warned = g_ptr_array_new_with_free_func((GDestroyNotify)entry_free);
    self->index = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return self;
}

void
fl_cdash_build_free(FlCdashBuild *self)
{
    for (gsize i = 0; i < G_N_ELEMENTS(self->parts); i++)
        g_clear_pointer(&self->parts[i], fl_part_free);
    g_free(self->site);
    g_free(self->name);
    g_free(self->stamp);
    g_free(self->page);
    g_free(self->revision);
    g_ptr_array_unref(self->tests);
    g_string_free(self->system, TRUE);
    g_ptr_array_unref(self->configures);
    g_ptr_array_unref(self->scraped);
    g_ptr_array_unref(self->commits);
    g_ptr_array_unref(self->warned);
    g_clear_pointer(&self->warnings, fl_warnings_free);
    g_hash_table_unref(self->index);
    g_free(self);
}

static const char *
or_empty(const char *text)
{
    return text != NULL ? text : "";
}

static FlPart *
get_part(FlCdashBuild *self, FlPartKind kind)
{
    if (self->parts[kind] == NULL)
        self->parts[kind] = fl_part_new(kind);
    return self->parts[kind];
}

/* The entry of ENTRIES under KEY; a new one has no text yet. */
static Entry *
get_entry(FlCdashBuild *self, GPtrArray *entries, const char *key, const char *subproject)
{
    g_autofree char *place = g_strdup_printf("%p %s", (void *)entries, key);
    Entry *entry = g_hash_table_lookup(self->index, place);

    if (entry == NULL) {
        entry = g_new0(Entry, 1);
        entry->subproject = g_strdup(subproject);
        entry->text = g_string_new(NULL);
        g_ptr_array_add(entries, entry);
        g_hash_table_insert(self->index, g_steal_pointer(&place), entry);
    }
    return entry;
}

static void
append_lines(GString *text, const char *lines)
{
    g_string_append(text, or_empty(lines));
    if (text->len > 0 && text->str[text->len - 1] != '\n')
        g_string_append_c(text, '\n');
}

/* Adds RESULT with OUTPUT, in which CDash has kept CTest's markers for control characters. */
static gboolean
add_result(FlPart *part, FlResult result, const char *output, GError **error)
{
    g_autoptr(GString) text = g_string_new(output);

    fl_text_unmark(text);
    fl_text_cut(text, FL_OUTPUT_LIMIT);
    result.output = text->str;
    result.output_size = text->len;
    return fl_part_add_result(part, &result, error);
}

static void
add_note(FlPart *part, const char *name, const char *marked)
{
    g_autoptr(GString) text = g_string_new(marked);

    fl_text_unmark(text);
    fl_text_cut(text, FL_OUTPUT_LIMIT);
    fl_part_add_note(part, or_empty(name), text->str);
}

void
fl_cdash_build_read_system(FlCdashBuild *self, const json_t *object, const char *const *keys)
{
    static const char *const names[] = {FL_CTEST_SYSTEM_NAMES};

    for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *value = fl_cdash_dup_text(object, keys[i]);

        if (value != NULL)
            g_string_append_printf(self->system, "%s=%s\n", names[i], value);
    }
}

void
fl_cdash_build_read_notes(FlCdashBuild *self, const json_t *notes)
{
    const json_t *note;
    gsize i;

    json_array_foreach (notes, i, note) {
        g_autofree char *name = fl_cdash_dup_text(note, "name");
        g_autofree char *text = fl_cdash_dup_text(note, "text");

        add_note(get_part(self, FL_PART_NOTES), name, text);
    }
}

void
fl_cdash_build_add_updated_file(FlCdashBuild *self, const char *commit, const char *author,
                                const char *email, const char *message, const char *path)
{
    if (commit != NULL && path != NULL && !g_str_equal(commit, "Unknown"))
        fl_ctest_add_updated_file(get_entry(self, self->commits, commit, NULL)->text, commit,
                                  author, email, message, path);
}

void
fl_cdash_build_add_configure(FlCdashBuild *self, const char *subproject, const char *command,
                             const char *log, gboolean failed)
{
    g_autofree char *all = g_strdup_printf("%d %s\n%s", failed, or_empty(command), or_empty(log));
    g_autofree char *key = g_compute_checksum_for_string(G_CHECKSUM_MD5, all, -1);
    Entry *entry = get_entry(self, self->configures, key, subproject);

    if (g_strcmp0(entry->subproject, subproject) != 0)
        g_clear_pointer(&entry->subproject, g_free);
    if (entry->command != NULL)
        return;
    entry->command = g_strdup(or_empty(command));
    entry->failed = failed;
    g_string_assign(entry->text, or_empty(log));
}

void
fl_cdash_build_add_scraped_error(FlCdashBuild *self, const char *subproject, const char *text)
{
    append_lines(get_entry(self, self->scraped, or_empty(subproject), subproject)->text, text);
    get_part(self, FL_PART_BUILD)->build_errors++;
}

void
fl_cdash_build_begin_warnings(FlCdashBuild *self)
{
    self->warnings = self->warnings ?: fl_warnings_new(FALSE);
}

void
fl_cdash_build_add_warning(FlCdashBuild *self, const char *subproject, const char *line,
                           const char *context)
{
    const char *all = context ?: or_empty(line);
    const char *own = strstr(all, or_empty(line)) ?: all;
    g_autofree char *before = g_strndup(all, own - all);
    const char *after = strchr(own, '\n');

    if (strstr(all, FL_CTEST_FAILED_BUILD) != NULL)
        append_lines(get_entry(self, self->scraped, or_empty(subproject), subproject)->text, all);
    get_entry(self, self->warned, or_empty(subproject), subproject)->scraped++;
    fl_warnings_read_context(self->warnings, before);
    fl_warnings_read(self->warnings, line);
    fl_warnings_read_context(self->warnings, after != NULL ? after + 1 : NULL);
}

void
fl_cdash_build_add_warned_command(FlCdashBuild *self, const char *subproject, const char *out,
                                  const char *err)
{
    get_entry(self, self->warned, or_empty(subproject), subproject)->launched++;
    fl_warnings_read(self->warnings, out);
    fl_warnings_read(self->warnings, err);
}

gboolean
fl_cdash_build_add_failed_command(FlCdashBuild *self, FlResult failure, const char *out,
                                  const char *err, GError **error)
{
    FlPart *part = get_part(self, FL_PART_BUILD);
    g_autoptr(GString) output = g_string_new(NULL);

    append_lines(output, out);
    append_lines(output, err);
    failure.name = or_empty(failure.name);
    failure.status = FL_STATUS_BUILD_ERROR;
    part->build_errors++;
    return add_result(part, failure, output->str, error);
}

FlCdashTest *
fl_cdash_build_add_test(FlCdashBuild *self, const json_t *row, GError **error)
{
    FlCdashTest *test = fl_cdash_test_new(row, error);

    if (test != NULL)
        g_ptr_array_add(self->tests, test);
    return test;
}

gboolean
fl_cdash_build_spool_test(FlCdashBuild *self, FlCdashTest *test, const char *server, GError **error)
{
    g_autofree char *url = g_strconcat(server, test->page, NULL);
    g_autofree char *output = g_steal_pointer(&test->output);
    FlResult result = {
        .name = test->name,
        .status = test->status,
        .seconds = test->seconds,
        .detail = test->detail,
        .subproject = test->subproject,
        .labels = test->labels,
        .command = test->command,
        .url = url,
    };

    return add_result(get_part(self, FL_PART_TEST), result, output, error);
}

static gboolean
add_error(FlPart *part, FlStatus status, const Entry *entry, GError **error)
{
    FlResult result = {
        .name = "", .status = status, .subproject = entry->subproject, .command = entry->command};

    return add_result(part, result, entry->text->str, error);
}

static gboolean
finish_configures(FlCdashBuild *self, GPtrArray *parts, GError **error)
{
    for (guint i = 0; i < self->configures->len; i++) {
        const Entry *entry = g_ptr_array_index(self->configures, i);
        FlPart *part = fl_part_new(FL_PART_CONFIGURE);

        g_ptr_array_add(parts, part);
        part->subproject = g_strdup(entry->subproject);
        fl_part_add_note(part, FL_NOTE_CONFIGURE_COMMAND, entry->command);
        add_note(part, FL_NOTE_CONFIGURE_LOG, entry->text->str);
        part->warnings = fl_warnings_new(TRUE);
        fl_warnings_read(part->warnings, entry->text->str);
        if (entry->failed && !add_error(part, FL_STATUS_CONFIGURE_ERROR, entry, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean
finish_compilation(FlCdashBuild *self, GError **error)
{
    FlPart *part;

    if (!self->row->has_build)
        return TRUE;
    part = get_part(self, FL_PART_BUILD);
    if (!self->row->only_warnings && self->row->build_errors == 0)
        fl_cdash_build_begin_warnings(self);
    part->warnings = g_steal_pointer(&self->warnings);
    if (part->warnings != NULL)
        fl_warnings_finish(part->warnings);
    for (guint i = 0; i < self->warned->len; i++) {
        fl_warnings_count(part->warnings, ((Entry *)self->warned->pdata[i])->scraped, FALSE);
        fl_warnings_count(part->warnings, ((Entry *)self->warned->pdata[i])->launched, TRUE);
    }
    /* An empty part would say that the build compiled. */
    if (part->build_errors == 0 && self->row->build_errors > 0)
        return fl_fail(error, FL_ERROR_INVALID, "CDash counts build errors but lists none");
    for (guint i = 0; i < self->scraped->len; i++)
        if (!add_error(part, FL_STATUS_BUILD_ERROR, g_ptr_array_index(self->scraped, i), error))
            return FALSE;
    return TRUE;
}

static void
finish_update(FlCdashBuild *self)
{
    g_autoptr(GString) updates = g_string_new(NULL);

    for (guint i = 0; i < self->commits->len; i++)
        append_lines(updates, ((Entry *)g_ptr_array_index(self->commits, i))->text->str);
    /* CVS numbers each file apart, and gives the whole no revision. */
    if (self->revision == NULL)
        return;
    if (updates->len > 0)
        fl_part_add_note(get_part(self, FL_PART_UPDATE), FL_NOTE_UPDATES, updates->str);
    /* A tree with conflicts is no revision at all. */
    if (!self->has_conflicts && !g_str_equal(self->revision, "Unknown"))
        get_part(self, FL_PART_UPDATE)->revision = g_strdup(self->revision);
}

static void
identify(const FlCdashBuild *self, FlPart *part, const char *server)
{
    part->pulled = TRUE;
    part->site = g_strdup(self->site);
    part->name = g_strdup(self->name);
    part->stamp = g_strdup(self->stamp);
    part->group = g_strdup(self->row->group);
    part->change_id = g_strdup(self->row->change_id);
    part->url = g_strconcat(server, self->page, NULL);
    part->start = self->row->start;
    if (self->system->len > 0 && part->kind != FL_PART_UPDATE)
        fl_part_add_note(part, FL_NOTE_SYSTEM, self->system->str);
}

GPtrArray *
fl_cdash_build_finish(FlCdashBuild *self, const char *server, GError **error)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func((GDestroyNotify)fl_part_free);

    if (!finish_configures(self, parts, error) || !finish_compilation(self, error))
        return NULL;
    finish_update(self);
    for (gsize i = 0; i < G_N_ELEMENTS(self->parts); i++)
        if (self->parts[i] != NULL)
            g_ptr_array_add(parts, g_steal_pointer(&self->parts[i]));
    if (parts->len == 0)
        g_ptr_array_add(parts, fl_part_new(FL_PART_OTHER));
    for (guint i = 0; i < parts->len; i++)
        identify(self, g_ptr_array_index(parts, i), server);
    return g_steal_pointer(&parts);
}
