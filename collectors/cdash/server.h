/* Requests to one CDash server, a few at a time. */
#pragma once
#include "collectors/cdash/address.h"
#include "collectors/cdash/source.h"
#include "schema/records/json.h"

typedef struct {
    FlCdashAddress *address;
    FlHttp *http;
    gboolean has_token;
    guint parallel;
    gint requests;     /* atomic */
    gint basic_fields; /* atomic; its GraphQL schema lacks a field that is only nice to have */
} FlCdashServer;

FlCdashServer *fl_cdash_server_new(const FlCdashSource *source, GError **error);
void fl_cdash_server_free(FlCdashServer *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlCdashServer, fl_cdash_server_free)

/* GETs PATH, or POSTs BODY to it. */
FlHttpReply *fl_cdash_server_send(FlCdashServer *self, const char *path, const json_t *body,
                                  GError **error);
/* The JSON object in REPLY. Fails if that reports an error, whatever its HTTP status. */
json_t *fl_cdash_server_read(const FlCdashServer *self, const FlHttpReply *reply, GError **error);
/* Both of the above. */
json_t *fl_cdash_server_get(FlCdashServer *self, const char *path, GError **error);

/* An array of what FETCH gives for each index below COUNT. FETCH runs on several threads. */
typedef json_t *(*FlCdashFetchFunc)(FlCdashServer *server, guint index, gconstpointer data,
                                    GError **error);
json_t *fl_cdash_server_map(FlCdashServer *self, guint count, FlCdashFetchFunc fetch,
                            gconstpointer data, GError **error);
