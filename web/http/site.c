#include "web/http/site.h"

#include <netdb.h>
#include <pwd.h>
#include <unistd.h>

#include "schema/records/error.h"
#include "web/http/peer.h"

static gboolean
is_loopback(const char *host)
{
    g_autoptr(GInetAddress) address = g_inet_address_new_from_string(host);

    return address != NULL ? g_inet_address_get_is_loopback(address)
                           : g_str_equal(host, "localhost");
}

static gboolean
read_listener(FlSite *self, const char *listen, GError **error)
{
    g_autofree char *url = g_strconcat("http://", listen, NULL);
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM};
    struct addrinfo *found = NULL;
    int port = -1;

    if (strchr(listen, '/') != NULL ||
        !g_uri_split_network(url, 0, NULL, &self->host, &port, NULL) || port < 0 ||
        *self->host == '\0')
        return fl_fail(error, FL_ERROR_USAGE,
                       "cannot listen on \"%s\": give HOST:PORT, such as 127.0.0.1:8470", listen);

    g_autofree char *service = g_strdup_printf("%d", port);
    int code = getaddrinfo(g_str_equal(self->host, "localhost") ? "127.0.0.1" : self->host, service,
                           &hints, &found);

    if (code != 0)
        return fl_fail(error, FL_ERROR_INVALID, "cannot listen on %s: %s", listen,
                       gai_strerror(code));
    self->listener = g_socket_address_new_from_native(found->ai_addr, found->ai_addrlen);
    freeaddrinfo(found);
    return TRUE;
}

static gboolean
read_public_url(FlSite *self, const char *url, GStrvBuilder *hosts, GError **error)
{
    g_autoptr(GUri) uri = g_uri_parse(url, G_URI_FLAGS_ENCODED, NULL);
    const char *scheme = uri != NULL ? g_uri_get_scheme(uri) : "";
    int usual_port = g_str_equal(scheme, "https") ? 443 : 80;

    /* The path goes into a page and a cookie as it is. */
    if (!g_regex_match_simple("^https?$", scheme, 0, 0) || g_uri_get_host(uri) == NULL ||
        !g_regex_match_simple("^(/[-A-Za-z0-9._~]+)*/?$", g_uri_get_path(uri), 0, 0))
        return fl_fail(error, FL_ERROR_INVALID,
                       "the public URL \"%s\" is not like https://ci.example.org/faultline", url);

    g_autofree char *host = g_ascii_strdown(g_uri_get_host(uri), -1);
    int port = g_uri_get_port(uri) == usual_port ? -1 : g_uri_get_port(uri);

    g_strv_builder_add(hosts, host);
    self->published = !is_loopback(host);
    self->origin = g_uri_join(0, scheme, NULL, host, port, "", NULL, NULL);
    self->prefix = g_strdup(g_uri_get_path(uri));
    if (g_str_has_suffix(self->prefix, "/"))
        self->prefix[strlen(self->prefix) - 1] = '\0';
    return TRUE;
}

static gboolean
read_proxies(FlSite *self, const FlServerOptions *options, GError **error)
{
    for (const char *const *proxy = options->trusted_proxies; proxy != NULL && *proxy != NULL;
         proxy++) {
        GInetAddressMask *mask = g_inet_address_mask_new_from_string(*proxy, NULL);

        if (mask == NULL)
            return fl_fail(error, FL_ERROR_INVALID,
                           "the proxy \"%s\" is not an address or a network such as 10.0.0.0/8",
                           *proxy);
        g_ptr_array_add(self->proxies, mask);
    }
    if (options->proxy_scopes == NULL || options->proxy_scopes[0] == NULL)
        return fl_scopes_add(&self->proxy_scopes, "triage", error);
    for (const char *const *scope = options->proxy_scopes; *scope != NULL; scope++) {
        if (!fl_scopes_add(&self->proxy_scopes, *scope, error))
            return FALSE;
    }
    return TRUE;
}

/* ACCOUNT is a name or a number, or NULL. */
static gboolean
read_proxy_account(FlSite *self, const char *account, GError **error)
{
    const struct passwd *entry = account != NULL ? getpwnam(account) : NULL;
    guint64 number = entry != NULL ? entry->pw_uid : geteuid();

    if (account != NULL && entry == NULL &&
        !g_ascii_string_to_unsigned(account, 10, 0, G_MAXUINT32, &number, NULL))
        return fl_fail(error, FL_ERROR_INVALID, "proxy.runs_as: this machine has no user \"%s\"",
                       account);
    self->proxy_account = (uid_t)number;
    return TRUE;
}

/* In lower case, without the port. Empty if AUTHORITY is NULL or malformed. */
static char *
dup_host_name(const char *authority)
{
    g_autofree char *url = g_strconcat("http://", authority, NULL);
    g_autofree char *host = NULL;

    if (strpbrk(url + strlen("http://"), "/@?#%") != NULL ||
        !g_uri_split_network(url, 0, NULL, &host, NULL, NULL))
        return g_strdup("");
    return g_ascii_strdown(host, -1);
}

static void
add_host(GStrvBuilder *hosts, const char *authority)
{
    g_autofree char *name = dup_host_name(authority);

    if (*name != '\0')
        g_strv_builder_add(hosts, name);
}

FlSite *
fl_site_new(const FlServerOptions *options, const FlServerHooks *hooks, GError **error)
{
    g_autoptr(FlSite) self = g_new0(FlSite, 1);
    g_autoptr(GStrvBuilder) hosts = g_strv_builder_new();

    self->options = *options;
    self->hooks = *hooks;
    self->proxies = g_ptr_array_new_with_free_func(g_object_unref);
    self->spool = g_path_get_dirname(options->database);
    if (options->body_limit == 0)
        self->options.body_limit = FL_DEFAULT_BODY_LIMIT;
    if (options->public_url == NULL)
        self->prefix = g_strdup("");
    else if (!read_public_url(self, options->public_url, hosts, error))
        return NULL;
    if (!read_listener(self, options->listen, error) || !read_proxies(self, options, error) ||
        !read_proxy_account(self, options->proxy_account, error))
        return NULL;
    add_host(hosts, "localhost");
    add_host(hosts, self->host);
    add_host(hosts, g_get_host_name());
    for (const char *const *host = options->hosts; host != NULL && *host != NULL; host++)
        add_host(hosts, *host);
    self->hosts = g_strv_builder_end(hosts);
    return g_steal_pointer(&self);
}

void
fl_site_free(FlSite *self)
{
    g_clear_object(&self->listener);
    g_free(self->host);
    g_free(self->prefix);
    g_free(self->origin);
    g_free(self->cookie_name);
    g_free(self->spool);
    g_strfreev(self->hosts);
    g_ptr_array_unref(self->proxies);
    g_free(self);
}

gboolean
fl_site_is_addressed(const FlSite *self, const FlRequest *request)
{
    g_autofree char *name = dup_host_name(fl_request_get_header(request, "host"));

    return g_hostname_is_ip_address(name) ||
           g_strv_contains((const char *const *)self->hosts, name);
}

gboolean
fl_site_is_foreign(const FlSite *self, const FlRequest *request)
{
    const char *origin = fl_request_get_header(request, "origin");
    const char *site = fl_request_get_header(request, "sec-fetch-site");

    if (origin != NULL) {
        const char *authority = strstr(origin, "://");

        return g_strcmp0(origin, self->origin) != 0 &&
               (authority == NULL ||
                g_strcmp0(authority + 3, fl_request_get_header(request, "host")) != 0);
    }
    if (site == NULL || g_str_equal(site, "same-origin") || g_str_equal(site, "none"))
        return FALSE;
    return !g_str_equal(request->method, "GET") ||
           g_strcmp0(fl_request_get_header(request, "sec-fetch-mode"), "navigate") != 0;
}

static gboolean
is_forwarded(const FlRequest *request)
{
    const char *name = NULL;
    json_t *value = NULL;

    json_object_foreach (request->headers, name, value) {
        if (strstr(name, "forwarded") != NULL || g_str_equal(name, "x-real-ip") ||
            g_str_equal(name, "via"))
            return TRUE;
    }
    return FALSE;
}

static gboolean
is_from_proxy(const FlSite *self, const FlRequest *request)
{
    for (guint i = 0; request->peer != NULL && i < self->proxies->len; i++) {
        if (g_inet_address_mask_matches(self->proxies->pdata[i], request->peer))
            return TRUE;
    }
    return FALSE;
}

gboolean
fl_site_trusts_own_user(const FlSite *self)
{
    GInetAddress *listener = g_inet_socket_address_get_address((gpointer)self->listener);

    return !self->options.auth_required && !self->published &&
           g_inet_address_get_is_loopback(listener);
}

/* A proxy on this machine may send a loopback Host and no forwarding header, as nginx does unless
 * told otherwise. It may well run as our own user, so nothing that may have come through one is
 * local. */
gboolean
fl_site_is_local(const FlSite *self, const FlRequest *request)
{
    if (!fl_site_trusts_own_user(self) || is_forwarded(request) || is_from_proxy(self, request))
        return FALSE;

    g_autofree char *name = dup_host_name(fl_request_get_header(request, "host"));

    return is_loopback(name) && fl_peer_is_user(request->socket, geteuid());
}

const char *
fl_site_get_proxy_user(const FlSite *self, const FlRequest *request)
{
    if (self->options.user_header == NULL || !is_from_proxy(self, request))
        return NULL;

    g_autofree char *header = g_ascii_strdown(self->options.user_header, -1);
    const char *user = fl_request_get_header(request, header);

    if (user == NULL || *user == '\0')
        return NULL;
    /* Every user of the machine can connect from a loopback address. */
    if (!g_inet_address_get_is_loopback(request->peer) ||
        fl_peer_is_user(request->socket, self->proxy_account))
        return user;
    g_warning_once("%s was ignored, as it came from another user of this machine than the "
                   "proxy's: set proxy.runs_as to the user that the proxy runs as",
                   self->options.user_header);
    return NULL;
}

char *
fl_site_dup_url(const FlSite *self, const FlRequest *request)
{
    g_autofree char *host =
        g_utf8_make_valid(fl_request_get_header(request, "host") ?: self->options.listen, -1);

    return self->origin != NULL ? g_strconcat(self->origin, self->prefix, NULL)
                                : g_strconcat("http://", host, NULL);
}
