/* A YAML file as a small tree whose nodes know their line, for files that people write.
 *
 * Reading goes on after a mistake, so that one run reports them all: every getter notes what is
 * wrong in the node's document and returns a harmless value, and fl_yaml_check() reports at the
 * end. Every function takes a NULL node, which stands for an absent or empty value. */
#pragma once
#include <glib.h>

/* Far past what people write, so that a wrong file takes little memory and stack. */
#define FL_YAML_MAX_BYTES (4 << 20)
#define FL_YAML_MAX_DEPTH 32
#define FL_YAML_MAX_NODES 200000 /* counted with aliases written out */

typedef struct FlYaml FlYaml;

typedef enum {
    FL_YAML_SCALAR,
    FL_YAML_LIST,
    FL_YAML_MAP,
} FlYamlKind;

/* Belongs to its document. */
typedef struct {
    FlYaml *document;
    FlYamlKind kind;
    guint line;       /* from 1 */
    char *text;       /* of a scalar */
    gboolean plain;   /* the scalar has no quotes, and is no block */
    GPtrArray *keys;  /* of a map: scalar nodes, in the file's order */
    GPtrArray *items; /* of a list, or a map's values beside its keys (NULL where empty) */
} FlYamlNode;

/* Parses TEXT; LENGTH may be -1. FILE is the name that mistakes carry. Fails, with "file:line:
 * reason", on bad syntax and past the limits above. A repeated key is noted as a mistake. */
FlYaml *fl_yaml_new(const char *file, const char *text, gssize length, GError **error);
void fl_yaml_free(FlYaml *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlYaml, fl_yaml_free)

/* NULL for an empty file. */
const FlYamlNode *fl_yaml_get_root(const FlYaml *self);
const char *fl_yaml_get_file(const FlYaml *self);

/* Notes a mistake at NODE, which must not be NULL. */
void fl_yaml_mistake(const FlYamlNode *node, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Fails if any mistake was noted, with one "file:line: reason" line for each, in line order. */
gboolean fl_yaml_check(FlYaml *self, GError **error);

/* TRUE if NODE is a map. Notes a mistake if it is something else, and for each key that is not in
 * KEYS, which ends with NULL. With KEYS NULL any key will do. */
gboolean fl_yaml_expect_map(const FlYamlNode *node, const char *const *keys);

/* The value of KEY in MAP, or NULL. */
const FlYamlNode *fl_yaml_get(const FlYamlNode *map, const char *key);
/* The same, but an absent value is a mistake. */
const FlYamlNode *fl_yaml_require(const FlYamlNode *map, const char *key);

/* Each gives FALLBACK for NULL, and after noting a mistake. */
const char *fl_yaml_as_string(const FlYamlNode *node, const char *fallback);
gint64 fl_yaml_as_integer(const FlYamlNode *node, gint64 min, gint64 max, gint64 fallback);
/* true, yes and on, or false, no and off, in any letter case. */
gboolean fl_yaml_as_boolean(const FlYamlNode *node, gboolean fallback);
/* The index in CHOICES, which ends with NULL, of the text in any letter case. */
int fl_yaml_as_choice(const FlYamlNode *node, const char *const *choices, int fallback);

/* A list, where one value stands for a list of one and NULL for an empty one. */
guint fl_yaml_count(const FlYamlNode *node);
const FlYamlNode *fl_yaml_get_item(const FlYamlNode *node, guint index);
/* The strings of such a list; never NULL. */
GStrv fl_yaml_dup_strings(const FlYamlNode *node);
