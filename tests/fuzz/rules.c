/* The YAML that people write: one text as a rule file and as the configuration. */
#include "tests/fuzz/fuzz.h"

#include <sys/mman.h>
#include <unistd.h>

#include "classifiers/log/rules-private.h"
#include "daemon/config/config.h"

/* Making a set reads every built-in rule, which takes as long as many inputs. */
#define INPUTS_FOR_EACH_SET 64

/* The prefilter must select every line that the pattern matches. */
static void
check_literals(FlPattern *pattern, GStrv lines)
{
    g_autoptr(FlPrefilter) prefilter = fl_prefilter_new();
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(GString) text = g_string_new(NULL);

    if (!fl_prefilter_add(prefilter, pattern->source, 0))
        return;
    for (GStrv line = lines; *line != NULL; line++) {
        if (!g_str_is_ascii(*line) || !fl_pattern_match(pattern, *line, NULL))
            continue;
        fl_prefilter_select(prefilter, g_string_assign(text, *line), ids);
        g_assert_cmpuint(ids->len, ==, 1);
    }
}

static void
read_each_rule(const FlYamlNode *list, const char *text)
{
    g_auto(GStrv) lines = g_strsplit_set(text, "\n", 100);

    for (guint i = 0; i < fl_yaml_count(list); i++) {
        FlRule *rule = fl_rule_new(fl_yaml_get_item(list, i), FALSE);

        for (guint j = 0; rule != NULL && rule->enabled && j < rule->match->len; j++)
            check_literals(rule->match->pdata[j], lines);
        g_clear_pointer(&rule, fl_rule_free);
    }
}

static void
read_as_set(const char *text)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func((GDestroyNotify)fl_note_free);
    g_autoptr(GPtrArray) failures = g_ptr_array_new_with_free_func(g_free);

    g_ptr_array_add(files, fl_note_new("fuzz.yaml", text));

    g_autoptr(FlRules) rules = fl_rules_new(files, NULL);
    for (guint i = 0;
         rules != NULL && i < fl_rules_get_count(rules) && !fl_rules_get_info(rules, i)->built_in;
         i++)
        fl_rules_test(rules, i, failures);
}

/* TRUE if, as a configuration, it could have this machine's files or variables read. */
static gboolean
reaches_outside(const FlYamlNode *node)
{
    for (guint i = 0; node != NULL && node->items != NULL && i < node->items->len; i++) {
        const char *key = node->keys != NULL ? ((FlYamlNode *)node->keys->pdata[i])->text : "";

        if (g_str_has_suffix(key, "_file") || g_str_has_suffix(key, "_env") ||
            reaches_outside(node->items->pdata[i]))
            return TRUE;
    }
    return FALSE;
}

static void
read_as_configuration(const char *text)
{
    int descriptor = memfd_create("configuration", MFD_CLOEXEC);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", descriptor);
    g_autoptr(GError) error = NULL;

    g_assert_true(write(descriptor, text, strlen(text)) == (gssize)strlen(text));

    g_autoptr(FlConfig) config = fl_config_new(path, &error);
    g_assert_true((config == NULL) != (error == NULL));
    close(descriptor);
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_strndup(size > 0 ? (const char *)data : "", size);
    g_autoptr(FlYaml) yaml = fl_yaml_new("fuzz.yaml", text, -1, NULL);
    const FlYamlNode *root = yaml != NULL ? fl_yaml_get_root(yaml) : NULL;
    const FlYamlNode *rules = fl_yaml_get(root, "rules");

    if (rules != NULL)
        read_each_rule(rules, text);
    else if (root != NULL && !reaches_outside(root))
        read_as_configuration(text);
    if (root != NULL && g_str_hash(text) % INPUTS_FOR_EACH_SET == 0)
        read_as_set(text);
    return 0;
}
