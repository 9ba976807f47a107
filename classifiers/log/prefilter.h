/* Which of many patterns can match, judged by their literals alone. PCRE2 then decides. */
#pragma once
#include <glib.h>

typedef struct FlPrefilter FlPrefilter;

FlPrefilter *fl_prefilter_new(void);
void fl_prefilter_free(FlPrefilter *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlPrefilter, fl_prefilter_free)

/* Adds the pattern SOURCE as number ID. FALSE if it has no literals, so that it is selected for
 * every line. Once all are added, any thread may use the prefilter. */
gboolean fl_prefilter_add(FlPrefilter *self, const char *source, guint id);

/* Sets IDS (of guint) to the patterns that can match the cleaned line TEXT, in rising order. */
void fl_prefilter_select(const FlPrefilter *self, const GString *text, GArray *ids);

/* Is given an OFFSET in a line that needs a look, and returns the offset of the next line. */
typedef gsize (*FlLineFunc)(gsize offset, gpointer data);

/* Calls FUNC for each line of the raw log TEXT that, once cleaned, may hold a literal. */
void fl_prefilter_scan(const FlPrefilter *self, const char *text, gsize size, FlLineFunc func,
                       gpointer data);

/* Says that SIZE bytes are to be scanned. If they are worth the time it takes to set up Vectorscan,
 * and it was built in, scans use it from then on. */
void fl_prefilter_prepare(FlPrefilter *self, gsize size);

/* Sets what SIZE is worth it. For tests. */
void fl_prefilter_set_vectorscan_size(FlPrefilter *self, gsize size);
