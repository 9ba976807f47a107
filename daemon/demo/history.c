#include "daemon/demo/history.h"

#include <gio/gio.h>
#include <string.h>

/* A script for `git fast-import`, which numbers commits by marks. */
typedef struct {
    const FlStory *story;
    GString *text;
    GHashTable *files; /* path: its contents so far */
    guint marks;
} Script;

static void
add_data(Script *self, const char *data)
{
    g_string_append_printf(self->text, "data %zu\n%s\n", strlen(data), data);
}

static void
edit_file(Script *self, const FlYamlNode *commit)
{
    const char *path = fl_story_get_text(commit, "path", "");
    const char *before = g_hash_table_lookup(self->files, path);
    const char *code = fl_story_get_text(commit, "code", NULL);
    char *after =
        g_strconcat(before != NULL ? before : "", code != NULL ? "" : "// ",
                    code != NULL ? code : fl_story_get_text(commit, "subject", ""), "\n", NULL);

    g_hash_table_insert(self->files, (gpointer)path, after);
}

static void
add_file(Script *self, const FlYamlNode *commit)
{
    const char *path = fl_story_get_text(commit, "path", "");

    g_string_append_printf(self->text, "M 644 inline %s\n", path);
    add_data(self, g_hash_table_lookup(self->files, path));
}

/* The author is the team that owns PATH's folder. PARENT is a mark, or 0. Returns the new mark. */
static guint
begin_commit(Script *self, const FlYamlNode *commit, const char *branch, const char *path,
             guint parent)
{
    g_autofree char *team = g_path_get_dirname(path);
    gint64 time = fl_story_to_seconds(self->story, fl_story_get_number(commit, "at", 0));

    g_string_append_printf(self->text,
                           "commit refs/heads/%s\nmark :%u\n"
                           "committer %c%s team <%s@example.org> %" G_GINT64_FORMAT " +0000\n",
                           branch, ++self->marks, g_ascii_toupper(team[0]), team + 1, team, time);
    add_data(self, fl_story_get_text(commit, "subject", ""));
    if (parent != 0)
        g_string_append_printf(self->text, "from :%u\n", parent);
    return self->marks;
}

static guint
add_commit(Script *self, const FlYamlNode *commit, const char *branch, guint parent)
{
    guint mark = begin_commit(self, commit, branch, fl_story_get_text(commit, "path", ""), parent);

    edit_file(self, commit);
    add_file(self, commit);
    return mark;
}

static guint
add_merge(Script *self, const FlYamlNode *merge, guint parent)
{
    const FlYamlNode *commits = fl_yaml_get(merge, "merges");
    const char *path = fl_story_get_text(fl_yaml_get_item(commits, 0), "path", "");
    guint tip = parent;

    for (guint i = 0; i < fl_yaml_count(commits); i++)
        tip = add_commit(self, fl_yaml_get_item(commits, i), "merged", tip);

    guint mark = begin_commit(self, merge, "main", path, parent);

    g_string_append_printf(self->text, "merge :%u\n", tip);
    for (guint i = 0; i < fl_yaml_count(commits); i++)
        add_file(self, fl_yaml_get_item(commits, i));
    return mark;
}

/* The script makes git print one hash for each entry. */
static char *
write_script(const FlStory *story)
{
    g_autoptr(GHashTable) files = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    g_autoptr(GHashTable) begun = g_hash_table_new(g_str_hash, g_str_equal);
    Script script = {.story = story, .text = g_string_new(NULL), .files = files};
    const FlYamlNode *commits = fl_story_get_section(story, "commits");
    guint tip = 0;

    for (guint i = 0; i < fl_yaml_count(commits); i++) {
        const FlYamlNode *commit = fl_yaml_get_item(commits, i);
        const char *branch =
            fl_story_get_text(commit, "request", NULL) ?: fl_story_get_text(commit, "branch", NULL);

        /* Without a parent, git goes on from the branch's tip. */
        if (branch != NULL)
            add_commit(&script, commit, branch,
                       g_hash_table_add(begun, (gpointer)branch) ? tip : 0);
        else if (fl_yaml_get(commit, "merges") != NULL)
            tip = add_merge(&script, commit, tip);
        else
            tip = add_commit(&script, commit, "main", tip);
        g_string_append_printf(script.text, "\nget-mark :%u\n", script.marks);
    }
    return g_string_free(script.text, FALSE);
}

/* Returns what it printed. */
static char *
run_git(const char *const *argv, const char *input, GError **error)
{
    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE);
    g_auto(GStrv) names = g_listenv();
    g_autofree char *output = NULL;

    /* Inside a git hook, these would send the sample's commits to the user's repository. */
    for (GStrv name = names; *name != NULL; name++) {
        if (g_str_has_prefix(*name, "GIT_") && strcmp(*name, "GIT_EXEC_PATH") != 0)
            g_subprocess_launcher_unsetenv(launcher, *name);
    }

    g_autoptr(GSubprocess) git = g_subprocess_launcher_spawnv(launcher, argv, error);

    if (git == NULL || !g_subprocess_communicate_utf8(git, input, NULL, &output, NULL, error) ||
        !g_subprocess_wait_check(git, NULL, error)) {
        g_prefix_error(error, "cannot make the sample's repository with git: ");
        return NULL;
    }
    return g_steal_pointer(&output);
}

GStrv
fl_demo_write_history(const FlStory *story, const char *path, GError **error)
{
    const char *init[] = {
        "git", "-c", "init.defaultBranch=main", "init", "--bare", "--template=", path, NULL};
    const char *import[] = {"git", "--git-dir", path, "fast-import", "--quiet", NULL};
    g_autofree char *script = write_script(story);
    g_autofree char *said = run_git(init, "", error);
    g_autofree char *hashes = said != NULL ? run_git(import, script, error) : NULL;

    return hashes != NULL ? g_strsplit(hashes, "\n", -1) : NULL;
}
