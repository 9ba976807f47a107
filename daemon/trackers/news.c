#include "daemon/trackers/news.h"

#include "web/routes/rows.h"
#include "web/text/brief.h"
#include "web/text/investigation.h"

#define SHOWN_TESTS 10
#define SHOWN_COMPANIONS 5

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

static void
write_lead(FlPage *page, const FlIssueNews *news)
{
    const char *what = news->companions->len > 0 ? "these causes" : "this cause";

    if (news->step == FL_STEP_TELL_FIXED)
        fl_page_write(page, FL_BLOCK_PARAGRAPH, "**Fixed.** The builds no longer show ~.", what);
    else if (news->step == FL_STEP_TELL_DISABLED)
        fl_page_write(
            page, FL_BLOCK_PARAGRAPH,
            "**Disabled.** The tests that showed ~ no longer run, so nothing shows a fix.", what);
    else if (news->step == FL_STEP_TELL_BACK)
        fl_page_write(page, FL_BLOCK_PARAGRAPH, "**Back again.** The builds show ~ once more.",
                      what);
    else
        fl_page_write(page, FL_BLOCK_PARAGRAPH, "**The culprit is known.**");
}

/* What follows from a fix. */
static void
add_outlook(FlPage *page, const FlIssueNews *news)
{
    const json_t *incident = fl_json_get(news->subject->row, "incident");
    gint64 open = fl_issue_count_open_fellows(&news->subject->cause);

    if (json_array_size(fl_json_get(incident, "disabled_tests")) > 0)
        fl_page_add(page, " Some of the tests no longer run, though.");
    else if (open == 0 && news->will_close)
        fl_page_add(page, " If that holds for # day(s) of builds, faultline closes this issue.",
                    (gint64)FL_ISSUE_CLOSING_DAYS);
    if (open > 0)
        fl_page_add(page, " That leaves # cause(s) of this issue unfixed.", open);
}

/* Takes ROW over. */
static void
write_cause(FlPage *page, const FlIssueNews *news, json_t *row)
{
    json_t *incident = fl_json_get(row, "incident");

    json_object_del(fl_json_get(row, "triage"), "issue");
    fl_brief_write_head(page, news->dashboard, row);
    fl_brief_write_status(page, row);
    if (news->step == FL_STEP_TELL_FIXED || news->step == FL_STEP_TELL_DISABLED) {
        /* How it began is no news. */
        json_object_del(incident, "ranges");
        json_object_del(incident, "changes");
        json_object_del(incident, "last_good");
        fl_brief_write_ranges(page, incident);
        write_disabled(page, fl_json_get(incident, "disabled_tests"));
    } else {
        fl_brief_write_ranges(page, incident);
        fl_brief_write_suspect(page, row);
        fl_investigation_write_outcome(page, row);
    }
    json_decref(row);
}

char *
fl_news_dup_comment(FlStore *store, const FlIssueNews *news)
{
    g_autoptr(FlPage) page = fl_page_new(FL_PAGE_MARKDOWN);
    guint count = news->companions->len;

    write_lead(page, news);
    if (news->step == FL_STEP_TELL_FIXED)
        add_outlook(page, news);
    write_cause(page, news, json_deep_copy(news->subject->row));
    for (guint i = 0; i < MIN(count, SHOWN_COMPANIONS); i++) {
        const FlIssueFellow *fellow = news->companions->pdata[i];
        json_t *row = fl_dup_cause_row(store, fellow->issue->cause);

        if (row != NULL)
            write_cause(page, news, row);
    }
    if (count > SHOWN_COMPANIONS)
        fl_page_write(page, FL_BLOCK_ITEM, "and # more cause(s)", (gint64)count - SHOWN_COMPANIONS);
    return g_strdup(fl_page_finish(page));
}
