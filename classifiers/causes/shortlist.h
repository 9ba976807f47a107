/* Which of the ranked suspects are named, and whether the first is still clear. */
#pragma once
#include "classifiers/causes/triage.h"

/* Takes out those that people have ruled out. */
void fl_shortlist_strike(FlShortlist *self, const FlTriage *triage);

/* SELF is of a range in REPO that CAUSE_COUNT causes share, and starts empty and clear. Moves into
 * it the best suspects there of one of them, from that cause's list OWN. */
void fl_shortlist_join(FlShortlist *self, FlShortlist *own, const char *repo, guint cause_count);
