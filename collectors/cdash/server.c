#include "collectors/cdash/server.h"

#include "collectors/transfer.h"
#include "schema/records/error.h"

#define DEFAULT_PARALLEL 4 /* other people use the server too */
#define MOST_PARALLEL 32   /* each is a thread here */

FlCdashServer *
fl_cdash_server_new(const FlCdashSource *source, GError **error)
{
    g_autoptr(FlCdashServer) self = g_new0(FlCdashServer, 1);

    self->address = fl_cdash_address_new(source->url, error);
    if (self->address == NULL)
        return NULL;
    self->http = fl_http_new(self->address->endpoint, &source->http, error);
    self->has_token = source->http.token != NULL;
    self->parallel = source->parallel > 0 ? MIN(source->parallel, MOST_PARALLEL) : DEFAULT_PARALLEL;
    return self->http != NULL ? g_steal_pointer(&self) : NULL;
}

void
fl_cdash_server_free(FlCdashServer *self)
{
    g_clear_pointer(&self->http, fl_http_free);
    g_clear_pointer(&self->address, fl_cdash_address_free);
    g_free(self);
}

FlHttpReply *
fl_cdash_server_send(FlCdashServer *self, const char *path, const json_t *body, GError **error)
{
    const char *const headers[] = {"Accept: application/json",
                                   body != NULL ? "Content-Type: application/json" : NULL, NULL};
    g_autofree char *url = g_strconcat(self->address->endpoint, path, NULL);
    g_autoptr(GBytes) bytes = NULL;

    if (body != NULL) {
        char *text = json_dumps(body, JSON_COMPACT);

        bytes = g_bytes_new_with_free_func(text, strlen(text), free, text);
    }
    g_atomic_int_inc(&self->requests);
    return fl_http_send(self->http, &(FlHttpRequest){.url = url, .headers = headers, .body = bytes},
                        error);
}

static gboolean
check_json(const FlHttpReply *reply, const json_t *json, GError **error)
{
    const char *start = reply->body->str + strspn(reply->body->str, " \t\r\n");
    const char *complaint = fl_json_get_string(json, "error");
    g_autofree char *quote = NULL;

    if (*start == '<')
        return fl_fail(error, FL_ERROR_INVALID,
                       "the server sent a web page in place of JSON (a sign-in or error page, or "
                       "not CDash)");
    if (!json_is_object(json))
        return fl_fail(error, FL_ERROR_INVALID, "the reply is %s",
                       *start == '\0' ? "empty" : "cut short, or not JSON");
    if (complaint == NULL || *complaint == '\0')
        return TRUE;
    quote = fl_transfer_dup_quote(complaint);
    return fl_fail(error, FL_ERROR_INVALID, "CDash says: %s", quote);
}

json_t *
fl_cdash_server_read(const FlCdashServer *self, const FlHttpReply *reply, GError **error)
{
    g_autoptr(json_t) json = json_loadb(reply->body->str, reply->body->len, JSON_ALLOW_NUL, NULL);

    if (reply->status == 401 || json_object_get(json, "requirelogin") != NULL) {
        fl_fail(error, FL_ERROR_DENIED, "%s",
                self->has_token
                    ? "the server refused the token: it must be current and have full access"
                    : "the project is private or does not exist: check its name, or give a token");
        return NULL;
    }
    if (!fl_http_reply_check(reply, error) || !check_json(reply, json, error))
        return NULL;
    return g_steal_pointer(&json);
}

json_t *
fl_cdash_server_get(FlCdashServer *self, const char *path, GError **error)
{
    g_autoptr(FlHttpReply) reply = fl_cdash_server_send(self, path, NULL, error);

    return reply != NULL ? fl_cdash_server_read(self, reply, error) : NULL;
}

typedef struct {
    FlCdashServer *server;
    FlCdashFetchFunc fetch;
    gconstpointer data;
    GMutex lock;
    json_t *results;
    GError *error; /* the first */
} Map;

static void
fetch_one(gpointer number, gpointer data)
{
    Map *map = data;
    guint index = GPOINTER_TO_UINT(number) - 1;
    g_autoptr(GError) error = NULL;
    json_t *result;

    if (g_atomic_pointer_get(&map->error) != NULL)
        return;
    result = map->fetch(map->server, index, map->data, &error);
    g_mutex_lock(&map->lock);
    if (result != NULL)
        json_array_set_new(map->results, index, result);
    else if (map->error == NULL)
        g_atomic_pointer_set(&map->error, g_steal_pointer(&error));
    g_mutex_unlock(&map->lock);
}

json_t *
fl_cdash_server_map(FlCdashServer *self, guint count, FlCdashFetchFunc fetch, gconstpointer data,
                    GError **error)
{
    g_autoptr(json_t) results = json_array();
    Map map = {.server = self, .fetch = fetch, .data = data, .results = results};
    GThreadPool *pool = g_thread_pool_new(fetch_one, &map, (gint)self->parallel, FALSE, NULL);

    g_mutex_init(&map.lock);
    for (guint i = 0; i < count; i++)
        json_array_append_new(results, json_null());
    for (guint i = 0; i < count; i++)
        g_thread_pool_push(pool, GUINT_TO_POINTER(i + 1), NULL);
    g_thread_pool_free(pool, FALSE, TRUE);
    g_mutex_clear(&map.lock);
    if (map.error == NULL)
        return g_steal_pointer(&results);
    g_propagate_error(error, map.error);
    return NULL;
}
