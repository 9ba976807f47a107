/* The lists of builds from index.php, which every version of CDash has. */
#pragma once
#include "collectors/cdash/server.h"

/* A parent or plain build, as its row shows it. */
typedef struct {
    gint64 id;
    char *site;
    char *name;
    gboolean numeric_name; /* SITE or NAME came as a number, so it may have lost zeros */
    char *group;
    char *change_id; /* may be NULL */
    char *fingerprint;
    const char *list; /* the request that showed it; borrowed */
    gint64 start;
    gboolean early; /* it started before the day that shows it */
    gboolean is_parent;
    gboolean has_update;
    gboolean has_configure;
    gboolean has_build;
    gboolean has_tests;
    gboolean has_notes;
    gint64 build_errors;
    /* It may have failed all the same. The warnings are read if they can be: they may be many. */
    gboolean only_warnings;
    gint64 passed;
    gint64 not_passed;
} FlCdashRow;

typedef struct {
    GHashTable *rows; /* of FlCdashRow, by a pointer to its id */
    gint64 start;     /* of the earliest day read; 0 if not known */
    const char *const *groups;
    const char *const *builds;
} FlCdashListing;

/* Keeps only the rows that SOURCE's globs choose. SOURCE must outlive it. */
FlCdashListing *fl_cdash_listing_new(const FlCdashSource *source);
void fl_cdash_listing_free(FlCdashListing *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlCdashListing, fl_cdash_listing_free)

/* Adds the rows of REPLY, the answer to LIST. */
gboolean fl_cdash_listing_read(FlCdashListing *self, const char *list, const json_t *reply,
                               GError **error);
/* Asks for LIST and reads it. A day that has not begun is empty. */
gboolean fl_cdash_listing_fetch(FlCdashListing *self, FlCdashServer *server, const char *list,
                                GError **error);

/* Lends the rows, newest first, of the builds that started at SINCE or later. */
GPtrArray *fl_cdash_listing_dup_rows(const FlCdashListing *self, gint64 since);
