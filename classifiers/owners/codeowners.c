#include "classifiers/owners/codeowners.h"

#include <string.h>

#include "classifiers/log/pattern.h"
#include "classifiers/owners/globs.h"
#include "schema/records/links.h"
#include "schema/records/owner.h"

typedef enum {
    FORGE_UNKNOWN,
    FORGE_GITHUB, /* the last line that matches holds */
    FORGE_GITLAB, /* the same, in each section */
    FORGE_GITEA,  /* every line that matches holds, and its pattern is a regular expression */
} Forge;

typedef struct {
    guint line;
    GStrv glob;
    FlPattern *expression; /* in place of GLOB */
    gboolean negated;
    char *owners; /* one a line; "" for nobody */
} Rule;

struct FlCodeowners {
    Forge forge;
    char *place;
    GPtrArray *sections; /* each of Rule; NULL if the file could not be read */
    GHashTable *matches; /* each path that was asked about, to the array of its rules */
};

typedef struct {
    FlCodeowners *file;
    GHashTable *by_name; /* the sections */
    GPtrArray *section;  /* the one being read */
    char *defaults;      /* its owners, for a line that names none */
} Reader;

static FlPattern heading = {"^\\^?\\[(?<name>[^]]+)\\](?:\\[\\s*\\d+\\s*\\])?(?<rest>\\s.*)?$"};

static void
rule_free(Rule *self)
{
    g_strfreev(self->glob);
    g_clear_pointer(&self->expression, fl_pattern_free);
    g_free(self->owners);
    g_free(self);
}

/* Of a page's host, a place's folder or a tracker's type. */
static Forge
name_forge(const char *text)
{
    g_autofree char *lower = g_ascii_strdown(text ?: "", -1);

    if (strstr(lower, "github") != NULL || g_str_has_suffix(lower, ".ghe.com"))
        return FORGE_GITHUB;
    if (strstr(lower, "gitlab") != NULL)
        return FORGE_GITLAB;
    return strstr(lower, "gitea") || strstr(lower, "forgejo") || strstr(lower, "codeberg")
               ? FORGE_GITEA
               : FORGE_UNKNOWN;
}

/* Only GitLab has sections and exclusions without an owner. A line that is plainly a glob rules
 * Gitea out. */
static Forge
guess_forge(char *const *lines)
{
    static FlPattern exclusion = {"^!\\S+$"};
    static FlPattern expression = {
        "^[^#\\s]*(?:\\\\\\.|/\\.[*+]|\\.[*+]/|\\([^)\\s]*\\|)|^\\.\\*[^\\s]"};
    static FlPattern everything = {"^!?\\.\\*\\s"};
    static FlPattern glob = {"^[/*]|^[^#\\s]*(?:[^.\\])\\s]\\*|/\\s)"};
    gboolean globs = FALSE;
    gboolean expressions = FALSE;

    for (; *lines != NULL; lines++) {
        if (fl_pattern_match(&heading, *lines, NULL) || fl_pattern_match(&exclusion, *lines, NULL))
            return FORGE_GITLAB;
        globs |= fl_pattern_match(&glob, *lines, NULL);
        expressions |= fl_pattern_match(&expression, *lines, NULL) ||
                       fl_pattern_match(&everything, *lines, NULL);
    }
    return expressions && !globs ? FORGE_GITEA : FORGE_GITHUB;
}

/* The places are listed in an order that suits every forge. Another forge's file is better than
 * none, since the repository may be a mirror. */
static const json_t *
choose_file(const json_t *files, Forge forge)
{
    const json_t *foreign = NULL;

    for (const char *const *place = fl_codeowners_places; *place != NULL; place++) {
        const json_t *file = fl_json_find(files, "place", *place);
        Forge its = name_forge(*place);

        if (file != NULL && (forge == FORGE_UNKNOWN || its == FORGE_UNKNOWN || its == forge))
            return file;
        foreign = foreign ?: file;
    }
    return foreign;
}

/* Gitea takes each backslash out; the others leave it to the glob. To GitLab a comment is a whole
 * line, and an owner after a # counts. */
static GStrv
split_words(const char *line, Forge forge)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_autoptr(GString) word = g_string_new(NULL);

    for (const char *c = line;; c++) {
        gboolean ends = *c == '\0' || (*c == '#' && (c == line || forge == FORGE_GITEA ||
                                                     (forge == FORGE_GITHUB && word->len == 0)));

        if (*c == '\\' && c[1] != '\0') {
            g_string_append(word, forge == FORGE_GITEA ? "" : "\\");
            g_string_append_c(word, *++c);
        } else if (!ends && !g_ascii_isspace(*c)) {
            g_string_append_c(word, *c);
        } else if (word->len > 0) {
            g_strv_builder_add(words, word->str);
            g_string_truncate(word, 0);
        }
        if (ends)
            return g_strv_builder_end(words);
    }
}

/* NULL if GitHub would skip the line, for a word that is no owner. GitLab skips only the word. */
static char *
dup_owners(char *const *words, Forge forge)
{
    static FlPattern owner = {
        "^(?<name>@@?[\\w.-]+(?:/[\\w.-]+)*|[\\w.+'-]+@[\\w-]+(?:\\.[\\w-]+)+)[,;]?$"};
    g_autoptr(GString) owners = g_string_new(NULL);

    for (; *words != NULL; words++) {
        FlMatch match;
        g_autofree char *name =
            fl_pattern_match(&owner, *words, &match) ? fl_match_dup(&match, "name") : NULL;

        if (name == NULL && forge == FORGE_GITHUB)
            return NULL;
        if (name != NULL || forge == FORGE_GITEA)
            g_string_append_printf(owners, "%s%s", owners->len > 0 ? "\n" : "", name ?: *words);
    }
    return g_string_free(g_steal_pointer(&owners), FALSE);
}

/* Sections of one name are one, in any letter case. */
static void
begin_section(Reader *self, const char *name, const char *rest)
{
    g_autofree char *key = g_utf8_casefold(name, -1);
    g_auto(GStrv) words = split_words(rest, FORGE_GITLAB);

    self->section = g_hash_table_lookup(self->by_name, key);
    if (self->section == NULL) {
        self->section = g_ptr_array_new_with_free_func((GDestroyNotify)rule_free);
        g_ptr_array_add(self->file->sections, self->section);
        g_hash_table_insert(self->by_name, g_steal_pointer(&key), self->section);
    }
    g_free(self->defaults);
    self->defaults = dup_owners(words, FORGE_GITLAB);
}

static gboolean
compile(Rule *rule, const char *pattern, Forge forge)
{
    if (forge != FORGE_GITEA) {
        rule->glob =
            fl_path_glob_new(pattern, forge == FORGE_GITHUB ? FL_GLOB_GITHUB : FL_GLOB_GITLAB);
        return forge == FORGE_GITLAB || !rule->negated;
    }

    g_autofree char *whole = g_strconcat("^", pattern, "$", NULL);

    rule->expression = fl_pattern_new(whole);
    return *rule->owners != '\0' && fl_pattern_check(rule->expression, NULL);
}

static void
read_rule(Reader *self, const char *line, guint number)
{
    Forge forge = self->file->forge;
    g_auto(GStrv) words = split_words(line, forge);

    if (*words == NULL)
        return;

    Rule *rule = g_new0(Rule, 1);

    rule->line = number;
    rule->negated = **words == '!';
    rule->owners = dup_owners(words + 1, forge);
    if (g_strcmp0(rule->owners, "") == 0) {
        g_free(rule->owners);
        rule->owners = g_strdup(self->defaults);
    }
    if (rule->owners != NULL && compile(rule, *words + rule->negated, forge))
        g_ptr_array_add(self->section, rule);
    else
        rule_free(rule);
}

static void
read_lines(FlCodeowners *self, char *const *lines)
{
    g_autoptr(GHashTable) by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Reader reader = {self, by_name};

    self->sections = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    begin_section(&reader, "", "");
    for (guint i = 0; lines[i] != NULL; i++) {
        FlMatch match;

        if (self->forge != FORGE_GITLAB || !fl_pattern_match(&heading, lines[i], &match)) {
            read_rule(&reader, lines[i], i + 1);
            continue;
        }

        g_autofree char *name = fl_match_dup(&match, "name");
        g_autofree char *rest = fl_match_dup(&match, "rest");

        begin_section(&reader, name, rest ?: "");
    }
    g_free(reader.defaults);
}

static Forge
find_host(const char *web, const json_t *tracker)
{
    g_autoptr(GUri) uri = web != NULL ? g_uri_parse(web, G_URI_FLAGS_NONE, NULL) : NULL;

    if (web == NULL || fl_link_share_host(web, fl_json_get_string(tracker, "url")))
        return name_forge(fl_json_get_string(tracker, "type"));
    return name_forge(uri != NULL ? g_uri_get_host(uri) : NULL);
}

FlCodeowners *
fl_codeowners_new(const json_t *files, const char *web, const json_t *tracker)
{
    Forge hosts = find_host(web, tracker);
    const json_t *file = choose_file(files, hosts);

    if (file == NULL)
        return NULL;

    FlCodeowners *self = g_new0(FlCodeowners, 1);
    const char *text = fl_json_get_string(file, "text");
    g_auto(GStrv) lines =
        g_strsplit(text ?: "", text != NULL && strchr(text, '\n') ? "\n" : "\r", -1);

    for (char **line = lines; *line != NULL; line++)
        g_strstrip(*line);
    self->matches =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    self->place = g_strdup(fl_json_get_string(file, "place"));
    self->forge = name_forge(self->place) ?: hosts ?: guess_forge(lines);
    if (text != NULL)
        read_lines(self, lines);
    return self;
}

void
fl_codeowners_free(FlCodeowners *self)
{
    g_free(self->place);
    g_hash_table_unref(self->matches);
    g_clear_pointer(&self->sections, g_ptr_array_unref);
    g_free(self);
}

const char *
fl_codeowners_get_place(const FlCodeowners *self)
{
    return self->place;
}

gboolean
fl_codeowners_is_readable(const FlCodeowners *self)
{
    return self->sections != NULL;
}

static void
add_every_match(const GPtrArray *section, const char *path, GPtrArray *found)
{
    for (guint i = 0; i < section->len; i++) {
        Rule *rule = section->pdata[i];

        if (fl_pattern_match(rule->expression, path, NULL) != rule->negated)
            g_ptr_array_add(found, rule);
    }
}

/* An exclusion holds wherever it stands. */
static void
add_last_match(const GPtrArray *section, char *const *names, GPtrArray *found)
{
    Rule *last = NULL;

    for (guint i = section->len; i-- > 0;) {
        Rule *rule = section->pdata[i];

        if ((last != NULL && !rule->negated) || !fl_path_glob_matches(rule->glob, names))
            continue;
        if (rule->negated)
            return;
        last = rule;
    }
    if (last != NULL && *last->owners != '\0')
        g_ptr_array_add(found, last);
}

static const GPtrArray *
get_rules(FlCodeowners *self, const char *path)
{
    GPtrArray *found = g_hash_table_lookup(self->matches, path);

    if (found != NULL)
        return found;

    g_auto(GStrv) names = g_strsplit(path, "/", -1);

    found = g_ptr_array_new();
    for (guint i = 0; self->sections != NULL && i < self->sections->len; i++) {
        if (self->forge == FORGE_GITEA)
            add_every_match(self->sections->pdata[i], path, found);
        else
            add_last_match(self->sections->pdata[i], names, found);
    }
    g_hash_table_insert(self->matches, g_strdup(path), found);
    return found;
}

char *
fl_codeowners_dup_owners(FlCodeowners *self, const char *path, char **where)
{
    const GPtrArray *found = get_rules(self, path);

    if (found->len == 0)
        return NULL;

    GString *owners = g_string_new(NULL);
    GString *lines = g_string_new(found->len > 1 ? "lines " : "line ");

    for (guint i = 0; i < found->len; i++) {
        const Rule *rule = found->pdata[i];

        g_string_append_printf(owners, "%s%s", i > 0 ? "\n" : "", rule->owners);
        g_string_append_printf(lines, "%s%u", i > 0 ? ", " : "", rule->line);
    }
    *where = g_string_free(lines, FALSE);
    return g_string_free(owners, FALSE);
}

void
fl_codeowners_collect_names(const FlCodeowners *self, GHashTable *names)
{
    for (guint i = 0; self->sections != NULL && i < self->sections->len; i++) {
        const GPtrArray *section = self->sections->pdata[i];

        for (guint j = 0; j < section->len; j++) {
            g_autofree GStrv owners = g_strsplit(((Rule *)section->pdata[j])->owners, "\n", -1);

            for (char **owner = owners; *owner != NULL; owner++)
                g_hash_table_add(names, *owner);
        }
    }
}
