#include "collectors/transfer.h"

#include "schema/records/error.h"

#define DEFAULT_TIMEOUT 120 /* seconds: a large dashboard is slow to answer */
#define CONNECT_TIMEOUT 30  /* seconds: a firewall may drop packets without a word */
/* Ends a reply that trickles in for ever. */
#define LONGEST_TRANSFER 3600L
#define QUOTE_LENGTH 200 /* of a server's words, in a one-line message */

struct FlTransfer {
    CURLM *multi;
    CURL *curl;
    guint timeout;
    char message[CURL_ERROR_SIZE];
};

static gpointer
start_curl(gpointer unused)
{
    curl_global_init(CURL_GLOBAL_DEFAULT);
    return NULL;
}

FlTransfer *
fl_transfer_new(void)
{
    static GOnce started = G_ONCE_INIT;
    FlTransfer *self = g_new0(FlTransfer, 1);

    g_once(&started, start_curl, NULL);
    self->multi = curl_multi_init();
    self->curl = curl_easy_init();
    return self;
}

void
fl_transfer_free(FlTransfer *self)
{
    curl_easy_cleanup(self->curl);
    curl_multi_cleanup(self->multi);
    g_free(self);
}

static void
limit_protocols(CURL *curl, const char *protocols)
{
#if CURL_AT_LEAST_VERSION(7, 85, 0)
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, protocols);
#else
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS,
                     (long)(g_str_has_prefix(protocols, "http")
                                ? CURLPROTO_HTTP | CURLPROTO_HTTPS
                                : CURLPROTO_SMTP | CURLPROTO_SMTPS));
#endif
}

CURL *
fl_transfer_begin(FlTransfer *self, const char *protocols, guint timeout, const char *ca_file)
{
    self->timeout = timeout > 0 ? timeout : DEFAULT_TIMEOUT;
    self->message[0] = '\0';
    curl_easy_reset(self->curl);
    limit_protocols(self->curl, protocols);
    curl_easy_setopt(self->curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(self->curl, CURLOPT_ERRORBUFFER, self->message);
    curl_easy_setopt(self->curl, CURLOPT_CONNECTTIMEOUT, (long)MIN(self->timeout, CONNECT_TIMEOUT));
    curl_easy_setopt(self->curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(self->curl, CURLOPT_LOW_SPEED_TIME, (long)self->timeout);
    curl_easy_setopt(self->curl, CURLOPT_TIMEOUT, LONGEST_TRANSFER);
    /* As the curl program does: a portable build cannot know where the system keeps them. */
    if (ca_file == NULL)
        ca_file = g_getenv("SSL_CERT_FILE");
    if (ca_file != NULL)
        curl_easy_setopt(self->curl, CURLOPT_CAINFO, ca_file);
    return self->curl;
}

static void
wake(GCancellable *cancellable, gpointer multi)
{
    curl_multi_wakeup(multi);
}

CURLcode
fl_transfer_run(FlTransfer *self, GCancellable *cancellable)
{
    gulong handler = g_cancellable_connect(cancellable, G_CALLBACK(wake), self->multi, NULL);
    CURLcode code = CURLE_ABORTED_BY_CALLBACK;
    int count = 0;

    curl_multi_add_handle(self->multi, self->curl);
    /* Once cancelled, a transfer gets a last turn, in which a progress callback can fail it. If an
     * SMTP transfer is merely removed, libcurl sends the final dot of a mail that is not whole. */
    for (gboolean over = g_cancellable_is_cancelled(cancellable); !over;) {
        const CURLMsg *done;

        over = g_cancellable_is_cancelled(cancellable);
        if (curl_multi_perform(self->multi, &count) != CURLM_OK) {
            code = CURLE_FAILED_INIT;
            break;
        }
        done = curl_multi_info_read(self->multi, &count);
        if (done != NULL) {
            code = done->data.result;
            break;
        }
        if (!g_cancellable_is_cancelled(cancellable))
            curl_multi_poll(self->multi, NULL, 0, 1000, NULL);
    }
    curl_multi_remove_handle(self->multi, self->curl);
    g_cancellable_disconnect(cancellable, handler);
    return code;
}

gboolean
fl_transfer_check(FlTransfer *self, CURLcode code, GError **error)
{
    g_autofree char *quote = NULL;

    if (code == CURLE_OK)
        return TRUE;
    if (code == CURLE_ABORTED_BY_CALLBACK) {
        g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_CANCELLED, "stopped");
        return FALSE;
    }
    if (code == CURLE_OPERATION_TIMEDOUT)
        return fl_fail(error, FL_ERROR_UNAVAILABLE, "no answer in time (the timeout is %u s)",
                       self->timeout);
    if (code == CURLE_PARTIAL_FILE)
        return fl_fail(error, FL_ERROR_UNAVAILABLE, "the reply broke off before its end");
    quote =
        fl_transfer_dup_quote(*self->message != '\0' ? self->message : curl_easy_strerror(code));
    return fl_fail(error, FL_ERROR_UNAVAILABLE, "%s", quote);
}

char *
fl_transfer_dup_quote(const char *text)
{
    char *quote = g_utf8_make_valid(text, (gssize)strnlen(text, QUOTE_LENGTH));

    for (char *c = quote; *c != '\0'; c = g_utf8_next_char(c))
        if (g_unichar_iscntrl(g_utf8_get_char(c)))
            memset(c, ' ', (gsize)(g_utf8_next_char(c) - c));
    return g_strstrip(quote);
}
