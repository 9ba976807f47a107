#include "classifiers/yaml.h"
#include "schema/records/error.h"

static void
test_reads_a_file_as_saved_on_windows(void)
{
    g_autoptr(FlYaml) yaml = fl_yaml_new(
        "a.yaml", "\xEF\xBB\xBFon: YES\r\nnames: one\r\nport: 80\r\nempty:\r\n", -1, NULL);
    const FlYamlNode *root = fl_yaml_get_root(yaml);
    g_auto(GStrv) names = fl_yaml_dup_strings(fl_yaml_get(root, "names"));

    g_assert_true(fl_yaml_as_boolean(fl_yaml_get(root, "on"), FALSE));
    g_assert_cmpstrv(names, ((const char *[]){"one", NULL}));
    g_assert_cmpint(fl_yaml_as_integer(fl_yaml_get(root, "port"), 1, 99, 0), ==, 80);
    g_assert_cmpuint(fl_yaml_get(root, "port")->line, ==, 3);
    g_assert_null(fl_yaml_get(root, "empty"));
    g_assert_true(fl_yaml_check(yaml, NULL));
}

static void
test_reports_every_mistake_in_line_order(void)
{
    g_autoptr(FlYaml) yaml = fl_yaml_new("a.yaml", "port: many\nprot: 1\nport: 2\n", -1, NULL);
    g_autoptr(GError) error = NULL;

    fl_yaml_expect_map(fl_yaml_get_root(yaml), (const char *[]){"port", NULL});
    fl_yaml_as_integer(fl_yaml_get(fl_yaml_get_root(yaml), "port"), 1, 99, 0);
    g_assert_false(fl_yaml_check(yaml, &error));
    g_assert_cmpstr(error->message, ==,
                    "a.yaml:1: 'many' is not a whole number from 1 to 99\n"
                    "a.yaml:2: unknown key 'prot'; the keys here are port\n"
                    "a.yaml:3: 'port' was already given on line 1");
}

static void
check_refused(const char *text, FlError code)
{
    g_autoptr(GError) error = NULL;

    g_assert_null(fl_yaml_new("a.yaml", text, -1, &error));
    g_assert_error(error, FL_ERROR, (int)code);
    g_assert_true(g_str_has_prefix(error->message, "a.yaml:"));
}

static void
test_refuses_what_is_past_a_limit(void)
{
    g_autofree char *deep = g_strnfill(1000, '[');
    g_autofree char *large = g_strnfill(FL_YAML_MAX_BYTES + 1, 'a');
    g_autoptr(GString) doubling = g_string_new("a0: &a0 [x, x]\n");

    for (int i = 1; i < 40; i++)
        g_string_append_printf(doubling, "a%d: &a%d [*a%d, *a%d]\n", i, i, i - 1, i - 1);
    check_refused(deep, FL_ERROR_LIMIT);
    check_refused(large, FL_ERROR_LIMIT);
    check_refused(doubling->str, FL_ERROR_LIMIT);
    check_refused("a: &loop [*loop]", FL_ERROR_INVALID);
    check_refused("a: 1\nb: \xFF", FL_ERROR_INVALID);
}

int
main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/yaml/reads-a-file-as-saved-on-windows",
                    test_reads_a_file_as_saved_on_windows);
    g_test_add_func("/yaml/reports-every-mistake-in-line-order",
                    test_reports_every_mistake_in_line_order);
    g_test_add_func("/yaml/refuses-what-is-past-a-limit", test_refuses_what_is_past_a_limit);
    return g_test_run();
}
