#include "classifiers/branches/lineage.h"

#include "classifiers/history/order.h"

/* A topic's base is looked for among so many builds before it. */
#define BASE_REACH 1000

static FlBuildEntry *
entry_at(GArray *builds, guint position)
{
    return &g_array_index(builds, FlBuildEntry, position);
}

static int
compare(gint64 a, gint64 b)
{
    return (a > b) - (a < b);
}

static int
compare_ranks(gconstpointer left, gconstpointer right)
{
    const FlBuildEntry *a = left;
    const FlBuildEntry *b = right;

    if (a->rank.line != b->rank.line)
        return compare(a->rank.line, b->rank.line);
    if (a->rank.generation != b->rank.generation)
        return compare(a->rank.generation, b->rank.generation);
    return compare(a->others, b->others);
}

/* A build with a wrong clock has the time of its arrival for a start. That can be too late, so it
 * goes before every build that arrived after it. Ids rise with arrival. */
static void
move_misdated(GArray *builds)
{
    for (guint i = 0; i < builds->len; i++) {
        FlBuildEntry entry = *entry_at(builds, i);
        guint to = 0;

        if (!entry.misdated)
            continue;
        while (to < i && entry_at(builds, to)->id < entry.id)
            to++;
        if (to < i)
            g_array_insert_val(g_array_remove_index(builds, i), to, entry);
    }
}

GArray *
fl_lineage_sort(GArray *builds)
{
    FlBuildEntry newest = {0};

    move_misdated(builds);
    /* What a build does not tell is taken to be the newest code that had been built by then. */
    for (guint i = 0; i < builds->len; i++) {
        FlBuildEntry *entry = entry_at(builds, i);

        if (entry->rank.line == 0)
            entry->rank = (FlRank){newest.rank.line, newest.rank.generation};
        entry->others = entry->others ?: newest.others;
        if (entry->on_branch && compare_ranks(entry, &newest) > 0)
            newest = *entry;
    }
    g_array_sort(builds, compare_ranks); /* which keeps equals in their order */
    return builds;
}

/* For each of TIMES, whether it is in the longest run of them that never goes back. */
static gboolean *
dup_steady(gint64 *const *times, guint count)
{
    g_autofree guint *ends = g_new(guint, count + 1); /* of the best run of each length */
    g_autofree guint *before = g_new(guint, count + 1);
    gboolean *steady = g_new0(gboolean, count + 1);
    guint longest = 0;

    for (guint i = 0; i < count; i++) {
        guint low = longest > 0 && *times[ends[longest - 1]] <= *times[i] ? longest : 0;

        for (guint high = longest; low < high;) {
            guint middle = (low + high) / 2;

            if (*times[ends[middle]] <= *times[i])
                low = middle + 1;
            else
                high = middle;
        }
        before[i] = low > 0 ? ends[low - 1] : count;
        ends[low] = i;
        longest = MAX(longest, low + 1);
    }
    for (guint i = longest > 0 ? ends[longest - 1] : count; i < count; i = before[i])
        steady[i] = TRUE;
    return steady;
}

/* A rerun of an old revision, a topic's build and one with a wrong clock are out of step with their
 * neighbours. Each gets the nearest time that lies between those. */
static void
align(GPtrArray *list)
{
    gint64 *const *times = (gint64 *const *)list->pdata;
    g_autofree gboolean *steady = dup_steady(times, list->len);

    for (guint i = 0, next = 0; i < list->len; i++) {
        while (next < list->len && (next < i || !steady[next]))
            next++;
        if (steady[i])
            continue;
        if (next < list->len)
            *times[i] = MIN(*times[i], *times[next] - (next - i));
        if (i > 0)
            *times[i] = MAX(*times[i], *times[i - 1] + 1);
    }
}

gboolean
fl_lineage_goes_on(const GArray *builds, guint from)
{
    gint64 latest = 0;

    for (guint i = 0; i < builds->len; i++) {
        const FlBuildEntry *build = &g_array_index(builds, FlBuildEntry, i);

        if (i + 1 >= from && (build->rank.side || build->start < latest))
            return FALSE;
        latest = MAX(latest, build->start);
    }
    return TRUE;
}

static FlNode *
find_node(const FlBuild *build, const char *repo, FlGraph *graph)
{
    const FlBuildRevision *revision = graph != NULL ? fl_order_get_revision(build, repo) : NULL;

    return revision != NULL ? fl_graph_find(graph, revision->hash) : NULL;
}

static int
find_base(const GPtrArray *builds, int position, const char *repo, FlGraph *graph)
{
    FlNode *node = find_node(builds->pdata[position], repo, graph);

    for (int i = position - 1; node != NULL && i >= MAX(position - BASE_REACH, 0); i--) {
        FlNode *other = find_node(builds->pdata[i], repo, graph);

        if (other != NULL && fl_graph_reaches(graph, node, other))
            return i;
    }
    return -1;
}

void
fl_lineage_complete(FlConfiguration *configuration, const char *repo, FlGraph *graph)
{
    g_autoptr(GPtrArray) times = g_ptr_array_sized_new(configuration->builds->len);
    FlNode *previous = NULL;

    for (guint i = 0; i < configuration->builds->len; i++) {
        FlBuild *build = configuration->builds->pdata[i];
        FlNode *node = find_node(build, repo, graph);

        build->descends = node != NULL && previous != NULL && node != previous &&
                          fl_graph_reaches(graph, node, previous);
        previous = node;
        g_ptr_array_add(times, &build->start);
        if (build->side) {
            build->base = find_base(configuration->builds, (int)i, repo, graph);
            configuration->has_sides = TRUE;
        }
    }
    align(times);
}
