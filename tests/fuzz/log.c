#include "classifiers/log/cases.h"
#include "classifiers/log/digest.h"
#include "classifiers/log/explain.h"
#include "classifiers/log/lines.h"
#include "classifiers/log/needle.h"
#include "classifiers/warnings/identity.h"
#include "schema/records/warnings.h"
#include "tests/fuzz/fuzz.h"

static void
check_text(const char *text)
{
    g_assert_true(text == NULL || g_utf8_validate(text, -1, NULL));
}

static void
check_search(GBytes *log)
{
    g_autoptr(FlWords) words = fl_words_of_bytes(log);
    g_autoptr(FlNeedle) name = fl_needle_new("Grid::refine");

    check_text(words->text->str);
    g_assert_true(fl_words_is_empty(words) == (fl_words_find(words, words) == 0));
    fl_needle_find(name, log);
    fl_terms_free(fl_terms_new(log, NULL));
}

static void
check_warning(const char *stored, guint line, gpointer data)
{
    g_autofree char *text = fl_warning_dup_text(stored, line);
    g_autoptr(FlFinding) finding = fl_warning_dup_finding(text, NULL, NULL);

    check_text(text);
    if (finding == NULL)
        return;
    check_text(finding->fingerprint);
    check_text(finding->title);
    check_text(finding->text);
}

static void
check_warnings(const uint8_t *data, size_t size, gboolean of_configure)
{
    g_autofree char *text = g_strndup((const char *)data, size);
    g_autoptr(FlWarnings) warnings = fl_warnings_new(of_configure);

    fl_warnings_read(warnings, text);
    check_text(warnings->compiled->str);
    fl_warnings_foreach(warnings->text->str, check_warning, NULL);
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static FlRules *rules;
    g_autoptr(GBytes) log = g_bytes_new_static(data, size);
    FlStatus status =
        FL_STATUS_NOT_RUN + size % (FL_STATUS_CONFIGURE_ERROR - FL_STATUS_NOT_RUN + 1);

    if (rules == NULL)
        rules = fl_rules_new(NULL, NULL);

    g_autoptr(GPtrArray) findings = fl_explain(rules, log, size % 2 != 0 ? "test" : NULL, status);
    g_autofree char *readable = fl_log_dup_readable(log);
    g_assert_cmpuint(findings->len, >, 0);
    check_text(readable);
    check_search(log);
    check_warnings(data, size, FALSE);
    check_warnings(data, size, TRUE);
    for (guint i = 0; i < findings->len; i++) {
        const FlFinding *finding = findings->pdata[i];

        g_assert_true((finding->line > 0) == (finding->text != NULL));
        check_text(finding->fingerprint);
        check_text(finding->title);
        check_text(finding->text);
        check_text(finding->test_case);
        check_text(finding->target);
        for (guint j = 0; j < finding->frames->len; j++)
            check_text(((const FlFrame *)finding->frames->pdata[j])->function);
    }

    g_autoptr(FlDigest) digest = fl_digest_new(log);

    check_text(digest->cases);
    fl_cases_get_status(digest->cases, "Grid.Refines");
    return 0;
}
