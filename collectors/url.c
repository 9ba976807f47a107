#include "collectors/url.h"

#include "schema/records/error.h"

gboolean
fl_is_url(const char *text)
{
    return g_ascii_strncasecmp(text, "http://", 7) == 0 ||
           g_ascii_strncasecmp(text, "https://", 8) == 0;
}

static GUri *
parse_url(const char *url)
{
    g_autoptr(GUri) uri = g_uri_parse(url, G_URI_FLAGS_PARSE_RELAXED | G_URI_FLAGS_ENCODED, NULL);

    if (uri == NULL || g_uri_get_host(uri) == NULL || *g_uri_get_host(uri) == '\0')
        return NULL;
    /* Relaxed parsing ends a host at a semicolon, which leaves a path with no slash before it. */
    if (strchr("/", *g_uri_get_path(uri)) == NULL)
        return NULL;
    return g_steal_pointer(&uri);
}

static char *
dup_address(const char *url, gboolean with_path)
{
    g_autoptr(GUri) uri = parse_url(url);

    if (uri == NULL)
        return NULL;
    return g_uri_join(G_URI_FLAGS_ENCODED, g_uri_get_scheme(uri), NULL, g_uri_get_host(uri),
                      g_uri_get_port(uri), with_path ? g_uri_get_path(uri) : "", NULL, NULL);
}

char *
fl_url_dup_public(const char *url)
{
    char *address = dup_address(url, TRUE);

    return address != NULL ? address : g_strdup("(not an address)");
}

char *
fl_url_dup_origin(const char *url, GError **error)
{
    char *origin = fl_is_url(url) ? dup_address(url, FALSE) : NULL;

    if (origin == NULL)
        fl_fail(error, FL_ERROR_INVALID, "an address must start with http://HOST or https://HOST");
    return origin;
}
