#include "tests/bench/slowdowns/causes.h"

#include "classifiers/slowdowns/together.h"
#include "classifiers/slowdowns/votes.h"

typedef struct {
    FlSignature signature;
    GArray *outlines;
    FlLines range;
    GArray *rises;          /* of FlRise */
    guint32 configurations; /* a bit for each */
} SlowTest;

static void
narrow(FlLines *range, FlLines other)
{
    *range = (FlLines){MAX(range->good, other.good), MIN(range->bad ?: other.bad, other.bad)};
}

/* That of one witness, whose builds are COMMITS_A_NIGHT apart. */
static FlLines
get_range(const FlPooledRise *pooled)
{
    FlLines range = {pooled->rise.good_line, pooled->rise.first_line};

    while (pooled->good_line != 0 && range.good > pooled->good_line)
        range.good -= COMMITS_A_NIGHT;
    while (range.bad < pooled->slow_line)
        range.bad += COMMITS_A_NIGHT;
    return range;
}

/* Of the first builds that have the commit at LINE. */
static gint64
get_start(gint64 line)
{
    return (line + COMMITS_A_NIGHT - 1) / COMMITS_A_NIGHT * DAY;
}

static GArray *
draw_outlines(const SlowTest *test, const GArray *rises)
{
    GString *commits = g_string_new(NULL);
    GString *names = g_string_new(NULL);

    for (gint64 line = test->range.good + 1; line <= test->range.bad; line++)
        g_string_append_printf(commits, "%0*d", FL_OUTLINE_HASH, (int)line);
    for (guint i = 0; i < CONFIGURATIONS; i++) {
        if ((test->configurations >> i & 1U) != 0)
            g_string_append_printf(names, "%s%02u", names->len > 0 ? "\n" : "", i);
    }

    FlLines likeliest = fl_votes_find_likeliest(rises);
    FlIncidentOutline outline = {.onset = get_start(test->range.bad),
                                 .good = get_start(test->range.good),
                                 .commits = g_string_free(commits, FALSE),
                                 .configurations = g_string_free(names, FALSE),
                                 .likely_good = likeliest.good,
                                 .likely_bad = likeliest.bad};

    return g_array_append_val(fl_outlines_new(), outline);
}

static SlowTest *
get_leader(SlowTest *tests, const FlCompanion *companion)
{
    return &tests[(companion->leader ?: companion->signature)->id];
}

void
causes_find_ranges(const GArray *believed, FlLines *ranges)
{
    g_autofree SlowTest *tests = g_new0(SlowTest, TESTS + 1);
    g_autoptr(GArray) companions = g_array_new(FALSE, FALSE, sizeof(FlCompanion));

    for (guint i = 0; i < believed->len; i++) {
        const FlPooledRise *pooled = &g_array_index(believed, FlPooledRise, i);
        SlowTest *test = &tests[pooled->rise.test];

        if (pooled->episode != 1)
            continue;
        narrow(&test->range, get_range(pooled));
        test->configurations |= 1U << pooled->configuration;
        test->rises = test->rises ?: g_array_new(FALSE, FALSE, sizeof(FlRise));
        g_array_append_val(test->rises, pooled->rise);
    }
    for (gint64 i = 0; i <= TESTS; i++) {
        g_autoptr(GArray) rises = tests[i].rises;

        ranges[i] = tests[i].range;
        if (tests[i].range.bad <= tests[i].range.good)
            continue;
        tests[i].signature = (FlSignature){.id = i, .fingerprint = g_strdup_printf("%d", (int)i)};
        tests[i].outlines = draw_outlines(&tests[i], rises);
        g_array_append_vals(companions, &(FlCompanion){&tests[i].signature, tests[i].outlines}, 1);
    }
    fl_together_find(companions);
    for (guint i = 0; i < companions->len; i++) {
        const FlCompanion *own = &g_array_index(companions, FlCompanion, i);

        narrow(&get_leader(tests, own)->range, tests[own->signature->id].range);
    }
    for (guint i = 0; i < companions->len; i++) {
        const FlCompanion *own = &g_array_index(companions, FlCompanion, i);

        ranges[own->signature->id] = get_leader(tests, own)->range;
        g_array_unref(tests[own->signature->id].outlines);
        g_free(own->signature->fingerprint);
    }
}
