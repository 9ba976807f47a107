/* The text of passing logs. All of it is stored on the way in, and thinned out once later builds
 * have shown which passes are baselines. */
#pragma once
#include "schema/db/store.h"

/* Some logs of one part, compressed together: alone, each would take several times the room. */
typedef struct FlPassTexts FlPassTexts;

FlPassTexts *fl_pass_texts_new(void);
void fl_pass_texts_free(FlPassTexts *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlPassTexts, fl_pass_texts_free)

/* Returns whether there is room for another. */
gboolean fl_pass_texts_add(FlPassTexts *self, const void *text, gsize size);
/* Does the work of storing that needs no lock. Nothing can be added afterwards. */
void fl_pass_texts_seal(FlPassTexts *self);

/* TESTS (of gint64) has the test of each of TEXTS. */
void fl_store_add_pass_texts(FlStore *store, gint64 part, const GArray *tests, FlPassTexts *texts);

/* NULL if it is not kept. */
GBytes *fl_store_dup_pass_text(FlStore *store, gint64 part, gint64 test);
gboolean fl_store_has_pass_text(FlStore *store, gint64 part, gint64 test);

/* Of gint64: the configuration's builds that the edition has taken in, and that have passing logs
 * yet to be thinned. */
GArray *fl_store_list_unthinned_builds(FlStore *store, gint64 configuration);

/* Drops the build's passing logs but those of TESTS (of gint64). */
void fl_store_thin_passes(FlStore *store, gint64 build, const GArray *tests);
