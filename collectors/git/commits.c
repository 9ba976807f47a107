/* Revisions and commits. */
#include "collectors/git/repo-private.h"

#include "schema/records/error.h"

#define HEX_DIGITS "0123456789abcdef"
#define TEXT_LIMIT 500     /* bytes of a subject or a name */
#define SHORTEST_HASH 4    /* git takes no shorter one */
#define USUAL_SHORT_HASH 7 /* the least that git prints by default */

gboolean
fl_is_full_hash(const char *text)
{
    gsize length = strspn(text, HEX_DIGITS);

    return text[length] == '\0' && (length == 40 || length == 64);
}

void
fl_append_hashes(GString *input, const char *prefix, const char *const *hashes)
{
    for (; hashes != NULL && *hashes != NULL; hashes++)
        if (fl_is_full_hash(*hashes))
            g_string_append_printf(input, "%s%s\n", prefix, *hashes);
}

const char *
fl_resolve_status_to_reason(FlResolveStatus status)
{
    static const char *const reasons[] = {
        [FL_RESOLVED] = NULL,
        [FL_UNRESOLVED_UNKNOWN] = "is not in the repository",
        [FL_UNRESOLVED_AMBIGUOUS] = "is short for more than one commit",
        [FL_UNRESOLVED_NOT_A_HASH] = "is not a commit hash",
    };

    return reasons[status];
}

/* Copies the hash in REVISION to RESOLVED, in lower case. */
static gboolean
read_hash(const char *revision, FlResolved *resolved)
{
    g_autofree char *text = g_strstrip(g_ascii_strdown(revision, -1));
    const char *described = g_strrstr(text, "-g"); /* v1.2-14-g1a2b3c4 */
    const char *hash = described != NULL && described != text ? described + 2 : text;
    gsize length = strlen(hash);

    if (length < SHORTEST_HASH || length >= sizeof resolved->hash ||
        strspn(hash, HEX_DIGITS) != length)
        return FALSE;
    /* A Subversion revision or a build number would match some commit by chance. */
    if (length < USUAL_SHORT_HASH && strspn(hash, "0123456789") == length)
        return FALSE;
    g_strlcpy(resolved->hash, hash, sizeof resolved->hash);
    return TRUE;
}

/* ANSWER is "<hash> <type>", or the question followed by "missing" or "ambiguous". */
static void
read_answer(char *answer, FlResolved *resolved)
{
    /* Git prefers a branch or a tag that is named like a hash to the hash. */
    if (g_str_has_suffix(answer, " commit") && g_str_has_prefix(answer, resolved->hash)) {
        answer[strcspn(answer, " ")] = '\0';
        g_strlcpy(resolved->hash, answer, sizeof resolved->hash);
        return;
    }
    resolved->hash[0] = '\0';
    resolved->status =
        g_str_has_suffix(answer, " ambiguous") ? FL_UNRESOLVED_AMBIGUOUS : FL_UNRESOLVED_UNKNOWN;
}

GArray *
fl_repo_resolve(const FlRepo *self, const char *const *revisions, GError **error)
{
    g_autoptr(GArray) results = g_array_new(FALSE, FALSE, sizeof(FlResolved));
    g_autoptr(GString) questions = g_string_new(NULL);
    g_autoptr(GPtrArray) answers = NULL;
    guint next = 0;

    for (; *revisions != NULL; revisions++) {
        FlResolved resolved = {FL_RESOLVED};

        /* A partial clone tries to fetch a whole hash that it lacks, and older gits die when they
         * may not. A hash less its last digit is only looked up. */
        if (read_hash(*revisions, &resolved))
            g_string_append_printf(questions, "%.*s\n",
                                   (int)strlen(resolved.hash) - fl_is_full_hash(resolved.hash),
                                   resolved.hash);
        else
            resolved.status = FL_UNRESOLVED_NOT_A_HASH;
        g_array_append_val(results, resolved);
    }
    answers = fl_repo_dup_lines(
        self, FL_ARGUMENTS("cat-file", "--buffer", "--batch-check=%(objectname) %(objecttype)"),
        questions->str, error);
    if (answers == NULL)
        return NULL;
    for (guint i = 0; i < results->len; i++) {
        FlResolved *resolved = &g_array_index(results, FlResolved, i);

        if (resolved->status != FL_RESOLVED)
            continue;

        char *answer = next < answers->len ? answers->pdata[next++] : "";

        /* Older gits say "ambiguous" in two lines: "dangling <length>", and the question. */
        if (g_str_has_prefix(answer, "dangling ")) {
            answer = " ambiguous";
            next++;
        }
        read_answer(answer, resolved);
    }
    return g_steal_pointer(&results);
}

char *
fl_repo_dup_hash(const FlRepo *self, const char *name, GError **error)
{
    g_autofree char *question = g_strdup_printf("%s^{commit}\n%s\n", name, name);
    g_autoptr(GPtrArray) answers = fl_repo_dup_lines(
        self, FL_ARGUMENTS("cat-file", "--batch-check=%(objectname)"), question, error);
    FlResolveStatus status = FL_UNRESOLVED_UNKNOWN;

    if (answers == NULL)
        return NULL;
    if (answers->len == 2 && fl_is_full_hash(answers->pdata[0]))
        return g_strdup(answers->pdata[0]);
    if (answers->len == 2 && g_str_has_suffix(answers->pdata[1], " ambiguous"))
        status = FL_UNRESOLVED_AMBIGUOUS;
    fl_fail(error, FL_ERROR_NOT_FOUND, "the revision '%s' %s", name,
            fl_resolve_status_to_reason(status));
    return NULL;
}

typedef struct {
    FlCommitFunc func;
    gpointer data;
    const char *boundaries; /* a shallow clone's, one hash a line */
} Walk;

static char *
dup_text(const char *field)
{
    return g_utf8_make_valid(field, (gssize)strnlen(field, TEXT_LIMIT));
}

static gboolean
read_commit(char *line, gsize size, gpointer data, GError **error)
{
    const Walk *walk = data;
    const char *fields[6];
    g_autoptr(FlCommit) commit = NULL;
    gsize offset = 0;

    if (g_str_has_prefix(line, "commit "))
        return TRUE;
    for (gsize i = 0; i < G_N_ELEMENTS(fields); i++) {
        fields[i] = line + offset;
        offset = MIN(offset + strlen(fields[i]) + 1, size);
    }
    if (!fl_is_full_hash(fields[0]))
        return fl_fail(error, FL_ERROR_INVALID, "git rev-list printed something else than commits");
    commit = g_new0(FlCommit, 1);
    commit->hash = g_strdup(fields[0]);
    commit->parents = g_strsplit(fields[1], " ", -1);
    commit->shallow = *fields[1] == '\0' && strstr(walk->boundaries, commit->hash) != NULL;
    commit->time = g_ascii_strtoll(fields[2], NULL, 10);
    commit->author = dup_text(fields[3]);
    commit->email = dup_text(fields[4]);
    commit->subject = dup_text(fields[5]);
    return walk->func(commit, walk->data, error);
}

/* Walks the commits that INPUT selects. OPTION may be NULL. */
static gboolean
walk_commits(const FlRepo *self, const char *input, const char *option, Walk walk, GError **error)
{
    g_autofree char *path = g_build_filename(self->common_dir, "shallow", NULL);
    g_autofree char *boundaries = NULL;

    walk.boundaries = g_file_get_contents(path, &boundaries, NULL, NULL) ? boundaries : "";
    return fl_repo_run(
        self,
        (FlGitCall){FL_ARGUMENTS("rev-list", FL_IGNORE_MISSING, "--topo-order",
                                 "--format=%H%x00%P%x00%ct%x00%an%x00%ae%x00%s", "--stdin", option),
                    .input = input, .func = read_commit, .data = &walk},
        error);
}

gboolean
fl_repo_foreach_commit(const FlRepo *self, const char *const *tips, const char *const *known,
                       FlCommitFunc func, gpointer data, GError **error)
{
    g_autoptr(GString) input = g_string_new(NULL);

    fl_append_hashes(input, "", tips);
    if (input->len == 0)
        return TRUE;
    fl_append_hashes(input, "^", known);
    return walk_commits(self, input->str, NULL, (Walk){func, data}, error);
}

typedef struct {
    GPtrArray *commits;
    guint limit;
} Listing;

static gboolean
keep_commit(const FlCommit *commit, gpointer data, GError **error)
{
    const Listing *listing = data;
    FlCommit *copy = NULL;

    if (listing->commits->len == listing->limit)
        return fl_fail(error, FL_ERROR_LIMIT, "the range holds more than %u commits",
                       listing->limit);
    copy = g_memdup2(commit, sizeof *commit);
    copy->hash = g_strdup(commit->hash);
    copy->parents = g_strdupv(commit->parents);
    copy->author = g_strdup(commit->author);
    copy->email = g_strdup(commit->email);
    copy->subject = g_strdup(commit->subject);
    g_ptr_array_add(listing->commits, copy);
    return TRUE;
}

GStrv
fl_repo_split_range(const char *range, GError **error)
{
    /* GitHub's compare pages write three dots for the same commits. */
    g_auto(GStrv) ends = g_regex_split_simple("\\s*\\.{2,3}\\s*", range, G_REGEX_RAW, 0);

    if (g_strv_length(ends) != 2 || *ends[0] == '\0') {
        fl_fail(error, FL_ERROR_USAGE, "the range '%s' is not of the form GOOD..BAD", range);
        return NULL;
    }
    return g_strdupv((char *[]){ends[0], *ends[1] != '\0' ? ends[1] : "HEAD", NULL});
}

GPtrArray *
fl_repo_list_range(const FlRepo *self, const char *range, gboolean first_parent, guint limit,
                   GError **error)
{
    g_autoptr(GPtrArray) commits = g_ptr_array_new_with_free_func((GDestroyNotify)fl_commit_free);
    g_auto(GStrv) ends = fl_repo_split_range(range, error);
    g_autofree char *good = NULL;
    g_autofree char *bad = NULL;
    g_autofree char *input = NULL;
    Listing listing = {commits, limit};

    if (ends == NULL)
        return NULL;
    good = fl_repo_dup_hash(self, ends[0], error);
    bad = good != NULL ? fl_repo_dup_hash(self, ends[1], error) : NULL;
    if (bad == NULL)
        return NULL;
    input = g_strdup_printf("%s\n^%s\n", bad, good);
    if (!walk_commits(self, input, first_parent ? "--first-parent" : NULL,
                      (Walk){keep_commit, &listing}, error))
        return NULL;
    return g_steal_pointer(&commits);
}
