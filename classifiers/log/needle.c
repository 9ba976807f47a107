#include "classifiers/log/needle.h"

#include <string.h>

#include "classifiers/log/lines.h"
#include "classifiers/log/pattern.h"
#include "classifiers/log/symbol.h"

struct FlNeedle {
    FlWords *words;
    FlWords *name; /* without template arguments and parameters; NULL unless it is a name */
};

static char *
dup_name(const char *text)
{
    static FlPattern qualified = {
        "^[\\w~]++(?:::[\\w~]++|::operator\\(\\)|(<(?:[^<>]++|(?1))*+>))++"
        "(?:\\([^()]*+\\))*+(?: const)?$"};
    g_autofree char *bare = g_strstrip(g_strdup(text));

    return strstr(bare, "::") != NULL && fl_pattern_match(&qualified, bare, NULL)
               ? fl_symbol_dup_name(bare)
               : NULL;
}

FlNeedle *
fl_needle_new(const char *text)
{
    g_autoptr(FlNeedle) self = g_new0(FlNeedle, 1);
    g_autofree char *name = dup_name(text);

    self->words = fl_words_new(text, strlen(text));
    self->name = name != NULL ? fl_words_new(name, strlen(name)) : NULL;
    return fl_words_is_empty(self->words) ? NULL : g_steal_pointer(&self);
}

void
fl_needle_free(FlNeedle *self)
{
    fl_words_free(self->words);
    g_clear_pointer(&self->name, fl_words_free);
    g_free(self);
}

FlPhrase
fl_needle_get_phrase(const FlNeedle *self)
{
    return (FlPhrase){self->name ?: self->words, fl_needle_is_name(self)};
}

gboolean
fl_needle_is_name(const FlNeedle *self)
{
    return self->name != NULL;
}

gboolean
fl_needle_names(const FlNeedle *self, const char *function)
{
    if (self->name == NULL || function == NULL)
        return FALSE;

    g_autoptr(FlWords) words = fl_words_new(function, strlen(function));

    return fl_words_find(words, self->name) > 0;
}

static guint
find_mangled(const FlNeedle *self, const FlLog *log)
{
    const char *end = log->data + log->size;

    for (const char *at = log->data; (at = memmem(at, end - at, "_Z", 2)) != NULL;) {
        const char *start = at;

        while (at < end && (g_ascii_isalnum(*at) || *at == '_'))
            at++;

        g_autofree char *symbol = g_strndup(start, at - start);
        g_autofree char *function = fl_symbol_dup_name(symbol);

        if (fl_needle_names(self, function))
            return fl_log_find_place(log, (FlCursor){0, 1}, start - log->data).number;
    }
    return 0;
}

guint
fl_needle_find(const FlNeedle *self, GBytes *log)
{
    g_autoptr(FlWords) words = fl_words_of_bytes(log);
    FlLog view = fl_log_of_bytes(log);

    return fl_words_find(words, self->words) ?: self->name != NULL ? find_mangled(self, &view) : 0;
}
