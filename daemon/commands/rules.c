#include "daemon/cli/command.h"
#include "daemon/cli/output.h"
#include "daemon/config/config.h"
#include "schema/records/error.h"

#include <stdio.h>

static guint
count_own(const FlRules *rules)
{
    guint count = 0;

    for (guint i = 0; i < fl_rules_get_count(rules); i++)
        count += !fl_rules_get_info(rules, i)->built_in;
    return count;
}

static gboolean
list_as_json(const FlRules *rules, GError **error)
{
    g_autoptr(json_t) items = json_array();

    for (guint i = 0; i < fl_rules_get_count(rules); i++) {
        const FlRuleInfo *rule = fl_rules_get_info(rules, i);

        json_array_append_new(items,
                              json_pack("{s:s, s:s, s:s, s:s?, s:s, s:I, s:b}", "id", rule->id,
                                        "title", rule->title, "category", rule->category, "advice",
                                        rule->advice, "file", rule->file, "line",
                                        (json_int_t)rule->line, "built_in", rule->built_in));
    }
    return fl_print_json(items, error);
}

static void
list_as_text(const FlRules *rules)
{
    for (guint i = 0; i < fl_rules_get_count(rules); i++) {
        const FlRuleInfo *rule = fl_rules_get_info(rules, i);

        printf("%-28s %-12s %s", rule->id, rule->category, rule->title);
        if (!rule->built_in)
            printf("  (%s:%u)", rule->file, rule->line);
        putchar('\n');
    }
}

/* The built-in examples run too, since a user's rule can take a line away from a built-in one.
 * That may be what the user wants, so it is only a note. */
static int
test(const FlRules *rules)
{
    gboolean customised = count_own(rules) > 0;
    guint examples = 0;
    guint failed = 0;

    for (guint i = 0; i < fl_rules_get_count(rules); i++) {
        const FlRuleInfo *rule = fl_rules_get_info(rules, i);
        g_autoptr(GPtrArray) failures = g_ptr_array_new_with_free_func(g_free);
        guint count = fl_rules_test(rules, i, failures);
        gboolean excused = customised && rule->built_in;

        for (guint j = 0; j < failures->len; j++)
            printf("%s%s\n", excused ? "note: with your rules, built-in " : "",
                   (const char *)failures->pdata[j]);
        if (count == 0 && !rule->built_in)
            printf("note: %s:%u: %s has no examples\n", rule->file, rule->line, rule->id);
        examples += count;
        failed += excused ? 0 : failures->len;
    }
    printf("%u examples of %u rules: %u failed\n", examples, fl_rules_get_count(rules), failed);
    return failed > 0 ? FL_EXIT_FAILURE : 0;
}

static int
run(int argc, char **argv, GError **error)
{
    gboolean json = FALSE;
    g_autofree char *config = NULL;
    const GOptionEntry entries[] = {
        {"config", 0, 0, G_OPTION_ARG_FILENAME, &config, "Use this configuration's rule files",
         "FILE"},
        {"json", 0, 0, G_OPTION_ARG_NONE, &json, "Print the list as JSON", NULL},
        {NULL},
    };

    if (!fl_command_parse(&fl_command_rules, entries, &argc, &argv, error))
        return FL_EXIT_USAGE;
    if (argc < 2 || !g_strv_contains((const char *[]){"check", "test", "list", NULL}, argv[1])) {
        fl_fail(error, FL_ERROR_USAGE, "say check, test or list");
        return FL_EXIT_USAGE;
    }

    g_autoptr(GError) mistakes = NULL;
    g_autoptr(FlRules) rules = fl_config_load_rules(config, argv + 2, &mistakes);
    if (rules == NULL) {
        /* With nothing in front, so that an editor can jump to each line. */
        g_printerr("%s\n", mistakes->message);
        return FL_EXIT_FAILURE;
    }
    if (g_str_equal(argv[1], "test"))
        return test(rules);
    if (g_str_equal(argv[1], "check"))
        printf("No mistakes: %u rules, %u of them yours\n", fl_rules_get_count(rules),
               count_own(rules));
    else if (json)
        return list_as_json(rules, error) ? 0 : FL_EXIT_FAILURE;
    else
        list_as_text(rules);
    return 0;
}

const FlCommand fl_command_rules = {
    .name = "rules",
    .arguments = "check|test|list [FILE...]",
    .summary = "Check rule files, run their examples, or list the rules",
    .examples = "  faultline rules check our-rules.yaml\n"
                "  faultline rules test --config faultline.yaml\n"
                "  faultline rules list\n",
    .run = run,
};
