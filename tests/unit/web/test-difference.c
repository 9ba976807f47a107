#include "classifiers/log/digest.h"
#include "web/routes/difference.h"

/* Each letter is a line. */
static GBytes *
make_log(const char *letters)
{
    GString *log = g_string_new(NULL);

    for (; *letters != '\0'; letters++)
        g_string_append_printf(log, "%c\n", *letters);
    return g_string_free_to_bytes(log);
}

/* A letter for each line listed: an added one after '+', a removed one after '-'. */
static char *
describe(const char *old, const char *new)
{
    g_autoptr(GBytes) old_log = make_log(old);
    g_autoptr(GBytes) new_log = make_log(new);
    g_autoptr(GArray) changes = fl_difference_list(old_log, new_log);
    GString *text = g_string_new(NULL);

    for (guint i = 0; i < changes->len; i++) {
        FlChange change = g_array_index(changes, FlChange, i);

        if (change.new_line == 0)
            g_string_append_printf(text, "-%c", old[change.old_line - 1]);
        else
            g_string_append_printf(text, "%s%c", change.old_line == 0 ? "+" : "",
                                   new[change.new_line - 1]);
    }
    return g_string_free(text, FALSE);
}

static void
test_lists_changes_with_three_lines_around(void)
{
    static const char *const cases[][3] = {
        {"", "", ""},
        {"abc", "abc", ""},
        {"", "ab", "+a+b"},
        {"abcdefghijk", "abcdeXghijk", "cde-f+Xghi"},
        {"abcdefghijk", "XabcdefghijkY", "+Xabcijk+Y"},
        {"abcdefg", "bcdefga", "-abcdefg+a"},
        {"abab", "abXab", "ab+Xab"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *found = describe(cases[i][0], cases[i][1]);

        g_assert_cmpstr(found, ==, cases[i][2]);
    }
}

static void
test_numbers_and_line_ends_are_no_change(void)
{
    static const char old[] = "step 9: 1.5e-03 s at 0x7ffc10\r\ndone";
    static const char new[] = "step 10: 22.25 s at 0x55aabb00\ndone\n";
    g_autoptr(GBytes) old_log = g_bytes_new_static(old, strlen(old));
    g_autoptr(GBytes) new_log = g_bytes_new_static(new, strlen(new));
    g_autoptr(GArray) changes = fl_difference_list(old_log, new_log);

    g_assert_cmpuint(changes->len, ==, 0);
}

/* Undoing the listed changes in the new log must give the old one. */
static void
test_random_changes_are_all_listed(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);

    for (int round = 0; round < 500; round++) {
        char sides[2][25] = {{0}};

        for (int side = 0; side < 2; side++) {
            for (int i = g_rand_int_range(random, 0, 24); i-- > 0;)
                sides[side][i] = (char)g_rand_int_range(random, 'g', 'k');
        }

        g_autoptr(GBytes) old_log = make_log(sides[0]);
        g_autoptr(GBytes) new_log = make_log(sides[1]);
        g_autoptr(GArray) changes = fl_difference_list(old_log, new_log);
        g_autoptr(GString) old = g_string_new(sides[0]);
        g_autoptr(GString) new = g_string_new(sides[1]);

        for (guint i = changes->len; i-- > 0;) {
            FlChange change = g_array_index(changes, FlChange, i);

            if (change.new_line == 0)
                g_string_erase(old, change.old_line - 1, 1);
            else if (change.old_line == 0)
                g_string_erase(new, change.new_line - 1, 1);
        }
        g_assert_cmpstr(old->str, ==, new->str);
    }
}

/* The number of each line listed: an added one after '+', a removed one after '-'. */
static const char *
describe_masked(const char *old, const char *new)
{
    g_autoptr(GBytes) old_log = g_bytes_new_static(old, strlen(old));
    g_autoptr(GBytes) new_log = g_bytes_new_static(new, strlen(new));
    g_autoptr(FlDigest) digest = fl_digest_new(old_log);
    g_autoptr(GBytes) lines = g_bytes_new_static(digest->lines->str, digest->lines->len);
    g_autoptr(GArray) changes = fl_difference_list_masked(lines, new_log);
    g_autoptr(GString) text = g_string_new(NULL);

    for (guint i = 0; i < changes->len; i++) {
        FlChange change = g_array_index(changes, FlChange, i);

        g_assert_true((change.old_line == 0) != (change.new_line == 0));
        g_string_append_printf(text, change.old_line == 0 ? "+%u" : "-%u",
                               change.old_line + change.new_line);
    }
    return g_intern_string(text->str);
}

static void
test_a_digest_gives_the_kinds_of_line_that_one_side_lacks(void)
{
    const char *old = "start\nstep 1\nstep 2\nsaved\ndone in 3 s\n";

    g_assert_cmpstr(describe_masked(old, "done in 0.5 s\r\n\nsaved\n  step  -7\nstart"), ==, "");
    g_assert_cmpstr(describe_masked(old, "start\nnan at 1\nstep 1\nnan at 2\nabort\n"), ==,
                    "+2+5-3-4");
    g_assert_cmpstr(describe_masked("", "x\ny\n"), ==, "+1+2");
    g_assert_cmpstr(describe_masked("x\ny\n", ""), ==, "-1-2");
}

int
main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/difference/context", test_lists_changes_with_three_lines_around);
    g_test_add_func("/difference/numbers", test_numbers_and_line_ends_are_no_change);
    g_test_add_func("/difference/random", test_random_changes_are_all_listed);
    g_test_add_func("/difference/a-digest-gives-the-kinds-of-line-that-one-side-lacks",
                    test_a_digest_gives_the_kinds_of_line_that_one_side_lacks);
    return g_test_run();
}
