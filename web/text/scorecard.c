#include "web/text/scorecard.h"

#include "web/text/brief.h"

#define MINUTE ((gint64)60)
#define HOUR (60 * MINUTE)
#define DAY (24 * HOUR)

/* It has to fit in a mail. */
#define SHOWN_GROUPS 20

#define count_of fl_json_get_integer

static void
add_duration(FlPage *page, gint64 seconds)
{
    if (seconds < HOUR / 2)
        fl_page_add(page, "under an hour");
    else if (seconds < DAY - HOUR / 2)
        fl_page_add(page, "# hour(s)", (seconds + HOUR / 2) / HOUR);
    else
        fl_page_add(page, "# day(s)", (seconds + DAY / 2) / DAY);
}

static void
write_balance(FlPage *page, const json_t *scorecard)
{
    static const char *const endings[][2] = {{"perhaps_fixed", ", # perhaps fixed"},
                                             {"disabled", ", # disabled"},
                                             {"stale", ", # no longer reported"}};
    const json_t *totals = fl_json_get(scorecard, "totals");

    fl_page_write(page, FL_BLOCK_PARAGRAPH, "# cause(s) open, against # on @",
                  count_of(totals, "open"), count_of(totals, "open_before"),
                  count_of(scorecard, "since"));
    if (count_of(scorecard, "since") == count_of(scorecard, "first_build"))
        fl_page_add(page, ", when the records begin");
    fl_page_add(page, ". Since then: # began or came back, # fixed", count_of(totals, "began"),
                count_of(totals, "fixed"));
    for (gsize i = 0; i < G_N_ELEMENTS(endings); i++) {
        if (count_of(totals, endings[i][0]) > 0)
            fl_page_add(page, endings[i][1], count_of(totals, endings[i][0]));
    }
    fl_page_add(page, ".");
    if (count_of(scorecard, "launcher_faults") > 0)
        fl_page_add(page, " This leaves out # fault(s) of the launcher.",
                    count_of(scorecard, "launcher_faults"));
}

static void
write_trend(FlPage *page, const json_t *trend)
{
    gsize count = json_array_size(trend);
    g_autofree gint64 *open = g_new(gint64, count);
    gint64 most = 0;

    for (gsize i = 0; i < count; i++) {
        open[i] = count_of(json_array_get(trend, i), "open");
        most = MAX(most, open[i]);
    }
    if (count < 2 || most == 0)
        return;
    fl_page_write(page, FL_BLOCK_PARAGRAPH, "Open causes from @ to @, on a scale from 0 to #: ",
                  count_of(json_array_get(trend, 0), "time"),
                  count_of(json_array_get(trend, count - 1), "time"), most);
    fl_page_add_plot(page, open, count, most);
}

static void
write_time_to_fix(FlPage *page, const json_t *totals, const json_t *durations)
{
    gint64 timed = count_of(totals, "timed_fixes");
    const json_t *row = NULL;
    gsize i = 0;

    fl_page_write(page, FL_BLOCK_HEADING, "Time to fix");
    if (fl_json_get(totals, "median_fix") == NULL) {
        fl_page_write(page, FL_BLOCK_PARAGRAPH, "Too few fixes for a median: # timed.", timed);
    } else {
        fl_page_write(page, FL_BLOCK_PARAGRAPH, "The median of # fixes is ", timed);
        add_duration(page, count_of(totals, "median_fix"));
        fl_page_add(page,
                    ", from the first failing build to the first passing one. Open causes are not "
                    "in it, and # of the # have already taken longer.",
                    count_of(totals, "open_longer"), count_of(totals, "open"));
    }
    if (count_of(totals, "fixed") > timed)
        fl_page_add(page, " # more could not be timed, for want of a good build before them.",
                    count_of(totals, "fixed") - timed);
    if (timed + count_of(totals, "open") == 0)
        return;
    fl_page_begin_table(page, (const char *[]){"Time", "Fixed", "Still open", NULL});
    json_array_foreach (durations, i, row)
        fl_page_write(page, FL_BLOCK_ROW, "~|#|#", fl_json_get_string(row, "label"),
                      count_of(row, "fixed"), count_of(row, "open"));
}

/* Ends the paragraph that introduces LIST, of which SHOWN items follow. */
static void
add_omission(FlPage *page, const json_t *list, gsize shown)
{
    if (count_of(list, "total") > (gint64)shown)
        fl_page_add(page, " These are the first # of #.", (gint64)shown, count_of(list, "total"));
}

static void
write_group(FlPage *page, const json_t *group)
{
    const char *name = fl_json_get_string(group, "name");

    fl_page_write(page, FL_BLOCK_ROW, name != NULL ? "$" : "None", name);
    fl_page_add(page, "|#|#|#|#|", count_of(group, "open"), count_of(group, "began"),
                count_of(group, "fixed"), count_of(group, "disabled"));
    if (fl_json_get(group, "oldest") != NULL)
        add_duration(page, count_of(group, "oldest"));
    fl_page_add(page, "|");
    if (fl_json_get(group, "median_fix") != NULL)
        add_duration(page, count_of(group, "median_fix"));
    else if (count_of(group, "fixed") > 0)
        fl_page_add(page, "too few");
}

static void
write_groups(FlPage *page, const json_t *list, const char *heading, const char *column,
             const char *remark)
{
    const json_t *items = fl_json_get(list, "items");
    gsize shown = MIN(json_array_size(items), SHOWN_GROUPS);

    if (shown == 0 || (shown == 1 && fl_json_get(json_array_get(items, 0), "name") == NULL))
        return;
    fl_page_write(page, FL_BLOCK_HEADING, "~", heading);
    fl_page_write(page, FL_BLOCK_PARAGRAPH, "~", remark);
    add_omission(page, list, shown);
    fl_page_begin_table(page, (const char *[]){column, "Open", "Began", "Fixed", "Disabled",
                                               "Oldest open", "Median fix", NULL});
    for (gsize i = 0; i < shown; i++)
        write_group(page, json_array_get(items, i));
}

/* Begins a row with the cause of ITEM and its owner. */
static void
write_cause(FlPage *page, const char *dashboard, const json_t *item)
{
    const json_t *cause = fl_json_get(item, "cause");
    const char *owner = fl_json_get_string(fl_json_get(cause, "triage"), "owner");
    g_autofree char *link = fl_brief_dup_link(dashboard, cause);

    fl_page_write(page, FL_BLOCK_ROW, owner != NULL ? "&: $|$|" : "&: $||",
                  fl_json_get_string(cause, "id"), link, fl_json_get_string(cause, "title"), owner);
}

static void
write_flaky(FlPage *page, const char *dashboard, const json_t *list)
{
    const json_t *items = fl_json_get(list, "items");
    const json_t *item = NULL;
    gsize i = 0;

    if (json_array_size(items) == 0)
        return;
    fl_page_write(page, FL_BLOCK_HEADING, "Flakiest causes");
    fl_page_write(
        page, FL_BLOCK_PARAGRAPH,
        count_of(list, "requests") == 0
            ? "No pull request had a build in this period, so what these cost is not known."
            : "# pull request(s) had a build in this period. A cause blocked one if it "
              "failed any of its builds, even if the gate then excused it.",
        count_of(list, "requests"));
    add_omission(page, list, json_array_size(items));
    fl_page_begin_table(page, (const char *[]){"Cause", "Owner", "State", "Requests blocked",
                                               "Their builds", NULL});
    json_array_foreach (items, i, item) {
        write_cause(page, dashboard, item);
        fl_page_add(page, "~|#|#", fl_json_get_string(fl_json_get(item, "cause"), "state"),
                    count_of(item, "requests"), count_of(item, "builds"));
    }
}

static void
write_disabled(FlPage *page, const char *dashboard, const json_t *list)
{
    const json_t *items = fl_json_get(list, "items");
    const json_t *item = NULL;
    gsize i = 0;

    if (json_array_size(items) == 0)
        return;
    fl_page_write(page, FL_BLOCK_HEADING, "Tests that are still off");
    fl_page_write(page, FL_BLOCK_PARAGRAPH,
                  "They were turned off or removed while they failed, in this period or before. "
                  "After a week with no issue they count as forgotten.");
    add_omission(page, list, json_array_size(items));
    fl_page_begin_table(page, (const char *[]){"Cause", "Owner", "Tests", "Off since", NULL});
    json_array_foreach (items, i, item) {
        write_cause(page, dashboard, item);
        fl_page_add(page, count_of(item, "test_count") > 1 ? "$ and # more|" : "$|",
                    json_string_value(json_array_get(fl_json_get(item, "tests"), 0)),
                    count_of(item, "test_count") - 1);
        fl_page_add(page, count_of(item, "since") != 0 ? "@" : "not known",
                    count_of(item, "since"));
        if (fl_json_get_boolean(item, "forgotten"))
            fl_page_add(page, ", forgotten");
    }
}

static void
add_cost(FlPage *page, const json_t *object)
{
    gint64 seconds =
        (gint64)(json_number_value(json_object_get(object, "seconds_per_night")) + 0.5);

    if (seconds < 2 * MINUTE)
        fl_page_add(page, "# s", seconds);
    else if (seconds < 2 * HOUR)
        fl_page_add(page, "# min", (seconds + MINUTE / 2) / MINUTE);
    else
        fl_page_add(page, "# h", (seconds + HOUR / 2) / HOUR);
}

static void
write_slowdowns(FlPage *page, const char *dashboard, const json_t *list)
{
    const json_t *items = fl_json_get(list, "items");
    const json_t *item = NULL;
    gsize i = 0;

    if (json_array_size(items) == 0)
        return;
    fl_page_write(page, FL_BLOCK_HEADING, "Slowdowns");
    fl_page_write(page, FL_BLOCK_PARAGRAPH, "Those that are active cost about ");
    add_cost(page, list);
    fl_page_add(page, " of machine time each night, over all configurations.");
    add_omission(page, list, json_array_size(items));
    fl_page_begin_table(page, (const char *[]){"Cause", "Owner", "Since", "Cost a night", NULL});
    json_array_foreach (items, i, item) {
        write_cause(page, dashboard, item);
        fl_page_add(page, "@|", count_of(fl_json_get(item, "cause"), "onset"));
        if (fl_json_get(item, "limit_share") != NULL)
            fl_page_add(page, "near its limit");
        else
            add_cost(page, item);
    }
}

void
fl_scorecard_write(FlPage *page, const char *dashboard, const json_t *scorecard)
{
    if (fl_json_get(scorecard, "first_build") == NULL)
        return;
    fl_page_write(page, FL_BLOCK_HEADING, "Health");
    write_balance(page, scorecard);
    write_trend(page, fl_json_get(scorecard, "trend"));
    write_time_to_fix(page, fl_json_get(scorecard, "totals"), fl_json_get(scorecard, "durations"));
    write_groups(page, fl_json_get(scorecard, "packages"), "By package", "Package",
                 "A cause that reaches several packages counts in each.");
    write_groups(page, fl_json_get(scorecard, "owners"), "By owner", "Owner",
                 "A cause counts for whoever owns it today.");
    write_flaky(page, dashboard, fl_json_get(scorecard, "flaky"));
    write_disabled(page, dashboard, fl_json_get(scorecard, "disabled"));
    write_slowdowns(page, dashboard, fl_json_get(scorecard, "slowdowns"));
}
