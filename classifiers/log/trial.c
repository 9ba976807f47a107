#include "classifiers/log/trial.h"

#include "classifiers/log/lines.h"
#include "classifiers/log/mask.h"
#include "classifiers/log/rules-private.h"
#include "schema/records/error.h"

#define MAX_SHOWN 1000 /* as much as a finding shows of its evidence */

struct FlTrial {
    FlPattern *pattern;
    FlPrefilter *prefilter;
};

typedef struct {
    const FlTrial *trial;
    FlLog log;
    FlCursor reached;
    FlLine line;
    FlMatch match;
    gboolean found;
} Search;

FlTrial *
fl_trial_new(const char *pattern, GError **error)
{
    g_autoptr(FlTrial) self = g_new0(FlTrial, 1);

    self->pattern = fl_pattern_new(pattern);
    self->prefilter = fl_prefilter_new();
    if (!fl_pattern_check(self->pattern, error))
        return NULL;
    if (fl_pattern_match(self->pattern, "", NULL)) {
        fl_fail(error, FL_ERROR_INVALID, "the pattern matches an empty line");
        return NULL;
    }
    fl_prefilter_add(self->prefilter, self->pattern->source, 0);
    return g_steal_pointer(&self);
}

void
fl_trial_free(FlTrial *self)
{
    if (self == NULL)
        return;
    fl_pattern_free(self->pattern);
    fl_prefilter_free(self->prefilter);
    g_free(self);
}

static gsize
search_line(gsize offset, gpointer data)
{
    Search *search = data;
    FlCursor at = fl_log_find_place(&search->log, search->reached, offset);

    for (guint number = at.number;
         at.number == number && fl_log_read(&search->log, at, &search->line);
         at = search->line.next) {
        search->found =
            fl_pattern_match(search->trial->pattern, search->line.text->str, &search->match);
        if (search->found || search->match.gave_up)
            return search->log.size;
    }
    search->reached = at;
    return at.offset;
}

gboolean
fl_trial_find(const FlTrial *self, GBytes *log, guint *line, char **text, GError **error)
{
    Search search = {self, fl_log_of_bytes(log), {0, 1}};

    fl_prefilter_scan(self->prefilter, search.log.data, search.log.size, search_line, &search);
    *line = search.found ? search.line.place.number : 0;
    if (text != NULL)
        *text = search.found ? fl_text_dup_short(search.line.text->str, MAX_SHOWN) : NULL;
    fl_line_clear(&search.line);
    return !search.match.gave_up ||
           fl_fail(
               error, FL_ERROR_LIMIT,
               "the pattern hit the match limit; avoid a repeat within a repeat, such as (a+)+");
}

static gboolean
needs_escape(gunichar c)
{
    return !g_unichar_isprint(c) || c == 0x2028 || c == 0x2029;
}

/* Single quotes keep a pattern readable; only double quotes can hold every character. */
static void
append_field(GString *out, const char *key, const char *value)
{
    g_autofree char *valid = g_utf8_make_valid(value, -1);
    char quote = '\'';

    for (const char *at = valid; *at != '\0'; at = g_utf8_next_char(at)) {
        if (needs_escape(g_utf8_get_char(at)))
            quote = '"';
    }
    g_string_append_printf(out, "%s: %c", key, quote);
    for (const char *at = valid; *at != '\0'; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);

        if (needs_escape(c)) {
            g_string_append_printf(out, "\\U%08X", c);
            continue;
        }
        if (c == (gunichar)quote || (c == '\\' && quote == '"'))
            g_string_append_c(out, quote == '"' ? '\\' : quote);
        g_string_append_unichar(out, c);
    }
    g_string_append_printf(out, "%c\n", quote);
}

char *
fl_trial_dup_file(const char *id, const char *title, const char *pattern, const char *category,
                  const char *advice, GError **error)
{
    g_autoptr(GString) text = g_string_new("rules:\n");
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func((GDestroyNotify)fl_note_free);

    append_field(text, "  - id", id);
    append_field(text, "    title", title);
    append_field(text, "    match", pattern);
    if (category != NULL)
        append_field(text, "    category", category);
    if (advice != NULL && *advice != '\0')
        append_field(text, "    advice", advice);
    g_ptr_array_add(files, fl_note_new("rule", text->str));

    g_autoptr(FlRules) checked = fl_rules_new(files, error);
    return checked != NULL ? g_strdup(text->str) : NULL;
}

static gboolean
check_id_among(const char *id, GPtrArray *files, GError **error)
{
    g_autoptr(FlRules) rules = fl_rules_new(files, error);

    for (guint i = 0; rules != NULL && i < fl_rules_get_count(rules); i++) {
        const FlRuleInfo *rule = fl_rules_get_info(rules, i);

        if (g_ascii_strcasecmp(rule->id, id) == 0)
            return fl_fail(error, FL_ERROR_INVALID,
                           "the \"id\" %s already belongs to %s rule \"%s\": choose another",
                           rule->id, rule->built_in ? "the built-in" : "the", rule->title);
    }
    return rules != NULL;
}

gboolean
fl_trial_check_id(const char *id, GPtrArray *files, GError **error)
{
    /* A file may have switched a built-in rule off, for now. */
    return check_id_among(id, files, error) && check_id_among(id, NULL, error);
}
