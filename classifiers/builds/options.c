#include "classifiers/builds/options.h"

#include "classifiers/builds/text.h"

/* Real lists of flags and paths are shorter, and masking a longer value takes time. */
#define VALUE_LIMIT 2000

/* Options that describe the run and its node, not what is built. */
static gboolean
is_bookkeeping(const char *name)
{
    return fl_regex_matches(
               FL_REGEX(
                   "(?i)^(CTEST|DART|CPACK|CDASH|CI|JENKINS)_|COMMAND$|^("
                   "MPIEXEC_MAX_NUMPROCS|CMAKE_INSTALL_PREFIX|CMAKE_JOB_POOLS|GIT_EXECUTABLE)$"),
               name) ||
           fl_regex_matches(FL_REGEX("(?i)(^|_)(SITE|HOST_?NAME|(BINARY|SOURCE|BUILD)_DIR|JOBS"
                                     "|PARALLEL_LEVEL|(BUILD|JOB|RUN|PIPELINE)_?(NAME|ID|NUM|NUMBER"
                                     "|TAG|URL|HOST|USER|TIME|DATE|STAMP)|(GIT|SCM|VCS|SVN)_(SHA1?"
                                     "|HASH|REV|REVISION|COMMIT\\w*|BRANCH|DESCRIBE|VERSION)"
                                     "|REVISION|VERSION_(TWEAK|FULL|STRING))$"),
                            name);
}

/* Changes are shown to everyone who reads the dashboard, and a note keeps what no pattern hid when
 * it was stored. */
static gboolean
is_secret(const char *name)
{
    return fl_regex_matches(
        FL_REGEX(
            "(?i)(TOKEN|PASSW(OR)?D|SECRET|(API|ACCESS|LICENSE)_?KEY|CREDENTIALS?|_CREDS|_PWD|_PSW"
            "|(DB|SQL|SMTP|ADMIN|USER)_?PASS)$"),
        name);
}

/* Of a path in a CI workspace or a temporary folder only versions and the last name are steady. */
static gboolean
shorten_path(const GMatchInfo *match, GString *result, gpointer data)
{
    g_autofree char *path = g_match_info_fetch(match, 0);
    g_auto(GStrv) parts = NULL;

    if (!fl_regex_matches(FL_REGEX("(?i)[/\\\\]\\.?(workspace|ws|_*work|__w|builds?|te?mp|scratch"
                                   "|jenkins|(gitlab-)?runners?|nightly|dashboards?|jobs?|runs?|ci)"
                                   "(?![a-z])"),
                          path)) {
        g_string_append(result, path);
        return FALSE;
    }
    parts = g_strsplit_set(path, "/\\", -1);
    g_string_append(result, "...");
    for (char **part = parts; *part != NULL; part++) {
        gboolean versioned = fl_regex_matches(FL_REGEX("\\d\\.\\d|^(gcc|g\\+\\+|clang)"), *part) &&
                             !fl_regex_matches(FL_REGEX("(?i)^(pr|mr)[-_]?\\d"), *part);

        if (!versioned && part[1] != NULL)
            continue;
        if (!versioned)
            fl_regex_substitute(FL_REGEX("(?<![A-Za-z0-9])\\d+$|(?<=^tmp).+"), part, "*");
        fl_regex_substitute(FL_REGEX("@\\d+$"), part, ""); /* Jenkins's second workspace */
        g_string_append_printf(result, "/%s", *part);
    }
    return FALSE;
}

static void
mask_changing(char **value)
{
    if (strpbrk(*value, "/\\") != NULL) {
        char *shorter = g_regex_replace_eval(FL_REGEX("[/\\\\][^\\s;:,=\"']+"), *value, -1, 0, 0,
                                             shorten_path, NULL, NULL);

        if (shorter != NULL) {
            g_free(*value);
            *value = shorter;
        }
        fl_regex_substitute(FL_REGEX("(?<=[/_-])\\d{5,}(?=[/_-])|(?<=/)\\d{5,}"), value, "*");
    }
    fl_regex_substitute(
        FL_REGEX(
            "(?<!\\d)20\\d\\d([-_./]?)(?:0[1-9]|1[0-2])\\1[0-3]\\d(?:[-_T "
            "]?\\d\\d(?:[-:]?\\d\\d){1,2})?"
            "|(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? )?(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct"
            "|Nov|Dec) "
            "+\\d\\d?\\b|\\b\\d\\d:\\d\\d:\\d\\d\\b|\\b1[5-9]\\d{8}\\b|-\\d+-g[0-9a-f]{7,}"
            "|(?<![A-Za-z0-9.])g?(?=\\d*[a-f])(?=[a-f]*\\d)[0-9a-f]{7,}\\b|(?<!\\S)-j ?\\d+"),
        value, "*");
}

char *
fl_option_dup_steady(const char *name, const char *type, const char *value)
{
    gboolean numeric = strcmp(type, "BOOL") != 0 && g_ascii_isdigit(*value);
    char *steady = NULL;

    if (strcmp(type, "INTERNAL") == 0 || strcmp(type, "STATIC") == 0 || is_bookkeeping(name))
        return NULL;
    if (!numeric && fl_regex_matches(FL_REGEX("(?i)^(on|true|yes|y|1)$"), value))
        return g_strdup("ON");
    if (!numeric && fl_regex_matches(FL_REGEX("(?i)^(off|false|no|n|0)$"), value))
        return g_strdup("OFF");
    if (is_secret(name))
        return NULL;
    steady = g_utf8_make_valid(value, (gssize)strnlen(value, VALUE_LIMIT));
    mask_changing(&steady);
    return g_strstrip(steady);
}
