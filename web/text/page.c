#include "web/text/page.h"

#include <string.h>

#define WORDS_LENGTH 1000
#define NARROWEST 20

static const struct {
    const char *markdown;
    const char *html;
    const char *colour;
    guint indent; /* in a terminal: of the first line, and of the others */
    guint hang;
} blocks[] = {
    [FL_BLOCK_TITLE] = {"## ", "h1", "1", 0, 0},
    [FL_BLOCK_HEADING] = {"### ", "h2", "1;36", 0, 0},
    [FL_BLOCK_PARAGRAPH] = {"", "p", NULL, 0, 0},
    [FL_BLOCK_ROW] = {"", "", NULL, 0, 0},
    [FL_BLOCK_ITEM] = {"- ", "h3", "1", 0, 2},
    [FL_BLOCK_DETAIL] = {"  - ", "div", NULL, 2, 4},
    [FL_BLOCK_EVIDENCE] = {"  - ", "pre", "31", 2, 4},
    [FL_BLOCK_REASON] = {"    - ", "div", NULL, 6, 8},
    [FL_BLOCK_LINE] = {"", "pre", NULL, 0, 2},
    [FL_BLOCK_MARKED_LINE] = {"", "pre", "31", 0, 2},
    [FL_BLOCK_COMMAND] = {"", "pre", NULL, 2, 2},
};

static const char html_head[] =
    "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" "
    "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
    "<title>faultline report</title>\n<style>\n"
    "body { max-width: 56rem; margin: 2rem auto; padding: 0 1rem; background: #f8f8fa;\n"
    "  color: #1c1c24; font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere }\n"
    "h1 { font-size: 1.5rem; margin: 0 } h2 { font-size: 1.15rem; margin: 2rem 0 .5rem }\n"
    "h3 { font-size: 1rem; margin: 0 } h1 code, h3 code { font: inherit; color: inherit }\n"
    "section { margin: .5rem 0; padding: .7rem 1rem; background: #fff; border: 1px solid #e4e4eb;\n"
    "  border-radius: 8px }\n"
    "p, div { color: #5e5e6f } a, a code { color: #4f46c8 }\n"
    "code { font: .87em ui-monospace, Menlo, Consolas, monospace; color: #1c1c24 }\n"
    "pre { margin: .4rem 0; padding: .35rem .6rem; background: #f3f3f7; border-radius: 4px;\n"
    "  white-space: pre-wrap; font: inherit }\n"
    "table { width: 100%; border-collapse: collapse; background: #fff; overflow-wrap: normal }\n"
    "th, td { padding: .35rem .7rem; border: 1px solid #e4e4eb; text-align: left }\n"
    "svg { display: block; width: 100%; height: 6rem; margin-top: .5rem; fill: #d63a4c }\n"
    "</style>\n<body>\n";

struct FlPage {
    FlPageFormat format;
    GString *out;
    GString *text; /* of the open block */
    GString *code; /* in Markdown, the lines that wait for their fence */
    FlBlock block;
    gboolean begun;
    guint hang;
    guint width; /* 0: lines are not wrapped */
    gboolean colour;
};

FlPage *
fl_page_new(FlPageFormat format)
{
    FlPage *self = g_new0(FlPage, 1);

    self->format = format;
    self->out = g_string_new(format == FL_PAGE_HTML ? html_head : NULL);
    self->text = g_string_new(NULL);
    self->code = g_string_new(NULL);
    return self;
}

FlPage *
fl_page_new_for_terminal(guint width, gboolean colour)
{
    FlPage *self = fl_page_new(FL_PAGE_TERMINAL);

    self->width = width == 0 ? 0 : MAX(width, NARROWEST);
    self->colour = colour;
    return self;
}

void
fl_page_free(FlPage *self)
{
    g_string_free(self->out, TRUE);
    g_string_free(self->text, TRUE);
    g_string_free(self->code, TRUE);
    g_free(self);
}

/* Where the line that starts at TEXT ends: before a space, if one is in its second half. */
static const char *
find_line_end(const char *text, guint room)
{
    const char *space = NULL;
    guint used = 0;

    for (const char *c = text; *c != '\0'; c = g_utf8_next_char(c)) {
        gunichar character = g_utf8_get_char(c);

        if (character == ' ' && used > room / 2)
            space = c;
        used += g_unichar_iszerowidth(character) ? 0 : 1 + g_unichar_iswide(character);
        if (used > room)
            return space ?: c;
    }
    return text + strlen(text);
}

static void
wrap_block(FlPage *self)
{
    const char *colour = self->colour ? blocks[self->block].colour : NULL;
    guint indent = blocks[self->block].indent;
    gboolean wrapped = self->width != 0 && self->block != FL_BLOCK_COMMAND;

    for (const char *line = self->text->str; *line != '\0'; indent = self->hang) {
        const char *end = find_line_end(line, wrapped ? self->width - indent : G_MAXUINT);

        g_string_append_printf(self->out, "%*s", (int)indent, "");
        if (colour != NULL)
            g_string_append_printf(self->out, "\033[%sm", colour);
        g_string_append_len(self->out, line, end - line);
        g_string_append(self->out, colour != NULL ? "\033[0m\n" : "\n");
        line = end + strspn(end, " ");
    }
}

/* Longer than any run of backticks in TEXT. */
static char *
dup_fence(const char *text, gsize least)
{
    for (const char *run = strchr(text, '`'); run != NULL; run = strchr(run, '`')) {
        gsize length = strspn(run, "`");

        least = MAX(least, length + 1);
        run += length;
    }
    return g_strnfill(least, '`');
}

static gboolean
is_fenced(const FlPage *self, FlBlock block)
{
    return self->format == FL_PAGE_MARKDOWN && block >= FL_BLOCK_LINE;
}

static void
end_fence(FlPage *self)
{
    g_autofree char *fence = dup_fence(self->code->str, 3);

    g_string_append_printf(self->out, "%s\n%s%s\n", fence, self->code->str, fence);
    g_string_truncate(self->code, 0);
}

static void
end_row(FlPage *self, FlBlock next)
{
    if (self->format == FL_PAGE_MARKDOWN)
        g_string_append_printf(self->out, "| %s |\n", self->text->str);
    else
        g_string_append_printf(self->out, "<tr><td>%s</td></tr>\n%s", self->text->str,
                               next != FL_BLOCK_ROW ? "</table>\n" : "");
}

static void
end_block(FlPage *self, FlBlock next)
{
    const char *tag = blocks[self->block].html;

    if (!self->begun)
        return;
    if (self->format == FL_PAGE_TERMINAL)
        wrap_block(self);
    else if (is_fenced(self, self->block))
        g_string_append_printf(self->code, "%s\n", self->text->str);
    else if (self->block == FL_BLOCK_ROW)
        end_row(self, next);
    else if (self->format == FL_PAGE_MARKDOWN)
        g_string_append_printf(self->out, "%s%s\n", blocks[self->block].markdown, self->text->str);
    else
        g_string_append_printf(self->out, "<%s>%s</%s>\n", tag, self->text->str, tag);
    g_string_truncate(self->text, 0);
    if (self->code->len > 0 && !is_fenced(self, next))
        end_fence(self);
}

static const char *
get_gap(const FlPage *self, FlBlock next)
{
    gboolean in_item = self->begun && self->block >= FL_BLOCK_ITEM;

    if (!self->begun || next > FL_BLOCK_ITEM || next == FL_BLOCK_ROW)
        return "";
    if (self->format == FL_PAGE_HTML && next == FL_BLOCK_ITEM)
        return in_item ? "</section>\n<section>\n" : "<section>\n";
    if (self->format == FL_PAGE_HTML)
        return in_item ? "</section>\n" : "";
    if (self->format == FL_PAGE_MARKDOWN)
        return in_item && next == FL_BLOCK_ITEM ? "" : "\n";
    return self->block <= FL_BLOCK_HEADING && next > FL_BLOCK_HEADING ? "" : "\n";
}

void
fl_page_begin(FlPage *self, FlBlock block)
{
    end_block(self, block);
    g_string_append(self->out, get_gap(self, block));
    self->block = block;
    self->begun = TRUE;
    self->hang = blocks[block].hang;
}

void
fl_page_begin_table(FlPage *self, const char *const *titles)
{
    gboolean html = self->format == FL_PAGE_HTML;
    g_autofree char *head = g_strjoinv(html ? "</th><th>" : " | ", (char **)titles);

    fl_page_begin(self, FL_BLOCK_PARAGRAPH);
    /* The first row then has no block to end. */
    self->begun = FALSE;
    g_string_append_printf(self->out, html ? "<table>\n<tr><th>%s</th></tr>\n" : "| %s |\n", head);
    for (const char *const *title = titles; !html && *title != NULL; title++)
        g_string_append(self->out, title[1] != NULL ? "|---" : "|---|\n");
}

void
fl_page_add_plot(FlPage *self, const gint64 *values, gsize count, gint64 most)
{
    static const char *const bars[] = {"_", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};

    if (self->format != FL_PAGE_HTML) {
        g_string_append_c(self->text, '`');
        for (gsize i = 0; i < count; i++)
            g_string_append(self->text, bars[(values[i] * 8 + most - 1) / most]);
        g_string_append_c(self->text, '`');
        return;
    }
    g_string_append_printf(self->text,
                           "<svg aria-hidden=\"true\" preserveAspectRatio=\"none\" "
                           "viewBox=\"0 -%d %d %d\"><path d=\"",
                           (int)most, (int)count, (int)most);
    for (gsize i = 0; i < count; i++)
        g_string_append_printf(self->text, "M%d 0v-%dh.85V0z", (int)i, (int)values[i]);
    g_string_append(self->text, "\"/></svg>");
}

void
fl_page_hang(FlPage *self)
{
    self->hang = MIN(blocks[self->block].indent + (guint)self->text->len, NARROWEST / 2);
}

/* TEXT on one line, without what would steer a terminal or reorder the letters. */
static char *
dup_inert(const char *text, guint limit)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *inert = g_string_new(NULL);
    const char *c = valid;

    for (guint length = 0; *c != '\0' && length < limit; c = g_utf8_next_char(c), length++) {
        gunichar character = g_utf8_get_char(c);
        GUnicodeType type = g_unichar_type(character);

        if (g_unichar_isspace(character))
            character = ' ';
        else if (type == G_UNICODE_CONTROL || type == G_UNICODE_FORMAT)
            character = '?';
        g_string_append_unichar(inert, character);
    }
    return g_string_free(g_string_append(inert, *c != '\0' ? "..." : ""), FALSE);
}

static void
add_inert(FlPage *self, const char *inert, gboolean code)
{
    g_autoptr(GString) copy = g_string_new(inert);

    /* A bar ends a cell even within code, and a backslash before it would undo its escape. */
    if (self->format == FL_PAGE_MARKDOWN && self->block == FL_BLOCK_ROW) {
        g_string_replace(copy, "\\|", "\\ |", 0);
        g_string_replace(copy, "|", "\\|", 0);
    }

    const char *text = copy->str;

    if (self->format == FL_PAGE_HTML) {
        g_autofree char *escaped = g_markup_escape_text(text, -1);

        g_string_append_printf(self->text, code ? "<code>%s</code>" : "%s", escaped);
    } else if (self->format == FL_PAGE_MARKDOWN && code && !is_fenced(self, self->block)) {
        g_autofree char *fence = dup_fence(text, 1);
        const char *pad = strlen(fence) > 1 ? " " : "";

        g_string_append_printf(self->text, "%s%s%s%s%s", fence, pad, *text != '\0' ? text : " ",
                               pad, fence);
    } else {
        g_string_append(self->text, text);
    }
}

static void
add_quote(FlPage *self, const char *text)
{
    g_autofree char *inert =
        dup_inert(text ?: "none", is_fenced(self, self->block) ? G_MAXUINT : FL_QUOTE_LENGTH);

    add_inert(self, inert, TRUE);
}

/* In Markdown, anything but a plain sentence is set as code. */
static void
add_words(FlPage *self, const char *text)
{
    g_autofree char *inert =
        dup_inert(text ?: "", self->block == FL_BLOCK_COMMAND ? G_MAXUINT : WORDS_LENGTH);

    add_inert(
        self, inert,
        self->format == FL_PAGE_MARKDOWN &&
            !g_regex_match_simple("^(?!.*(?i:\\bGH-\\d|%\\w))(?:[A-Za-z0-9 ,'%()-]|[.:;](?= |$))*$",
                                  inert, 0, 0));
}

static void
add_hash(FlPage *self, const char *hash)
{
    g_autofree char *start = g_strndup(hash, FL_SHORT_HASH);

    add_quote(self, start);
}

static void
add_link(FlPage *self, const char *text, const char *url)
{
    gboolean linked = self->format != FL_PAGE_TERMINAL &&
                      g_regex_match_simple("(?i)^https?://", url ?: "", G_REGEX_RAW, 0);
    g_autofree char *safe = linked ? g_uri_escape_string(url, ":/?#=%+", FALSE) : NULL;

    if (linked && self->format == FL_PAGE_HTML)
        g_string_append_printf(self->text, "<a href=\"%s\">", safe);
    else if (linked)
        g_string_append_c(self->text, '[');
    add_quote(self, text);
    if (linked && self->format == FL_PAGE_HTML)
        g_string_append(self->text, "</a>");
    else if (linked)
        g_string_append_printf(self->text, "](%s)", safe);
}

static void
add_date(FlPage *self, gint64 seconds)
{
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(seconds);
    g_autofree char *date = time != NULL ? g_date_time_format(time, "%F") : NULL;

    g_string_append(self->text, date ?: "an unknown day");
}

void
fl_page_add(FlPage *self, const char *format, ...)
{
    gint64 count = 0;
    va_list arguments;

    va_start(arguments, format);
    for (const char *c = format; *c != '\0'; c++) {
        if (*c == '$') {
            add_quote(self, va_arg(arguments, const char *));
        } else if (*c == '~') {
            add_words(self, va_arg(arguments, const char *));
        } else if (*c == '^') {
            add_hash(self, va_arg(arguments, const char *));
        } else if (*c == '@') {
            add_date(self, va_arg(arguments, gint64));
        } else if (*c == '#') {
            count = va_arg(arguments, gint64);
            g_string_append_printf(self->text, "%" G_GINT64_FORMAT, count);
        } else if (*c == '&') {
            const char *text = va_arg(arguments, const char *);

            add_link(self, text, va_arg(arguments, const char *));
        } else if (*c == '|' && self->block == FL_BLOCK_ROW) {
            g_string_append(self->text, self->format == FL_PAGE_HTML ? "</td><td>" : " | ");
        } else if (g_str_has_prefix(c, "(s)")) {
            g_string_append(self->text, count == 1 ? "" : "s");
            c += 2;
        } else {
            g_string_append_c(self->text, *c);
        }
    }
    va_end(arguments);
}

gsize
fl_page_get_size(const FlPage *self)
{
    return self->out->len + self->text->len;
}

const char *
fl_page_finish(FlPage *self)
{
    end_block(self, FL_BLOCK_PARAGRAPH);
    if (self->format == FL_PAGE_HTML)
        g_string_append_printf(self->out, "%s</body>\n</html>\n",
                               get_gap(self, FL_BLOCK_PARAGRAPH));
    return self->out->str;
}
