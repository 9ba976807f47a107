/* The program's HTTP client. It speaks http and https only. One client may serve many threads. */
#pragma once
#include <gio/gio.h>

#include "collectors/url.h"

#define FL_HTTP_REPLY_LIMIT ((guint64)256 << 20) /* a reply is held in memory */

/* Zero and NULL mean the default. fl_http_new() copies what it needs. */
typedef struct {
    const char *token;   /* a bearer token */
    const char *proxy;   /* default: http_proxy, https_proxy and no_proxy; "" is none */
    const char *ca_file; /* default: the system's certificates */
    guint timeout;       /* seconds without a byte moving; default 120 */
    guint attempts;      /* default 4; 1 never retries */
    GCancellable *cancellable;
} FlHttpOptions;

typedef struct FlHttp FlHttp;

/* The token goes only to the scheme, host and port of URL. Cookies last as long as the client.
 * OPTIONS may be NULL. */
FlHttp *fl_http_new(const char *url, const FlHttpOptions *options, GError **error);
void fl_http_free(FlHttp *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlHttp, fl_http_free)

/* Zero and NULL mean none, or the default. Descriptors are of regular files, which are read or
 * overwritten from their start at each attempt. */
typedef struct {
    const char *url;
    const char *method;         /* default GET, or POST with a body */
    const char *const *headers; /* "Name: value", ending in NULL */
    GBytes *body;
    int body_fd;     /* in place of BODY */
    int output_fd;   /* receives the body of a 2xx reply, in place of FlHttpReply.body */
    guint64 limit;   /* on the reply's body; default FL_HTTP_REPLY_LIMIT */
    gboolean follow; /* follow redirects, to other hosts too */
} FlHttpRequest;

typedef struct {
    guint status;
    GString *body;
    char *location;      /* where a redirect leads, as fl_url_dup_public() shows it; or NULL */
    guint retry_after;   /* seconds; 0 if the server named none */
    GHashTable *headers; /* a name in lower case to its last value */
} FlHttpReply;

void fl_http_reply_free(FlHttpReply *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlHttpReply, fl_http_reply_free)

/* The server's whole reply, whatever its status. A broken or silent connection and the statuses
 * 429, 502, 503 and 504 are tried again, after a growing pause or the one Retry-After names, so
 * REQUEST must be safe to repeat. Fails with FL_ERROR_UNAVAILABLE, FL_ERROR_LIMIT or
 * G_IO_ERROR_CANCELLED; the message starts with the host and shows no secret. */
FlHttpReply *fl_http_send(FlHttp *self, const FlHttpRequest *request, GError **error);

/* Fails unless the status is 2xx: with FL_ERROR_DENIED for 401 and 403, FL_ERROR_NOT_FOUND for 404
 * and 410, FL_ERROR_INVALID for another 4xx but 408 and 429, else FL_ERROR_UNAVAILABLE. The message
 * quotes the `detail`, `error` or `message` of a JSON body. */
gboolean fl_http_reply_check(const FlHttpReply *self, GError **error);
