/* Which signatures' causes have to be worked out again. Each function only ever raises a need.
 * NEWS is the start of the oldest recent build behind it, or 0 if there is none. */
#pragma once
#include "schema/db/store.h"
#include "schema/records/cause.h"

void fl_store_raise_need(FlStore *store, gint64 signature, FlNeed need, gint64 news);

/* Of those that the build shows, but for warnings: their spells say when they have changed. */
void fl_store_raise_needs_of_build(FlStore *store, gint64 build, FlNeed need, gint64 news);

/* The rest need their analysis. These are those with a pair in the configuration. */
void fl_store_raise_needs_of_configuration(FlStore *store, gint64 configuration);

/* The warnings with a spell in it that begins or ends from position FROM on. */
void fl_store_raise_needs_of_spells(FlStore *store, gint64 configuration, guint from, gint64 news);

/* Those that have no good build, and may have been compared with a build of CONFIGURATION that
 * starts at START and is at most REACH from them. */
void fl_store_raise_needs_of_compared(FlStore *store, gint64 configuration, gint64 start,
                                      gint64 reach);

/* Those with an incident whose suspects have yet to be ranked. Returns whether there are any. */
gboolean fl_store_raise_needs_of_unranked(FlStore *store);

/* These need their counts: the launcher faults that were last seen, and the causes that blocked a
 * pull request, between two times. */
void fl_store_raise_needs_of_faults(FlStore *store, gint64 from, gint64 until);
void fl_store_raise_needs_of_blockers(FlStore *store, gint64 from, gint64 until);

typedef struct {
    char *cause;
    FlNeed need; /* the highest of its signatures' */
    gint64 news; /* the oldest of theirs */
} FlNeedyCause;

/* Of FlNeedyCause. Warnings come last, since they may be thousands. */
GArray *fl_store_list_needy_causes(FlStore *store);
void fl_store_clear_needs(FlStore *store, const char *cause);
