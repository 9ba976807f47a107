#include "classifiers/log/heading.h"

#define MAX_LINES 8          /* of the heading's writer, not counting blank ones */
#define MAX_CROWDED_LINES 64 /* of any kind */

#define SOURCE "(?:[A-Z]:)?[^\\s:]+\\.(?i:[ch](?:c|h|pp|xx|uh?)?|f(?:\\d\\d|pp)?|txx|inc|inl|py)\\b"
#define MAX_HEADING_LINES 16 /* between the two rules: a case and its nested sections */

static FlPattern heading = {
    "^[^A-Za-z]*+(?:$"
    /* a place */
    "|(?i:(?:error )?(?:in|at|on) )?(?:file )?" SOURCE "(?:\\W|at|line|\\d)*$"
    "|(?i:error )?(?i:in|at|on) line \\d+ (?:of|in) (?:file )?\\S+$"
    "|(?i:in|from) (?:(?:function|routine|subroutine) .*|\\S+(?: constructor)?|command line)$"
    /* a field that is not the message */
    "|(?i:location|(?:source |src_)?(?:file|line(?: number)?)|function|program|(?:mpi_)?rank"
    "|condition|controlling expression[^:]*|throw number|throw test that[^:]*) *[:=]"
    /* a version, or words that lead on to the next line */
    "|(?<=\\()[\\w-]+\\d[^()]*\\)$|.*(?:: ?\\|?|\\.\\.\\. BEGIN)$)"};

gboolean
fl_heading_is(const char *message)
{
    return fl_pattern_match(&heading, message, NULL);
}

gboolean
fl_heading_match_place(const char *message, FlMatch *match)
{
    static FlPattern place = {"(?<file>" SOURCE ")(?:\\W|at|line)*(?<line>\\d+)"
                              "|line (?<line>\\d+) (?:of|in) (?:file )?(?<file>" SOURCE ")"};

    return fl_pattern_match(&place, message, match);
}

char *
fl_heading_dup_message(const FlLog *log, FlCursor *place, gsize end)
{
    static FlPattern over = {
        "^(?:\\[ +(?:FAILED|RUN|OK)|\\[FAILED|\\*\\*\\* Process|Aborted|Abort\\(|SIGABRT|Traceback "
        "|Image +PC|#\\d|\\[0x|srun: |MPI_ABORT|Primary job|End Result|\" thrown|terminate called"
        "|Program received|g?make|travis_|##\\[)|(?i:(?:back|stack) ?trace)|MPI_Abort|BAD "
        "TERMINATION"};
    static FlPattern label = {"^(?:PETSC ERROR:|[\\s*#>!|=-]"
                              "|(?i:message|description|reason|error|rank \\d+) *(?:[:=]|--))+"};
    g_auto(FlLine) line = {0};

    if (!fl_log_read(log, *place, &line))
        return NULL;

    FlWriter writer = line.writer;
    for (guint seen = 0, taken = 0; seen < MAX_CROWDED_LINES && taken < MAX_LINES &&
                                    line.next.offset < end && fl_log_read(log, line.next, &line);
         seen++) {
        if (line.text->len == 0 || !fl_writer_may_be(writer, line.writer))
            continue;
        if (fl_pattern_match(&over, line.text->str, NULL))
            return NULL;
        taken++;

        g_autofree char *message = fl_pattern_replace(&label, line.text->str, "");
        if (!fl_heading_is(message)) {
            *place = line.place;
            return g_steal_pointer(&message);
        }
    }
    return NULL;
}

gboolean
fl_heading_has_message_field(const FlLog *log, FlCursor at, gsize end)
{
    static FlPattern field = {"(?i)^fail(?:ure)? (?:message|reason):"};
    g_auto(FlLine) line = {0};

    for (int i = 0; i < MAX_LINES && at.offset < end && fl_log_read(log, at, &line);
         i++, at = line.next) {
        if (fl_pattern_match(&field, line.text->str, NULL))
            return TRUE;
    }
    return FALSE;
}

char *
fl_heading_dup_case(const FlLog *log, FlCursor at)
{
    g_auto(FlLine) line = {0};
    g_autofree char *name = NULL;

    for (int i = 0, rules = 0; i < MAX_HEADING_LINES && fl_log_read_before(log, at, &line); i++) {
        at = line.place;
        if (g_str_has_prefix(line.text->str, "--------") && ++rules == 2)
            return g_steal_pointer(&name);
        g_free(name);
        name = g_strdup(line.text->str);
    }
    return NULL;
}
