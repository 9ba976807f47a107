#include "collectors/cdash/address.h"

#include "collectors/url.h"
#include "schema/records/error.h"

#define DAY ((gint64)24 * 60 * 60)
#define DEFAULT_DAYS 7 /* enough nights to see what is new */
#define MOST_DAYS 3660 /* ten years: each day is a request, and more is a mistyped date */

void
fl_cdash_address_free(FlCdashAddress *self)
{
    g_free(self->server);
    g_free(self->endpoint);
    g_free(self->project);
    g_free(self->filters);
    g_free(self->first);
    g_free(self->last);
    g_free(self);
}

/* The folder of a dashboard page, or NULL for any other page. */
static char *
dup_folder(const char *path)
{
    static const char *const pages[] = {"/api/v1/index.php", "/index.php", "/viewSubProjects.php",
                                        "/submit.php", "/"};

    for (gsize i = 0; i < G_N_ELEMENTS(pages); i++)
        if (g_str_has_suffix(path, pages[i]))
            return g_strndup(path, strlen(path) - strlen(pages[i]) + 1);
    return *path == '\0' ? g_strdup("/") : NULL;
}

static void
replace(char **field, const char *value)
{
    g_free(*field);
    *field = *value != '\0' ? g_strdup(value) : NULL;
}

static gboolean
replaces_the_day(const char *name, const char *value)
{
    static const char *const fields[] = {"buildstarttime", "buildstamp", "revision", NULL};

    return strstr(name, "field") != NULL && g_strv_contains(fields, value);
}

static void
read_parameter(FlCdashAddress *self, const char *name, const char *value, GString *filters)
{
    static const char *const for_display[] = {"display", "showfilters", "export", "limit", NULL};
    gboolean date = g_str_equal(name, "date");

    if (date || g_str_equal(name, "begin"))
        replace(&self->first, value);
    if (date || g_str_equal(name, "end"))
        replace(&self->last, value);
    if (date || g_str_equal(name, "begin") || g_str_equal(name, "end"))
        return;
    if (g_str_equal(name, "project"))
        replace(&self->project, value);
    else if (g_str_equal(name, "parentid"))
        self->one_build = TRUE;
    else if (!g_strv_contains(for_display, name))
        g_string_append_printf(filters, "&%s=%s", name, value);
    self->windowed |= replaces_the_day(name, value);
}

static void
read_query(FlCdashAddress *self, const char *query)
{
    /* An address bar shows spaces and accents as they are. */
    g_autofree char *escaped = g_uri_escape_string(query, "%&=+", FALSE);
    g_auto(GStrv) parameters = g_strsplit(escaped, "&", -1);
    GString *filters = g_string_new(NULL);

    for (char **parameter = parameters; *parameter != NULL; parameter++) {
        g_auto(GStrv) pair = g_strsplit(*parameter, "=", 2);

        if (g_strv_length(pair) == 2)
            read_parameter(self, pair[0], pair[1], filters);
    }
    self->filters = g_string_free(filters, FALSE);
}

static char *
dup_base(GUri *uri, const char *user, const char *folder)
{
    g_autofree char *host = g_ascii_strdown(g_uri_get_host(uri), -1);

    return g_uri_join(G_URI_FLAGS_ENCODED, g_uri_get_scheme(uri), user, host, g_uri_get_port(uri),
                      folder, NULL, NULL);
}

FlCdashAddress *
fl_cdash_address_new(const char *url, GError **error)
{
    g_autoptr(FlCdashAddress) self = g_new0(FlCdashAddress, 1);
    g_autoptr(GUri) uri = g_uri_parse(url, G_URI_FLAGS_PARSE_RELAXED | G_URI_FLAGS_ENCODED, NULL);
    /* GUri would delete the spaces. */
    const char *query = strchr(url, '?');
    g_autofree char *folder = NULL;

    if (fl_is_url(url) && uri != NULL && g_uri_get_host(uri) != NULL && query != NULL) {
        g_autofree char *parameters = g_strndup(query + 1, strcspn(query + 1, "#"));

        folder = dup_folder(g_uri_get_path(uri));
        read_query(self, g_strchomp(parameters));
    }
    if (folder == NULL || *folder != '/' || self->project == NULL) {
        fl_fail(error, FL_ERROR_INVALID,
                "a CDash address has the form https://HOST/index.php?project=NAME");
        return NULL;
    }
    self->server = dup_base(uri, NULL, folder);
    self->endpoint = dup_base(uri, g_uri_get_userinfo(uri), folder);
    return g_steal_pointer(&self);
}

gboolean
fl_cdash_is_url(const char *text)
{
    g_autoptr(FlCdashAddress) address = fl_cdash_address_new(text, NULL);

    return address != NULL;
}

char *
fl_cdash_dup_server(const char *url, GError **error)
{
    g_autoptr(FlCdashAddress) address = fl_cdash_address_new(url, error);

    return address != NULL ? g_strdup(address->server) : NULL;
}

/* Days since 1970. A missing DATE leaves DAY as it is. */
static gboolean
read_day(const char *date, gint64 *day)
{
    g_autofree char *iso = g_strconcat(date, "T00:00:00Z", NULL);
    g_autoptr(GDateTime) time = date != NULL ? g_date_time_new_from_iso8601(iso, NULL) : NULL;

    if (time != NULL)
        *day = g_date_time_to_unix(time) / DAY;
    return date == NULL || time != NULL;
}

static void
add_list(const FlCdashAddress *self, GStrvBuilder *lists, const char *days)
{
    g_autofree char *list =
        g_strconcat("api/v1/index.php?project=", self->project, days, self->filters, NULL);

    g_strv_builder_add(lists, list);
}

/* One list, for days that only the server can work out, such as "2 weeks ago". */
static GStrv
dup_single_list(const FlCdashAddress *self)
{
    g_autoptr(GStrvBuilder) lists = g_strv_builder_new();
    g_autoptr(GString) days = g_string_new(NULL);

    if (self->first != NULL && g_strcmp0(self->first, self->last) == 0) {
        g_string_append_printf(days, "&date=%s", self->first);
    } else {
        if (self->first != NULL)
            g_string_append_printf(days, "&begin=%s", self->first);
        if (self->last != NULL)
            g_string_append_printf(days, "&end=%s", self->last);
    }
    add_list(self, lists, days->str);
    return g_strv_builder_end(lists);
}

static gboolean
check_days(gint64 first, gint64 last, GError **error)
{
    if (first > last)
        return fl_fail(error, FL_ERROR_INVALID, "the first day to pull is after the last");
    if (first < 0 || last - first >= MOST_DAYS)
        return fl_fail(error, FL_ERROR_LIMIT, "one round pulls at most %d days, from 1970 on",
                       MOST_DAYS);
    return TRUE;
}

GStrv
fl_cdash_address_dup_lists(const FlCdashAddress *self, gint64 since, gint64 now, GError **error)
{
    g_autoptr(GStrvBuilder) lists = g_strv_builder_new();
    /* A testing day that starts in the evening bears tomorrow's date. */
    gint64 tomorrow = now / DAY + 1;
    gint64 last = tomorrow;
    gint64 first = since / DAY;

    if (self->one_build) {
        fl_fail(error, FL_ERROR_INVALID,
                "this is the page of one build: leave parentid out of the address");
        return NULL;
    }
    if (self->windowed || (since == 0 && !read_day(self->last, &last)))
        return dup_single_list(self);
    if (since == 0) {
        first = last - 1 - DEFAULT_DAYS;
        if (!read_day(self->first, &first))
            return dup_single_list(self);
    }
    last = MIN(last, tomorrow);
    if (!check_days(first, last, error))
        return NULL;
    for (gint64 day = last; day >= first; day--) {
        g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(day * DAY);
        g_autofree char *date = g_date_time_format(time, "&date=%F");

        add_list(self, lists, date);
    }
    return g_strv_builder_end(lists);
}
