#include "classifiers/history/order.h"

#include <string.h>

typedef enum {
    CANNOT_TELL,
    AHEAD,
    NOT_AHEAD,
} Standing;

const FlBuildRevision *
fl_order_get_revision(const FlBuild *build, const char *repo)
{
    for (guint i = 0; i < build->revisions->len; i++) {
        const FlBuildRevision *revision = build->revisions->pdata[i];

        if (strcmp(revision->repo, repo) == 0)
            return revision;
    }
    return NULL;
}

static Standing
find_standing(const FlProjectView *project, const FlBuild *build, const FlBuild *other)
{
    Standing standing = CANNOT_TELL;

    for (guint i = 0; i < build->revisions->len; i++) {
        const FlBuildRevision *ours = build->revisions->pdata[i];
        const FlBuildRevision *theirs = fl_order_get_revision(other, ours->repo);

        if (theirs == NULL || strcmp(ours->hash, theirs->hash) == 0)
            continue;

        FlGraph *graph = project->get_graph(ours->repo, project->data);
        FlNode *tip = graph != NULL ? fl_graph_find(graph, ours->hash) : NULL;
        FlNode *ancestor = tip != NULL ? fl_graph_find(graph, theirs->hash) : NULL;

        if (ancestor == NULL)
            continue;
        if (!fl_graph_reaches(graph, tip, ancestor))
            return NOT_AHEAD;
        standing = AHEAD;
    }
    return standing;
}

gboolean
fl_order_includes(const FlProjectView *project, const FlBuild *build, const FlBuild *other)
{
    Standing standing = find_standing(project, build, other);

    return standing == CANNOT_TELL ? build->start >= other->start : standing == AHEAD;
}

gboolean
fl_order_is_behind(const FlProjectView *project, const FlBuild *build, const FlBuild *other)
{
    return find_standing(project, other, build) == AHEAD;
}

gboolean
fl_order_is_same_code(const FlBuild *a, const FlBuild *b)
{
    gboolean shared = FALSE;

    for (guint i = 0; i < a->revisions->len; i++) {
        const FlBuildRevision *ours = a->revisions->pdata[i];
        const FlBuildRevision *theirs = fl_order_get_revision(b, ours->repo);

        if (theirs != NULL && strcmp(ours->hash, theirs->hash) != 0)
            return FALSE;
        shared |= theirs != NULL;
    }
    return shared;
}

guint
fl_order_get_rank(const FlProjectView *project, const FlBuild *build)
{
    guint rank = 0;

    for (guint i = 0; i < build->revisions->len; i++) {
        const FlBuildRevision *revision = build->revisions->pdata[i];
        FlGraph *graph = project->get_graph(revision->repo, project->data);
        const FlNode *node = graph != NULL ? fl_graph_find(graph, revision->hash) : NULL;

        rank += node != NULL ? fl_node_get_generation(node) : 0;
    }
    return rank;
}

int
fl_order_compare(const FlBuild *a, const FlBuild *b)
{
    if (a == b)
        return 0;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;

    int order = strcmp(a->stamp, b->stamp);

    if (order == 0)
        order = strcmp(a->site, b->site);
    return order != 0 ? order : strcmp(a->name, b->name);
}
