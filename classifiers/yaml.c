#include "classifiers/yaml.h"

#include "schema/records/error.h"

#include <yaml.h>

#define MAX_MISTAKES 100 /* more than anybody mends at one go */
#define NO_BREAK_SPACE "\u00A0"

struct FlYaml {
    char *file;
    const FlYamlNode *root;
    GPtrArray *nodes;
    GArray *mistakes;
};

typedef struct {
    guint line;
    char *reason;
} Mistake;

typedef struct {
    FlYamlNode *node;
    guint size; /* in nodes, with aliases written out */
} Anchor;

typedef struct {
    FlYaml *document;
    yaml_parser_t parser;
    yaml_event_t event;
    const char *text;
    gsize length;
    GHashTable *anchors;
    guint size;
} Reader;

static void
node_free(gpointer data)
{
    FlYamlNode *node = data;

    g_free(node->text);
    g_clear_pointer(&node->keys, g_ptr_array_unref);
    g_clear_pointer(&node->items, g_ptr_array_unref);
    g_free(node);
}

static void
mistake_clear(gpointer data)
{
    g_free(((Mistake *)data)->reason);
}

static gboolean
refuse(const Reader *reader, FlError code, const char *reason, GError **error)
{
    return fl_fail(error, code, "%s:%zu: %s", reader->document->file,
                   reader->event.start_mark.line + 1, reason);
}

/* libyaml names none of these slips, which are hard to see. It stops at a tab or a fence, but may
 * read on for some lines past a no-break space. Gives "" if there is none. */
static char *
dup_slip(const Reader *reader, gsize line)
{
    const char *end = reader->text + reader->length;
    const char *start = reader->text;

    for (gsize number = 1; number <= line && start < end; number++) {
        const char *stop = memchr(start, '\n', end - start) ?: end;
        g_autofree char *text = g_strndup(start, stop - start);
        const char *first = text + strspn(text, " ");

        if (number == line && *first == '\t')
            return g_strdup("; indent with spaces, not tabs");
        if (number == line && g_str_has_prefix(first, "```"))
            return g_strdup("; remove the lines of ```, which are Markdown");
        if (*first != '#' &&
            (g_str_has_prefix(first, NO_BREAK_SPACE) || strstr(first, ":" NO_BREAK_SPACE) != NULL))
            return g_strdup_printf("; line %zu has a no-break space where YAML needs a plain one",
                                   number);
        start = stop + 1;
    }
    return g_strdup("");
}

static gboolean
advance(Reader *reader, GError **error)
{
    const yaml_parser_t *parser = &reader->parser;

    yaml_event_delete(&reader->event);
    if (yaml_parser_parse(&reader->parser, &reader->event))
        return TRUE;

    /* For bytes that are not text, libyaml gives an offset and no line. */
    gsize line = parser->problem_mark.line + 1;
    for (gsize i = 0; parser->error == YAML_READER_ERROR && i < parser->problem_offset; i++)
        line += reader->text[i] == '\n';
    const char *problem = parser->problem != NULL ? parser->problem : "not valid YAML";
    g_autofree char *slip = dup_slip(reader, line);
    if (parser->context == NULL || (*slip != '\0' && parser->context_mark.line + 1 == line))
        return fl_fail(error, FL_ERROR_INVALID, "%s:%zu: %s%s", reader->document->file, line,
                       problem, slip);
    return fl_fail(error, FL_ERROR_INVALID, "%s:%zu: %s (%s, from line %zu)%s",
                   reader->document->file, line, problem, parser->context,
                   parser->context_mark.line + 1, slip);
}

static FlYamlNode *
add_node(Reader *reader, FlYamlKind kind)
{
    FlYamlNode *node = g_new0(FlYamlNode, 1);

    node->document = reader->document;
    node->kind = kind;
    node->line = (guint)reader->event.start_mark.line + 1;
    node->items = kind != FL_YAML_SCALAR ? g_ptr_array_new() : NULL;
    node->keys = kind == FL_YAML_MAP ? g_ptr_array_new() : NULL;
    g_ptr_array_add(reader->document->nodes, node);
    return node;
}

static FlYamlNode *
read_scalar(Reader *reader)
{
    const char *text = (const char *)reader->event.data.scalar.value;
    gboolean plain = reader->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE;

    if (plain && (*text == '\0' || g_str_equal(text, "~") || g_ascii_strcasecmp(text, "null") == 0))
        return NULL;

    FlYamlNode *node = add_node(reader, FL_YAML_SCALAR);
    node->text = g_strdup(text);
    node->plain = plain;
    if (strlen(text) != reader->event.data.scalar.length)
        fl_yaml_mistake(node, "the text holds a zero byte");
    if (plain &&
        (g_str_has_prefix(text, NO_BREAK_SPACE) || strstr(text, ":" NO_BREAK_SPACE) != NULL))
        fl_yaml_mistake(node, "there is a no-break space where YAML needs a plain one");
    return node;
}

static gboolean read_node(Reader *reader, guint depth, FlYamlNode **node, GError **error);

static gboolean
read_list(Reader *reader, guint depth, FlYamlNode *list, GError **error)
{
    while (advance(reader, error)) {
        FlYamlNode *item = NULL;

        if (reader->event.type == YAML_SEQUENCE_END_EVENT)
            return TRUE;
        if (!read_node(reader, depth + 1, &item, error))
            return FALSE;
        if (item != NULL)
            g_ptr_array_add(list->items, item);
    }
    return FALSE;
}

static gboolean
read_map(Reader *reader, guint depth, FlYamlNode *map, GError **error)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);

    while (advance(reader, error)) {
        FlYamlNode *key = NULL;
        FlYamlNode *value = NULL;

        if (reader->event.type == YAML_MAPPING_END_EVENT)
            return TRUE;
        if (!read_node(reader, depth + 1, &key, error))
            return FALSE;
        if (key == NULL || key->kind != FL_YAML_SCALAR)
            return refuse(reader, FL_ERROR_INVALID,
                          "a key must be a word; put text with brackets or braces in quotes",
                          error);
        if (!advance(reader, error) || !read_node(reader, depth + 1, &value, error))
            return FALSE;

        const FlYamlNode *first = g_hash_table_lookup(seen, key->text);
        if (first != NULL) {
            fl_yaml_mistake(key, "'%s' was already given on line %u", key->text, first->line);
            continue;
        }
        g_hash_table_insert(seen, key->text, key);
        g_ptr_array_add(map->keys, key);
        g_ptr_array_add(map->items, value);
    }
    return FALSE;
}

static gboolean
grow(Reader *reader, guint nodes, GError **error)
{
    reader->size += nodes;
    return reader->size <= FL_YAML_MAX_NODES ||
           refuse(reader, FL_ERROR_LIMIT, "more than " G_STRINGIFY(FL_YAML_MAX_NODES) " values",
                  error);
}

/* Reads the node that starts at the current event. An anchor is known only once its node is
 * complete, so an alias cannot make a cycle. */
static gboolean
read_node(Reader *reader, guint depth, FlYamlNode **node, GError **error)
{
    const yaml_event_t *event = &reader->event;
    g_autofree char *name = NULL;
    guint size_before = reader->size;

    if (depth > FL_YAML_MAX_DEPTH)
        return refuse(reader, FL_ERROR_LIMIT,
                      "nested more than " G_STRINGIFY(FL_YAML_MAX_DEPTH) " deep", error);
    if (event->type == YAML_ALIAS_EVENT) {
        const Anchor *anchor = g_hash_table_lookup(reader->anchors, event->data.alias.anchor);

        if (anchor == NULL)
            return refuse(reader, FL_ERROR_INVALID,
                          "no such anchor; put text that starts with * in quotes", error);
        *node = anchor->node;
        return grow(reader, anchor->size, error);
    }
    if (!grow(reader, 1, error))
        return FALSE;
    if (event->type == YAML_SCALAR_EVENT) {
        name = g_strdup((const char *)event->data.scalar.anchor);
        *node = read_scalar(reader);
    } else if (event->type == YAML_SEQUENCE_START_EVENT) {
        name = g_strdup((const char *)event->data.sequence_start.anchor);
        *node = add_node(reader, FL_YAML_LIST);
        if (!read_list(reader, depth, *node, error))
            return FALSE;
    } else {
        name = g_strdup((const char *)event->data.mapping_start.anchor);
        *node = add_node(reader, FL_YAML_MAP);
        if (!read_map(reader, depth, *node, error))
            return FALSE;
    }
    if (name != NULL) {
        Anchor anchor = {*node, reader->size - size_before};

        g_hash_table_insert(reader->anchors, g_steal_pointer(&name),
                            g_memdup2(&anchor, sizeof anchor));
    }
    return TRUE;
}

static gboolean
read_stream(Reader *reader, GError **error)
{
    while (advance(reader, error)) {
        FlYamlNode *root = NULL;

        if (reader->event.type == YAML_STREAM_END_EVENT)
            return TRUE;
        if (reader->event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        if (!advance(reader, error) || !read_node(reader, 1, &root, error))
            return FALSE;
        if (root != NULL && reader->document->root != NULL)
            fl_yaml_mistake(root, "a second document starts here; remove the '---' above it");
        else if (root != NULL)
            reader->document->root = root;
    }
    return FALSE;
}

FlYaml *
fl_yaml_new(const char *file, const char *text, gssize length, GError **error)
{
    gsize size = length < 0 ? strlen(text) : (gsize)length;

    if (size > FL_YAML_MAX_BYTES) {
        fl_fail(error, FL_ERROR_LIMIT, "%s:1: larger than %d MiB", file, FL_YAML_MAX_BYTES >> 20);
        return NULL;
    }

    g_autoptr(FlYaml) self = g_new0(FlYaml, 1);
    g_autoptr(GHashTable) anchors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    Reader reader = {
        .document = self, .text = size > 0 ? text : "", .length = size, .anchors = anchors};

    self->file = g_strdup(file);
    self->nodes = g_ptr_array_new_with_free_func(node_free);
    self->mistakes = g_array_new(FALSE, FALSE, sizeof(Mistake));
    g_array_set_clear_func(self->mistakes, mistake_clear);

    yaml_parser_initialize(&reader.parser);
    yaml_parser_set_input_string(&reader.parser, (const unsigned char *)reader.text, size);
    gboolean read = read_stream(&reader, error);
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    return read ? g_steal_pointer(&self) : NULL;
}

void
fl_yaml_free(FlYaml *self)
{
    if (self == NULL)
        return;
    g_free(self->file);
    g_ptr_array_unref(self->nodes);
    g_array_unref(self->mistakes);
    g_free(self);
}

const FlYamlNode *
fl_yaml_get_root(const FlYaml *self)
{
    return self->root;
}

const char *
fl_yaml_get_file(const FlYaml *self)
{
    return self->file;
}

void
fl_yaml_mistake(const FlYamlNode *node, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    Mistake mistake = {node->line, g_strdup_vprintf(format, arguments)};
    va_end(arguments);
    g_strdelimit(mistake.reason, "\r\n", ' ');
    g_array_append_val(node->document->mistakes, mistake);
}

static int
compare_mistakes(gconstpointer a, gconstpointer b)
{
    return (int)((const Mistake *)a)->line - (int)((const Mistake *)b)->line;
}

gboolean
fl_yaml_check(FlYaml *self, GError **error)
{
    g_autoptr(GString) report = g_string_new(NULL);

    if (self->mistakes->len == 0)
        return TRUE;
    g_array_sort(self->mistakes, compare_mistakes);
    for (guint i = 0; i < MIN(self->mistakes->len, MAX_MISTAKES); i++) {
        const Mistake *mistake = &g_array_index(self->mistakes, Mistake, i);

        g_string_append_printf(report, "%s%s:%u: %s", i > 0 ? "\n" : "", self->file, mistake->line,
                               mistake->reason);
    }
    if (self->mistakes->len > MAX_MISTAKES)
        g_string_append_printf(report, "\n%s: and %u more", self->file,
                               self->mistakes->len - MAX_MISTAKES);
    return fl_fail(error, FL_ERROR_INVALID, "%s", report->str);
}
