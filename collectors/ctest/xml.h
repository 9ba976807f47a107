/* Streams XML past a table of the elements that matter, matched by their whole path. */
#pragma once
#include "collectors/ctest/input.h"

#define FL_XML_DEPTH_LIMIT 64 /* results are nested about ten deep at most */
/* What the parser may hold: one tag or comment, and the names it has met. */
#define FL_XML_MEMORY_LIMIT ((gsize)48 << 20)

/* An element is known by its index in the table. Entry 0 stands for the document. */
typedef struct {
    int parent;
    const char *name;
    gboolean has_text; /* collect its text, cut to FL_OUTPUT_LIMIT */
    int same_as;       /* if not 0, it is treated as that element: for those that nest */
} FlXmlElement;

typedef struct {
    const FlXmlElement *elements;
    int n_elements; /* at most 128 */
    /* Each returns FALSE, with ERROR set, to stop. END may change TEXT, or swap its contents. */
    gboolean (*start)(gpointer data, int element, const char **attributes, GError **error);
    gboolean (*end)(gpointer data, int element, GString *text, GError **error);
    /* May be NULL. TEXT is about to be cut; this may first take some or all of it away. */
    void (*overflow)(gpointer data, GString *text);
} FlXmlFormat;

/* Elements not in the table are passed over with all they hold. An error begins with the line and
 * column. Entity declarations are refused. */
gboolean fl_xml_read(const FlXmlFormat *format, FlInput *input, gpointer data, GError **error);

/* The value of the attribute NAME, or FALLBACK. */
const char *fl_xml_get(const char **attributes, const char *name, const char *fallback);

/* Moves the contents of FROM into TO, and leaves FROM empty. */
void fl_xml_take(GString *to, GString *from);
