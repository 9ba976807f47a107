/* A spell: the builds of one pair from a first failure to a last, with no pass between. */
#pragma once
#include "classifiers/history/view.h"

#define FL_NO_BUILD (-1)

/* How many builds beside an edge are searched for a known revision, or a tighter one. Nothing
 * reads further, so a streak that is longer has said all that it will. */
#define FL_EDGE_REACH 4

/* Where a configuration went from passing to failing, or back. All are positions in its builds. */
typedef struct {
    const FlConfiguration *configuration;
    int before;  /* the last build with the old outcome, or FL_NO_BUILD */
    int after;   /* the first with the new one, or FL_NO_BUILD */
    int floor;   /* the old outcome held from here to `before`, */
    int ceiling; /* and the new one from `after` to here */
} FlEdge;

/* NULL for FL_NO_BUILD. */
static inline const FlBuild *
fl_edge_get_build(const FlEdge *edge, int position)
{
    return position == FL_NO_BUILD ? NULL : edge->configuration->builds->pdata[position];
}

static inline const FlBuild *
fl_edge_get_before(const FlEdge *edge)
{
    return fl_edge_get_build(edge, edge->before);
}

static inline const FlBuild *
fl_edge_get_after(const FlEdge *edge)
{
    return fl_edge_get_build(edge, edge->after);
}

static inline gboolean
fl_edge_equal(const FlEdge *a, const FlEdge *b)
{
    return a->configuration == b->configuration && a->before == b->before && a->after == b->after;
}

/* An edge with only one side. */
FlEdge fl_edge_before(const FlConfiguration *configuration, int position);
FlEdge fl_edge_after(const FlConfiguration *configuration, int position);

typedef enum {
    FL_ENDING_FAILING,
    FL_ENDING_HIDDEN, /* the test has since failed only for other causes */
    FL_ENDING_FIXED,
    FL_ENDING_UNSURE, /* it passes, but not yet often enough for a flaky test */
    FL_ENDING_DISABLED,
    FL_ENDING_STALE,
    FL_ENDING_CARRIED, /* it went on into the next incident without meeting the fix */
} FlEnding;

typedef struct {
    const FlPair *pair;
    FlEdge onset; /* from its last good build to its first bad one */
    FlEdge fix;   /* from its last bad build to the pass that ended it */
    int old_pass; /* a pass of older code in the midst of it, or FL_NO_BUILD */
    int off;      /* the build since which it is disabled, or FL_NO_BUILD */
    guint failures;
    guint passes; /* from its end to the pair's next spell, or to the newest build */
    FlEnding ending;
    gboolean returned; /* the pair had a spell before */
    gboolean flaky;    /* the pair fails by chance, so that one pass proves nothing */
    gboolean carried;  /* it goes on from the incident before, so its onset says nothing */
} FlSpell;

/* The spells (of FlSpell) of PAIRS, by configuration, then test, then time. */
GArray *fl_spells_find(GPtrArray *pairs, const FlProjectView *project);

/* How many spells from FIRST on belong to one pair. */
guint fl_spells_count_of_pair(GArray *spells, guint first);

/* The positions (of int) of the builds in which SPELL's pair had OUTCOME, from FIRST to LAST. */
GArray *fl_spell_list_builds(const FlSpell *spell, FlOutcome outcome, int first, int last);

/* Makes one spell of SPELL and NEXT, which follows it in the same pair. */
void fl_spell_extend(FlSpell *spell, const FlSpell *next);
