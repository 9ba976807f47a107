#include "classifiers/log/rules.h"
#include "tests/fuzz/fuzz.h"

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func((GDestroyNotify)fl_note_free);
    g_autoptr(GPtrArray) failures = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *text = g_utf8_make_valid(size > 0 ? (const char *)data : "", (gssize)size);

    g_ptr_array_add(files, fl_note_new("fuzz.yaml", text));

    g_autoptr(FlRules) rules = fl_rules_new(files, NULL);
    for (guint i = 0;
         rules != NULL && i < fl_rules_get_count(rules) && !fl_rules_get_info(rules, i)->built_in;
         i++)
        fl_rules_test(rules, i, failures);
    return 0;
}
