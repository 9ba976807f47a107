/* What a checkout's HEAD names, and since when. */
#include "collectors/git/repo-private.h"

#include <glib/gstdio.h>

/* 0 if there is no such file. */
static gint64
get_mtime(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    GStatBuf status;

    return g_stat(path, &status) == 0 ? status.st_mtime : 0;
}

static char *
dup_first_line(const FlRepo *self, const char *const *arguments)
{
    g_autoptr(GPtrArray) lines = fl_repo_dup_lines(self, arguments, NULL, NULL);

    return g_strdup(lines != NULL && lines->len > 0 ? lines->pdata[0] : "");
}

/* When the reflog's last entry was written, or 0 unless that is the move to HEAD. */
static gint64
find_logged_move(const FlRepo *self, const char *head)
{
    g_autofree char *expected = g_strconcat(head, " HEAD@{", NULL);
    g_autofree char *entry =
        dup_first_line(self, FL_ARGUMENTS("log", "--walk-reflogs", "-1", "--no-show-signature",
                                          "--date=raw", "--format=%H %gd", "HEAD", "--"));

    if (!g_str_has_prefix(entry, expected))
        return 0;
    /* A reftable has no file for this log alone. */
    return get_mtime(self->git_dir, "logs/HEAD")
               ?: g_ascii_strtoll(entry + strlen(expected), NULL, 10);
}

char *
fl_repo_dup_head_ref(const FlRepo *self)
{
    g_autofree char *ref = dup_first_line(self, FL_ARGUMENTS("symbolic-ref", "HEAD"));

    return *ref != '\0' ? g_steal_pointer(&ref) : NULL;
}

/* When a file that can hold HEAD's value was last written. HEAD has not moved since. */
static gint64
find_last_write(const FlRepo *self)
{
    g_autofree char *branch = fl_repo_dup_head_ref(self);
    const gint64 times[] = {
        get_mtime(self->git_dir, "HEAD"),
        get_mtime(self->git_dir, "reftable/tables.list"),
        get_mtime(self->common_dir, "reftable/tables.list"),
        branch != NULL
            ? get_mtime(self->common_dir, branch) ?: get_mtime(self->common_dir, "packed-refs")
            : 0,
    };
    gint64 last = 0;

    for (gsize i = 0; i < G_N_ELEMENTS(times); i++)
        last = MAX(last, times[i]);
    return last;
}

char *
fl_repo_dup_head(const FlRepo *self, gint64 *since)
{
    char *head = fl_repo_dup_hash(self, "HEAD", NULL);

    if (head == NULL)
        return NULL;
    *since = find_logged_move(self, head);
    /* The reflog is off, or GIT_COMMITTER_DATE gave the entry a time that cannot be true. */
    if (*since < get_mtime(self->git_dir, "HEAD"))
        *since = find_last_write(self);
    return head;
}
