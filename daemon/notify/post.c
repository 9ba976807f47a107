/* Webhooks, Slack and Mattermost. */
#include "collectors/http.h"
#include "daemon/notify/message.h"
#include "daemon/notify/notifier.h"
#include "daemon/system/dates.h"

#define REPLY_LIMIT ((guint64)1 << 20) /* only its start is quoted */
/* Seconds of silence after which a receiver counts as down. */
#define TIMEOUT 20

static json_t *
dup_payload(const FlNotifier *self, const FlDelivery *delivery)
{
    gboolean slack = self->type == FL_NOTIFIER_SLACK;
    g_autofree char *text = NULL;
    json_t *payload;

    if (self->type == FL_NOTIFIER_WEBHOOK) {
        payload = json_deep_copy(delivery->event);
        json_object_set_new(payload, "url", json_pack("s?", delivery->link));
        return payload;
    }
    text = fl_message_dup_body(delivery->event, delivery->link,
                               slack ? FL_MARKUP_SLACK : FL_MARKUP_MARKDOWN);
    if (!slack)
        return json_pack("{s:s}", "text", text);
    /* Slack would fetch any address in a log to preview it. */
    return json_pack("{s:s, s:b, s:b}", "text", text, "unfurl_links", FALSE, "unfurl_media", FALSE);
}

static void
add_header(GStrvBuilder *headers, const char *name, const char *value)
{
    g_autofree char *header = g_strconcat(name, ": ", value, NULL);

    g_strv_builder_add(headers, header);
}

static GStrv
dup_headers(const FlNotifier *self, const FlDelivery *delivery, const char *body)
{
    g_autoptr(GStrvBuilder) headers = g_strv_builder_new();
    g_autofree char *now = g_strdup_printf("%" G_GINT64_FORMAT, fl_now());

    add_header(headers, "Content-Type", "application/json");
    add_header(headers, "Faultline-Delivery", delivery->id);
    add_header(headers, "Faultline-Timestamp", now);
    if (self->secret != NULL) {
        /* The time is signed too, so that a receiver can refuse an old request sent again. */
        g_autofree char *signed_text = g_strconcat(now, ".", body, NULL);
        g_autofree char *digest = g_compute_hmac_for_string(
            G_CHECKSUM_SHA256, (const guchar *)self->secret, strlen(self->secret), signed_text, -1);
        g_autofree char *signature = g_strconcat("sha256=", digest, NULL);

        add_header(headers, "Faultline-Signature", signature);
    }
    return g_strv_builder_end(headers);
}

static FlHttpReply *
post(const FlNotifier *self, const FlDelivery *delivery, GError **error)
{
    FlHttpOptions options = {.proxy = self->proxy,
                             .ca_file = self->ca_file,
                             .timeout = TIMEOUT,
                             .attempts = 1,
                             .cancellable = delivery->cancellable};
    g_autoptr(FlHttp) http = fl_http_new(self->url, &options, error);
    g_autoptr(json_t) payload = dup_payload(self, delivery);
    char *text = json_dumps(payload, JSON_COMPACT);
    g_autoptr(GBytes) body = g_bytes_new_with_free_func(text, strlen(text), free, text);
    g_auto(GStrv) headers = dup_headers(self, delivery, text);
    FlHttpRequest request = {.url = self->url,
                             .headers = (const char *const *)headers,
                             .body = body,
                             .limit = REPLY_LIMIT};

    return http != NULL ? fl_http_send(http, &request, error) : NULL;
}

static FlFate
get_fate(guint status)
{
    if (status / 100 == 2)
        return FL_FATE_DELIVERED;
    return status == 400 || status == 413 || status == 422 ? FL_FATE_REJECTED : FL_FATE_DOWN;
}

void
fl_notifier_post(const FlNotifier *self, FlDelivery *delivery)
{
    FlRecipient *receiver = &g_array_index(delivery->recipients, FlRecipient, 0);
    g_autoptr(GError) error = NULL;
    g_autoptr(FlHttpReply) reply = post(self, delivery, &error);

    if (reply == NULL) {
        receiver->fate = FL_FATE_DOWN;
        receiver->problem = g_strdup(error->message);
        return;
    }
    delivery->retry_after = reply->retry_after;
    receiver->fate = get_fate(reply->status);
    /* Only the status is told: the reply may repeat the secret path of the URL. */
    if (receiver->fate != FL_FATE_DELIVERED)
        receiver->problem = g_strdup_printf("the receiver answered HTTP %u", reply->status);
}
