#include "classifiers/log/mask.h"

#include "classifiers/log/pattern.h"

#define MAX_MASKED 1000 /* as much as a finding shows of its evidence */

typedef struct {
    FlPattern pattern;
    const char *replacement;
} Mask;

static Mask clutter_masks[] = {
    /* A message with no newline has the next writer's line glued on. */
    {{"(?:\\[[\\w.-]+:\\d+\\] \\*\\*\\* Process rec|(?:Aborted|Segmentation fault) +\\(core "
      "dumped\\)"
      "|(?<=[!.])Aborted$|Traceback functionality not|(?<=.)terminate called |(?<=.)Backtrace:$"
      "|\" thrown in |-{40}).*"},
     ""},
    /* Who wrote the line: a process, or one of the projects that MSBuild builds. */
    {{"\\[[\\w.-]+:\\d+(?: *:\\d+)*\\]| \\[[^][]+\\.\\w+proj\\]$"}, ""},
    {{"(?<![\\w.+@~/\\\\:-])(?:[A-Za-z]:[/\\\\]|[\\w.+@~-]*+/(?=[\\w.+@~=,-]++/"
      "|[\\w+@-]++\\.[A-Za-z])"
      "|/(?=\\w))(?:[\\w.+@~=,-]*+[/\\\\])*+"},
     ""},
    {{"\\s+"}, " "},
};

static Mask address_masks[] = {
    {{"\\b0x[0-9a-fA-F]{4,}\\b|\\(nil\\)"}, "<addr>"},
    /* Windows and Fortran pad an address with zeros, and give it no prefix. */
    {{"(?<![\\w.-])0[0-9A-F]{7}(?:[0-9A-F]{8})?(?![\\w-]|\\.\\w)"}, "<addr>"},
};

static Mask message_masks[] = {
    {{"\\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? \\w+ +\\w+ [\\d: ]+"}, "<time> "},
    {{"(?i)\\b((?:on|at|from|to) (?:node|host)|(?:node|host|hostname)[:=]) ?[a-z][\\w.-]*"},
     "$1 <host>"},
    {{"(?<=\\w@)[a-z][\\w.-]*|(?<![\\w-])(?:[a-z\\d]+-)+(?:[a-z]?node|nid)\\d+(?:\\.[a-z]+)*\\b"},
     "<host>"},
    {{"(?<!\\d\\.)\\b(?=[a-f]*\\d)[0-9a-f]{8,}(?:-[0-9a-f]{4,})*\\b|\\btmp[._]?\\w{6,10}\\b|\\b0x["
      "0-9a-fA-F]"
      "+"},
     "N"},
    {{"(?<![A-Za-z\\d_])[-+]?(?:\\d+\\.?\\d*|\\.\\d+)(?:[eEdD][-+]?\\d+)?|\\d{4,}|(?<=[-_]|\\bP|"
      "\\bline|"
      "\\bPE)\\d+"},
     "N"},
    {{"(?i)(?<=[=:(,] |[=(])[-+]?(?:nan|inf)\\b"}, "N"},
    {{"\\bN(?:[ ,]+N\\b)+"}, "N"},
    {{"(?<=\\w)(<(?!(?:addr|host|time)>)(?:[^<>]++|(?1))*+>)"}, ""},
    {{"\\d{3}"}, "N"}, /* as in node012 */
    /* One word in quotes is a value. Several are a message, or code. What comes before (*SKIP) is
     * kept: the whole message, a sign, an option, a C++ symbol, a file, and a name in the code. */
    {{"(?:^(?=\\S+$)|(?i:\\b(?:option|argument|variable|function|symbol|identifier|member|method|"
      "class|target"
      "|command|package|library|file|directory|folder|link)):? )[\"'`][^\"' ]*[\"'](*SKIP)(*FAIL)"
      "|(?<!\\w)[\"'`](?:[^\\w\"' ]+|--?[a-z][\\w-]*|[\\w+-]+\\.[a-z]\\w{0,3})[\"'](*SKIP)(*FAIL)"
      "|(?<!\\w)(?!\\S+: No such file|.(?:_Z|\\w+::))(?:\"[^\" ]*\"|['`][^' ]*')(?!\\w)"},
     "'*'"},
    {{"^[\\s*!:=>#-]+|[\\s*!.:=#-]+$"}, ""},
};

static char *
apply(Mask *masks, gsize count, char *text)
{
    for (gsize i = 0; i < count; i++) {
        g_autofree char *before = text;

        text = fl_pattern_replace(&masks[i].pattern, before, masks[i].replacement);
    }
    return g_strstrip(text);
}

char *
fl_mask_clutter(const char *text)
{
    return apply(clutter_masks, G_N_ELEMENTS(clutter_masks), fl_text_dup_short(text, MAX_MASKED));
}

char *
fl_mask_text(const char *text)
{
    return apply(address_masks, G_N_ELEMENTS(address_masks), fl_mask_clutter(text));
}

char *
fl_mask_message(const char *text)
{
    return apply(message_masks, G_N_ELEMENTS(message_masks), fl_mask_text(text));
}

gboolean
fl_mask_is_vague(const char *message)
{
    static FlPattern filler = {
        "(?i)<\\w+>|^(?:abort|exit|stopp)ing "
        "\\w+$|\\b(?:errors?|fail(?:s|ed|ure)?|fatal|tests?|abort(?:ed|ing)?|exception|"
        "occurred"
        "|unknown|internal|exit(?:ed|ing)?|code|status|return(?:ed)?|the|with|was|has|line|rank|std"
        "|stop(?:ped|ping)?|process|program|check|\\w*assert\\w*|false|true|not|\\w{1,2})\\b"};
    static FlPattern telling = {"[A-Za-z]\\w*+\\W+[A-Za-z]|\\w{8}"};
    g_autofree char *rest = fl_pattern_replace(&filler, message, " ");

    return !fl_pattern_match(&telling, rest, NULL);
}

const char *
fl_path_get_base(const char *path)
{
    const char *base = path;

    for (const char *at = path; *at != '\0'; at++) {
        if ((*at == '/' || *at == '\\') && at[1] != '\0')
            base = at + 1;
    }
    return base;
}

char *
fl_text_dup_short(const char *text, glong limit)
{
    if (g_utf8_strlen(text, -1) <= limit)
        return g_strdup(text);
    return g_strdup_printf("%.*s...", (int)(g_utf8_offset_to_pointer(text, limit) - text), text);
}
