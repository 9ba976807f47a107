#include "web/http/server.h"

#include <gio/gunixoutputstream.h>
#include <microhttpd.h>

#include "schema/open.h"
#include "schema/records/error.h"
#include "schema/records/room.h"
#include "schema/records/scratch.h"
#include "web/http/clients.h"
#include "web/http/dispatch.h"
#include "web/http/metrics.h"
#include "web/http/peer.h"

/* Each may hold a spooled body too, and a process may by default open 1,024 files. */
#define CONNECTION_LIMIT 384
/* Room for those that were dropped and whose threads have yet to end. */
#define CLOSING_CONNECTIONS 64
#define DEFAULT_IDLE_SECONDS 60 /* a silent client holds a thread */
#define DRAIN_SECONDS 15        /* for requests to end, before a service manager loses patience */
#define STACK_SIZE ((size_t)1 << 20) /* for a thread that also answers requests */
/* For a connection's thread that only moves bytes and admits requests. */
#define SMALL_STACK_SIZE ((size_t)128 << 10)
/* Of a cap on the address space, for each connection: four times its stack and its buffer. */
#define ROOM_PER_CONNECTION (4 * (SMALL_STACK_SIZE + HEADER_LIMIT))
/* Likewise for each reader, which may hold two of the longest logs. */
#define ROOM_TO_READ ((gsize)192 << 20)
#define HEADER_LIMIT ((size_t)64 << 10) /* a proxy's cookies can be large */
/* A client that is cut off while it sends sees a reset, not the reason. So this much of a body
 * that is refused is still read. */
#define DISCARD_LIMIT ((guint64)16 << 20)
/* The largest reply that stays in memory while its client reads it. */
#define HELD_REPLY_LIMIT ((gsize)256 << 10)
#define POLICY                                                                                     \
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "              \
    "connect-src 'self'; base-uri 'self'; form-action 'self'; frame-ancestors 'none'"

static const struct {
    guint width;
    gsize room;
} lanes[FL_LANE_COUNT] = {
    [FL_LANE_READ] = {4, ROOM_TO_READ},
    [FL_LANE_DECIDE] = {1, ROOM_TO_READ},
    [FL_LANE_HEAVY] = {4, FL_ROOM_TO_INGEST},
};

/* A connection has a thread of its own. Each lane's stores bound how many work at once. Under a cap
 * on the address space, one worker for each store works out the answers. That adds two switches of
 * thread to a request, but deep stacks and caches no longer grow with the number of clients. */
struct FlServer {
    FlSite *site;
    FlClients *clients;
    GAsyncQueue *stores[FL_LANE_COUNT];
    GThreadPool *workers; /* of Job; NULL without a cap */
    GSocket *socket;
    struct MHD_Daemon *daemon;
    char *address;
    char *url;
    gint stopping;
};

static FlClient *
get_client(struct MHD_Connection *connection)
{
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
}

static int
get_socket(struct MHD_Connection *connection)
{
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
}

static void
on_connection(void *data, struct MHD_Connection *connection, void **client,
              enum MHD_ConnectionNotificationCode code)
{
    FlServer *self = data;

    if (code == MHD_CONNECTION_NOTIFY_STARTED)
        *client = fl_clients_add(self->clients, get_socket(connection));
    else
        fl_clients_remove(self->clients, *client);
}

static void
on_completed(void *data, struct MHD_Connection *connection, void **request,
             enum MHD_RequestTerminationCode code)
{
    FlServer *self = data;

    g_clear_pointer((FlRequest **)request, fl_request_free);
    fl_clients_set_state(self->clients, get_client(connection), FL_CLIENT_SENDING);
}

static enum MHD_Result
copy_value(void *object, enum MHD_ValueKind kind, const char *key, size_t key_size,
           const char *value, size_t value_size)
{
    g_autofree char *name = g_utf8_make_valid(key, (gssize)key_size);
    g_autofree char *lower = g_ascii_strdown(name, -1);
    g_autofree char *text = g_utf8_make_valid(value != NULL ? value : "", (gssize)value_size);

    if (*name != '\0')
        json_object_set_new(object, kind == MHD_HEADER_KIND ? lower : name, json_string(text));
    return MHD_YES;
}

/* A proxy may pass the prefix on or take it off. */
static const char *
skip_prefix(const char *path, const char *prefix)
{
    if (g_str_equal(path, prefix))
        return "/";
    return g_str_has_prefix(path, prefix) && path[strlen(prefix)] == '/' ? path + strlen(prefix)
                                                                         : path;
}

static FlRequest *
read_request(FlServer *self, struct MHD_Connection *connection, const char *method, const char *url)
{
    FlRequest *request = fl_request_new();

    request->method = g_strdup(g_str_equal(method, "HEAD") ? "GET" : method);
    request->path = g_utf8_make_valid(skip_prefix(url, self->site->prefix), -1);
    request->cookie =
        g_strdup(MHD_lookup_connection_value(connection, MHD_COOKIE_KIND, self->site->cookie_name));
    request->socket = get_socket(connection);
    request->peer = fl_peer_dup_address(request->socket);
    MHD_get_connection_values_n(connection, MHD_HEADER_KIND, copy_value, request->headers);
    MHD_get_connection_values_n(connection, MHD_GET_ARGUMENT_KIND, copy_value, request->query);
    return request;
}

/* Moves the reply to a file, so that slow readers hold no memory. On a full disk it stays put. */
static void
spool_reply(FlRequest *request, const char *folder)
{
    int fd = fl_open_scratch_file(folder, NULL);

    if (fd < 0)
        return;

    g_autoptr(GOutputStream) output = g_unix_output_stream_new(fd, TRUE);

    if (!g_output_stream_write_all(output, g_bytes_get_data(request->reply, NULL),
                                   g_bytes_get_size(request->reply), NULL, NULL, NULL))
        return;

    g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(fd, FALSE, NULL);

    if (file == NULL)
        return;
    g_bytes_unref(request->reply);
    request->reply = g_mapped_file_get_bytes(file);
}

typedef struct {
    FlRequest *request;
    FlStore *store;
    GAsyncQueue *done; /* gets the job itself */
} Job;

static void
answer_here(FlServer *self, FlStore *store, FlRequest *request)
{
    fl_dispatch_answer(self->site, store, request);
    fl_store_rollback(store);
}

static void
work(gpointer data, gpointer server)
{
    Job *job = data;
    g_autoptr(GAsyncQueue) done = g_async_queue_ref(job->done);

    answer_here(server, job->store, job->request);
    g_async_queue_push(done, job);
}

static void
admit(FlServer *self, FlStore *store, FlRequest *request)
{
    fl_dispatch_admit(self->site, store, request);
    fl_store_rollback(store);
}

static void
answer_by_worker(FlServer *self, FlStore *store, FlRequest *request)
{
    g_autoptr(GAsyncQueue) done = g_async_queue_new();
    Job job = {request, store, done};

    g_thread_pool_push(self->workers, &job, NULL);
    g_async_queue_pop(done);
}

static void
run_step(FlServer *self, FlLane lane, FlRequest *request,
         void (*step)(FlServer *, FlStore *, FlRequest *))
{
    FlStore *store = g_async_queue_pop(self->stores[lane]);

    if (g_atomic_int_get(&self->stopping))
        fl_request_refuse(request, MHD_HTTP_SERVICE_UNAVAILABLE, "the server is stopping");
    else
        step(self, store, request);
    if (request->reply != NULL && g_bytes_get_size(request->reply) > HELD_REPLY_LIMIT)
        spool_reply(request, self->site->spool);
    /* At the front, so that the one with the warmest cache is used next. */
    g_async_queue_push_front(self->stores[lane], store);
}

static enum MHD_Result
send_reply(FlServer *self, struct MHD_Connection *connection, FlRequest *request, gint64 began)
{
    gsize size = 0;
    const void *content = g_bytes_get_data(request->reply, &size);
    struct MHD_Response *response =
        MHD_create_response_from_buffer(size, (void *)content, MHD_RESPMEM_PERSISTENT);
    const char *name = NULL;
    json_t *value = NULL;

    if (response == NULL)
        return MHD_NO;
    json_object_update_missing_new(
        request->reply_headers, json_pack("{s:s, s:s, s:s, s:s}", "Content-Security-Policy", POLICY,
                                          "X-Content-Type-Options", "nosniff", "Referrer-Policy",
                                          "same-origin", "Cache-Control", "no-store"));
    json_object_foreach (request->reply_headers, name, value)
        MHD_add_response_header(response, name, json_string_value(value));

    enum MHD_Result result = MHD_queue_response(connection, request->status, response);

    MHD_destroy_response(response);
    fl_clients_set_state(self->clients, get_client(connection), FL_CLIENT_RECEIVING);
    fl_metrics_count_reply(request->status, request->route.scope == FL_SCOPE_SUBMIT,
                           g_get_monotonic_time() - began);
    return result;
}

static gboolean
is_body_worth_reading(const FlRequest *request)
{
    const char *length = fl_request_get_header(request, "content-length");

    return request->status == 0 ||
           (fl_request_get_header(request, "expect") == NULL &&
            (length == NULL || g_ascii_strtoull(length, NULL, 10) <= DISCARD_LIMIT));
}

/* Called once for the headers, once for each piece of the body, and once at its end. */
static enum MHD_Result
on_request(void *data, struct MHD_Connection *connection, const char *url, const char *method,
           const char *version, const char *piece, size_t *piece_size, void **state)
{
    FlServer *self = data;
    FlRequest *request = *state;
    FlClient *client = get_client(connection);
    gint64 began = g_get_monotonic_time();

    if (*piece_size > 0) {
        fl_clients_count_bytes(self->clients, client, *piece_size);
        fl_request_add_body(request, piece, *piece_size);
        *piece_size = 0;
        return request->body_size <= request->body_limit + DISCARD_LIMIT ? MHD_YES : MHD_NO;
    }
    fl_clients_set_state(self->clients, client, FL_CLIENT_WAITING);
    if (request == NULL) {
        *state = request = read_request(self, connection, method, url);
        run_step(self, FL_LANE_READ, request, admit);
        if (is_body_worth_reading(request)) {
            fl_clients_set_state(self->clients, client, FL_CLIENT_SENDING);
            return MHD_YES;
        }
    } else if (request->status == 0) {
        run_step(self, fl_dispatch_get_lane(request), request,
                 self->workers != NULL ? answer_by_worker : answer_here);
    }
    return send_reply(self, connection, request, began);
}

static gboolean
open_lanes(FlServer *self, const char *database, GError **error)
{
    int workers = 0;

    for (int lane = 0; lane < FL_LANE_COUNT; lane++) {
        self->stores[lane] = g_async_queue_new_full((GDestroyNotify)fl_store_free);
        for (guint i = 0; i < fl_room_fit(lanes[lane].width, lanes[lane].room); i++) {
            FlStore *store = fl_store_new(database, FALSE, error);

            if (store == NULL)
                return FALSE;
            g_async_queue_push(self->stores[lane], store);
            workers++;
        }
    }
    if (fl_room_get_cap() == RLIM_INFINITY)
        return TRUE;

    GError *problem = NULL;

    /* A pool comes back even if its threads could not be started. */
    self->workers = g_thread_pool_new(work, self, workers, TRUE, &problem);
    if (problem != NULL)
        g_propagate_error(error, problem);
    return problem == NULL;
}

static gboolean
bind_socket(FlServer *self, GError **error)
{
    g_autoptr(GError) problem = NULL;

    if (g_socket_bind(self->socket, self->site->listener, TRUE, &problem))
        return TRUE;
    if (g_error_matches(problem, G_IO_ERROR, G_IO_ERROR_ADDRESS_IN_USE))
        return fl_fail(error, FL_ERROR_UNAVAILABLE,
                       "the port is in use; stop what has it, or choose another with --listen");
    g_propagate_error(error, g_steal_pointer(&problem));
    return FALSE;
}

static gboolean
open_socket(FlServer *self, GError **error)
{
    FlSite *site = self->site;

    self->socket = g_socket_new(g_socket_address_get_family(site->listener), G_SOCKET_TYPE_STREAM,
                                G_SOCKET_PROTOCOL_TCP, error);
    if (self->socket == NULL)
        return FALSE;
    g_socket_set_listen_backlog(self->socket, SOMAXCONN);
    if (!bind_socket(self, error) || !g_socket_listen(self->socket, error))
        return FALSE;

    g_autoptr(GSocketAddress) bound = g_socket_get_local_address(self->socket, error);

    if (bound == NULL)
        return FALSE;

    int port = g_inet_socket_address_get_port(G_INET_SOCKET_ADDRESS(bound));

    gboolean any = g_inet_address_get_is_any(g_inet_socket_address_get_address((gpointer)bound));
    g_autofree char *reached =
        g_uri_join(0, "http", NULL, any ? g_get_host_name() : site->host, port, "", NULL, NULL);

    self->address = g_uri_join(0, "http", NULL, site->host, port, "", NULL, NULL);
    self->url = g_strconcat(site->origin != NULL ? site->origin : reached, site->prefix, NULL);
    /* Browsers share cookies between the ports of a host. */
    site->cookie_name = g_strdup_printf("faultline_%d", port);
    return TRUE;
}

FlServer *
fl_server_new(const FlServerOptions *options, const FlServerHooks *hooks, GError **error)
{
    g_autoptr(FlServer) self = g_new0(FlServer, 1);
    guint connections = fl_room_fit(CONNECTION_LIMIT, ROOM_PER_CONNECTION);

    self->clients = fl_clients_new(connections);
    self->site = fl_site_new(options, hooks, error);
    if (self->site == NULL || !open_lanes(self, options->database, error))
        return NULL;
    if (!open_socket(self, error)) {
        g_prefix_error(error, "cannot listen on %s: ", options->listen);
        return NULL;
    }

    struct MHD_OptionItem settings[] = {
        {MHD_OPTION_LISTEN_SOCKET, g_socket_get_fd(self->socket)},
        {MHD_OPTION_CONNECTION_LIMIT, connections + CLOSING_CONNECTIONS},
        {MHD_OPTION_CONNECTION_TIMEOUT,
         options->idle_seconds > 0 ? options->idle_seconds : DEFAULT_IDLE_SECONDS},
        {MHD_OPTION_CONNECTION_MEMORY_LIMIT, HEADER_LIMIT},
        {MHD_OPTION_THREAD_STACK_SIZE, self->workers != NULL ? SMALL_STACK_SIZE : STACK_SIZE},
        {MHD_OPTION_NOTIFY_CONNECTION, (intptr_t)on_connection, self},
        {MHD_OPTION_NOTIFY_COMPLETED, (intptr_t)on_completed, self},
        {MHD_OPTION_END},
    };

    self->daemon = MHD_start_daemon(
        MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC, 0, NULL, NULL,
        on_request, self, MHD_OPTION_ARRAY, settings, MHD_OPTION_END);
    if (self->daemon == NULL) {
        fl_fail(error, FL_ERROR_UNAVAILABLE, "cannot start the HTTP server");
        return NULL;
    }
    return g_steal_pointer(&self);
}

void
fl_server_free(FlServer *self)
{
    if (self->daemon != NULL) {
        g_atomic_int_set(&self->stopping, TRUE);
        MHD_quiesce_daemon(self->daemon);
        fl_clients_drain(self->clients, DRAIN_SECONDS);
        MHD_stop_daemon(self->daemon);
    }
    if (self->workers != NULL)
        g_thread_pool_free(self->workers, FALSE, TRUE);
    g_clear_object(&self->socket);
    for (int lane = 0; lane < FL_LANE_COUNT; lane++)
        g_clear_pointer(&self->stores[lane], g_async_queue_unref);
    g_clear_pointer(&self->site, fl_site_free);
    fl_clients_free(self->clients);
    g_free(self->address);
    g_free(self->url);
    g_free(self);
}

const char *
fl_server_get_address(const FlServer *self)
{
    return self->address;
}

const char *
fl_server_get_url(const FlServer *self)
{
    return self->url;
}

gboolean
fl_server_trusts_own_user(const FlServer *self)
{
    return fl_site_trusts_own_user(self->site);
}

char *
fl_server_dup_sign_in_link(const FlServer *self, const char *token)
{
    return g_strdup_printf("%s/#token=%s", self->url, token);
}
