/* How two builds stand to each other, by their revisions where the repositories know them. */
#pragma once
#include "classifiers/history/view.h"

/* NULL if BUILD does not report REPO. */
const FlBuildRevision *fl_order_get_revision(const FlBuild *build, const char *repo);

/* Whether BUILD has all the code of OTHER. Where revisions cannot tell, the later one has. */
gboolean fl_order_includes(const FlProjectView *project, const FlBuild *build,
                           const FlBuild *other);

/* Whether the repositories show that BUILD tested older code than OTHER. */
gboolean fl_order_is_behind(const FlProjectView *project, const FlBuild *build,
                            const FlBuild *other);

/* Whether they have a repository in common, and the same revision in each such one. */
gboolean fl_order_is_same_code(const FlBuild *a, const FlBuild *b);

/* Greater for a build with newer code; 0 if the repositories know none of its revisions. */
guint fl_order_get_rank(const FlProjectView *project, const FlBuild *build);

/* By start, then by name: an order that does not depend on arrival. */
int fl_order_compare(const FlBuild *a, const FlBuild *b);
