#include "classifiers/history/window.h"

#include "classifiers/history/order.h"

#include <string.h>

/* Without ancestry only clocks are left, and the builds of one night may start this far apart. */
#define SAME_NIGHT (23 * 3600)

/* One side of an edge in one repository. */
typedef struct {
    const FlBuildRevision *revision; /* the nearest reported, or NULL */
    gint64 start;                    /* of the build that reported it */
    FlNode *node;                    /* the nearest known, or NULL */
    gboolean unknown;                /* `node` is not `revision` */
} Side;

typedef struct {
    const char *repo;
    FlGraph *graph;
    GPtrArray *olds;    /* of FlNode: the newest revisions with the old outcome */
    GPtrArray *news;    /* the oldest with the new one */
    GPtrArray *commits; /* NULL until there are both */
    gboolean shallow;
    gboolean unchanged; /* an edge has one revision on both sides */
    Side before;        /* the latest and the earliest, by the clock */
    Side after;
} Bounds;

struct FlWindow {
    const FlProjectView *project;
    GPtrArray *bounds; /* of Bounds */
    gint64 latest_before;
    gint64 earliest_after;
    FlEdge last; /* pairs of one configuration mostly bring the same edge */
};

static void
free_bounds(gpointer data)
{
    Bounds *bounds = data;

    g_ptr_array_unref(bounds->olds);
    g_ptr_array_unref(bounds->news);
    g_clear_pointer(&bounds->commits, g_ptr_array_unref);
    g_free(bounds);
}

static GPtrArray *
copy_nodes(GPtrArray *nodes)
{
    return nodes != NULL ? g_ptr_array_copy(nodes, NULL, NULL) : NULL;
}

static gpointer
copy_bounds(gconstpointer source, gpointer data)
{
    Bounds *copy = g_memdup2(source, sizeof(Bounds));

    copy->olds = copy_nodes(copy->olds);
    copy->news = copy_nodes(copy->news);
    copy->commits = copy_nodes(copy->commits);
    return copy;
}

FlWindow *
fl_window_new(const FlProjectView *project)
{
    FlWindow *self = g_new0(FlWindow, 1);

    self->project = project;
    self->bounds = g_ptr_array_new_with_free_func(free_bounds);
    self->latest_before = G_MININT64;
    self->earliest_after = G_MAXINT64;
    return self;
}

void
fl_window_free(FlWindow *self)
{
    if (self == NULL)
        return;
    g_ptr_array_unref(self->bounds);
    g_free(self);
}

/* Whether A lies strictly beyond B, looking back (STEP is -1) or ahead (+1). */
static gboolean
is_beyond(FlGraph *graph, FlNode *a, FlNode *b, int step)
{
    return a != b && (step < 0 ? fl_graph_reaches(graph, b, a) : fl_graph_reaches(graph, a, b));
}

/* Reads builds from FIRST towards LAST. A neighbour stands in for a build with no known revision,
 * and for one whose code lies further from the edge than its own, short of the OPPOSITE side. */
static Side
read_side(const Bounds *bounds, const FlEdge *edge, int first, int last, int step, FlNode *opposite)
{
    Side side = {0};

    for (int i = 0; first != FL_NO_BUILD && i <= MIN(FL_EDGE_REACH, (last - first) * step); i++) {
        const FlBuild *build = fl_edge_get_build(edge, first + i * step);
        const FlBuildRevision *revision = fl_order_get_revision(build, bounds->repo);

        if (revision == NULL)
            continue;

        FlNode *node = bounds->graph != NULL ? fl_graph_find(bounds->graph, revision->hash) : NULL;

        if (side.revision == NULL)
            side = (Side){revision, build->start, node, node == NULL};
        else if (side.node == NULL ||
                 (node != NULL && is_beyond(bounds->graph, side.node, node, step) &&
                  (opposite == NULL || is_beyond(bounds->graph, node, opposite, step))))
            side.node = node;
    }
    return side;
}

/* Adds NODE to NODES and drops those beyond it. FALSE if it lies beyond one itself. */
static gboolean
tighten(FlGraph *graph, GPtrArray *nodes, FlNode *node, int step)
{
    if (node == NULL)
        return FALSE;
    for (guint i = nodes->len; i-- > 0;) {
        if (node == nodes->pdata[i] || is_beyond(graph, node, nodes->pdata[i], step))
            return FALSE;
        if (is_beyond(graph, nodes->pdata[i], node, step))
            g_ptr_array_remove_index(nodes, i);
    }
    g_ptr_array_add(nodes, node);
    return TRUE;
}

static GPtrArray *
list_commits(const Bounds *bounds, guint limit, gboolean *shallow)
{
    FlNode *old = bounds->olds->len > 0 ? bounds->olds->pdata[0] : NULL;
    GPtrArray *commits =
        fl_graph_list_between(bounds->graph, old, bounds->news->pdata[0], limit, shallow);

    for (guint i = 1; i < bounds->olds->len; i++)
        fl_graph_filter(bounds->graph, commits, bounds->olds->pdata[i], FALSE);
    for (guint i = 1; i < bounds->news->len; i++)
        fl_graph_filter(bounds->graph, commits, bounds->news->pdata[i], TRUE);
    return commits;
}

static void
narrow(Bounds *bounds, const FlEdge *edge)
{
    Side nearest = read_side(bounds, edge, edge->before, edge->before, -1, NULL);
    Side after = read_side(bounds, edge, edge->after, edge->ceiling, 1, nearest.node);
    Side before = read_side(bounds, edge, edge->before, edge->floor, -1, after.node);
    gboolean tighter = tighten(bounds->graph, bounds->olds, before.node, -1);

    tighter |= tighten(bounds->graph, bounds->news, after.node, 1);
    if (before.revision != NULL && after.revision != NULL)
        bounds->unchanged |= strcmp(before.revision->hash, after.revision->hash) == 0;
    if (before.revision != NULL &&
        (bounds->before.revision == NULL || before.start > bounds->before.start))
        bounds->before = before;
    if (after.revision != NULL &&
        (bounds->after.revision == NULL || after.start < bounds->after.start))
        bounds->after = after;
    if (!tighter || bounds->olds->len == 0 || bounds->news->len == 0)
        return;
    g_clear_pointer(&bounds->commits, g_ptr_array_unref);
    bounds->shallow = FALSE;
    bounds->commits = list_commits(bounds, G_MAXUINT, &bounds->shallow);
}

static Bounds *
find_bounds(GPtrArray *all, const char *repo)
{
    for (guint i = 0; i < all->len; i++) {
        Bounds *bounds = all->pdata[i];

        if (strcmp(bounds->repo, repo) == 0)
            return bounds;
    }
    return NULL;
}

static void
add_repos(FlWindow *self, const FlBuild *build)
{
    for (guint i = 0; build != NULL && i < build->revisions->len; i++) {
        const char *repo = ((const FlBuildRevision *)build->revisions->pdata[i])->repo;

        if (find_bounds(self->bounds, repo) != NULL)
            continue;

        Bounds bounds = {repo, self->project->get_graph(repo, self->project->data),
                         g_ptr_array_new(), g_ptr_array_new()};

        g_ptr_array_add(self->bounds, g_memdup2(&bounds, sizeof bounds));
    }
}

void
fl_window_add(FlWindow *self, const FlEdge *edge)
{
    const FlBuild *before = fl_edge_get_before(edge);
    const FlBuild *after = fl_edge_get_after(edge);

    add_repos(self, before);
    add_repos(self, after);
    add_repos(self, fl_edge_get_build(edge, MIN(edge->ceiling, edge->after + FL_EDGE_REACH)));
    for (guint i = 0; i < self->bounds->len; i++)
        narrow(self->bounds->pdata[i], edge);
    if (before != NULL)
        self->latest_before = MAX(self->latest_before, before->start);
    if (after != NULL)
        self->earliest_after = MIN(self->earliest_after, after->start);
    self->last = *edge;
}

static gboolean
is_ruled_out(const Bounds *bounds)
{
    return bounds->unchanged ||
           (bounds->commits != NULL && bounds->commits->len == 0 && !bounds->shallow);
}

gboolean
fl_window_is_empty(const FlWindow *self)
{
    for (guint i = 0; i < self->bounds->len; i++) {
        if (!is_ruled_out(self->bounds->pdata[i]))
            return FALSE;
    }
    return self->bounds->len > 0;
}

/* Whether TRIAL, which is SELF with EDGE added, still leaves a change that accounts for both. */
static gboolean
is_possible(const FlWindow *self, const FlWindow *trial, const FlEdge *edge)
{
    const FlBuild *before = fl_edge_get_before(edge);
    const FlBuild *after = fl_edge_get_after(edge);
    gboolean same_night = trial->latest_before < trial->earliest_after ||
                          trial->latest_before - trial->earliest_after < SAME_NIGHT;
    gboolean shared = FALSE;

    if (fl_window_is_empty(self))
        return before == NULL ||
               (same_night && after != NULL && fl_order_is_same_code(before, after));
    for (guint i = 0; i < self->bounds->len; i++) {
        const Bounds *bounds = trial->bounds->pdata[i];
        const FlBuildRevision *old = before ? fl_order_get_revision(before, bounds->repo) : NULL;

        if (old == NULL && (after == NULL || fl_order_get_revision(after, bounds->repo) == NULL))
            continue;
        shared = TRUE;
        if (is_ruled_out(bounds))
            continue;
        /* Ancestry decides where it is known, and the clock where it is not. */
        if (same_night || (bounds->commits != NULL &&
                           (old == NULL || fl_graph_contains(bounds->graph, old->hash))))
            return TRUE;
    }
    return !shared && (same_night || before == NULL);
}

gboolean
fl_window_try_add(FlWindow *self, const FlEdge *edge)
{
    if (fl_edge_equal(&self->last, edge))
        return TRUE;

    FlWindow trial = *self;

    trial.bounds = g_ptr_array_copy(self->bounds, copy_bounds, NULL);
    fl_window_add(&trial, edge);
    if (!is_possible(self, &trial, edge)) {
        g_ptr_array_unref(trial.bounds);
        return FALSE;
    }
    g_ptr_array_unref(self->bounds);
    *self = trial;
    return TRUE;
}

static const char *
get_hash(GPtrArray *nodes, const Side *side)
{
    if (nodes->len > 0)
        return fl_node_get_hash(nodes->pdata[nodes->len - 1]);
    return side->revision != NULL ? side->revision->hash : NULL;
}

static char *
describe_unknown(const Side *side, const char *consequence)
{
    const char *problem = side->revision->problem;

    if (problem == NULL || *problem == '\0')
        return g_strdup_printf("Revision %s is not in the repository, so %s.", side->revision->hash,
                               consequence);
    return g_strdup_printf("%c%s, so %s.", g_ascii_toupper(*problem), problem + 1, consequence);
}

static char *
describe_problem(const Bounds *bounds, guint count, gboolean shallow)
{
    const char *wider = "the range may be wider than it need be";

    if (bounds->unchanged)
        return g_strdup("This repository did not change.");
    if (bounds->graph == NULL)
        return g_strdup("The repository is not configured, so its commits cannot be listed.");
    if (bounds->news->len == 0 && bounds->after.unknown)
        return describe_unknown(&bounds->after, "no commits can be listed");
    if (bounds->news->len == 0)
        return g_strdup("The builds after the change report no revision.");
    if (shallow)
        return g_strdup("The clone is shallow, so older commits of the range may be missing.");
    if (bounds->olds->len == 0 && bounds->before.unknown)
        return describe_unknown(&bounds->before, "only the newest commits are listed");
    if (bounds->olds->len == 0)
        return g_strdup("No revision is known to be good, so the range is open and only the "
                        "newest commits are listed.");
    if (count == 0)
        return g_strdup("No commit of this repository fits every configuration.");
    if (count > FL_RANGE_LIMIT)
        return g_strdup_printf("The range holds %u commits; the newest %d are listed.", count,
                               FL_RANGE_LIMIT);
    if (bounds->before.unknown || bounds->after.unknown)
        return describe_unknown(bounds->after.unknown ? &bounds->after : &bounds->before, wider);
    return NULL;
}

static FlRange *
describe_range(const Bounds *bounds, gboolean fix)
{
    gboolean shallow = bounds->shallow;
    g_autoptr(GPtrArray) commits = NULL;

    if (bounds->unchanged || bounds->news->len == 0)
        commits = g_ptr_array_new();
    else if (bounds->commits == NULL)
        commits = list_commits(bounds, FL_OPEN_RANGE_LIMIT, &shallow);
    else
        commits = copy_nodes(bounds->commits);

    const char *old = get_hash(bounds->olds, &bounds->before);
    const char *new = get_hash(bounds->news, &bounds->after);
    FlRange *range = fl_range_new(bounds->repo, fix ? new : old, fix ? old : new);

    range->commit_count = commits->len;
    range->open = old == NULL;
    range->problem = describe_problem(bounds, commits->len, shallow);
    g_ptr_array_set_size(commits, (gint)MIN(commits->len, FL_RANGE_LIMIT));

    g_autoptr(GPtrArray) merges =
        commits->len > 0 ? fl_graph_list_merges(bounds->graph, commits) : NULL;

    for (guint i = 0; merges != NULL && i < commits->len; i++) {
        const FlNode *merge = merges->pdata[i];

        fl_range_add_commit(range, fl_node_get_hash(commits->pdata[i]),
                            merge != NULL ? fl_node_get_hash(merge) : NULL, NULL, NULL);
    }
    return range;
}

static int
compare_bounds(gconstpointer left, gconstpointer right)
{
    const Bounds *a = *(Bounds *const *)left;
    const Bounds *b = *(Bounds *const *)right;
    int order = is_ruled_out(a) - is_ruled_out(b);

    if (order == 0)
        order = (a->commits == NULL) - (b->commits == NULL);
    return order != 0 ? order : strcmp(a->repo, b->repo);
}

void
fl_window_describe(const FlWindow *self, gboolean fix, GPtrArray *ranges)
{
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();

    g_ptr_array_extend(sorted, self->bounds, NULL, NULL);
    g_ptr_array_sort(sorted, compare_bounds);
    for (guint i = 0; i < sorted->len; i++)
        g_ptr_array_add(ranges, describe_range(sorted->pdata[i], fix));
}
