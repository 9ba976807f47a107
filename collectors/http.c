#include "collectors/http.h"

#include "collectors/transfer.h"
#include "schema/records/error.h"
#include "schema/records/json.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#define DEFAULT_ATTEMPTS 4 /* outlasts a hiccup; a longer outage is for the next round */
#define FIRST_PAUSE_MS 250 /* each later pause is four times as long */
/* A server that asks for a longer pause is left alone until the next round. */
#define LONGEST_PAUSE_SECONDS 120
#define LONGEST_RETRY_AFTER 86400 /* seconds: more than a day is a mistake */
#define MOST_DOUBLINGS 8          /* of the pause, to about a minute */
#define MOST_REDIRECTS 10L        /* more is a loop */

struct FlHttp {
    char *origin;
    char *authorization;
    char *proxy;
    char *ca_file;
    guint timeout;
    guint attempts;
    GCancellable *cancellable;
    GAsyncQueue *idle; /* of FlTransfer, each with its open connection */
    CURLSH *cookies;
    GMutex locks[CURL_LOCK_DATA_LAST];
    gint resume; /* atomic: the second of the monotonic clock that Retry-After asked to wait for */
};

/* One try at a request. */
typedef struct {
    const FlHttpRequest *request;
    CURL *curl;
    FlHttpReply *reply;
    guint64 limit;
    guint64 received;
    off_t sent;
    int file_errno;
} Attempt;

static void
lock_share(CURL *curl, curl_lock_data what, curl_lock_access access, void *data)
{
    g_mutex_lock(&((FlHttp *)data)->locks[what]);
}

static void
unlock_share(CURL *curl, curl_lock_data what, void *data)
{
    g_mutex_unlock(&((FlHttp *)data)->locks[what]);
}

static gboolean
check_token(const char *token, GError **error)
{
    for (const char *c = token; *c != '\0'; c++)
        if (!g_ascii_isgraph(*c))
            return fl_fail(error, FL_ERROR_INVALID,
                           "the token holds a space, a line break or a character outside ASCII");
    return TRUE;
}

FlHttp *
fl_http_new(const char *url, const FlHttpOptions *options, GError **error)
{
    const FlHttpOptions *given = options != NULL ? options : &(FlHttpOptions){0};
    g_autofree char *origin = fl_url_dup_origin(url, error);
    FlHttp *self;

    if (origin == NULL || (given->token != NULL && !check_token(given->token, error)))
        return NULL;
    self = g_new0(FlHttp, 1);
    self->origin = g_steal_pointer(&origin);
    if (given->token != NULL && *given->token != '\0')
        self->authorization = g_strconcat("Authorization: Bearer ", given->token, NULL);
    self->proxy = g_strdup(given->proxy);
    self->ca_file = g_strdup(given->ca_file);
    self->timeout = given->timeout;
    self->attempts = given->attempts > 0 ? given->attempts : DEFAULT_ATTEMPTS;
    self->cancellable = given->cancellable ? g_object_ref(given->cancellable) : g_cancellable_new();
    self->idle = g_async_queue_new_full((GDestroyNotify)fl_transfer_free);
    g_async_queue_push(self->idle, fl_transfer_new());
    for (gsize i = 0; i < G_N_ELEMENTS(self->locks); i++)
        g_mutex_init(&self->locks[i]);
    self->cookies = curl_share_init();
    curl_share_setopt(self->cookies, CURLSHOPT_LOCKFUNC, lock_share);
    curl_share_setopt(self->cookies, CURLSHOPT_UNLOCKFUNC, unlock_share);
    curl_share_setopt(self->cookies, CURLSHOPT_USERDATA, self);
    curl_share_setopt(self->cookies, CURLSHOPT_SHARE, CURL_LOCK_DATA_COOKIE);
    return self;
}

void
fl_http_free(FlHttp *self)
{
    g_async_queue_unref(self->idle);
    curl_share_cleanup(self->cookies);
    for (gsize i = 0; i < G_N_ELEMENTS(self->locks); i++)
        g_mutex_clear(&self->locks[i]);
    g_object_unref(self->cancellable);
    g_free(self->origin);
    g_free(self->authorization);
    g_free(self->proxy);
    g_free(self->ca_file);
    g_free(self);
}

void
fl_http_reply_free(FlHttpReply *self)
{
    g_string_free(self->body, TRUE);
    g_free(self->location);
    g_hash_table_unref(self->headers);
    g_free(self);
}

static size_t
receive_header(char *bytes, size_t unit, size_t size, void *data)
{
    const char *colon = memchr(bytes, ':', size);

    if (colon != NULL)
        g_hash_table_insert(data, g_ascii_strdown(bytes, colon - bytes),
                            g_strstrip(g_strndup(colon + 1, size - (gsize)(colon + 1 - bytes))));
    return size;
}

static size_t
receive(char *bytes, size_t unit, size_t size, void *data)
{
    Attempt *attempt = data;
    off_t offset = (off_t)attempt->received;
    long status = 0;

    attempt->received += size;
    if (attempt->received > attempt->limit)
        return 0;
    curl_easy_getinfo(attempt->curl, CURLINFO_RESPONSE_CODE, &status);
    if (attempt->request->output_fd == 0 || status / 100 != 2) {
        g_string_append_len(attempt->reply->body, bytes, (gssize)size);
        return size;
    }
    errno = ENOSPC; /* what a short write means */
    if (pwrite(attempt->request->output_fd, bytes, size, offset) == (ssize_t)size)
        return size;
    attempt->file_errno = errno;
    return 0;
}

static size_t
read_body(char *bytes, size_t unit, size_t size, void *data)
{
    Attempt *attempt = data;
    ssize_t count = pread(attempt->request->body_fd, bytes, size, attempt->sent);

    if (count < 0) {
        attempt->file_errno = errno;
        return CURL_READFUNC_ABORT;
    }
    attempt->sent += count;
    return (size_t)count;
}

static int
seek_body(void *data, curl_off_t offset, int whence)
{
    ((Attempt *)data)->sent = offset;
    return CURL_SEEKFUNC_OK;
}

static void
set_body(Attempt *attempt)
{
    const FlHttpRequest *request = attempt->request;
    CURL *curl = attempt->curl;
    struct stat file = {0};

    if (request->body != NULL) {
        gsize size = 0;
        const char *bytes = g_bytes_get_data(request->body, &size);

        curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)size);
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, size > 0 ? bytes : "");
    } else if (request->body_fd != 0) {
        if (fstat(request->body_fd, &file) != 0)
            attempt->file_errno = errno;
        curl_easy_setopt(curl, CURLOPT_POST, 1L);
        curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)file.st_size);
        curl_easy_setopt(curl, CURLOPT_READFUNCTION, read_body);
        curl_easy_setopt(curl, CURLOPT_READDATA, attempt);
        curl_easy_setopt(curl, CURLOPT_SEEKFUNCTION, seek_body);
        curl_easy_setopt(curl, CURLOPT_SEEKDATA, attempt);
    }
    if (request->output_fd != 0 && ftruncate(request->output_fd, 0) != 0)
        attempt->file_errno = errno;
}

static CURLcode
perform(FlHttp *self, FlTransfer *transfer, gboolean at_origin, Attempt *attempt)
{
    const FlHttpRequest *request = attempt->request;
    CURL *curl = fl_transfer_begin(transfer, "http,https", self->timeout, self->ca_file);
    g_autoptr(FlCurlList) headers = NULL;
    CURLcode code = CURLE_READ_ERROR;

    attempt->curl = curl;
    for (const char *const *header = request->headers; header != NULL && *header != NULL; header++)
        headers = curl_slist_append(headers, *header);
    /* libcurl drops this header when a redirect changes the scheme, host or port. */
    if (at_origin && self->authorization != NULL)
        headers = curl_slist_append(headers, self->authorization);
    curl_easy_setopt(curl, CURLOPT_SHARE, self->cookies);
    curl_easy_setopt(curl, CURLOPT_COOKIEFILE, "");
    curl_easy_setopt(curl, CURLOPT_URL, request->url);
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, request->method);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "faultline/" FL_VERSION);
    curl_easy_setopt(curl, CURLOPT_PROXY, self->proxy);
    curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, "");
    curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, (long)request->follow);
    curl_easy_setopt(curl, CURLOPT_MAXREDIRS, MOST_REDIRECTS);
    curl_easy_setopt(curl, CURLOPT_MAXFILESIZE_LARGE, (curl_off_t)attempt->limit);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, receive);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, attempt);
    curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, receive_header);
    curl_easy_setopt(curl, CURLOPT_HEADERDATA, attempt->reply->headers);
    set_body(attempt);
    if (attempt->file_errno == 0)
        code = fl_transfer_run(transfer, self->cancellable);
    /* libcurl 7.88 would leak this option at the next reset. The shared cookies stay. */
    curl_easy_setopt(curl, CURLOPT_COOKIEFILE, NULL);
    return code;
}

static void
read_head(CURL *curl, FlHttpReply *reply)
{
    long status = 0;
    curl_off_t pause = 0;
    const char *location = NULL;

    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
    curl_easy_getinfo(curl, CURLINFO_RETRY_AFTER, &pause);
    curl_easy_getinfo(curl, CURLINFO_REDIRECT_URL, &location);
    reply->status = (guint)status;
    reply->retry_after = (guint)CLAMP(pause, 0, LONGEST_RETRY_AFTER);
    reply->location = location != NULL ? fl_url_dup_public(location) : NULL;
}

static gboolean
may_pass(CURLcode code, guint status)
{
    switch (code) {
    case CURLE_OK:
        return status == 429 || (status >= 502 && status <= 504);
    case CURLE_COULDNT_CONNECT:
    case CURLE_OPERATION_TIMEDOUT:
    case CURLE_PARTIAL_FILE:
    case CURLE_GOT_NOTHING:
    case CURLE_SEND_ERROR:
    case CURLE_RECV_ERROR:
    case CURLE_HTTP2:
    case CURLE_HTTP2_STREAM:
        return TRUE;
    default:
        return FALSE;
    }
}

static gboolean
check_attempt(const Attempt *attempt, CURLcode code, FlTransfer *transfer, GError **error)
{
    if (code == CURLE_FILESIZE_EXCEEDED || attempt->received > attempt->limit) {
        g_autofree char *size = g_format_size_full(attempt->limit, G_FORMAT_SIZE_IEC_UNITS);

        return fl_fail(error, FL_ERROR_LIMIT, "the reply is larger than the limit of %s", size);
    }
    if (attempt->file_errno != 0)
        return fl_fail(error, FL_ERROR_STORAGE, "%s", g_strerror(attempt->file_errno));
    return fl_transfer_check(transfer, code, error);
}

static void
pause_for(GCancellable *cancellable, guint milliseconds)
{
    GPollFD wake = {.fd = -1};
    gboolean made = g_cancellable_make_pollfd(cancellable, &wake);

    g_poll(&wake, 1, (gint)milliseconds);
    if (made)
        g_cancellable_release_fd(cancellable);
}

static gint
get_seconds(void)
{
    return (gint)(g_get_monotonic_time() / G_USEC_PER_SEC);
}

/* One Retry-After holds back every thread. */
static gboolean
wait_for_turn(FlHttp *self, GError **error)
{
    gint seconds = g_atomic_int_get(&self->resume) - get_seconds();

    if (seconds > LONGEST_PAUSE_SECONDS)
        return fl_fail(error, FL_ERROR_UNAVAILABLE, "the server asked to be left alone for %d s",
                       seconds);
    if (seconds > 0)
        pause_for(self->cancellable, (guint)seconds * 1000);
    return TRUE;
}

static FlHttpReply *
send_with_retries(FlHttp *self, FlTransfer *transfer, const FlHttpRequest *request,
                  gboolean at_origin, GError **error)
{
    for (guint tries = 1; wait_for_turn(self, error); tries++) {
        g_autoptr(FlHttpReply) reply = g_new0(FlHttpReply, 1);
        Attempt attempt = {.request = request,
                           .reply = reply,
                           .limit = request->limit > 0 ? request->limit : FL_HTTP_REPLY_LIMIT};
        CURLcode code;

        reply->body = g_string_new(NULL);
        reply->headers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
        code = perform(self, transfer, at_origin, &attempt);
        read_head(attempt.curl, reply);
        if (tries >= self->attempts || !may_pass(code, reply->status))
            return check_attempt(&attempt, code, transfer, error) ? g_steal_pointer(&reply) : NULL;
        if (reply->retry_after > 0)
            g_atomic_int_set(&self->resume, get_seconds() + (gint)reply->retry_after + 1);
        else
            pause_for(self->cancellable,
                      (guint)FIRST_PAUSE_MS << MIN(2 * tries - 2, MOST_DOUBLINGS));
    }
    return NULL;
}

FlHttpReply *
fl_http_send(FlHttp *self, const FlHttpRequest *request, GError **error)
{
    g_autofree char *origin = fl_url_dup_origin(request->url, error);
    FlTransfer *transfer;
    FlHttpReply *reply;

    if (origin == NULL)
        return NULL;
    transfer = g_async_queue_try_pop(self->idle);
    if (transfer == NULL)
        transfer = fl_transfer_new();
    reply = send_with_retries(self, transfer, request,
                              g_ascii_strcasecmp(origin, self->origin) == 0, error);
    g_async_queue_push_front(self->idle, transfer);
    if (reply == NULL)
        g_prefix_error(error, "%s: ", origin);
    return reply;
}

/* What the server says is wrong, as one short line that is safe on a terminal. */
static char *
dup_complaint(const FlHttpReply *self)
{
    g_autoptr(json_t) body = json_loadb(self->body->str, self->body->len, 0, NULL);
    const char *text = fl_json_get_string(body, "detail");
    g_autofree char *quote = NULL;

    if (self->location != NULL)
        return g_strconcat(": moved to ", self->location, NULL);
    if (text == NULL)
        text = fl_json_get_string(body, "error") ?: fl_json_get_string(body, "message");
    if (text == NULL)
        return g_strdup("");
    quote = fl_transfer_dup_quote(text);
    return g_strconcat(": ", quote, NULL);
}

static FlError
error_of_status(guint status)
{
    if (status == 401 || status == 403)
        return FL_ERROR_DENIED;
    if (status == 404 || status == 410)
        return FL_ERROR_NOT_FOUND;
    if (status / 100 == 4 && status != 408 && status != 429)
        return FL_ERROR_INVALID;
    return FL_ERROR_UNAVAILABLE;
}

gboolean
fl_http_reply_check(const FlHttpReply *self, GError **error)
{
    g_autofree char *complaint = NULL;

    if (self->status / 100 == 2)
        return TRUE;
    complaint = dup_complaint(self);
    return fl_fail(error, error_of_status(self->status), "the server answered HTTP %u%s",
                   self->status, complaint);
}
