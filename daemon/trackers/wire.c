#include "daemon/trackers/wire.h"

#include "daemon/system/dates.h"
#include "schema/records/error.h"

#define REPLY_LIMIT ((guint64)64 << 20) /* a page of long issues */
#define MOST_REDIRECTS 5                /* more is a loop */
#define MOST_PAGES 400                  /* likewise */
#define UNNAMED_PAUSE 60                /* seconds, as GitHub asks */
#define PAUSE_STEP (50 * G_TIME_SPAN_MILLISECOND)

void
fl_wire_clear(FlWire *self)
{
    g_clear_pointer(&self->http, fl_http_free);
}

gboolean
fl_wire_may_reach(const FlWire *self, const char *address)
{
    g_autofree char *own = fl_url_dup_origin(self->settings->api, NULL);
    g_autofree char *origin = fl_url_dup_origin(address, NULL);

    return own != NULL && origin != NULL && g_ascii_strcasecmp(own, origin) == 0;
}

gboolean
fl_wire_pause(FlWire *self, gint64 microseconds, GError **error)
{
    gint64 end = g_get_monotonic_time() + microseconds;

    while (!g_cancellable_set_error_if_cancelled(self->cancellable, error)) {
        if (g_get_monotonic_time() >= end)
            return TRUE;
        g_usleep(PAUSE_STEP);
    }
    self->down = TRUE;
    return FALSE;
}

static const char *
get_header(const FlHttpReply *reply, const char *name)
{
    return g_hash_table_lookup(reply->headers, name);
}

/* Returns whether REPLY refuses a call because of a limit. */
static gboolean
read_limit(FlWire *self, const FlHttpReply *reply)
{
    const char *left =
        get_header(reply, "x-ratelimit-remaining") ?: get_header(reply, "ratelimit-remaining");
    const char *reset =
        get_header(reply, "x-ratelimit-reset") ?: get_header(reply, "ratelimit-reset");
    gboolean spent = g_strcmp0(left, "0") == 0 && reset != NULL;
    gboolean refused =
        reply->status == 429 ||
        (reply->status == 403 &&
         (spent || reply->retry_after > 0 || strcasestr(reply->body->str, "rate limit") != NULL));
    gint64 now = fl_now();

    /* One more second, since the clock is read in whole ones. */
    if (reply->retry_after > 0)
        self->resume = now + reply->retry_after + 1;
    else if (spent)
        self->resume = CLAMP(g_ascii_strtoll(reset, NULL, 10), now, now + FL_DAY_SECONDS) + 1;
    else if (refused)
        self->resume = now + UNNAMED_PAUSE;
    return refused;
}

static gboolean
fail_for_limit(FlWire *self, GError **error)
{
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(self->resume);
    g_autofree char *shown = g_date_time_format(time, "%F %T");

    self->down = TRUE;
    return fl_fail(error, FL_ERROR_LIMIT, "its rate limit is reached, and holds until %s UTC",
                   shown);
}

static gboolean
wait_for_turn(FlWire *self, gboolean writes, GError **error)
{
    gint64 pause = self->resume * G_USEC_PER_SEC - g_get_real_time();

    if (pause > FL_WIRE_PATIENCE * G_TIME_SPAN_SECOND)
        return fail_for_limit(self, error);
    /* GitHub asks for a second between writes. */
    if (writes && self->last_write != 0 && self->settings->forge == FL_FORGE_GITHUB)
        pause = MAX(pause, self->last_write + G_USEC_PER_SEC - g_get_monotonic_time());
    return fl_wire_pause(self, pause, error);
}

static FlHttpReply *
exchange(FlWire *self, const char *method, const char *url, GBytes *body, GError **error)
{
    const FlTrackerSettings *settings = self->settings;
    const char *headers[] = {"Accept: application/json",
                             body != NULL ? "Content-Type: application/json" : NULL, NULL};
    FlHttpOptions options = {
        settings->token, settings->proxy, settings->ca_file, FL_WIRE_TIMEOUT, 1, self->cancellable};
    FlHttpRequest request = {url, method, headers, body, .limit = REPLY_LIMIT};

    /* libcurl sends a request again by itself if a connection that it reused dies with no reply. */
    if (g_str_equal(method, "POST"))
        fl_wire_clear(self);
    self->http = self->http ?: fl_http_new(settings->api, &options, error);
    return self->http != NULL ? fl_http_send(self->http, &request, error) : NULL;
}

/* The reply, whatever its status, unless that tells of a limit. */
static FlHttpReply *
call(FlWire *self, const char *method, const char *url, GBytes *body, GError **error)
{
    self->used = TRUE;
    self->status = 0;
    if (!wait_for_turn(self, body != NULL, error))
        return NULL;

    g_autoptr(FlHttpReply) reply = exchange(self, method, url, body, error);

    if (body != NULL)
        self->last_write = g_get_monotonic_time();
    self->status = reply != NULL ? reply->status : 0;
    self->down =
        self->status == 0 || self->status == 401 || (self->status >= 502 && self->status <= 504);
    if (reply == NULL || (read_limit(self, reply) && !fail_for_limit(self, error)))
        return NULL;
    return g_steal_pointer(&reply);
}

static json_t *
read_reply(FlWire *self, FlHttpReply *reply, GError **error)
{
    /* A complaint is shown to people, and may repeat the token. */
    if (reply->status / 100 != 2)
        g_string_replace(reply->body, self->settings->token, "[token]", 0);
    if (!fl_http_reply_check(reply, error)) {
        if (reply->status == 401)
            g_prefix_error(error, "the token was refused: ");
        return NULL;
    }

    json_t *value = json_loadb(reply->body->str, reply->body->len, JSON_ALLOW_NUL, NULL);

    if (value == NULL)
        fl_fail(error, FL_ERROR_UNAVAILABLE, "%s does not answer in JSON, as the API of %s does",
                self->settings->api, fl_forge_names[self->settings->forge]);
    return value;
}

static FlHttpReply *
follow(FlWire *self, char **address, const char *query, GError **error)
{
    for (guint moves = 0;; moves++) {
        g_autofree char *url = g_strconcat(*address, query != NULL ? "?" : NULL, query, NULL);
        g_autoptr(FlHttpReply) reply = call(self, "GET", url, NULL, error);

        if (reply == NULL || reply->location == NULL || moves == MOST_REDIRECTS ||
            !fl_wire_may_reach(self, reply->location))
            return g_steal_pointer(&reply);
        g_free(*address);
        *address = g_strdup(reply->location);
    }
}

json_t *
fl_wire_get(FlWire *self, char **address, const char *query, GError **error)
{
    g_autofree char *place = g_strdup(*address);
    g_autoptr(FlHttpReply) reply = follow(self, &place, query, error);
    json_t *value = reply != NULL ? read_reply(self, reply, error) : NULL;

    if (value != NULL) {
        g_free(*address);
        *address = g_steal_pointer(&place);
    }
    return value;
}

/* Only the query of the link is taken: a server behind a proxy may not know its own name. */
static char *
dup_next_query(const FlHttpReply *reply, const char *first)
{
    g_autoptr(GRegex) next =
        g_regex_new("<[^>?]*\\?([^>]*)>[^,]*rel=\"?next\\b", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    gint64 page = g_ascii_strtoll(get_header(reply, "x-next-page") ?: "", NULL, 10);

    if (g_regex_match(next, get_header(reply, "link") ?: "", 0, &match))
        return g_match_info_fetch(match, 1);
    return page > 0 ? g_strdup_printf("%s&page=%" G_GINT64_FORMAT, first, page) : NULL;
}

json_t *
fl_wire_list(FlWire *self, const char *address, const char *query, GError **error)
{
    g_autofree char *place = g_strdup(address);
    g_autofree char *next = g_strdup(query);
    g_autoptr(json_t) items = json_array();

    for (guint pages = 0; pages < MOST_PAGES; pages++) {
        g_autoptr(FlHttpReply) reply = follow(self, &place, next, error);
        g_autoptr(json_t) page = reply != NULL ? read_reply(self, reply, error) : NULL;

        if (page == NULL)
            return NULL;
        if (json_array_extend(items, page) != 0)
            break;
        g_free(next);
        next = dup_next_query(reply, query);
        if (next == NULL)
            return g_steal_pointer(&items);
    }
    fl_fail(error, FL_ERROR_UNAVAILABLE, "%s gives no list that ends", place);
    return NULL;
}

json_t *
fl_wire_write(FlWire *self, const char *method, const char *address, json_t *body, GError **error)
{
    g_autoptr(json_t) owned = body;
    g_autofree char *text = json_dumps(owned, JSON_COMPACT);
    g_autoptr(GBytes) bytes = g_bytes_new(text, strlen(text ?: ""));
    g_autoptr(FlHttpReply) reply = call(self, method, address, bytes, error);

    return reply != NULL ? read_reply(self, reply, error) : NULL;
}

gboolean
fl_wire_is_in_doubt(const FlWire *self)
{
    return self->status == 0 || self->status == 502 || self->status == 504;
}
