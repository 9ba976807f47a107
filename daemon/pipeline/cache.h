/* What the pipeline has read of one edition, kept from pass to pass while there is room. */
#pragma once
#include "classifiers/log/cases.h"
#include "daemon/pipeline/repos.h"
#include "schema/records/build.h"
#include "schema/records/timeline.h"

typedef struct FlCache FlCache;

FlCache *fl_cache_new(FlStore *store, FlRepos *repos);
void fl_cache_free(FlCache *self);

/* What these lend is valid until the configuration is forgotten, or the cache is trimmed. */
const FlConfiguration *fl_cache_get_configuration(FlCache *self, gint64 id);
void fl_cache_forget_configuration(FlCache *self, gint64 id);

/* Of gint64: the failures that show a signature in a configuration's last build, or NULL. */
const GArray *fl_cache_get_failing(FlCache *self, const FlRhythm *configuration, gint64 signature);

/* Of FlPair: those kept of a signature in a configuration, or NULL. */
GPtrArray *fl_cache_get_pairs(FlCache *self, gint64 configuration, gint64 signature);
void fl_cache_keep_pairs(FlCache *self, gint64 configuration, gint64 signature, GPtrArray *pairs);

/* Of FlSetting. */
const GPtrArray *fl_cache_get_settings(FlCache *self, gint64 id);

/* The list of cases of a digest, and what a list says of one case. */
guint32 fl_cache_get_digest_cases(FlCache *self, guint32 digest);
FlCaseStatus fl_cache_get_case_status(FlCache *self, guint32 cases, const char *name);

/* A digest to its FlDigestMark bits, as far as the caller has added them. */
GHashTable *fl_cache_get_marks(FlCache *self);

/* Lets go of what has piled up. */
void fl_cache_trim(FlCache *self);
