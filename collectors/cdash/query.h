/* GraphQL queries about one build. */
#pragma once
#include "collectors/cdash/server.h"

typedef struct {
    const char *fields;
    /* Fields that are nice to have. They are left out once the server says that it lacks one, as a
     * snapshot between two releases may. */
    const char *extras;
    /* For a list: */
    const char *within; /* the field of the build that holds it; may be NULL */
    const char *list;
    const char *filters; /* may be NULL */
    guint page;          /* rows in one request; halved whenever the server fails */
} FlCdashQuery;

/* The fields of build ID. Fails with FL_ERROR_UNKNOWN_FORMAT if the schema lacks one. */
json_t *fl_cdash_query_build(FlCdashServer *server, gint64 id, const FlCdashQuery *query,
                             GError **error);
/* All the rows of a list of build ID, each once, in the order of their ids. */
json_t *fl_cdash_query_list(FlCdashServer *server, gint64 id, const FlCdashQuery *query,
                            GError **error);
