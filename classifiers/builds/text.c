#include "classifiers/builds/text.h"

#include "schema/records/error.h"
#include "schema/records/gitlab.h"

GRegex *
fl_regex_get_once(GRegex **slot, const char *pattern)
{
    if (g_once_init_enter(slot)) {
        g_autoptr(GError) error = NULL;
        GRegex *regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_NEWLINE_LF, 0, &error);

        g_assert_no_error(error);
        g_once_init_leave(slot, regex);
    }
    return *slot;
}

static GRegex *
compile(const char *pattern, const char *const *groups, GError **error)
{
    g_autoptr(GError) mistake = NULL;
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, &mistake);
    g_autofree char *wanted = g_strjoinv(">...) or (?<", (GStrv)groups);

    if (regex == NULL) {
        fl_fail(error, FL_ERROR_INVALID, "%s", mistake->message);
        return NULL;
    }
    for (; *groups != NULL; groups++)
        if (g_regex_get_string_number(regex, *groups) > 0)
            return g_steal_pointer(&regex);
    fl_fail(error, FL_ERROR_INVALID, "the pattern '%s' needs a group (?<%s>...)", pattern, wanted);
    return NULL;
}

json_t *
fl_patterns_read(const FlYamlNode *node, const char *const *groups)
{
    json_t *patterns = json_array();

    for (guint i = 0; i < fl_yaml_count(node); i++) {
        const FlYamlNode *item = fl_yaml_get_item(node, i);
        const char *pattern = fl_yaml_as_string(item, NULL);
        g_autoptr(GError) mistake = NULL;
        g_autoptr(GRegex) regex = pattern != NULL ? compile(pattern, groups, &mistake) : NULL;

        if (regex != NULL)
            json_array_append_new(patterns, json_string(pattern));
        else if (mistake != NULL)
            fl_yaml_mistake(item, "%s", mistake->message);
    }
    return patterns;
}

GPtrArray *
fl_patterns_compile(json_t *patterns, const char *const *groups, GError **error)
{
    g_autoptr(GPtrArray) compiled = g_ptr_array_new_with_free_func((GDestroyNotify)g_regex_unref);

    for (size_t i = 0; i < json_array_size(patterns); i++) {
        GRegex *regex =
            compile(json_string_value(json_array_get(patterns, i)) ?: "", groups, error);

        if (regex == NULL)
            return NULL;
        g_ptr_array_add(compiled, regex);
    }
    return g_steal_pointer(&compiled);
}

gboolean
fl_regex_matches(const GRegex *regex, const char *text)
{
    return g_regex_match(regex, text, 0, NULL);
}

char *
fl_regex_dup_capture(const GRegex *regex, const char *text)
{
    g_autoptr(GMatchInfo) match = NULL;

    return g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

char *
fl_match_dup_group(const GMatchInfo *match, const char *name)
{
    g_autofree char *text = g_match_info_fetch_named(match, name);

    return text != NULL && *text != '\0' ? g_steal_pointer(&text) : NULL;
}

gboolean
fl_regex_substitute(const GRegex *regex, char **text, const char *replacement)
{
    g_autofree char *result = g_regex_replace(regex, *text, -1, 0, replacement, 0, NULL);

    if (result == NULL || strcmp(result, *text) == 0)
        return FALSE;
    g_free(*text);
    *text = g_steal_pointer(&result);
    return TRUE;
}

static char *
dup_clean_line(const char *start, gsize length)
{
    char *line = g_utf8_make_valid(start, (gssize)MIN(length, FL_NOTE_LINE_LIMIT));

    if (strchr(line, '\033') != NULL)
        fl_regex_substitute(FL_REGEX("\\e\\[[0-9;]*[A-Za-z]"), &line, "");
    if (g_ascii_isdigit(line[line[0] == '[']))
        fl_regex_substitute(
            FL_REGEX("^\\[?(\\d{4}-\\d\\d-\\d\\d[T ])?\\d\\d:\\d\\d:\\d\\d[.\\d]*Z?\\]? "
                     "([[:xdigit:]]{2}[OE][ +])?"),
            &line, "");
    return g_strchomp(line);
}

GPtrArray *
fl_note_dup_lines(const FlNote *note)
{
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GBytes) raw = g_bytes_new_static(note->text, strlen(note->text));
    g_autoptr(GBytes) joined = fl_gitlab_join(raw);
    const char *text = g_bytes_get_data(joined, NULL) ?: ""; /* either way, a NUL follows it */

    while (*text != '\0') {
        gsize length = strcspn(text, "\r\n");

        if (fl_gitlab_measure_husk(text, length) == 0)
            g_ptr_array_add(lines, dup_clean_line(text, length));
        text += length;
        text += *text == '\r';
        text += *text == '\n';
    }
    return lines;
}

const char *
fl_note_get_file_name(const FlNote *note)
{
    const char *name = note->name + strlen(note->name);

    while (name > note->name && name[-1] != '/' && name[-1] != '\\')
        name--;
    return name;
}

gboolean
fl_note_is_log(const FlNote *note)
{
    return strcmp(note->name, FL_NOTE_CONSOLE) == 0 ||
           strcmp(note->name, FL_NOTE_CONFIGURE_LOG) == 0;
}

static int
get_trust(const FlNote *note)
{
    return (strcmp(note->name, FL_NOTE_CONSOLE) != 0) + !fl_note_is_log(note);
}

static int
compare_notes(gconstpointer left, gconstpointer right)
{
    const FlNote *a = *(FlNote *const *)left, *b = *(FlNote *const *)right;
    int order = get_trust(a) - get_trust(b);

    if (order == 0)
        order = strcmp(fl_note_get_file_name(a), fl_note_get_file_name(b));
    return order != 0 ? order : strcmp(a->text, b->text);
}

GPtrArray *
fl_notes_dup_ordered(GPtrArray *notes)
{
    GPtrArray *ordered = g_ptr_array_new();

    g_ptr_array_extend(ordered, notes, NULL, NULL);
    g_ptr_array_sort(ordered, compare_notes);
    return ordered;
}
