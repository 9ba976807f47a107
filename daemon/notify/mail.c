/* An event as a mail. */
#include "daemon/notify/message.h"
#include "daemon/notify/smtp.h"

/* Bytes that make an encoded word that fits on a line. */
#define WORD_BYTES 39
#define LONGEST_PLAIN_SUBJECT 900 /* a line of a mail holds 998 bytes */

/* libcurl encodes no header. A reader would decode "=?" in a plain subject, so such a one is
 * encoded too (RFC 2047). */
static char *
encode_subject(const char *subject)
{
    GString *words;

    if (g_str_is_ascii(subject) && strstr(subject, "=?") == NULL &&
        strlen(subject) < LONGEST_PLAIN_SUBJECT)
        return g_strdup(subject);
    words = g_string_new(NULL);
    while (*subject != '\0') {
        const char *end = subject;
        g_autofree char *word = NULL;

        while (*end != '\0' && g_utf8_next_char(end) - subject <= WORD_BYTES)
            end = g_utf8_next_char(end);
        word = g_base64_encode((const guchar *)subject, (gsize)(end - subject));
        g_string_append_printf(words, "%s=?UTF-8?B?%s?=", words->len > 0 ? "\r\n " : "", word);
        subject = end;
    }
    return g_string_free(words, FALSE);
}

/* Takes HEADER over. */
static void
add_header(FlCurlList **headers, char *header)
{
    *headers = curl_slist_append(*headers, header);
    g_free(header);
}

static FlCurlList *
dup_headers(const FlNotifier *self, const FlDelivery *delivery)
{
    FlCurlList *headers = curl_slist_append(NULL, "Auto-Submitted: auto-generated");
    const char *domain = strchr(self->from, '@');
    const char *cause = fl_json_get_string(delivery->event, "cause");
    g_autofree char *to = g_strjoinv(",\r\n ", (GStrv)delivery->addressees);
    g_autofree char *subject = fl_message_dup_subject(delivery->event);
    g_autofree char *encoded = encode_subject(subject);
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();

    add_header(&headers, g_date_time_format(now, "Date: %a, %d %b %Y %T %z"));
    add_header(&headers, g_strdup_printf("From: faultline <%s>", self->from));
    add_header(&headers, g_strdup_printf("To: %s", to));
    add_header(&headers, g_strdup_printf("Subject: %s", encoded));
    add_header(&headers, g_strdup_printf("Message-ID: <%s%s>", delivery->id, domain));
    /* Mail programs then show a cause's messages as one thread. */
    if (cause != NULL)
        add_header(&headers, g_strdup_printf("References: <cause-%s%s>", cause, domain));
    return headers;
}

void
fl_notifier_mail(const FlNotifier *self, FlDelivery *delivery)
{
    g_autoptr(FlCurlList) headers = dup_headers(self, delivery);
    g_autofree char *body = fl_message_dup_body(delivery->event, delivery->link, FL_MARKUP_NONE);
    g_autoptr(GString) text = g_string_new(body);

    g_string_replace(text, "\n", "\r\n", 0);
    fl_smtp_send(self, headers, text->str, delivery);
}
