#include "schema/records/links.h"

/* Splits "scheme://user@host:port/path" or "user@host:path". FALSE for a local path. */
static gboolean
split_location(const char *location, const char **authority, const char **host, const char **path)
{
    const char *separator = location + strcspn(location, ":/");
    const char *at = NULL;

    if (*separator != ':')
        return FALSE;
    *authority = g_str_has_prefix(separator, "://") ? separator + 3 : location;
    *path = *authority == location ? separator : *authority + strcspn(*authority, "/");
    at = memrchr(*authority, '@', (gsize)(*path - *authority));
    *host = at != NULL ? at + 1 : *authority;
    return TRUE;
}

char *
fl_link_dup_without_credentials(const char *location)
{
    const char *authority = NULL, *host = NULL, *path = NULL;

    if (!split_location(location, &authority, &host, &path))
        return g_strdup(location);
    return g_strdup_printf("%.*s%s", (int)(authority - location), location, host);
}

char *
fl_link_dup_web(const char *location)
{
    const char *authority = NULL, *host = NULL, *path = NULL;
    gboolean plain = g_ascii_strncasecmp(location, "http://", 7) == 0;
    gboolean web = plain || g_ascii_strncasecmp(location, "https://", 8) == 0;
    g_autofree char *address = NULL;
    gsize host_length = 0, path_length = 0;

    if (!split_location(location, &authority, &host, &path) || *path == '\0')
        return NULL;
    /* The port of an ssh or git server is not that of the web server. */
    host_length = web ? (gsize)(path - host) : strcspn(host, ":/");
    path += strspn(path, ":/");
    path_length = strcspn(path, "?#");
    while (path_length > 0 && path[path_length - 1] == '/')
        path_length--;
    if (path_length >= 4 && strncmp(path + path_length - 4, ".git", 4) == 0)
        path_length -= 4;
    address = g_strdup_printf("%s://%.*s/%.*s", plain ? "http" : "https", (int)host_length, host,
                              (int)path_length, path);
    /* It goes into pages and Markdown, so it holds nothing that needs quoting. */
    if (!g_regex_match_simple("^https?://[\\w.-]+(:\\d+)?/[\\w.~%+/-]+\\z", address, G_REGEX_RAW,
                              0))
        return NULL;
    return g_steal_pointer(&address);
}

static gboolean
is_github(const char *web)
{
    return g_regex_match_simple("^\\w+://[^/]*github", web, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static const char *
get_infix(const char *web)
{
    return is_github(web) ? "" : "/-";
}

char *
fl_link_dup_commit(const char *web, const char *hash)
{
    return web == NULL ? NULL : g_strdup_printf("%s%s/commit/%s", web, get_infix(web), hash);
}

char *
fl_link_dup_compare(const char *web, const char *good, const char *bad)
{
    if (web == NULL)
        return NULL;
    return g_strdup_printf("%s%s/compare/%s...%s", web, get_infix(web), good, bad);
}

guint
fl_link_find_request(const char *message)
{
    g_autoptr(GRegex) regex =
        g_regex_new("(?|\\AMerge (?:pull request|PR) #(\\d{1,9})\\b"
                    "|\\A.*\\([#!](\\d{1,9})\\)[ \\r]*$" /* a squashed request */
                    "|^(?:See merge request|Merge-request:) \\S*!(\\d{1,9})\\b)",
                    G_REGEX_CASELESS | G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *number = NULL;

    if (!g_regex_match(regex, message, 0, &match))
        return 0;
    number = g_match_info_fetch(match, 1);
    return (guint)g_ascii_strtoull(number, NULL, 10);
}
