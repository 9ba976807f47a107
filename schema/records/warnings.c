#include "schema/records/warnings.h"

#include <string.h>

#include "schema/records/checkout.h"
#include "schema/records/text.h"

/* A message about templates can run to megabytes, and has said what it is about long before. */
#define LINE_BYTES 4000
/* The lines that are kept after the first: the code and its caret, or CMake's message. */
#define CODE_LINES 2
#define CMAKE_LINES 12

/* CTEST_CUSTOM_MAXIMUM_NUMBER_OF_WARNINGS by default, and what CTest says on reaching it. */
#define CTEST_CAP 50
#define CTEST_CAP_WORDS "The maximum number of reported warnings or errors has been reached"
/* What a launcher puts before a line. */
#define CTEST_MATCHED "[CTest: warning matched] "
#define CTEST_SUPPRESSED "[CTest: warning suppressed] "

#define PATH "(?:[A-Za-z]:)?[^:\"]*?[^:\"\\s]"
#define TOOL                                                                                       \
    "(?:\\S*[/\\\\])?(?:[\\w.-]+-)?(?:ld(?:64)?(?:\\.\\w+)?|lld|mold|cc1\\w*|f951|lto\\S*?"        \
    "|(?:gcc|[gc]\\+\\+|cc|clang(?:\\+\\+)?|gfortran|flang)(?:-\\d+)?|ic(?:c|pc|x|px)|if(?:ort|x)" \
    "|nvcc|nvlink|ptxas|ranlib|LINK|cl|<command.line>)(?:\\.exe)?"

/* Each form has the same groups. */
enum {
    GROUP_FILE = 1,
    GROUP_LINE,
    GROUP_FLAG,
    GROUP_MESSAGE,
};
static const char forms[] =
    "^(?|CMake (?:Deprecation )?Warning(?: \\([a-z]+\\))?(?: (?:at|in) (.+?)(?::(\\d+)(?: "
    "\\(\\w+\\))?)?)?:()(.*)"
    /* GCC, Clang and those that imitate them. */
    "|(" PATH "):(\\d+)(?::\\d+(?:-\\d+)?)?: [Ww]arning: ()(.+)"
    /* MSVC, and the front end of nvcc and of Intel's classic compilers. */
    "|(?:\\d+>)?(" PATH ")\\((\\d+)(?:,\\d+)*\\) ?: warning ?([A-Z]+\\d+|#\\d+(?:-D)?)?: (.+)"
    /* NVHPC. */
    "|\"([^\"]+)\", line (\\d+): warning ?(#\\d+(?:-D)?)?: (.+)"
    /* GNU ld, of a function that should not be used. */
    "|(?:" TOOL ": )?(" PATH "):\\(\\.[^)]*\\): warning: ()()(.+)"
    "|" TOOL " ?:? (?:[Cc]ommand line )?[Ww]arning ?()()([A-Z]+\\d+|#\\d+)? *: (.+))$";

#define REGEX(source)                                                                              \
    ({                                                                                             \
        static GRegex *regex;                                                                      \
        if (g_once_init_enter(&regex))                                                             \
            g_once_init_leave(&regex,                                                              \
                              g_regex_new(source, G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL));       \
        regex;                                                                                     \
    })

/* Takes "[-Wshadow]" off the message, and MSBuild's "[C:\b\mesh.vcxproj]". */
static void
take_flag(FlWarning *self)
{
    char *open = g_str_has_suffix(self->message, "]") ? g_strrstr(self->message, " [") : NULL;

    if (open != NULL && g_str_has_prefix(open, " [-") && *self->flag == '\0') {
        g_free(self->flag);
        self->flag = g_strndup(open + 2, strlen(open + 2) - 1);
        *open = '\0';
    } else if (open != NULL && g_str_has_suffix(open, "proj]")) {
        *open = '\0';
    }
}

/* CMake breaks its message into the LINES that follow. */
static void
join_message(FlWarning *self, const char *lines)
{
    g_autofree char *all = g_strconcat(self->message, lines, NULL);

    g_free(self->message);
    self->message = g_strstrip(g_regex_replace_literal(REGEX("\\s+"), all, -1, 0, " ", 0, NULL));
}

gboolean
fl_warning_parse(const char *text, FlWarning *self)
{
    gsize length = strcspn(text, "\n");
    g_autoptr(GMatchInfo) match = NULL;
    int start = 0;
    int end = 0;

    if (!g_regex_match_full(REGEX(forms), text, (gssize)length, 0, 0, &match, NULL))
        return FALSE;
    g_match_info_fetch_pos(match, GROUP_LINE, &start, &end);
    *self = (FlWarning){g_match_info_fetch(match, GROUP_FILE),
                        g_match_info_fetch(match, GROUP_FLAG),
                        g_match_info_fetch(match, GROUP_MESSAGE),
                        g_str_has_prefix(text, "CMake "),
                        end > start ? start : 0,
                        end > start ? end : 0};
    if (self->of_configure)
        join_message(self, text + length);
    else
        take_flag(self);
    return TRUE;
}

void
fl_warning_clear(FlWarning *self)
{
    g_free(self->file);
    g_free(self->flag);
    g_free(self->message);
}

FlWarnings *
fl_warnings_new(gboolean of_configure)
{
    FlWarnings self = {of_configure,
                       0,
                       g_string_new(NULL),
                       g_string_new(NULL),
                       g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                       fl_checkout_new()};

    return g_memdup2(&self, sizeof self);
}

void
fl_warnings_free(FlWarnings *self)
{
    g_string_free(self->text, TRUE);
    g_string_free(self->compiled, TRUE);
    g_hash_table_unref(self->seen);
    fl_checkout_free(self->checkout);
    g_free(self->place);
    g_free(self);
}

static void
add_line(FlWarnings *self, GString *text, const char *indent, const char *line)
{
    if (text->len >= FL_WARNINGS_LIMIT)
        self->flags |= FL_WARNINGS_CAPPED;
    else
        g_string_append_c(g_string_append(g_string_append(text, indent), line), '\n');
}

/* A header's warning comes again for each file that includes it. */
static void
begin_warning(FlWarnings *self, const char *line)
{
    g_autofree char *placed = self->place != NULL && g_str_has_prefix(line, "Warning: ")
                                  ? g_strjoin(" ", self->place, line, NULL)
                                  : NULL;
    g_auto(FlWarning) warning = {0};

    line = placed ?: line + strspn(line, " ");
    if (self->text->len >= FL_WARNINGS_LIMIT) {
        self->flags |= FL_WARNINGS_CAPPED;
    } else if (!g_hash_table_contains(self->seen, line) && fl_warning_parse(line, &warning) &&
               warning.of_configure == self->of_configure) {
        add_line(self, self->text, "", line);
        self->room = self->of_configure ? CMAKE_LINES : CODE_LINES;
        if (!self->of_configure)
            g_hash_table_add(self->seen, g_strdup(line));
    }
}

/* Returns whether LINE goes with the last warning. Code loses its number, which moves. */
static gboolean
continue_warning(FlWarnings *self, const char *line)
{
    const char *bar = line + strspn(line, " 0123456789");

    if (self->of_configure && *line == '\0')
        return TRUE;
    if (self->room == 0 || (self->of_configure ? *line != ' ' : bar == line || *bar != '|'))
        return FALSE;
    self->room--;
    add_line(self, self->text, self->of_configure ? "" : "    ", self->of_configure ? line : bar);
    return TRUE;
}

static void
read_configure_line(FlWarnings *self, const char *line)
{
    if (strstr(line, " compiler identification is ") != NULL)
        self->flags = (self->flags & ~(guint)FL_WARNINGS_REUSED) | FL_WARNINGS_FRESH;
    else if (g_str_has_prefix(line, "-- Build files have been written to") &&
             (self->flags & FL_WARNINGS_FRESH) == 0)
        self->flags |= FL_WARNINGS_REUSED;
}

/* An object's path mostly follows its source's, with "__" for "..". The few that CTest gives as
 * context do not help to find the checkout: they differ from night to night. */
static void
add_compiled(FlWarnings *self, const char *object, gboolean is_context)
{
    g_autofree char *source =
        g_regex_replace_literal(REGEX("\\b__(?=[/\\\\])"), object, -1, 0, "..", 0, NULL);
    g_autofree char *resolved = fl_path_dup_resolved(source, strlen(source));

    add_line(self, self->compiled, "", resolved + 1);
    if (!is_context)
        fl_checkout_add_name(self->checkout, resolved + 1);
}

static void
read_build_line(FlWarnings *self, const char *line, gboolean is_context)
{
    fl_checkout_read_line(self->checkout, line);
    if (*line == '[' && strstr(line, "] Building ") != NULL) {
        g_autofree char *source =
            g_regex_replace(REGEX("^.*? object (.*?)CMakeFiles.[^/\\\\]+\\.dir.(.+)\\.o(?:bj)?$"),
                            line, -1, 0, "\\1\\2", 0, NULL);

        if (source != NULL && *source != '[')
            add_compiled(self, source, is_context);
    } else if (g_str_has_prefix(line, CTEST_CAP_WORDS)) {
        self->flags |= FL_WARNINGS_CAPPED;
    } else if (g_str_has_suffix(line, ":") &&
               g_regex_match(REGEX("^" PATH ":\\d+:\\d+(?:-\\d+)?:$"), line, 0, NULL)) {
        g_free(self->place);
        self->place = g_strdup(line);
    }
}

/* Leaves valid UTF-8 without colours, links, control characters or blanks at the end. */
static void
clean(GString *line)
{
    char *to = NULL;

    fl_text_unmark(line);
    to = line->str;
    for (const char *at = line->str; *at != '\0'; at++) {
        if (at[0] == '\033' && at[1] == '[')
            at +=
                1 + strspn(at + 2, "0123456789;") + (at[2 + strspn(at + 2, "0123456789;")] != '\0');
        else if (at[0] == '\033' && at[1] == ']')
            at += strcspn(at, "\a\\") - (at[strcspn(at, "\a\\")] == '\0');
        else
            *to++ = (char)(g_ascii_iscntrl(*at) ? ' ' : *at);
    }
    *to = '\0';
    g_string_truncate(line, strlen(g_strchomp(line->str)));
    if (!g_utf8_validate(line->str, -1, NULL)) {
        g_autofree char *valid = g_utf8_make_valid(line->str, -1);

        g_string_assign(line, valid);
    }
}

static void
read_line(FlWarnings *self, const char *line, gboolean may_begin)
{
    if (g_str_has_prefix(line, CTEST_MATCHED))
        line += strlen(CTEST_MATCHED);
    if (continue_warning(self, line))
        return;
    self->room = 0;
    if (may_begin && strstr(line, "arning") != NULL && !g_str_has_prefix(line, CTEST_SUPPRESSED))
        begin_warning(self, line);
    if (self->of_configure)
        read_configure_line(self, line);
    else
        read_build_line(self, line, !may_begin);
}

static void
read_lines(FlWarnings *self, const char *text, gboolean may_begin)
{
    g_autoptr(GString) line = g_string_new(NULL);

    while (text != NULL && *text != '\0') {
        const char *end = strchrnul(text, '\n');

        g_string_append_len(g_string_truncate(line, 0), text, MIN(end - text, LINE_BYTES));
        clean(line);
        read_line(self, line->str, may_begin);
        text = end + (*end != '\0');
    }
}

void
fl_warnings_read(FlWarnings *self, const char *text)
{
    read_lines(self, text, TRUE);
}

void
fl_warnings_read_context(FlWarnings *self, const char *text)
{
    read_lines(self, text, FALSE);
}

void
fl_warnings_add_source(FlWarnings *self, const char *name)
{
    fl_checkout_add_name(self->checkout, name);
}

void
fl_warnings_finish(FlWarnings *self)
{
    fl_checkout_strip(self->checkout, self->text);
}

/* With launchers CTest stops without a word, and those who raise its limit choose a round one. */
void
fl_warnings_count(FlWarnings *self, guint count, gboolean by_launchers)
{
    if (count == CTEST_CAP || (by_launchers && count > 0 && count % CTEST_CAP == 0))
        self->flags |= FL_WARNINGS_CAPPED;
}

char *
fl_warning_dup_text(const char *stored, guint line)
{
    const char *mark = strstr(stored, FL_WARNING_LINE);

    return mark != NULL ? g_strdup_printf("%.*s%u%s", (int)(mark - stored), stored, line, mark + 1)
                        : g_strdup(stored);
}

void
fl_warnings_foreach(const char *text, FlWarningFunc func, gpointer data)
{
    g_autoptr(GString) stored = g_string_new(NULL);

    for (const char *end = text; *text != '\0'; text = end) {
        g_auto(FlWarning) warning = {0};

        do {
            end = strchrnul(end, '\n');
            end += *end != '\0';
        } while (*end == ' ');
        g_string_append_len(g_string_truncate(stored, 0), text, end - text);
        if (!fl_warning_parse(stored->str, &warning))
            continue;

        guint line = 0;

        if (warning.line_end > 0) {
            line = (guint)MIN(g_ascii_strtoull(text + warning.line_start, NULL, 10), G_MAXINT);
            g_string_erase(stored, (gssize)warning.line_start,
                           (gssize)(warning.line_end - warning.line_start));
            g_string_insert(stored, (gssize)warning.line_start, FL_WARNING_LINE);
        }
        func(stored->str, line, data);
    }
}
