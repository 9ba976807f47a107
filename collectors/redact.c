#include "collectors/redact.h"

#include <pcre2.h>
#include <string.h>

#include "schema/records/error.h"

/* A value ends at white space, a quote or a colour code; in a query or a list, also at & or ;. */
#define WORD_CHAR "[^\\s\"'`\\\\\\x00-\\x1f]"
#define VALUE_CHAR "[^\\s\"'`;&<>\\\\\\x00-\\x1f]"
#define QUOTE "\\\\?[\"']"
#define BOUNDARY "(?<![A-Za-z0-9])"
#define AFTER_CAPITAL "(?-i:(?<=[A-Z]))"
/* A reference to a secret, one already hidden, or a switch is no secret. */
#define NOT_HIDDEN "(?![$%{(*<=]|\\[(?:redacted|MASKED)\\])"
#define NOT_A_SWITCH "(?!(?i:on|off|true|false|yes|no|none|null|[01])(?!" VALUE_CHAR "))"
#define IS_SECRET NOT_HIDDEN NOT_A_SWITCH

#define VALUE IS_SECRET "(?<secret>" VALUE_CHAR "++)"
#define IN_DOUBLE "\"(?!\")" IS_SECRET "(?<secret>.{1,4096}?)(?=(?<!\\\\)\"|\\r|$)"
#define IN_SINGLE "'" IS_SECRET "(?<secret>[^'\\r\\n]++)"
#define IN_ESCAPED "\\\\\"" IS_SECRET "(?<secret>[^\"\\\\\\r\\n]++)"
#define QUOTED "(?:" IN_DOUBLE "|" IN_SINGLE "|" IN_ESCAPED ")"

/* What may follow a name that surely is a secret's. */
#define AS_VARIABLE                                                                                \
    AFTER_CAPITAL "(?::[A-Z]++)?=(?![;&])" IS_SECRET "(?<secret>" WORD_CHAR "+)(?<![;&])"
#define AS_OPTION "(?::[A-Z]++)?=(?:" QUOTED "|" VALUE ")"
#define AS_JSON QUOTE " ?: ?" QUOTED
#define AS_CMAKE                                                                                   \
    AFTER_CAPITAL "\\}? ++(?=[^\\r\\n(]{1,200}\\) *+\\r?$)(?:" QUOTED "|" IS_SECRET                \
                  "(?<secret>[\\w.~+/=!@#-]++)\\))"
#define ANY_VALUE "(?:" AS_VARIABLE "|" AS_OPTION "|" AS_JSON "|" AS_CMAKE ")"

/* What may follow a name that code and prose use too: letters and digits, mixed. */
#define MIXED_VALUE                                                                                \
    "(?:" QUOTE ")?(?: *+[:=] *+| ++)(?:" QUOTE ")?(?![/.%=-])"                                    \
    "(?=[^\\s\\d]{0,64}+\\d)(?=\\S{0,64}[A-Za-z])(?<secret>[\\w.~+/=!@#%^-]{6,}+)(?![(:<])"
/* The same, of 16 characters or more. */
#define LONG_VALUE "(?=[\\\\\"' :=]++[^\\s\"']{16})" MIXED_VALUE

/* Each starts with a literal, which lets the JIT skip ahead many bytes at a time. That makes a
 * pass for each faster than one pass for all. */
static const char *const builtin_patterns[] = {
    "://(?:[^\\s/:@\"'<>]{0,256}+:" NOT_HIDDEN
    "(?<secret>[^\\s/\"'<>]{1,1024})|(?<secret>[\\w-]{32,256}+))@",
    "(?i)authorization(?:" QUOTE ")?[:=] ?(?:" QUOTE ")?(?:bearer|basic|token|negotiate) " VALUE,
    "Bearer (?<secret>(?=[\\w.~+/-]{0,64}\\d)[\\w.~+/=-]{16,}+)",
    "Cookie: [\\w.-]++=" IS_SECRET "(?<secret>[^\"'\\r\\n]++)",
    /* A parser's own "token=" is left alone. */
    "(?i)token(?:(?<=private-token|job-token|auth-token|vault-token): " VALUE
    "|(?<=(?-i:[A-Z0-9]_TOKEN)|[?&]token|--token|access[_-]token|private[_-]token|auth[_-]token"
    "|api[_-]token|refresh_token|authtoken)" ANY_VALUE "|" LONG_VALUE ")",
    "(?i)secret(?:_key(?:_base)?)?(?:(?<=(?-i:SECRET)|[_-]secret|_key|_base)" ANY_VALUE
    "|" LONG_VALUE ")",
    "(?i)pass(?:(?:word|wd|phrase)(?:" ANY_VALUE "|" MIXED_VALUE ")|(?<=_pass)(?==)" MIXED_VALUE
    ")",
    "(?i)key(?<=api[_-]key|apikey|access[_-]key|private[_-]key|license[_-]key|accountkey|ssh_key"
    "|deploy_key|signing_key)(?:" ANY_VALUE "|(?<=x-api-key): " VALUE "|" LONG_VALUE ")",
    "_P(?:WD|SW|AT)(?==)" MIXED_VALUE,
    "_AUTH(?==)" MIXED_VALUE,
    "_CREDENTIALS(?==)" MIXED_VALUE,
    /* The signature that makes an address of S3, Google or Azure storage a key. */
    "(?i)sig(?:nature)?=(?<=[?&]sig=|[?&-]signature=)(?<secret>[\\w%+/=-]{20,}+)",
    /* Commands that `set -x` and make echo. */
    "curl [^\\r\\n]{0,1000}?(?<= )(?:-u ?|--user[ =])[\"']?[^\\s:]{1,256}+:" IS_SECRET
    "(?<secret>" WORD_CHAR "++)",
    "(?:sshpass|login(?<=docker login|podman login|registry login)[^\\r\\n]{0,200}?) -p ?(?:" QUOTED
    "|" VALUE ")",
    /* Tokens that their issuers mark. */
    "gh[pousr]_[A-Za-z0-9]{36,}+",
    BOUNDARY "flt_[0-9a-f]{32,}+",
    "github_pat_\\w{40,}+",
    "gl(?:pat|cbt|ptt|dt|rt|oas|soat|agent)-[\\w.-]{20,}+",
    "xox[abeprs]-[A-Za-z0-9-]{20,}+",
    "hooks\\.slack\\.com/services/(?<secret>[\\w/]{20,}+)",
    BOUNDARY "A[KS]IA[A-Z0-9]{16}(?![A-Za-z0-9])",
    BOUNDARY "AIza[\\w-]{35}(?![\\w-])",
    BOUNDARY "hf_[A-Za-z]{34}(?![A-Za-z0-9])",
    BOUNDARY "sk-(?:ant|proj)-[\\w-]{40,}+",
    "dckr_pat_[\\w-]{20,}+",
    "pypi-AgE[\\w-]{50,}+",
    "npm_[A-Za-z0-9]{36}(?![A-Za-z0-9])",
    "(?<![\\w-])eyJ[\\w-]{10,}+\\.eyJ[\\w-]{10,}+\\.[\\w-]{10,}+",
    /* A key's lines may each have a timestamp or a rank before them. Its end may be cut off. */
    "PRIVATE KEY(?: BLOCK)?-----(?!\\[redacted\\])(?>(?<secret>(?s:.{1,16384}?))-----)END",
    "PRIVATE KEY(?: BLOCK)?-----(?<secret>(?:(?:\\s|\\\\n)++(?:[A-Za-z0-9+/=]{16,}+|"
    "[A-Za-z0-9+/=]++(?=(?:\\s|\\\\n)++-----END)|(?:Proc-Type|DEK-Info): .*+))++)",
};

struct FlRedactor {
    GPtrArray *patterns; /* of pcre2_code */
};

typedef struct {
    gsize start;
    gsize end;
} Secret;

static gboolean
add_pattern(FlRedactor *self, const char *pattern, GError **error)
{
    int code = 0;
    PCRE2_SIZE offset = 0;
    pcre2_code *compiled =
        pcre2_compile((PCRE2_SPTR)pattern, PCRE2_ZERO_TERMINATED,
                      PCRE2_MULTILINE | PCRE2_DUPNAMES | PCRE2_NEVER_UTF, &code, &offset, NULL);

    if (compiled == NULL) {
        PCRE2_UCHAR message[256];

        pcre2_get_error_message(code, message, sizeof message);
        return fl_fail(error, FL_ERROR_INVALID, "bad pattern to redact \"%s\": %s at character %zu",
                       pattern, (const char *)message, offset + 1);
    }
    pcre2_jit_compile(compiled, PCRE2_JIT_COMPLETE);
    g_ptr_array_add(self->patterns, compiled);
    return TRUE;
}

FlRedactor *
fl_redactor_new(const char *const *patterns, GError **error)
{
    g_autoptr(FlRedactor) self = g_new0(FlRedactor, 1);

    self->patterns = g_ptr_array_new_with_free_func((GDestroyNotify)pcre2_code_free);
    for (gsize i = 0; i < G_N_ELEMENTS(builtin_patterns); i++) {
        if (!add_pattern(self, builtin_patterns[i], error))
            return NULL;
    }
    for (; patterns != NULL && *patterns != NULL; patterns++) {
        if (!add_pattern(self, *patterns, error))
            return NULL;
    }
    return g_steal_pointer(&self);
}

void
fl_redactor_free(FlRedactor *self)
{
    g_ptr_array_unref(self->patterns);
    g_free(self);
}

/* The group named "secret" that took part in the match, else the whole match. */
static Secret
get_secret(const pcre2_code *pattern, pcre2_match_data *match, int n_groups)
{
    const PCRE2_SIZE *offsets = pcre2_get_ovector_pointer(match);
    PCRE2_SPTR entry = NULL;
    PCRE2_SPTR last = NULL;
    int step = pcre2_substring_nametable_scan(pattern, (PCRE2_SPTR) "secret", &entry, &last);

    for (; step > 0 && entry <= last; entry += step) {
        gsize group = (gsize)entry[0] << 8 | entry[1];

        if (group < (gsize)n_groups && offsets[2 * group] != PCRE2_UNSET)
            return (Secret){offsets[2 * group], offsets[2 * group + 1]};
    }
    return (Secret){offsets[0], offsets[1]};
}

static void
find_secrets(const pcre2_code *pattern, const char *text, gsize size, pcre2_match_data *match,
             GArray *secrets)
{
    for (gsize offset = 0; offset < size;) {
        int count =
            pcre2_match(pattern, (PCRE2_SPTR)text, size, offset, PCRE2_NOTEMPTY, match, NULL);

        if (count == PCRE2_ERROR_NOMATCH)
            return;

        /* Where a pattern is too costly to finish, what it might have hidden must not be kept. */
        Secret secret = count < 0 ? (Secret){offset, size} : get_secret(pattern, match, count);

        if (secret.start < secret.end)
            g_array_append_val(secrets, secret);
        offset = count < 0 ? size : MAX(pcre2_get_ovector_pointer(match)[1], offset + 1);
    }
}

static int
compare_secrets(gconstpointer a, gconstpointer b)
{
    gsize first = ((const Secret *)a)->start;
    gsize second = ((const Secret *)b)->start;

    return (first > second) - (first < second);
}

static GString *
hide(const char *text, gsize size, GArray *secrets)
{
    GString *hidden = g_string_sized_new(size);
    gsize done = 0;

    g_array_sort(secrets, compare_secrets);
    for (guint i = 0; i < secrets->len; i++) {
        const Secret *secret = &g_array_index(secrets, Secret, i);

        if (secret->start >= done) {
            g_string_append_len(hidden, text + done, (gssize)(secret->start - done));
            g_string_append(hidden, FL_REDACTED);
            done = secret->start;
        }
        for (; done < secret->end; done++) {
            if (text[done] == '\n')
                g_string_append_c(hidden, '\n');
        }
    }
    return g_string_append_len(hidden, text + done, (gssize)(size - done));
}

GString *
fl_redactor_apply(const FlRedactor *self, const char *text, gsize size)
{
    g_autoptr(GArray) secrets = g_array_new(FALSE, FALSE, sizeof(Secret));
    pcre2_match_data *match = pcre2_match_data_create(32, NULL);

    for (guint i = 0; i < self->patterns->len; i++)
        find_secrets(g_ptr_array_index(self->patterns, i), text, size, match, secrets);
    pcre2_match_data_free(match);
    return secrets->len > 0 ? hide(text, size, secrets) : NULL;
}

GBytes *
fl_redactor_apply_bytes(const FlRedactor *self, GBytes *text)
{
    GString *hidden = fl_redactor_apply(self, g_bytes_get_data(text, NULL), g_bytes_get_size(text));

    return hidden != NULL ? g_string_free_to_bytes(hidden) : g_bytes_ref(text);
}

char *
fl_redactor_dup_string(const FlRedactor *self, const char *text)
{
    GString *hidden = text != NULL ? fl_redactor_apply(self, text, strlen(text)) : NULL;

    return hidden != NULL ? g_string_free(hidden, FALSE) : g_strdup(text);
}
