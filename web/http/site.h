/* Where the server is, and so which requests come from where. */
#pragma once
#include "web/http/options.h"
#include "web/http/request.h"

typedef struct {
    FlServerOptions options;
    FlServerHooks hooks;
    GSocketAddress *listener;
    char *host;         /* as given to listen on */
    char *prefix;       /* the public URL's path, without a final slash; may be empty */
    char *origin;       /* the public URL's, or NULL */
    gboolean published; /* the public URL is not a loopback one */
    char *cookie_name;
    char *spool;
    GStrv hosts;        /* in lower case */
    GPtrArray *proxies; /* of GInetAddressMask */
    guint proxy_scopes;
    uid_t proxy_account;
} FlSite;

FlSite *fl_site_new(const FlServerOptions *options, const FlServerHooks *hooks, GError **error);
void fl_site_free(FlSite *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlSite, fl_site_free)

/* Whether its Host is a name of ours. Any other may be a page's own, rebound to our address. */
gboolean fl_site_is_addressed(const FlSite *self, const FlRequest *request);
/* Whether a page of another site made it, other than by a link. */
gboolean fl_site_is_foreign(const FlSite *self, const FlRequest *request);
gboolean fl_site_trusts_own_user(const FlSite *self);
/* Whether it can only have come from the daemon's own user, and that is enough here. */
gboolean fl_site_is_local(const FlSite *self, const FlRequest *request);
/* The user that a trusted proxy names, or NULL. */
const char *fl_site_get_proxy_user(const FlSite *self, const FlRequest *request);
/* The address at which its sender reaches the daemon, without a last slash. */
char *fl_site_dup_url(const FlSite *self, const FlRequest *request);
