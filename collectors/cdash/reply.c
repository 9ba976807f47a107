#include "collectors/cdash/reply.h"

#include "schema/records/error.h"

#define LARGEST_COUNT 1e15 /* a double holds whole numbers exactly up to here */

char *
fl_cdash_dup_value(const json_t *value)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    gsize size = json_string_length(value);
    char *text;

    if (json_is_integer(value))
        return g_strdup_printf("%" JSON_INTEGER_FORMAT, json_integer_value(value));
    if (json_is_real(value))
        return g_strdup(g_ascii_formatd(digits, sizeof digits, "%.15g", json_real_value(value)));
    if (size == 0)
        return NULL;
    text = g_memdup2(json_string_value(value), size + 1);
    /* As CTest does with a test's output. */
    for (char *nul = text; (nul = memchr(nul, '\0', size - (gsize)(nul - text))) != NULL;)
        *nul = '\n';
    return text;
}

char *
fl_cdash_dup_text(const json_t *object, const char *key)
{
    return fl_cdash_dup_value(json_object_get(object, key));
}

void
fl_cdash_take_text(char **field, const json_t *object, const char *key)
{
    char *text = fl_cdash_dup_text(object, key);

    if (text != NULL) {
        g_free(*field);
        *field = text;
    }
}

/* Appends what the markup at HTML stands for, and returns its length; 0 if there is none. */
static gsize
read_markup(const char *html, GString *text)
{
    static const char *const entities[][2] = {
        {"&lt;", "<"},   {"&gt;", ">"},  {"&amp;", "&"},  {"&quot;", "\""},
        {"&#039;", "'"}, {"&#39;", "'"}, {"&apos;", "'"}, {"</a>", ""},
    };

    if (strncmp(html, "<a ", 3) == 0) {
        gsize length = 1 + strcspn(html + 1, "<>");

        return html[length] == '>' ? length + 1 : 0;
    }
    for (gsize i = 0; i < G_N_ELEMENTS(entities); i++) {
        gsize length = strlen(entities[i][0]);

        if (strncmp(html, entities[i][0], length) == 0) {
            g_string_append(text, entities[i][1]);
            return length;
        }
    }
    return 0;
}

char *
fl_cdash_dup_unescaped(const char *html)
{
    GString *text;

    if (html == NULL)
        return NULL;
    text = g_string_new(NULL);
    while (*html != '\0') {
        gsize length = read_markup(html, text);

        if (length == 0) {
            length = 1 + strcspn(html + 1, "<&");
            g_string_append_len(text, html, (gssize)length);
        }
        html += length;
    }
    return g_string_free(text, FALSE);
}

char *
fl_cdash_dup_html(const json_t *object, const char *key)
{
    g_autofree char *html = fl_cdash_dup_text(object, key);

    return fl_cdash_dup_unescaped(html);
}

double
fl_cdash_get_number(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);

    if (json_is_string(value))
        return g_ascii_strtod(json_string_value(value), NULL);
    return json_is_true(value) ? 1 : json_number_value(value);
}

gint64
fl_cdash_get_count(const json_t *object, const char *key)
{
    double number = fl_cdash_get_number(object, key);

    return number > 0 && number < LARGEST_COUNT ? (gint64)number : 0;
}

gboolean
fl_cdash_text_is(const json_t *object, const char *key, const char *text)
{
    return g_strcmp0(fl_json_get_string(object, key), text) == 0;
}

json_t *
fl_cdash_require_array(const json_t *object, const char *key, GError **error)
{
    json_t *array = json_object_get(object, key);

    if (json_is_array(array))
        return array;
    fl_fail(error, FL_ERROR_INVALID, "the reply has no list of %s", key);
    return NULL;
}
