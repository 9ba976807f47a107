/* The two ways to read a build: REST up to CDash 4.11, and GraphQL from then on. Fetching gathers
 * replies into one document, on several threads; reading it does no I/O. */
#pragma once
#include "collectors/cdash/build.h"

typedef struct {
    /* Everything but the tests' logs. */
    json_t *(*fetch_build)(FlCdashServer *server, const FlCdashRow *row, GError **error);
    gboolean (*read_build)(FlCdashBuild *build, const json_t *document, GError **error);
    /* The logs of TESTS (of FlCdashTest), which are at most LOGS_AT_ONCE and of one child. */
    guint logs_at_once;
    json_t *(*fetch_logs)(FlCdashServer *server, const GPtrArray *tests, GError **error);
    /* Sets `has_log` in each of TESTS that DOCUMENT tells of. */
    void (*read_logs)(FlCdashBuild *build, const GPtrArray *tests, const json_t *document);
} FlCdashProtocol;

extern const FlCdashProtocol fl_cdash_rest;
extern const FlCdashProtocol fl_cdash_graphql;

/* Asks SERVER which one it speaks. BUILD is the id of any build it has. */
const FlCdashProtocol *fl_cdash_probe(FlCdashServer *server, gint64 build, GError **error);
