#include "classifiers/builds/revisions.h"
#include "tests/unit/builds/notes.h"

#define HASH_A "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"
#define HASH_B "bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb"
#define HASH_C "cccccccccccccccccccccccccccccccccccccccc"
#define WHEN " [Mon Feb 2 11:41:42 2026 -0500] <solvers@example.org>"

/* EXPECTED has a "repo=hash^parent;" for each revision. Takes NOTES over. */
static void
check(const char *pattern, GPtrArray *notes, const char *expected)
{
    g_autoptr(json_t) patterns = json_pack("[s*]", pattern);
    g_autoptr(FlRevisionRules) rules = fl_revision_rules_new(patterns, NULL);
    g_autoptr(GPtrArray) revisions = fl_revisions_find(rules, notes);
    g_autoptr(GString) actual = g_string_new(NULL);

    for (guint i = 0; i < revisions->len; i++) {
        const FlRevision *revision = revisions->pdata[i];

        g_string_append_printf(actual, "%s=%.8s^%.8s;", revision->repo, revision->hash,
                               revision->parent ?: "");
    }
    g_assert_cmpstr(actual->str, ==, expected);
    g_ptr_array_unref(notes);
}

static void
test_repo_versions(void)
{
    const char *log = "-- Probing\n*** Base Git Repo: P\nabc1234" WHEN "\nSubject\n";

    check(NULL,
          NOTES("C:\\b\\PRepoVersion.txt",
                "\xEF\xBB\xBF*** Base Git Repo: P\r\n4c20b86f" WHEN "\r\nMerge 12 into 34\r\n"
                "    *** Parent 1:\r\n    1111aaaa" WHEN "\r\n    Base\r\n"
                "    *** Parent 2:\r\n    2222bbbb" WHEN "\r\n    Topic\r\n"
                "*** Git Repo: packages/kokkos\r\n9876543" WHEN "\r\nSubject\r\n"),
          "=4c20b86f^1111aaaa;packages/kokkos=9876543^;");
    check(NULL,
          NOTES(FL_NOTE_CONFIGURE_LOG, log, "Updates.txt",
                "*** Base Git Repo: P\n1234abc:  An older commit\n"),
          "=abc1234^;");
    check(NULL,
          NOTES(FL_NOTE_CONFIGURE_LOG, "2026-01-31T10:00:00.123456Z 01O *** Base Git Repo: P\n"
                                       "2026-01-31T10:00:00.123456Z 01O abc\n"
                                       "2026-01-31T10:00:00.123456Z 01O+1234" WHEN "\n"),
          "=abc1234^;");
}

static void
test_jenkins(void)
{
    check(NULL,
          NOTES(FL_NOTE_CONSOLE,
                "01:53:50 Loading library tools@main\n"
                "01:53:50 Fetching upstream changes from https://example.org/ci/tools.git\n"
                "01:53:50 Checking out Revision " HASH_C " (main)\n"
                "01:53:51 Cloning repository https://example.org/org/Trilinos.git\n"
                "01:53:52 Checking out Revision " HASH_A " (refs/remotes/origin/develop)\n"
                "01:53:53  > git config remote.origin.url git@example.org:kokkos.git # timeout=10\n"
                "01:53:54 Checking out Revision " HASH_B " (origin/develop)\n"),
          "Trilinos=aaaaaaaa^;kokkos=bbbbbbbb^;");
}

static void
test_github_and_gitlab(void)
{
    check(NULL,
          NOTES(FL_NOTE_CONSOLE,
                "2026-03-01T01:00:00.1234567Z Syncing repository: org/project\n"
                "2026-03-01T01:00:01.1234567Z HEAD is now at aaaaaaa Merge " HASH_C " into " HASH_B
                "\n"
                "2026-03-01T01:00:02.1234567Z [command]/usr/bin/git log -1 --format='%H'\n"
                "2026-03-01T01:00:02.1234567Z '" HASH_A "'\n"),
          "=aaaaaaaa^bbbbbbbb;");
    check(NULL,
          NOTES(FL_NOTE_CONSOLE,
                "\033[32;1mChecking out 1a2b3c4d as detached HEAD (ref is main)...\033[0;m\n"),
          "=1a2b3c4d^;");
}

static void
test_users_pattern_wins(void)
{
    check("^(?:(?<repo>\\w+) )?at (?<hash>\\w+)",
          NOTES("versions", "at 1111111\nhypre at 2222222\n", FL_NOTE_CONSOLE,
                "Checking out 1a2b3c4d as main...\n"),
          "=1111111^;hypre=2222222^;");
}

static void
test_updates(void)
{
    g_autoptr(GPtrArray) notes =
        NOTES("/b/Updates.txt",
              "*** Base Git Repo: P\naaaaaaa:  Fix the halo\n\n"
              "*** Git Repo: kokkos\n1234abc:  Move: a file\nAuthor: Core team <core@example.org>\n"
              "Date:   Mon Feb 2 11:41:42 2026 -0500\n\nM\tsrc/a b.cpp\nR100\told.h\tnew.h\n",
              FL_NOTE_UPDATES,
              HASH_A ":  Fix the halo\nAuthor: Halo team <halo@example.org>\nM\thalo.c\n");
    g_autoptr(GPtrArray) updates = fl_updates_find(notes);
    const FlUpdate *base = NULL, *extra = NULL;

    g_assert_cmpuint(updates->len, ==, 2);
    base = updates->pdata[0];
    extra = updates->pdata[1];
    g_assert_cmpstr(base->repo, ==, "");
    g_assert_cmpstr(base->commit->hash, ==, HASH_A);
    g_assert_cmpstr(extra->repo, ==, "kokkos");
    g_assert_cmpstr(extra->commit->subject, ==, "Move: a file");
    g_assert_cmpstr(extra->commit->author, ==, "Core team");
    g_assert_cmpstr(extra->commit->email, ==, "core@example.org");
    g_assert_cmpstrv(extra->patch->paths, ((const char *[]){"src/a b.cpp", "new.h", NULL}));
}

int
main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/revisions/repo-versions", test_repo_versions);
    g_test_add_func("/revisions/jenkins", test_jenkins);
    g_test_add_func("/revisions/github-and-gitlab", test_github_and_gitlab);
    g_test_add_func("/revisions/users-pattern", test_users_pattern_wins);
    g_test_add_func("/revisions/updates", test_updates);
    return g_test_run();
}
