#include "collectors/ctest/xml.h"

#include <expat.h>
#include <malloc.h>
#include <string.h>

#include "schema/records/cut.h"
#include "schema/records/error.h"
#include "schema/records/result.h"

#define MAX_ELEMENTS 128 /* that a format knows; an id is one byte */
#define CHUNK_SIZE (1 << 20)
/* expat counts the lines of every chunk but the last, so a file read whole parses faster. */
#define WHOLE_FILE_SIZE (8 << 20)

typedef struct {
    const FlXmlFormat *format;
    gpointer data;
    XML_Parser parser;
    GError *error;
    GString *text;
    guint8 first_child[MAX_ELEMENTS];
    guint8 next_sibling[MAX_ELEMENTS];
    guint8 path[FL_XML_DEPTH_LIMIT + 1]; /* 0 for an unknown element */
    int depth;
} Reader;

/* expat's allocator takes no argument of ours. A parser lives and dies on one thread. */
static _Thread_local gsize memory_used;

static void *
bounded_realloc(void *block, size_t size)
{
    gsize others = memory_used - malloc_usable_size(block);

    if (size > FL_XML_MEMORY_LIMIT || others + size > FL_XML_MEMORY_LIMIT)
        return NULL;
    block = realloc(block, MAX(size, 1));
    if (block != NULL)
        memory_used = others + malloc_usable_size(block);
    return block;
}

static void *
bounded_malloc(size_t size)
{
    return bounded_realloc(NULL, size);
}

static void
bounded_free(void *block)
{
    memory_used -= malloc_usable_size(block);
    free(block);
}

static void
on_text(void *data, const char *text, int size)
{
    Reader *self = data;

    g_string_append_len(self->text, text, size);
    if (self->text->len <= FL_OUTPUT_LIMIT)
        return;
    if (self->format->overflow != NULL)
        self->format->overflow(self->data, self->text);
    fl_text_cut(self->text, FL_OUTPUT_LIMIT);
}

static int
find_child(const Reader *self, const char *name)
{
    int parent = self->path[self->depth];

    if (parent == 0 && self->depth > 0)
        return 0;
    for (int i = self->first_child[parent]; i != 0; i = self->next_sibling[i]) {
        const FlXmlElement *element = &self->format->elements[i];

        if (element->name[0] == name[0] && strcmp(element->name, name) == 0)
            return element->same_as != 0 ? element->same_as : i;
    }
    return 0;
}

static void
on_start(void *data, const char *name, const char **attributes)
{
    Reader *self = data;

    if (self->error != NULL)
        return;
    if (self->depth == FL_XML_DEPTH_LIMIT) {
        fl_fail(&self->error, FL_ERROR_LIMIT, "elements are nested more than %d deep",
                FL_XML_DEPTH_LIMIT);
        XML_StopParser(self->parser, XML_FALSE);
        return;
    }

    int element = find_child(self, name);

    self->path[++self->depth] = (guint8)element;
    if (element == 0)
        return;
    if (self->format->elements[element].has_text)
        XML_SetCharacterDataHandler(self->parser, on_text);
    if (!self->format->start(self->data, element, attributes, &self->error))
        XML_StopParser(self->parser, XML_FALSE);
}

static void
on_end(void *data, const char *name)
{
    Reader *self = data;

    if (self->error != NULL)
        return;

    int element = self->path[self->depth--];

    if (element == 0)
        return;
    if (!self->format->end(self->data, element, self->text, &self->error))
        XML_StopParser(self->parser, XML_FALSE);
    if (self->format->elements[element].has_text) {
        XML_SetCharacterDataHandler(self->parser, NULL);
        g_string_truncate(self->text, 0);
    }
}

static void
on_entity(void *data, const char *name, int is_parameter, const char *value, int size,
          const char *base, const char *system_id, const char *public_id, const char *notation)
{
    Reader *self = data;

    if (self->error == NULL)
        fl_fail(&self->error, FL_ERROR_LIMIT, "entity declarations are not allowed");
    XML_StopParser(self->parser, XML_FALSE);
}

/* Lets expat read any one-byte encoding that a file declares, such as windows-1252. */
static int
on_encoding(void *data, const char *name, XML_Encoding *encoding)
{
    for (int i = 0; i < 256; i++) {
        char byte = (char)i;
        g_autofree char *text = g_convert(&byte, 1, "UTF-8", name, NULL, NULL, NULL);

        encoding->map[i] = text != NULL ? (int)g_utf8_get_char(text) : -1;
    }
    return XML_STATUS_OK;
}

static gboolean
parse_failed(Reader *self, GError **error)
{
    enum XML_Error code = XML_GetErrorCode(self->parser);

    if (self->error != NULL)
        g_propagate_error(error, g_steal_pointer(&self->error));
    else if (code == XML_ERROR_NO_MEMORY)
        fl_fail(error, FL_ERROR_LIMIT, "the XML's tags take more than %zu MB to read",
                FL_XML_MEMORY_LIMIT >> 20);
    else if (code == XML_ERROR_NO_ELEMENTS || code == XML_ERROR_UNCLOSED_TOKEN ||
             code == XML_ERROR_PARTIAL_CHAR || code == XML_ERROR_UNCLOSED_CDATA_SECTION)
        fl_fail(error, FL_ERROR_INVALID, "the XML is cut off");
    else if (code == XML_ERROR_INVALID_TOKEN)
        fl_fail(error, FL_ERROR_INVALID,
                "malformed XML: a character that is not allowed here, or not in the file's "
                "declared encoding");
    else
        fl_fail(error, FL_ERROR_INVALID, "malformed XML: %s", XML_ErrorString(code));
    g_prefix_error(error, "line %lu, column %lu: ", XML_GetCurrentLineNumber(self->parser),
                   XML_GetCurrentColumnNumber(self->parser) + 1);
    return FALSE;
}

static gboolean
parse(Reader *self, FlInput *input, GError **error)
{
    int size = input->size > 0 && input->size < WHOLE_FILE_SIZE ? (int)input->size + 1 : CHUNK_SIZE;

    for (gboolean last = FALSE; !last;) {
        char *buffer = XML_GetBuffer(self->parser, size);

        if (buffer == NULL)
            return parse_failed(self, error);

        gssize count = fl_input_read(input, buffer, size, error);

        if (count < 0)
            return FALSE;
        last = count < size;
        if (XML_ParseBuffer(self->parser, (int)count, last) != XML_STATUS_OK)
            return parse_failed(self, error);
    }
    return TRUE;
}

gboolean
fl_xml_read(const FlXmlFormat *format, FlInput *input, gpointer data, GError **error)
{
    static const XML_Memory_Handling_Suite memory = {bounded_malloc, bounded_realloc, bounded_free};
    g_autoptr(GString) text = g_string_new(NULL);
    Reader self = {.format = format, .data = data, .text = text};

    g_assert(format->n_elements <= MAX_ELEMENTS);
    for (int i = format->n_elements - 1; i > 0; i--) {
        self.next_sibling[i] = self.first_child[format->elements[i].parent];
        self.first_child[format->elements[i].parent] = (guint8)i;
    }
    self.parser = XML_ParserCreate_MM(input->decoded ? "UTF-8" : NULL, &memory, NULL);
    if (self.parser == NULL)
        return fl_fail(error, FL_ERROR_LIMIT, "out of memory");
    XML_SetUserData(self.parser, &self);
    XML_SetElementHandler(self.parser, on_start, on_end);
    XML_SetEntityDeclHandler(self.parser, on_entity);
    XML_SetUnknownEncodingHandler(self.parser, on_encoding, NULL);

    gboolean parsed = parse(&self, input, error);

    XML_ParserFree(self.parser);
    return parsed;
}

const char *
fl_xml_get(const char **attributes, const char *name, const char *fallback)
{
    for (; attributes[0] != NULL; attributes += 2) {
        if (strcmp(attributes[0], name) == 0)
            return attributes[1];
    }
    return fallback;
}

void
fl_xml_take(GString *to, GString *from)
{
    GString old = *to;

    *to = *from;
    *from = old;
    from->len = 0;
    from->str[0] = '\0';
}
