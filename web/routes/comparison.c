#include "web/routes/comparison.h"

#include "classifiers/log/lessons.h"
#include "schema/conclusions/comparisons.h"
#include "schema/facts/digests.h"
#include "schema/facts/tests.h"
#include "web/routes/results.h"

typedef struct {
    FlStore *store;
    gint64 test;
} Source;

/* Threads that compare logs take turns at the store that they share. */
static GMutex turn;

static GBytes *
dup_lines(guint32 digest, gpointer data)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&turn);

    return fl_store_dup_digest_lines(((Source *)data)->store, digest);
}

static GArray *
list_lessons(GStringChunk *strings, gpointer data)
{
    const Source *source = data;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&turn);

    return fl_store_list_lessons(source->store, source->test, strings);
}

static char *
dup_lead(FlStore *store, gint64 failure)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&turn);

    return fl_store_dup_lead(store, failure);
}

gboolean
fl_recall_baseline(gint64 part, gint64 test, FlBaseline *baseline, gpointer store)
{
    FlComparison known = {0};
    gint64 failure = fl_store_find_comparison(store, part, test, &known);

    /* With no baseline there is no line to keep. */
    *baseline = (FlBaseline){known.build, 0, known.digest, known.build != 0 ? failure : 0};
    return failure != 0;
}

GPtrArray *
fl_compare_log(FlStore *store, const FlRules *rules, GBytes *log, const FlLogUse *use, gint64 test,
               FlComparison *comparison, GArray *lessons, GStringChunk *strings)
{
    g_autofree char *lead = comparison->earlier != 0 ? dup_lead(store, comparison->earlier) : NULL;
    FlReading reading = {rules, log,       use->test,    use->status,           use->detail,
                         lead,  dup_lines, list_lessons, &(Source){store, test}};

    return fl_lessons_explain(&reading, comparison, lessons, strings);
}

static FlComparison
find_comparison(FlStore *store, gint64 test, gint64 configuration, gint64 start)
{
    g_autoptr(GArray) builds = fl_list_builds(store, configuration, FALSE);
    g_autoptr(GArray) tests = g_array_new(FALSE, FALSE, sizeof(gint64));
    FlRuns runs = {builds, fl_dup_results, store};
    g_autoptr(GArray) found =
        fl_baseline_find_all(&runs, fl_baseline_find_position(&runs, 0, start),
                             g_array_append_val(tests, test), fl_recall_baseline);
    const FlBaseline *baseline = &g_array_index(found, FlBaseline, 0);

    return (FlComparison){baseline->build, baseline->digest, baseline->earlier};
}

GPtrArray *
fl_compare_unstored_log(FlStore *store, gint64 project, const FlRules *rules, GBytes *log,
                        const FlLogUse *use, gint64 configuration, gint64 start)
{
    gint64 test = use->test != NULL && fl_status_is_test(use->status)
                      ? fl_store_find_test(store, project, use->test)
                      : 0;
    FlComparison comparison = find_comparison(store, test, configuration, start);
    g_autoptr(GArray) lessons = g_array_new(FALSE, FALSE, sizeof(FlLesson));
    g_autoptr(GStringChunk) strings = g_string_chunk_new(256);

    return fl_compare_log(store, rules, log, use, test, &comparison, lessons, strings);
}
