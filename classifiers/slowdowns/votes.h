/* Which commits the configurations that show one step point to. */
#pragma once
#include "schema/records/rise.h"

/* Whether the onset of RISE says something of the commits. */
gboolean fl_votes_has_commits(const FlRise *rise);

/* RISES (of FlRise) are those of one episode. Both give lines of 0 if none has commits.
 * The first gives the commits that may have done it, the second those that best fit the runs. */
FlLines fl_votes_find_possible(const GArray *rises);
FlLines fl_votes_find_likeliest(const GArray *rises);
