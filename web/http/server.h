/* The HTTP server: /submit.php, /api/v1 and the dashboard. It runs on threads of its own. */
#pragma once
#include "web/http/options.h"

typedef struct FlServer FlServer;

/* Starts to listen. */
FlServer *fl_server_new(const FlServerOptions *options, const FlServerHooks *hooks, GError **error);
/* Stops listening, and lets the requests that are being worked on finish. */
void fl_server_free(FlServer *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlServer, fl_server_free)

/* "http://HOST:PORT", with the real port. */
const char *fl_server_get_address(const FlServer *self);
/* The public URL, else the address as others can reach it. It has no final slash. */
const char *fl_server_get_url(const FlServer *self);

/* Whether the daemon's own user may read and submit over loopback without a token. */
gboolean fl_server_trusts_own_user(const FlServer *self);

/* A link that signs a browser in. The token is in its fragment, which no request carries. */
char *fl_server_dup_sign_in_link(const FlServer *self, const char *token);
