/* Whether a cause, or some of its pairs, fail by chance. */
#pragma once
#include "classifiers/history/draft.h"

/* Passes prove a flaky cause absent when luck would give them no more often than this. A site
 * with a hundred flaky causes then seldom sees one wrongly called fixed. */
#define FL_LUCK 0.001

/* A failure that begins on unchanged code and then goes on this long has a cause that the builds
 * do not report. It is not chance. */
#define FL_LASTING_FAILURES 5

/* The share of runs that fail, from FAILURES and the PASSES between the first and the last. */
double fl_chance_estimate_rate(double failures, double passes);

/* How many passes prove the absence of a cause that fails at RATE, with a risk of LUCK. */
double fl_chance_count_needed(double rate, double luck);

/* The incidents (of FlDraft, oldest first) in SPELLS (of FlSpell), or NULL if the cause is flaky.
 * Where steady pairs stand beside flaky ones, the spells of the latter are marked `flaky`. */
GPtrArray *fl_chance_try_steady(GArray *spells, const FlProjectView *project);
