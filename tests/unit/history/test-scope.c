#include "classifiers/history/scope.h"

#include <string.h>

/* PLACES are words such as "!name@site@host", where "!" marks a failure. */
static void
check_scope(const char *places, const char *expected)
{
    g_auto(GStrv) words = g_strsplit(places, " ", -1);
    g_autoptr(GArray) list = g_array_new(FALSE, FALSE, sizeof(FlPlace));

    for (char **word = words; *word != NULL; word++) {
        gboolean failed = **word == '!';
        g_auto(GStrv) parts = g_strsplit(*word + failed, "@", 3);
        FlPlace place = {parts[1] != NULL ? g_intern_string(parts[1]) : "",
                         g_intern_string(parts[0]),
                         parts[1] != NULL ? g_intern_string(parts[2]) : NULL, failed};

        g_array_append_val(list, place);
    }

    g_autoptr(json_t) scope = fl_scope_describe((FlPlace *)list->data, list->len);

    g_assert_cmpstr(json_string_value(json_object_get(scope, "text")), ==, expected);
}

static void
test_fewest_words_separate(void)
{
    check_scope("!gnu-cuda-debug !clang-CUDA-debug gnu-cuda-opt gnu-serial-debug",
                "only cuda + debug; 0 of 2 others");
    check_scope("!p-gcc-12-opt !p-gcc-12-dbg p-gcc-13-opt p-clang-12-opt",
                "only gcc-12; 0 of 2 others");
    check_scope("!gnu@granite !clang@granite gnu@basalt", "only on granite; 0 of 1 other");
    check_scope("!gnu-opt gnu-opt-mpi gnu-debug", "only opt without mpi; 0 of 2 others");
    check_scope("!a !b b !c", "all 3 configurations");
}

static void
test_nothing_is_said_when_no_phrase_fits(void)
{
    check_scope("!gnu-debug !clang-opt gnu-opt clang-debug", NULL);
    check_scope("!alone", NULL);
    check_scope("a b", NULL);
}

static void
test_one_node_is_named(void)
{
    check_scope("!a@@n166 a@@n1 !b@@n166 b@@n2", "only on node n166; 0 of 2 others");
    /* One failure was bound to be on some node. */
    check_scope("!a@@n166 a@@n1", NULL);
    /* A configuration that has only ever run on one node says nothing of nodes. */
    check_scope("!cuda@@n1 !cuda@@n1 serial@@n2", "only cuda; 0 of 1 other");
}

static void
check_timeout(const double *seconds, guint count, const char *expected)
{
    g_autoptr(json_t) timeout = fl_scope_describe_timeout(seconds, count, 600.04);

    g_assert_cmpstr(json_string_value(json_object_get(timeout, "text")), ==, expected);
}

static void
test_timeouts_are_told_apart(void)
{
    check_timeout((double[]){8, 8.4, 30, 7.9}, 4, "used to take 8 s, far below the limit of 600 s");
    check_timeout((double[]){300, 380, 470, 590}, 4,
                  "crept up from 300 s to 590 s before it met the limit of 600 s");
    check_timeout((double[]){570, 590, 580}, 3,
                  "always took about 580 s, close to the limit of 600 s");
    check_timeout(NULL, 0, NULL);
}

int
main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/scope/words", test_fewest_words_separate);
    g_test_add_func("/scope/nothing", test_nothing_is_said_when_no_phrase_fits);
    g_test_add_func("/scope/node", test_one_node_is_named);
    g_test_add_func("/scope/timeout", test_timeouts_are_told_apart);
    return g_test_run();
}
