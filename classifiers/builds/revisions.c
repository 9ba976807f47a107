#include "classifiers/builds/revisions.h"

#include "classifiers/builds/text.h"

/* More than a superbuild has. Each is searched for among the others, and gets a range. */
#define REPOSITORIES_LIMIT 200

struct FlRevisionRules {
    GPtrArray *patterns; /* of GRegex */
};

static const char *const pattern_groups[] = {"hash", NULL};

json_t *
fl_revision_rules_read(const FlYamlNode *node)
{
    return fl_patterns_read(node, pattern_groups);
}

FlRevisionRules *
fl_revision_rules_new(json_t *settings, GError **error)
{
    FlRevisionRules rules = {fl_patterns_compile(settings, pattern_groups, error)};

    return rules.patterns != NULL ? g_memdup2(&rules, sizeof rules) : NULL;
}

void
fl_revision_rules_free(FlRevisionRules *self)
{
    g_ptr_array_unref(self->patterns);
    g_free(self);
}

static GPtrArray *
revisions_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)fl_revision_free);
}

/* Replaces what was known of REPO. */
static void
put(GPtrArray *revisions, const char *repo, const char *hash, const char *parent)
{
    FlRevision *revision = fl_revision_new(repo, hash, parent);

    for (guint i = 0; i < revisions->len; i++)
        if (g_ascii_strcasecmp(((FlRevision *)revisions->pdata[i])->repo, repo) == 0) {
            g_ptr_array_remove_index(revisions, i);
            break;
        }
    if (revisions->len < REPOSITORIES_LIMIT)
        g_ptr_array_add(revisions, revision);
    else
        fl_revision_free(revision);
}

static const char *
get_line(GPtrArray *lines, guint index)
{
    return index < lines->len ? lines->pdata[index] : "";
}

/* The repository that a TriBITS header names, or NULL if LINE is no header. */
static char *
dup_header(const char *line)
{
    if (strstr(line, "*** Base Git Repo:") != NULL)
        return g_strdup("");
    if (strstr(line, "*** Git Repo:") == NULL)
        return NULL;
    return fl_regex_dup_capture(FL_REGEX("Git Repo: *(\\S.*)"), line);
}

static char *
dup_version(const char *line)
{
    return fl_regex_dup_capture(FL_REGEX("^[\\s\"']*([0-9a-fA-F]{4,64})(?: \\[|$)"), line);
}

static void
read_repo_versions(const FlRevisionRules *rules, GPtrArray *lines, GPtrArray *revisions)
{
    for (guint i = 0; i < lines->len; i++) {
        g_autofree char *repo = dup_header(lines->pdata[i]);
        g_autofree char *hash = NULL;
        g_autofree char *parent = NULL;
        guint next = i + 1;

        if (repo == NULL)
            continue;
        while (next < lines->len && *get_line(lines, next) == '\0')
            next++;
        hash = dup_version(get_line(lines, next));
        if (strstr(get_line(lines, next + 2), "*** Parent 1:") != NULL)
            parent = dup_version(get_line(lines, next + 3));
        if (hash != NULL)
            put(revisions, repo, hash, parent);
    }
}

/* What a CI log has said so far of the checkout that it is making. */
typedef struct {
    char *repo;
    char *parent;
    gboolean library; /* Jenkins fetches its pipeline libraries just as it does the project */
} Checkout;

static void
checkout_clear(Checkout *self)
{
    g_clear_pointer(&self->repo, g_free);
    g_clear_pointer(&self->parent, g_free);
    self->library = FALSE;
}

static void
keep_capture(const GRegex *regex, const char *line, char **kept)
{
    char *capture = fl_regex_dup_capture(regex, line);

    if (capture != NULL) {
        g_free(*kept);
        *kept = capture;
    }
}

/* The hash that LINE, followed by NEXT, says was checked out, or NULL. */
static char *
read_checkout_line(Checkout *checkout, const char *line, const char *next)
{
    checkout->library |= g_str_has_prefix(line, "Loading library ");
    keep_capture(
        FL_REGEX("^(?:Cloning repository|Fetching upstream changes from|Syncing repository:"
                 "| > git(?:\\.exe)? config remote\\.\\w+\\.url) "
                 "\\S*[/:]([^/:\\s]+?)(?:\\.git)?/?(?: |$)"),
        line, &checkout->repo);
    keep_capture(FL_REGEX("^HEAD is now at \\w+ Merge [0-9a-f]{40,64} into ([0-9a-f]{40,64})"),
                 line, &checkout->parent);
    if (g_str_has_prefix(line, "[command]") && strstr(line, " log -1 --format=") != NULL)
        return fl_regex_dup_capture(FL_REGEX("^'?([0-9a-f]{40,64})'?$"), next);
    return fl_regex_dup_capture(
        FL_REGEX("^Checking out (?:Revision )?([0-9a-f]{7,64})(?: \\(| as |$)"), line);
}

static void
read_checkouts(const FlRevisionRules *rules, GPtrArray *lines, GPtrArray *revisions)
{
    g_autoptr(GPtrArray) found = revisions_new();
    Checkout checkout = {NULL};

    for (guint i = 0; i < lines->len; i++) {
        g_autofree char *hash =
            read_checkout_line(&checkout, lines->pdata[i], get_line(lines, i + 1));

        if (hash == NULL)
            continue;
        if (!checkout.library)
            put(found, checkout.repo ?: "", hash, checkout.parent);
        checkout_clear(&checkout);
    }
    checkout_clear(&checkout);
    for (guint i = 0; i < found->len; i++) {
        const FlRevision *revision = found->pdata[i];

        put(revisions, found->len == 1 ? "" : revision->repo, revision->hash, revision->parent);
    }
}

static void
read_pattern(const GRegex *pattern, const char *line, GPtrArray *revisions)
{
    g_autoptr(GMatchInfo) match = NULL;

    for (g_regex_match(pattern, line, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *hash = fl_match_dup_group(match, "hash");
        g_autofree char *repo = fl_match_dup_group(match, "repo");

        if (hash != NULL)
            put(revisions, repo ?: "", hash, NULL);
    }
}

static void
read_patterns(const FlRevisionRules *rules, GPtrArray *lines, GPtrArray *revisions)
{
    for (guint i = 0; i < rules->patterns->len; i++)
        for (guint j = 0; j < lines->len; j++)
            read_pattern(rules->patterns->pdata[i], lines->pdata[j], revisions);
}

static int
compare_revisions(gconstpointer a, gconstpointer b)
{
    return strcmp((*(FlRevision *const *)a)->repo, (*(FlRevision *const *)b)->repo);
}

GPtrArray *
fl_revisions_find(const FlRevisionRules *rules, GPtrArray *notes)
{
    /* A later form overrules an earlier one. A note without the form's sign is not split. */
    const struct {
        const char *sign;
        void (*read)(const FlRevisionRules *rules, GPtrArray *lines, GPtrArray *revisions);
    } forms[] = {
        {"Checking out ", read_checkouts},
        {" log -1 --format=", read_checkouts},
        {"Git Repo:", read_repo_versions},
        {rules->patterns->len > 0 ? "" : NULL, read_patterns},
    };
    g_autoptr(GPtrArray) ordered = fl_notes_dup_ordered(notes);
    GPtrArray *revisions = revisions_new();

    for (gsize i = 0; i < G_N_ELEMENTS(forms); i++)
        for (guint j = 0; forms[i].sign != NULL && j < ordered->len; j++) {
            const FlNote *note = ordered->pdata[j];

            if (strstr(note->text, forms[i].sign) != NULL) {
                g_autoptr(GPtrArray) lines = fl_note_dup_lines(note);

                forms[i].read(rules, lines, revisions);
            }
        }
    g_ptr_array_sort(revisions, compare_revisions);
    return revisions;
}

static void
update_free(FlUpdate *self)
{
    g_free(self->repo);
    fl_commit_free(self->commit);
    fl_patch_free(self->patch);
    g_free(self);
}

static void
read_author(const char *line, FlCommit *commit)
{
    keep_capture(FL_REGEX("^Author: *([^<]*?) *(?:<|$)"), line, &commit->author);
    keep_capture(FL_REGEX("^Author:[^<]*<([^>]*)>"), line, &commit->email);
}

/* The commit whose "<hash>:  <subject>" line is at *INDEX, which moves to its last line. */
static FlUpdate *
read_update(GPtrArray *lines, guint *index, const char *repo)
{
    GRegex *title = FL_REGEX("^([0-9a-f]{6,64}):(?: |$)");
    const char *first = lines->pdata[*index];
    char *hash = fl_regex_dup_capture(title, first);
    g_autoptr(GStrvBuilder) paths = NULL;
    FlUpdate *update = NULL;

    if (hash == NULL)
        return NULL;
    paths = g_strv_builder_new();
    update = g_new0(FlUpdate, 1);
    update->repo = g_strdup(repo);
    update->commit = g_new0(FlCommit, 1);
    *update->commit = (FlCommit){.hash = hash,
                                 .parents = g_new0(char *, 1),
                                 .author = g_strdup(""),
                                 .email = g_strdup(""),
                                 .subject = g_strchug(g_strdup(first + strlen(hash) + 1))};
    for (; *index + 1 < lines->len; ++*index) {
        const char *line = lines->pdata[*index + 1];
        g_autofree char *path = fl_regex_dup_capture(FL_REGEX("^[A-Z]\\d*\t(?:.*\t)?(.+)"), line);

        if (g_str_has_prefix(line, "*** ") || fl_regex_matches(title, line))
            break;
        if (path != NULL)
            g_strv_builder_add(paths, path);
        else
            read_author(line, update->commit);
    }
    update->patch = g_new0(FlPatch, 1);
    *update->patch = (FlPatch){g_strdup(hash), g_strdup(update->commit->subject),
                               g_strv_builder_end(paths), g_strdup("")};
    return update;
}

/* Update.xml gives full hashes and Updates.txt short ones, of the same commits. SEEN holds the
 * start of each hash, since a night's commits do not share seven digits. */
static void
read_updates(const FlNote *note, GHashTable *seen, GPtrArray *updates)
{
    g_autoptr(GPtrArray) lines = fl_note_dup_lines(note);
    g_autofree char *repo = g_strdup("");

    for (guint i = 0; i < lines->len; i++) {
        char *header = dup_header(lines->pdata[i]);
        FlUpdate *update = header == NULL ? read_update(lines, &i, repo) : NULL;

        if (header != NULL) {
            g_free(repo);
            repo = header;
        } else if (update != NULL &&
                   g_hash_table_add(seen, g_strdup_printf("%.7s %s", update->commit->hash, repo))) {
            g_ptr_array_add(updates, update);
        } else if (update != NULL) {
            update_free(update);
        }
    }
}

GPtrArray *
fl_updates_find(GPtrArray *notes)
{
    static const char *const names[] = {FL_NOTE_UPDATES, "Updates.txt"};
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) ordered = fl_notes_dup_ordered(notes);
    GPtrArray *updates = g_ptr_array_new_with_free_func((GDestroyNotify)update_free);

    for (gsize i = 0; i < G_N_ELEMENTS(names); i++)
        for (guint j = 0; j < ordered->len; j++)
            if (g_ascii_strcasecmp(fl_note_get_file_name(ordered->pdata[j]), names[i]) == 0)
                read_updates(ordered->pdata[j], seen, updates);
    return updates;
}
