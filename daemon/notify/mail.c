/* Mail over SMTP. */
#include "collectors/transfer.h"
#include "daemon/notify/message.h"
#include "daemon/notify/notifier.h"

/* Bytes that make a line of 76 characters in base64, and an encoded word that fits on one. */
#define BODY_LINE 57
#define WORD_BYTES 39
#define LONGEST_PLAIN_SUBJECT 900

static void
append_base64(GString *mail, const char *bytes, gsize size)
{
    g_autofree char *encoded = g_base64_encode((const guchar *)bytes, size);

    g_string_append(mail, encoded);
}

/* A reader would decode "=?" in a plain subject, so such a one is encoded too (RFC 2047). */
static void
append_subject(GString *mail, const char *subject)
{
    g_string_append(mail, "Subject:");
    if (g_str_is_ascii(subject) && strstr(subject, "=?") == NULL &&
        strlen(subject) < LONGEST_PLAIN_SUBJECT) {
        g_string_append_printf(mail, " %s\r\n", subject);
        return;
    }
    while (*subject != '\0') {
        const char *end = subject;

        while (*end != '\0' && g_utf8_next_char(end) - subject <= WORD_BYTES)
            end = g_utf8_next_char(end);
        g_string_append(mail, " =?UTF-8?B?");
        append_base64(mail, subject, (gsize)(end - subject));
        g_string_append(mail, "?=\r\n");
        subject = end;
    }
}

static void
append_body(GString *mail, const char *text)
{
    g_autoptr(GString) body = g_string_new(text);

    g_string_replace(body, "\n", "\r\n", 0);
    g_string_append(mail, "MIME-Version: 1.0\r\nContent-Type: text/plain; charset=UTF-8\r\n"
                          "Content-Transfer-Encoding: base64\r\n\r\n");
    for (gsize start = 0; start < body->len; start += BODY_LINE) {
        append_base64(mail, body->str + start, MIN(BODY_LINE, body->len - start));
        g_string_append(mail, "\r\n");
    }
}

static GString *
compose(const FlNotifier *self, const FlDelivery *delivery)
{
    GString *mail = g_string_new(NULL);
    const char *domain = strchr(self->from, '@');
    const char *cause = fl_json_get_string(delivery->event, "cause");
    g_autofree char *to = g_strjoinv(",\r\n ", self->to);
    g_autofree char *subject = fl_message_dup_subject(delivery->event);
    g_autofree char *body = fl_message_dup_body(delivery->event, delivery->link, FL_MARKUP_NONE);
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *date = g_date_time_format(now, "%a, %d %b %Y %T %z");

    g_string_append_printf(mail,
                           "Date: %s\r\nFrom: faultline <%s>\r\nTo: %s\r\nMessage-ID: <%s%s>\r\n"
                           "Auto-Submitted: auto-generated\r\n",
                           date, self->from, to, delivery->id, domain);
    /* Mail programs then show a cause's messages as one thread. */
    if (cause != NULL)
        g_string_append_printf(mail, "References: <cause-%s%s>\r\n", cause, domain);
    append_subject(mail, subject);
    append_body(mail, body);
    return mail;
}

static size_t
read_mail(char *bytes, size_t unit, size_t size, void *data)
{
    GString *rest = data;
    gsize count = MIN(size, rest->len);

    memcpy(bytes, rest->str, count);
    g_string_erase(rest, 0, (gssize)count);
    return count;
}

gboolean
fl_notifier_mail(const FlNotifier *self, FlDelivery *delivery, GError **error)
{
    g_autoptr(GString) mail = compose(self, delivery);
    g_autoptr(FlCurlList) recipients = NULL;
    g_autoptr(FlTransfer) transfer = fl_transfer_new();
    CURL *curl = fl_transfer_begin(transfer, "smtp,smtps", FL_NOTIFIER_TIMEOUT, self->ca_file);
    long status = 0;
    CURLcode code;

    for (char **to = self->to; *to != NULL; to++)
        recipients = curl_slist_append(recipients, *to);
    curl_easy_setopt(curl, CURLOPT_URL, self->url);
    curl_easy_setopt(curl, CURLOPT_PROXY, "");
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, 3L * FL_NOTIFIER_TIMEOUT);
    curl_easy_setopt(curl, CURLOPT_USE_SSL,
                     (long)(self->starttls ? CURLUSESSL_ALL : CURLUSESSL_NONE));
    curl_easy_setopt(curl, CURLOPT_USERNAME, self->user);
    curl_easy_setopt(curl, CURLOPT_PASSWORD, self->secret);
    curl_easy_setopt(curl, CURLOPT_MAIL_FROM, self->from);
    curl_easy_setopt(curl, CURLOPT_MAIL_RCPT, recipients);
    /* One closed mailbox must not silence the rest. */
    curl_easy_setopt(curl, CURLOPT_MAIL_RCPT_ALLLOWFAILS, 1L);
    curl_easy_setopt(curl, CURLOPT_UPLOAD, 1L);
    curl_easy_setopt(curl, CURLOPT_READFUNCTION, read_mail);
    curl_easy_setopt(curl, CURLOPT_READDATA, mail);
    code = fl_transfer_run(transfer, delivery->cancellable);
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
    delivery->refused = mail->len == 0 && status / 100 == 5;
    if (fl_transfer_check(transfer, code, error))
        return TRUE;
    if (status >= 400)
        g_prefix_error(error, "the mail server answered %ld: ", status);
    return FALSE;
}
