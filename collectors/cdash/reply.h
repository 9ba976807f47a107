/* Reading CDash's JSON, in which a value's type follows its content: a test named 7 is a number.
 * Every OBJECT may be NULL, or no object. */
#pragma once
#include "schema/records/json.h"

/* A string or a number as text. NULL for anything else, and for the empty string. */
char *fl_cdash_dup_value(const json_t *value);
char *fl_cdash_dup_text(const json_t *object, const char *key);
/* Replaces *FIELD with the text under KEY, if there is any. */
void fl_cdash_take_text(char **field, const json_t *object, const char *key);
/* The text of a field that holds HTML: links are removed, then entities decoded. */
char *fl_cdash_dup_html(const json_t *object, const char *key);
char *fl_cdash_dup_unescaped(const char *html);

/* A number, a numeric string or a boolean; 0 for anything else. */
double fl_cdash_get_number(const json_t *object, const char *key);
/* The same, as a count or an id: never negative. */
gint64 fl_cdash_get_count(const json_t *object, const char *key);

gboolean fl_cdash_text_is(const json_t *object, const char *key, const char *text);

/* Fails, naming KEY, unless it holds an array: a reply without its list is not an empty one. */
json_t *fl_cdash_require_array(const json_t *object, const char *key, GError **error);
