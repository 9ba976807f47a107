#include "daemon/trackers/news.h"

#include "web/text/brief.h"
#include "web/text/investigation.h"

#define SHOWN_TESTS 10

static void
write_disabled(FlPage *page, const json_t *tests)
{
    gsize count = json_array_size(tests);

    for (gsize i = 0; i < MIN(count, SHOWN_TESTS); i++)
        fl_page_write(page, FL_BLOCK_DETAIL, "Turned off or removed: $",
                      json_string_value(json_array_get(tests, i)));
    if (count > SHOWN_TESTS)
        fl_page_write(page, FL_BLOCK_DETAIL, "and # more", (gint64)(count - SHOWN_TESTS));
}

static const char *
get_lead(FlIssueStep step)
{
    if (step == FL_STEP_TELL_FIXED)
        return "**Fixed.** The builds no longer show this cause.";
    if (step == FL_STEP_TELL_DISABLED)
        return "**Disabled.** The tests that showed this cause no longer run, so nothing shows "
               "that "
               "it is gone.";
    return step == FL_STEP_TELL_BACK ? "**Back again.** The builds show this cause once more."
                                     : "**The culprit is known.**";
}

char *
fl_news_dup_comment(const FlIssueSubject *subject, FlIssueStep step, const char *dashboard,
                    gboolean will_close)
{
    g_autoptr(FlPage) page = fl_page_new(FL_PAGE_MARKDOWN);
    g_autoptr(json_t) row = json_deep_copy(subject->row);
    json_t *incident = fl_json_get(row, "incident");
    const json_t *disabled = fl_json_get(incident, "disabled_tests");
    gboolean fixed = step == FL_STEP_TELL_FIXED;

    json_object_del(fl_json_get(row, "triage"), "issue");
    fl_page_write(page, FL_BLOCK_PARAGRAPH, get_lead(step));
    if (fixed && json_array_size(disabled) > 0)
        fl_page_add(page, " Some of its tests no longer run, though.");
    else if (fixed && will_close)
        fl_page_add(page, " If that holds for # day(s) of builds, faultline closes this issue.",
                    (gint64)FL_ISSUE_CLOSING_DAYS);
    fl_brief_write_head(page, dashboard, row);
    fl_brief_write_status(page, row);
    if (fixed || step == FL_STEP_TELL_DISABLED) {
        /* How it began is no news. */
        json_object_del(incident, "ranges");
        json_object_del(incident, "changes");
        json_object_del(incident, "last_good");
        fl_brief_write_ranges(page, incident);
        write_disabled(page, disabled);
    } else {
        fl_brief_write_ranges(page, incident);
        fl_brief_write_suspect(page, row);
        fl_investigation_write_outcome(page, row);
    }
    return g_strdup(fl_page_finish(page));
}
