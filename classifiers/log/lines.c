#include "classifiers/log/lines.h"

#include "classifiers/log/pattern.h"
#include "schema/records/escape.h"
#include "schema/records/gitlab.h"
#include "schema/records/text.h"

#define OVERLAP 512    /* so that a message is whole in one piece of a long line */
#define MAX_PREFIXES 6 /* CI, ctest, launcher and library may each add their own */
#define REPLACEMENT "\xEF\xBF\xBD"

#define CLOCK "\\d\\d:\\d\\d:\\d\\d(?:[.,]\\d+)?"
#define DATE_TIME "(?:\\d{4}[-/]\\d\\d[-/]\\d\\d[T ])?" CLOCK "(?:Z|[-+]\\d\\d:?\\d\\d)?"
/* Mozharness adds a clock of its own and a level, which it guesses from the line's words. */
#define TASKCLUSTER                                                                                \
    "\\[(?:task|taskcluster|setup|vcs|fetches) " DATE_TIME "\\]"                                   \
    "(?: " CLOCK " +(?:INFO|WARNING|ERROR) -(?= |$))?"

/* Groups 1 to 4 are labels, 5 and 6 are pids. */
static FlPattern prefix = {
    "\\A(?:\\[" CLOCK "\\][ iWEF]:(?:\\s+\\[Step \\d+/\\d+\\])?"      /* TeamCity */
    "|\\[" DATE_TIME "\\]|" DATE_TIME "(?: \\d\\d[OE][ +]|:?(?= |$))" /* CI servers */
    "|[^\\t]+\\t[^\\t]+\\t(?=\\d{4}-\\d\\d-\\d\\dT)"                  /* gh run view */
    "|\\[ *\\d+\\.\\d+s?\\]|\\d+\\.\\d+s:|#\\d+ \\d+\\.\\d+(?= )"     /* UCX, Flux, Docker */
    "|\\[ *\\d+s\\]|[\\w.-]+[_-]\\d+ +\\|(?= |$)"                     /* OBS, Docker Compose */
    "|[A-Z][a-z]{2} [ \\d]\\d " CLOCK "(?= |$)|\\(" CLOCK "\\)"       /* ts, Bazel */
    "|(?:DEBUG util\\.py:\\d+:|BUILDSTDERR:|[a-z][\\w.+-]+>)(?= |$)"  /* mock, Nix */
    "|\\d+:\\d\\d\\.\\d\\d(?= |$)"                                    /* Mozilla's mach */
    "|" TASKCLUSTER "|(?:GECKO\\(\\d+\\)|PID \\d+) \\|(?= |$)"        /* Taskcluster, Firefox */
    "|\\[(?:exec|java|javac|junit|testng|apply|cc)\\](?=\\s|$)"       /* Ant */
    "|(?:cmake|ctest)(?:\\.exe)? :(?= )"                              /* PowerShell */
    "|\\w{3} \\w{3} [ \\d]\\d " CLOCK " \\d{4}(?=\\[\\d)"             /* Open MPI's timestamps */
    "|\\[[A-Za-z][\\w+.-]*\\](?= \\d+: )|(?:MPT:|##)(?= |$)"          /* Jenkins, HPE MPI, TAP */
    "|\\[[\\w.@-]+,(\\d+)\\](?:\\[[\\w.-]+:\\d+\\])? ?<std(?:out|err|diag)>:"     /* Open MPI */
    "|\\[(?:[Rr]ank ?)?(\\d+)\\]:?"                                               /* MPICH, PETSc */
    "|(?:p=|[a-z][\\w.-]*\\d{3}[\\w.-]* (?=\\d+: ))?(\\d+)(?::(?=[ A-Za-z]|$)|>)" /* Slurm, jsrun,
                                                                                     CTest */
    "|<b>[\\w -]+</b>" /* CTest's name for a memory checker's defect */
    "|p=(\\d+) \\|"    /* Teuchos */
    "|\\[[\\w.-]+:(?:mpi_rank_)?(\\d+) *(?::\\d+(?::\\d+)?)?\\]" /* Open MPI, UCX */
    "|==(\\d+)==)"                                               /* valgrind, sanitizers */
    "[ \\t]*"};

FlLog
fl_log_of_bytes(GBytes *bytes)
{
    FlLog log = {NULL, 0};

    log.data = g_bytes_get_data(bytes, &log.size);
    if (log.data == NULL)
        log.data = "";
    return log;
}

void
fl_line_clear(FlLine *self)
{
    if (self->text != NULL)
        g_string_free(g_steal_pointer(&self->text), TRUE);
}

/* Appends what stands for the character at AT, and returns its end. */
static const char *
decode_special(GString *out, const char *at, const char *end)
{
    if (*at == '\033')
        return fl_escape_skip(at + 1, end);
    if ((guchar)*at < 0x80) {
        g_string_append_c(out, *at == '\t' ? *at : ' ');
        return at + 1;
    }

    gunichar c = g_utf8_get_char_validated(at, end - at);
    if (!g_unichar_validate(c)) {
        g_string_append(out, REPLACEMENT);
        return at + 1;
    }
    if (c != 0xFEFF)
        g_string_append_unichar(out, c < 0xA0 ? ' ' : c);
    return g_utf8_next_char(at);
}

static void
restore_escapes(GString *text)
{
    char *to = text->str;

    for (const char *at = text->str; at < text->str + text->len; at++) {
        gboolean escape = strncmp(at, FL_CARET_ESCAPE, strlen(FL_CARET_ESCAPE)) == 0 &&
                          g_ascii_isdigit(at[strlen(FL_CARET_ESCAPE)]);

        *to++ = (char)(escape ? '\033' : *at);
        at += escape;
    }
    g_string_truncate(text, to - text->str);
}

/* A byte must read the same whether it came raw, as CTest's marker, or as the blank that CDash
 * makes of it. */
static void
decode(GString *out, const char *at, const char *end)
{
    g_autoptr(GString) unmarked = NULL;

    if (memmem(at, end - at, FL_CTEST_MARKER, strlen(FL_CTEST_MARKER)) != NULL ||
        memmem(at, end - at, FL_CARET_ESCAPE, strlen(FL_CARET_ESCAPE)) != NULL) {
        unmarked = g_string_new_len(at, end - at);
        fl_text_unmark(unmarked);
        restore_escapes(unmarked);
        at = unmarked->str;
        end = at + unmarked->len;
    }
    while (end > at && end[-1] == '\r')
        end--;
    while (at < end) {
        const char *run = at;

        while (at < end && (guchar)(*at - ' ') < 0x7F - ' ')
            at++;
        g_string_append_len(out, run, at - run);
        if (at < end)
            at = decode_special(out, at, end);
    }
}

static guint
read_group(const FlMatch *match, int first, int last)
{
    for (int group = first; group <= last && group < match->groups; group++) {
        const gsize *span = &match->offsets[2 * (gsize)group];

        if (span[0] < span[1])
            return (guint)g_ascii_strtoull(match->subject + span[0], NULL, 10) + 1;
    }
    return 0;
}

static void
strip_prefixes(FlLine *line)
{
    const char *at = line->text->str + strspn(line->text->str, " \t");
    FlMatch match;

    /* What follows a pid is the message, even if it looks like a rank: "[12] libc.so.6(...)". */
    for (int i = 0; i < MAX_PREFIXES && line->writer.process == 0; i++) {
        if (!fl_pattern_match(&prefix, at, &match))
            break;
        if (line->writer.label == 0)
            line->writer.label = read_group(&match, 1, 4);
        line->writer.process = read_group(&match, 5, 6);
        at += match.offsets[1];
    }
    g_string_erase(line->text, 0, at - line->text->str);
}

/* Open MPI tags each write, and a line may take several. */
static void
strip_inner_tags(GString *text)
{
    static FlPattern tag = {"\\[[\\w.@-]+,\\d+\\]<std(?:out|err|diag)>: ?"};

    if (strstr(text->str, "]<std") != NULL) {
        g_autofree char *stripped = fl_pattern_replace(&tag, text->str, "");

        g_string_assign(text, stripped);
    }
}

/* What is left of a line that GitLab broke must not part the lines around it. */
static FlCursor
skip_husks(const FlLog *self, FlCursor place)
{
    gsize size = 0;

    while ((size = fl_gitlab_measure_husk(self->data + place.offset, self->size - place.offset)) >
           0)
        place = (FlCursor){MIN(place.offset + size + 1, self->size), place.number + 1};
    return place;
}

gboolean
fl_log_read(const FlLog *self, FlCursor place, FlLine *line)
{
    if (place.offset >= self->size)
        return FALSE;

    const char *start = self->data + place.offset;
    gsize length = MIN(self->size - place.offset, FL_LINE_PIECE);
    const char *newline = memchr(start, '\n', length);
    gboolean whole = place.offset == 0 || start[-1] == '\n';

    if (newline != NULL)
        length = newline - start;
    line->place = place;
    line->next = length < FL_LINE_PIECE
                     ? (FlCursor){MIN(place.offset + length + 1, self->size),
                                  place.number + (newline != NULL)}
                     : (FlCursor){place.offset + FL_LINE_PIECE - OVERLAP, place.number};
    line->next = skip_husks(self, line->next);
    line->writer = (FlWriter){0, 0};
    if (line->text == NULL)
        line->text = g_string_sized_new(256);
    g_string_assign(line->text, whole ? "" : "... ");
    decode(line->text, start, start + length);
    if (strchr(line->text->str, '\xE2') != NULL) {
        g_string_replace(line->text, "‘", "'", 0);
        g_string_replace(line->text, "’", "'", 0);
    }
    while (line->text->len > 0 && g_ascii_isspace(line->text->str[line->text->len - 1]))
        g_string_truncate(line->text, line->text->len - 1);
    strip_prefixes(line);
    strip_inner_tags(line->text);
    return TRUE;
}

gboolean
fl_log_read_before(const FlLog *self, FlCursor place, FlLine *line)
{
    while (place.offset > 0) {
        gsize end = place.offset - 1;
        gsize start = end - MIN(end, FL_LINE_PIECE - 2);
        const char *newline = memrchr(self->data + start, '\n', end - start);

        if (newline != NULL)
            start = newline + 1 - self->data;
        place = (FlCursor){start, place.number - (self->data[end] == '\n')};
        if (fl_gitlab_measure_husk(self->data + start, self->size - start) == 0)
            return fl_log_read(self, place, line);
    }
    return FALSE;
}

static guint
count_newlines(const char *text, gsize size)
{
    guint count = 0;
    gsize at = 0;

    /* Blocks of a fixed size become vector instructions. */
    for (; at + 128 <= size; at += 128) {
        guint8 in_block = 0;

        for (gsize i = 0; i < 128; i++)
            in_block += text[at + i] == '\n';
        count += in_block;
    }
    for (; at < size; at++)
        count += text[at] == '\n';
    return count;
}

FlCursor
fl_log_find_place(const FlLog *self, FlCursor from, gsize offset)
{
    const char *start = self->data + from.offset;
    const char *newline = memrchr(start, '\n', offset - from.offset);

    if (newline == NULL)
        return from;
    return (FlCursor){newline + 1 - self->data,
                      from.number + count_newlines(start, newline + 1 - start)};
}

gboolean
fl_writer_may_be(FlWriter a, FlWriter b)
{
    return (a.label == b.label || a.label == 0 || b.label == 0) &&
           (a.process == b.process || a.process == 0 || b.process == 0);
}

GBytes *
fl_log_decode(GBytes *bytes, GError **error)
{
    g_autoptr(GBytes) text = fl_text_decode(bytes, error);

    return text != NULL ? fl_gitlab_join(text) : NULL;
}

char *
fl_log_dup_readable(GBytes *log)
{
    FlLog view = fl_log_of_bytes(log);
    const char *end = view.data + view.size;
    GString *out = g_string_sized_new(view.size);

    for (const char *at = view.data; at < end;) {
        const char *newline = memchr(at, '\n', end - at);

        decode(out, at, newline != NULL ? newline : end);
        if (newline == NULL)
            break;
        g_string_append_c(out, '\n');
        at = newline + 1;
    }
    return g_string_free(out, FALSE);
}

GStrv
fl_log_dup_lines(GBytes *log, guint first, guint count)
{
    FlLog view = fl_log_of_bytes(log);
    const char *end = view.data + view.size;
    const char *at = view.data;
    g_autoptr(GStrvBuilder) lines = g_strv_builder_new();
    g_autoptr(GString) text = g_string_new(NULL);

    for (guint number = 1; at < end && number < first + count; number++) {
        const char *newline = memchr(at, '\n', end - at);
        const char *stop = newline != NULL ? newline : end;

        if (number >= first) {
            decode(g_string_truncate(text, 0), at, at + MIN(stop - at, FL_LINE_PIECE));
            g_strv_builder_add(lines, text->str);
        }
        at = newline != NULL ? newline + 1 : end;
    }
    return g_strv_builder_end(lines);
}
