/* Signatures: which are dirty, which cause each is in, and where old ids and verdicts lead. */
#pragma once
#include "schema/records/finding.h"
#include "schema/records/json.h"
#include "schema/store.h"

/* Stored in the database. */
typedef enum {
    FL_CLEAN = 0,
    FL_DIRTY = 1,
    FL_DIRTY_BY_NEWS = 2,
} FlDirt;

typedef struct {
    gint64 id;
    char *fingerprint;
    FlFindingKind kind;
    char *weakness;
    FlDirt dirt;
    gboolean counts; /* some failure of it counts, on the branch or in a pull request */
    char *summary;   /* JSON, or NULL */
    char *cause;
    char *joined;
} FlSignature;

/* Of FlSignature: the dirty ones; or those and all that are in a cause. */
GPtrArray *fl_store_list_signatures(FlStore *store, gint64 project, gboolean dirty_only);

/* A cause with no good build is compared with builds that started at most this far from it. */
#define FL_COMPARED_SECONDS ((gint64)7 * 86400)

/* Each of these only ever raises a signature's dirt. */
void fl_store_mark_signature(FlStore *store, gint64 signature, FlDirt dirt);
/* Those with a pair in the configuration. */
void fl_store_mark_configuration(FlStore *store, gint64 configuration);
/* Those that the build shows, and those that have no good build and may be compared with it. */
void fl_store_mark_build(FlStore *store, gint64 build, FlDirt dirt);
/* The active launcher faults, whose state depends on the date. */
void fl_store_mark_launcher_faults(FlStore *store, gint64 project);
/* Those with an incident whose suspects have yet to be ranked. Returns whether there are any. */
gboolean fl_store_mark_unranked(FlStore *store, gint64 project);
/* All of them, and forgets their summaries and the digests of their incidents. */
void fl_store_mark_project(FlStore *store, gint64 project);

typedef struct {
    gint64 signature;
    gint64 test;
    gboolean fixed; /* these two are of its cause */
    gboolean disabled;
} FlWatch;

/* Of FlWatch: the pairs that have shown a cause in the configuration. */
GArray *fl_store_list_watches(FlStore *store, gint64 configuration);

/* SUMMARY may be NULL. */
void fl_store_set_summary(FlStore *store, gint64 signature, const char *summary);

/* Moves the signature into CAUSE, or with NULL out of any, and marks both causes as dirty. OWN_ID
 * is the id that its fingerprint gives: it resolves from now on. */
void fl_store_move_signature(FlStore *store, const FlSignature *signature, const char *own_id,
                             const char *cause, const char *joined);

typedef struct {
    gint64 from; /* signatures */
    gint64 into;
} FlMerge;

/* Of FlMerge: the merges in force, oldest first. */
GArray *fl_store_list_merges(FlStore *store, gint64 project);

/* After signatures have moved: drops the causes that have none left, and points every old id and
 * every verdict at the cause that now holds its fingerprint or its anchor. */
void fl_store_follow_moves(FlStore *store, gint64 project);
