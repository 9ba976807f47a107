#include "daemon/notify/smtp.h"

/* Seconds. A server may take ten minutes after the final dot (RFC 5321, 4.5.3.2), and a client that
 * leaves sooner sends the mail twice. */
#define REPLY_TIMEOUT 600
/* Seconds for connecting, the greeting and the login. Leaving there repeats nothing, so this need
 * only outlast a server's look-ups of its client, which commonly time out after 30. */
#define GREETING_TIMEOUT 60L

#define REPLY_CLOSING 421
#define REPLY_SEND_TEXT 354
/* To a recipient it may mean "too many recipients", which passes (RFC 5321, 4.5.3.1.10). */
#define REPLY_NO_ROOM 552

G_DEFINE_AUTOPTR_CLEANUP_FUNC(curl_mime, curl_mime_free)

/* libcurl tells only how a whole transfer went, so the replies are read from its trace. */
typedef struct {
    FlDelivery *delivery;
    enum {
        AWAIT_OTHER,
        AWAIT_RECIPIENT,
        AWAIT_VERDICT,
        AWAIT_NOTHING
    } awaited;
    guint answered;      /* recipients */
    FlRecipient verdict; /* on the text, for each recipient who was accepted */
} Dialogue;

static void
refuse(FlRecipient *recipient, int code, FlFate if_permanent, const char *reply)
{
    if (code == REPLY_CLOSING)
        recipient->fate = FL_FATE_DOWN;
    else
        recipient->fate = code / 100 == 5 ? if_permanent : FL_FATE_DEFERRED;
    g_free(recipient->problem);
    recipient->problem = g_strdup_printf("%s%sthe mail server answered %s", recipient->address,
                                         *recipient->address != '\0' ? ": " : "", reply);
}

static void
hear_of_recipient(Dialogue *self, int code, const char *reply)
{
    FlRecipient *recipient =
        &g_array_index(self->delivery->recipients, FlRecipient, self->answered++);

    if (code / 100 != 2)
        refuse(recipient, code, code == REPLY_NO_ROOM ? FL_FATE_DEFERRED : FL_FATE_BOUNCED, reply);
}

static void
hear(Dialogue *self, const char *line)
{
    g_autofree char *reply = fl_transfer_dup_quote(line);
    char *end = NULL;
    int code = (int)g_ascii_strtoll(line, &end, 10);

    /* Only a reply's last line counts. */
    if (end != line + 3 || *end == '-' || self->awaited == AWAIT_NOTHING)
        return;
    if (self->awaited == AWAIT_VERDICT) {
        self->awaited = AWAIT_NOTHING;
        if (code / 100 == 2)
            self->verdict.fate = FL_FATE_DELIVERED;
        else
            refuse(&self->verdict, code, FL_FATE_REJECTED, reply);
    } else if (self->awaited == AWAIT_RECIPIENT) {
        self->awaited = AWAIT_OTHER;
        hear_of_recipient(self, code, reply);
    } else if (code == REPLY_SEND_TEXT) {
        self->awaited = AWAIT_VERDICT;
    }
}

static int
trace(CURL *curl, curl_infotype type, char *bytes, size_t size, void *data)
{
    Dialogue *self = data;
    g_autofree char *line = g_strndup(bytes, size);

    if (type == CURLINFO_HEADER_IN)
        hear(self, line);
    else if (type == CURLINFO_HEADER_OUT && g_str_has_prefix(line, "QUIT"))
        self->awaited = AWAIT_NOTHING;
    else if (type == CURLINFO_HEADER_OUT && g_str_has_prefix(line, "RCPT TO:") &&
             self->answered < self->delivery->recipients->len)
        self->awaited = AWAIT_RECIPIENT;
    return 0;
}

/* libcurl blocks while it waits for the replies to the final dot and to QUIT. This is called each
 * second meanwhile, and is the only way out. */
static int
should_leave(void *data, curl_off_t to_get, curl_off_t got, curl_off_t to_send, curl_off_t sent)
{
    const Dialogue *self = data;

    return self->awaited == AWAIT_NOTHING ||
           g_cancellable_is_cancelled(self->delivery->cancellable);
}

static void
set_server(CURL *curl, const FlNotifier *notifier)
{
    curl_easy_setopt(curl, CURLOPT_URL, notifier->url);
    curl_easy_setopt(curl, CURLOPT_PROXY, "");
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, GREETING_TIMEOUT);
    /* A limit of its own, of two minutes by default. */
    curl_easy_setopt(curl, CURLOPT_SERVER_RESPONSE_TIMEOUT, (long)REPLY_TIMEOUT);
    /* Otherwise QUIT is sent when the handle is freed, where should_leave() is not asked. */
    curl_easy_setopt(curl, CURLOPT_FORBID_REUSE, 1L);
    curl_easy_setopt(curl, CURLOPT_USE_SSL,
                     (long)(notifier->starttls ? CURLUSESSL_ALL : CURLUSESSL_NONE));
    curl_easy_setopt(curl, CURLOPT_USERNAME, notifier->user);
    curl_easy_setopt(curl, CURLOPT_PASSWORD, notifier->secret);
}

static void
listen_in(CURL *curl, Dialogue *dialogue)
{
    curl_easy_setopt(curl, CURLOPT_DEBUGFUNCTION, trace);
    curl_easy_setopt(curl, CURLOPT_DEBUGDATA, dialogue);
    curl_easy_setopt(curl, CURLOPT_VERBOSE, 1L);
    curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, should_leave);
    curl_easy_setopt(curl, CURLOPT_XFERINFODATA, dialogue);
    curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
}

static curl_mime *
body_new(CURL *curl, const char *text)
{
    curl_mime *body = curl_mime_init(curl);
    curl_mimepart *part = curl_mime_addpart(body);

    curl_mime_data(part, text, CURL_ZERO_TERMINATED);
    curl_mime_type(part, "text/plain; charset=UTF-8");
    curl_mime_encoder(part, "base64");
    return body;
}

/* Why a transfer ended with no verdict on the text. */
static char *
dup_breakdown(FlTransfer *transfer, CURL *curl, CURLcode code)
{
    g_autoptr(GError) error = NULL;
    long status = 0;

    if (code == CURLE_OPERATION_TIMEDOUT || fl_transfer_check(transfer, code, &error))
        return g_strdup("the mail server did not answer in time");
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
    if (status >= 400)
        g_prefix_error(&error, "the mail server answered %ld: ", status);
    return g_strdup(error->message);
}

static void
share_verdict(const Dialogue *self)
{
    for (guint i = 0; i < self->delivery->recipients->len; i++) {
        FlRecipient *recipient = &g_array_index(self->delivery->recipients, FlRecipient, i);

        if (recipient->problem == NULL) {
            recipient->fate = self->verdict.fate;
            recipient->problem = g_strdup(self->verdict.problem);
        }
    }
}

void
fl_smtp_send(const FlNotifier *notifier, FlCurlList *headers, const char *text,
             FlDelivery *delivery)
{
    Dialogue dialogue = {.delivery = delivery, .verdict = {"", FL_FATE_DOWN}};
    g_autoptr(FlCurlList) recipients = NULL;
    g_autoptr(curl_mime) body = NULL;
    g_autoptr(FlTransfer) transfer = fl_transfer_new();
    CURL *curl = fl_transfer_begin(transfer, "smtp,smtps", REPLY_TIMEOUT, notifier->ca_file);
    CURLcode code;

    for (guint i = 0; i < delivery->recipients->len; i++)
        recipients = curl_slist_append(recipients,
                                       g_array_index(delivery->recipients, FlRecipient, i).address);
    body = body_new(curl, text);
    set_server(curl, notifier);
    listen_in(curl, &dialogue);
    curl_easy_setopt(curl, CURLOPT_MAIL_FROM, notifier->from);
    curl_easy_setopt(curl, CURLOPT_MAIL_RCPT, recipients);
    /* One closed mailbox must not silence the rest. */
    curl_easy_setopt(curl, CURLOPT_MAIL_RCPT_ALLLOWFAILS, 1L);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(curl, CURLOPT_MIMEPOST, body);
    code = fl_transfer_run(transfer, delivery->cancellable);
    if (dialogue.verdict.fate != FL_FATE_DELIVERED && dialogue.verdict.problem == NULL)
        dialogue.verdict.problem = dup_breakdown(transfer, curl, code);
    share_verdict(&dialogue);
    g_free(dialogue.verdict.problem);
}
