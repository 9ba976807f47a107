#include "schema/records/links.h"

const char *const fl_forge_names[] = {"github", "gitlab", "gitea", NULL};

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
has_host(const char *web, const char *words)
{
    g_autofree char *pattern = g_strdup_printf("^\\w+://[^/]*(%s)", words);

    return web != NULL && g_regex_match_simple(pattern, web, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

FlForge
fl_link_guess_forge(const char *web)
{
    if (has_host(web, "github|\\.ghe\\.com"))
        return FL_FORGE_GITHUB;
    return has_host(web, "gitea|forgejo|codeberg") ? FL_FORGE_GITEA : FL_FORGE_GITLAB;
}

gboolean
fl_link_share_host(const char *web, const char *other)
{
    const char *authority = NULL, *host = NULL, *other_host = NULL, *path = NULL;

    return web != NULL && other != NULL && split_location(web, &authority, &host, &path) &&
           split_location(other, &authority, &other_host, &path) &&
           strcspn(host, ":/") == strcspn(other_host, ":/") &&
           g_ascii_strncasecmp(host, other_host, strcspn(host, ":/")) == 0;
}

static const char *
get_infix(FlForge forge)
{
    return forge == FL_FORGE_GITLAB ? "/-" : "";
}

char *
fl_link_dup_commit(FlForge forge, const char *web, const char *hash)
{
    return web == NULL ? NULL : g_strdup_printf("%s%s/commit/%s", web, get_infix(forge), hash);
}

char *
fl_link_dup_compare(FlForge forge, const char *web, const char *good, const char *bad)
{
    if (web == NULL)
        return NULL;
    return g_strdup_printf("%s%s/compare/%s...%s", web, get_infix(forge), good, bad);
}

char *
fl_link_dup_request(FlForge forge, const char *web, guint request)
{
    static const char *const folders[] = {"pull", "-/merge_requests", "pulls"};

    if (web == NULL || request == 0)
        return NULL;
    return g_strdup_printf("%s/%s/%u", web, folders[forge], request);
}

char *
fl_link_dup_issue(FlForge forge, const char *web, gint64 issue)
{
    if (web == NULL)
        return NULL;
    return g_strdup_printf("%s%s/issues/%" G_GINT64_FORMAT, web, get_infix(forge), issue);
}

gint64
fl_link_find_issue(const char *web, const char *url)
{
    if (web == NULL || g_ascii_strncasecmp(url, web, strlen(web)) != 0)
        return 0;

    const char *rest = url + strlen(web);

    if (!g_regex_match_simple("^(/-)?/(issues|work_items)/\\d{1,9}/?([?#]|$)", rest, G_REGEX_RAW,
                              0))
        return 0;
    return g_ascii_strtoll(rest + strcspn(rest, "0123456789"), NULL, 10);
}

guint
fl_link_find_request(const char *message)
{
    g_autoptr(GRegex) regex =
        g_regex_new("(?|\\AMerge (?:pull request|PR) #(\\d{1,9})\\b"
                    "|\\AMerge pull request '.*' \\(#(\\d{1,9})\\) from " /* Gitea */
                    "|\\A.*\\([#!](\\d{1,9})\\)[ \\r]*$"                  /* a squashed request */
                    "|^(?:See merge request|Merge-request:) \\S*!(\\d{1,9})\\b)",
                    G_REGEX_CASELESS | G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *number = NULL;

    if (!g_regex_match(regex, message, 0, &match))
        return 0;
    number = g_match_info_fetch(match, 1);
    return (guint)g_ascii_strtoull(number, NULL, 10);
}
