/* What is done where each of CTest's elements starts and ends. */
#include "collectors/ctest/ctest.h"

#include <string.h>

#include "collectors/ctest/elements.h"
#include "collectors/ctest/reader.h"
#include "collectors/ctest/wording.h"
#include "collectors/ctest/xml.h"
#include "schema/records/error.h"

/* ctest writes one; files joined by hand hold one of each kind. */
#define MAX_SECTIONS 16

#define FIELD_OWN N_FIELDS
#define AS_ID(id, parent, name, field) id,
#define AS_ELEMENT(id, parent, name, field) {parent, name, FIELD_##field != FIELD_NONE},
#define AS_FIELD(id, parent, name, field) FIELD_##field,

enum {
    DOCUMENT,
    ELEMENTS(AS_ID) N_ELEMENTS
};
static const FlXmlElement elements[] = {{0}, ELEMENTS(AS_ELEMENT)};
static const FlCtestField element_fields[] = {FIELD_NONE, ELEMENTS(AS_FIELD)};

static void
clear_fields(FlCtestReader *self)
{
    for (int i = 0; i < N_FIELDS; i++) {
        self->fields[i]->len = 0;
        self->fields[i]->str[0] = '\0';
    }
    self->encoded = FALSE;
    self->measuring = (FlMeasuring){FIELD_NONE};
}

static gboolean
set_string(char **string, const char *text)
{
    g_free(*string);
    *string = g_strstrip(g_strdup(text));
    if (**string == '\0')
        g_clear_pointer(string, g_free);
    return TRUE;
}

static gboolean
check_stamp(const FlPart *part, GError **error)
{
    return part->stamp != NULL || fl_fail(error, FL_ERROR_INVALID, "there is no BuildStamp");
}

static gboolean
start_site(FlCtestReader *self, const char **attributes, GError **error)
{
    static const char *const system_names[] = {FL_CTEST_SYSTEM_NAMES};
    g_autoptr(GString) system = g_string_new(NULL);

    set_string(&self->site->site, fl_xml_get(attributes, "Name", ""));
    set_string(&self->site->name, fl_xml_get(attributes, "BuildName", ""));
    set_string(&self->site->stamp, fl_xml_get(attributes, "BuildStamp", ""));
    set_string(&self->site->change_id, fl_xml_get(attributes, "ChangeId", ""));
    self->site->appended = strcmp(fl_xml_get(attributes, "Append", ""), "true") == 0;
    set_string(&self->site->host, fl_xml_get(attributes, "Hostname", ""));
    for (gsize i = 0; i < G_N_ELEMENTS(system_names); i++) {
        const char *value = fl_xml_get(attributes, system_names[i], "");

        if (*value != '\0')
            g_string_append_printf(system, "%s=%s\n", system_names[i], value);
    }
    if (system->len > 0)
        fl_part_add_note(self->site, FL_NOTE_SYSTEM, system->str);
    return check_stamp(self->site, error);
}

static gboolean
start_part(FlCtestReader *self, FlPartKind kind, GError **error)
{
    const FlPart *site = self->site;

    if (self->parts->len == MAX_SECTIONS)
        return fl_fail(error, FL_ERROR_LIMIT, "<Site> has more than %d sections", MAX_SECTIONS);

    FlPart *part = fl_part_new(kind);

    part->site = g_strdup(site->site);
    part->name = g_strdup(site->name);
    part->stamp = g_strdup(site->stamp);
    part->appended = site->appended;
    part->change_id = g_strdup(site->change_id);
    part->host = g_strdup(site->host);
    if (self->n_subprojects == 1 && g_hash_table_size(self->subprojects) == 0)
        part->subproject = g_strdup(site->subproject);
    if (site->notes->len > 0 && kind != FL_PART_OTHER)
        fl_part_add_note(part, FL_NOTE_SYSTEM, ((FlNote *)site->notes->pdata[0])->text);
    part->with_output = kind == FL_PART_TEST;
    if (kind == FL_PART_CONFIGURE || kind == FL_PART_BUILD)
        part->warnings = fl_warnings_new(kind == FL_PART_CONFIGURE);
    g_ptr_array_add(self->parts, part);
    self->scraped_warnings = self->launched_warnings = 0;
    self->part = part;
    self->awaited = 0;
    self->checked = FALSE;
    g_string_truncate(self->errors, 0);
    g_string_truncate(self->failed_command, 0);
    clear_fields(self);
    return TRUE;
}

static gboolean
start_record(FlCtestReader *self, FlCtestField field, const char *value)
{
    clear_fields(self);
    g_string_append(self->fields[field], value);
    return TRUE;
}

static gboolean
on_start(gpointer data, int element, const char **attributes, GError **error)
{
    FlCtestReader *self = data;

    switch (element) {
    case SITE:
        return start_site(self, attributes, error);
    case SUBPROJECT:
        self->n_subprojects++;
        return set_string(&self->site->subproject, fl_xml_get(attributes, "name", ""));
    case UPDATE:
        return start_part(self, FL_PART_UPDATE, error);
    case CONFIGURE:
        return start_part(self, FL_PART_CONFIGURE, error);
    case BUILD:
        return start_part(self, FL_PART_BUILD, error);
    case TESTING:
        return start_part(self, FL_PART_TEST, error);
    case MEMCHECK:
        return start_part(self, FL_PART_MEMCHECK, error);
    case NOTES:
        return start_part(self, FL_PART_NOTES, error);
    case LISTED:
        self->awaited++;
        return TRUE;
    case TEST:
        self->awaited--;
        return start_record(self, FIELD_STATUS, fl_xml_get(attributes, "Status", ""));
    case FAILURE:
        return start_record(self, FIELD_STATUS, fl_xml_get(attributes, "type", ""));
    case NOTE:
        return start_record(self, FIELD_NAME, fl_xml_get(attributes, "Name", ""));
    case CHECKED:
    case ERROR:
    case WARNING:
    case UPDATED:
        clear_fields(self);
        return TRUE;
    case NAMED:
        fl_ctest_start_measurement(self, fl_xml_get(attributes, "name", ""));
        return TRUE;
    case DEFECT:
        g_string_assign(self->fields[FIELD_STATUS], fl_xml_get(attributes, "type", "defect"));
        return TRUE;
    case TEST_OUTPUT:
    case CHECKED_LOG:
    case CONFIGURE_LOG:
    case NOTE_TEXT:
        self->in_output = TRUE;
        self->encoded = fl_xml_get(attributes, "encoding", NULL) != NULL;
        self->packed = fl_xml_get(attributes, "compression", NULL) != NULL;
        return TRUE;
    case CONFLICTING:
        self->has_conflicts = TRUE;
        return TRUE;
    default:
        return TRUE;
    }
}

/* Base64 cannot lose its middle, so it is unpacked as it comes. */
static void
on_overflow(gpointer data, GString *text)
{
    FlCtestReader *self = data;

    if (!self->in_output || !self->encoded)
        return;
    if (self->unpacker == NULL)
        self->unpacker = fl_unpacker_new(self->packed, FL_OUTPUT_LIMIT);
    fl_unpacker_add(self->unpacker, text->str, text->len);
    g_string_truncate(text, 0);
}

static void
end_output(FlCtestReader *self, GString *text)
{
    if (self->unpacker != NULL) {
        on_overflow(self, text);

        g_autoptr(GString) unpacked = fl_unpacker_finish(g_steal_pointer(&self->unpacker));

        fl_xml_take(text, unpacked);
        self->encoded = FALSE;
    }
    self->in_output = FALSE;
}

static gboolean
set_field(FlCtestReader *self, FlCtestField field, GString *text, GError **error)
{
    if (field == FIELD_OUTPUT)
        end_output(self, text);
    if (field < FIELD_OUTPUT) {
        /* An editor that indents XML puts white space around a value. */
        g_strstrip(text->str);
        text->len = strlen(text->str);
        if (field != FIELD_NONE && text->len > FL_CTEST_FIELD_LIMIT)
            return fl_fail(error, FL_ERROR_LIMIT, "a name or command is longer than %zu MB",
                           FL_CTEST_FIELD_LIMIT >> 20);
    }
    fl_xml_take(self->fields[field], text);
    return TRUE;
}

static gboolean
append_to_list(GString *list, const char *separator, const char *item)
{
    if (list->len < FL_CTEST_FIELD_LIMIT)
        g_string_append_printf(list, "%s%s", list->len > 0 ? separator : "", item);
    return TRUE;
}

static gboolean
end_defect(FlCtestReader *self, GString *count)
{
    if (g_ascii_strtoll(count->str, NULL, 10) <= 0)
        return TRUE;

    g_autofree char *defect =
        g_strdup_printf("%s: %s", self->fields[FIELD_STATUS]->str, g_strstrip(count->str));

    return append_to_list(self->fields[FIELD_DEFECTS], ", ", defect);
}

static gboolean
end_subproject_label(FlCtestReader *self, GString *label, GError **error)
{
    const char *subproject = self->site->subproject;

    if (subproject == NULL)
        return TRUE;
    g_hash_table_insert(self->subprojects, g_strdup(g_strstrip(label->str)), g_strdup(subproject));
    return fl_ctest_keep(self, label->len + strlen(subproject), error);
}

static gboolean
end_label(FlCtestReader *self, GString *label)
{
    const char *subproject = g_hash_table_lookup(self->subprojects, g_strstrip(label->str));

    if (subproject != NULL && self->fields[FIELD_SUBPROJECT]->len == 0)
        g_string_assign(self->fields[FIELD_SUBPROJECT], subproject);
    if (subproject != NULL || *label->str == '\0' ||
        g_strcmp0(label->str, self->part->subproject) == 0)
        return TRUE;
    return append_to_list(self->fields[FIELD_LABELS], "\n", label->str);
}

static gboolean
end_start_time(FlCtestReader *self, const GString *text)
{
    double seconds = g_ascii_strtod(text->str, NULL);

    self->part->start = seconds > 0 && seconds < 1e11 ? (gint64)seconds : 0;
    return TRUE;
}

static gboolean
on_end(gpointer data, int element, GString *text, GError **error)
{
    FlCtestReader *self = data;
    FlCtestField field = element_fields[element];

    if (field != FIELD_NONE && field != FIELD_OWN)
        return set_field(self, field, text, error);
    switch (element) {
    case NAMED_VALUE:
        return self->measuring.field == FIELD_NONE ||
               set_field(self, self->measuring.field, text, error);
    case TEST:
        fl_ctest_end_measurements(self);
        return fl_ctest_end_test(self, error);
    case TESTING:
        return fl_ctest_end_testing(self, error);
    case CHECKED:
        return fl_ctest_end_memcheck_test(self, error);
    case DEFECT:
        return end_defect(self, text);
    case SUBPROJECT_LABEL:
        return end_subproject_label(self, text, error);
    case TEST_LABEL:
    case CHECKED_LABEL:
    case FAILURE_LABEL:
        return end_label(self, text);
    case TESTING_START:
    case MEMCHECK_START:
    case CONFIGURE_START:
    case BUILD_START:
    case UPDATE_START:
        return end_start_time(self, text);
    case CONFIGURE:
        return fl_ctest_end_configure(self, error);
    case ARGUMENT:
        return append_to_list(self->fields[FIELD_COMMAND], " ", text->str);
    case FAILURE:
        return fl_ctest_end_failure(self, error);
    case ERROR:
        fl_ctest_end_error(self);
        return TRUE;
    case WARNING:
        fl_ctest_end_warning(self);
        return TRUE;
    case BUILD:
        clear_fields(self);
        return fl_ctest_end_build(self, error);
    case NOTE:
        return fl_ctest_end_note(self, error);
    case SITE:
        return self->part != NULL || start_part(self, FL_PART_OTHER, error);
    case UPDATE_SITE:
        return set_string(&self->part->site, text->str);
    case UPDATE_NAME:
        return set_string(&self->part->name, text->str);
    case UPDATE_STAMP:
        return set_string(&self->part->stamp, text->str);
    case UPDATE_CHANGE:
        return set_string(&self->part->change_id, text->str);
    case UPDATE_REVISION:
        return set_string(&self->part->revision, text->str);
    case UPDATE_TYPE:
        self->has_commits = strstr(text->str, "CVS") == NULL; /* it numbers each file apart */
        return TRUE;
    case UPDATED:
        return fl_ctest_end_updated_file(self, error);
    case UPDATE:
        fl_ctest_end_update(self);
        return check_stamp(self->part, error);
    default:
        return TRUE;
    }
}

static void
free_string(gpointer string)
{
    g_string_free(string, TRUE);
}

gboolean
fl_ctest_read(FlInput *input, GPtrArray *parts, GError **error)
{
    static const FlXmlFormat format = {elements, N_ELEMENTS, on_start, on_end, on_overflow};
    g_autoptr(FlPart) site = fl_part_new(FL_PART_OTHER);
    g_autoptr(GString) errors = g_string_new(NULL);
    g_autoptr(GString) failed_command = g_string_new(NULL);
    g_autoptr(GPtrArray) commits = g_ptr_array_new_with_free_func(free_string);
    g_autoptr(GHashTable) by_hash = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) by_label = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    FlCtestReader self = {
        .parts = parts,
        .site = site,
        .subprojects = by_label,
        .errors = errors,
        .failed_command = failed_command,
        .has_commits = TRUE,
        .commits = commits,
        .commits_by_hash = by_hash,
    };

    for (int i = 0; i < N_FIELDS; i++)
        self.fields[i] = g_string_new(NULL);

    gboolean parsed = fl_xml_read(&format, input, &self, error);

    for (int i = 0; i < N_FIELDS; i++)
        free_string(self.fields[i]);
    if (self.unpacker != NULL)
        free_string(fl_unpacker_finish(self.unpacker));
    return parsed;
}
