/* What each failure's log says by itself. */
#pragma once
#include "schema/db/store.h"
#include "schema/records/comparison.h"
#include "schema/records/finding.h"
#include "schema/records/result.h"

typedef struct {
    gint64 id;
    gint64 log;
    FlStatus status;
    char *test;         /* NULL for the build step */
    gboolean explained; /* it has findings */
    gboolean has_cases; /* FALSE for one that format 1 stored, until they have been read */
    char *detail;       /* may be NULL */
    gint64 test_id;
    gboolean counts;         /* its build is on a branch, and its part was not replaced */
    gboolean stale;          /* it has no findings, or they may be out of date */
    FlComparison comparison; /* but for what it borrowed */
} FlFailure;

/* Of FlFailure. */
GPtrArray *fl_store_list_build_failures(FlStore *store, gint64 build);
/* The same for one failure, or none. */
GPtrArray *fl_store_list_failure(FlStore *store, gint64 failure);
void fl_store_set_failure_cases(FlStore *store, gint64 failure, guint32 cases);

/* Adds findings within one transaction, and looks up what they share only once. */
typedef struct FlFindingWriter FlFindingWriter;

FlFindingWriter *fl_finding_writer_new(FlStore *store);
void fl_finding_writer_free(FlFindingWriter *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlFindingWriter, fl_finding_writer_free)

/* Drops those that the failure's log gave. */
void fl_store_drop_findings(FlStore *store, gint64 failure);

/* The signature, new or old, that FINDING has. */
gint64 fl_finding_writer_add_signature(FlFindingWriter *self, const FlFinding *finding);

/* Returns its signature. */
gint64 fl_finding_writer_add(FlFindingWriter *self, gint64 failure, guint ordinal,
                             const FlFinding *finding);
/* The same, where its SIGNATURE is stored already. */
void fl_finding_writer_add_known(FlFindingWriter *self, gint64 failure, guint ordinal,
                                 const FlFinding *finding, gint64 signature);

/* The signature of the one that is stored there, if it says what FINDING says; else 0. */
gint64 fl_store_find_same_finding(FlStore *store, gint64 failure, guint ordinal,
                                  const FlFinding *finding);

/* The finding that stands for an outage comes after any that a log gives. */
#define FL_OUTAGE_ORDINAL 1000000

/* Of FlFinding: the one with ORDINAL alone. */
GPtrArray *fl_store_list_finding(FlStore *store, gint64 failure, guint ordinal);

/* Of FlOccurrence: every finding in the build's parts, each standing on its own evidence, in an
 * order that does not depend on arrival. STRINGS holds their strings. */
GArray *fl_store_list_build_findings(FlStore *store, gint64 build, GStringChunk *strings);
