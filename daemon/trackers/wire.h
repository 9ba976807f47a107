/* Calls to a tracker's API: one at a time, to its own host alone, within its rate limits, and never
 * repeated. */
#pragma once
#include "collectors/http.h"
#include "daemon/trackers/settings.h"
#include "schema/records/json.h"

/* Seconds of silence after which a call is given up. */
#define FL_WIRE_TIMEOUT 30
/* Seconds of a rate limit that are simply waited for. */
#define FL_WIRE_PATIENCE 15

/* The first two are lent, and the others start as 0. */
typedef struct {
    const FlTrackerSettings *settings;
    GCancellable *cancellable;
    gint64 resume; /* the time of day until which it asked to be left alone */
    gboolean used; /* a call was tried */
    guint status;  /* of the last reply; 0 if none came */
    gboolean down; /* any other call would have failed as the last one did */
    gint64 last_write;
    FlHttp *http;
} FlWire;

void fl_wire_clear(FlWire *self);

gboolean fl_wire_may_reach(const FlWire *self, const char *address);

/* QUERY may be NULL. If the resource has moved within the host, *ADDRESS is replaced. */
json_t *fl_wire_get(FlWire *self, char **address, const char *query, GError **error);
/* The items of every page of a list. */
json_t *fl_wire_list(FlWire *self, const char *address, const char *query, GError **error);
/* Takes BODY over. It follows no redirect. */
json_t *fl_wire_write(FlWire *self, const char *method, const char *address, json_t *body,
                      GError **error);

/* Whether the last call, which failed, may yet take effect. */
gboolean fl_wire_is_in_doubt(const FlWire *self);

/* Fails if it is cancelled. */
gboolean fl_wire_pause(FlWire *self, gint64 microseconds, GError **error);
