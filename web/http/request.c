#include "web/http/request.h"

#include <errno.h>
#include <microhttpd.h>
#include <unistd.h>

#include "schema/records/error.h"
#include "schema/records/scratch.h"
#include "schema/records/text.h"

FlRequest *
fl_request_new(void)
{
    FlRequest *self = g_new0(FlRequest, 1);

    self->query = json_object();
    self->headers = json_object();
    self->reply_headers = json_object();
    self->body = -1;
    return self;
}

void
fl_request_free(FlRequest *self)
{
    g_free(self->method);
    g_free(self->path);
    json_decref(self->query);
    json_decref(self->headers);
    g_free(self->cookie);
    g_clear_object(&self->peer);
    fl_route_clear(&self->route);
    g_free(self->caller.user);
    json_decref(self->caller.projects);
    if (self->body >= 0)
        close(self->body);
    g_checksum_free(self->md5);
    g_bytes_unref(self->reply);
    json_decref(self->reply_headers);
    g_free(self);
}

const char *
fl_request_get_header(const FlRequest *self, const char *name)
{
    return fl_json_get_string(self->headers, name);
}

static void
refuse_for_disk(FlRequest *self)
{
    g_autoptr(GError) error = NULL;

    fl_fail(&error, FL_ERROR_STORAGE, "cannot spool the body: %s", g_strerror(errno));
    fl_request_fail(self, error);
}

void
fl_request_open_body(FlRequest *self, const char *folder)
{
    self->body = fl_open_scratch_file(folder, NULL);
    if (self->body < 0)
        refuse_for_disk(self);
    if (fl_json_get_string(self->query, "MD5") != NULL)
        self->md5 = g_checksum_new(G_CHECKSUM_MD5);
}

void
fl_request_add_body(FlRequest *self, const char *data, gsize size)
{
    off_t offset = (off_t)self->body_size;

    self->body_size += size;
    if (self->status == 0 && self->body_size > self->body_limit)
        fl_request_refuse_size(self);
    if (self->status != 0)
        return;
    if (self->md5 != NULL)
        g_checksum_update(self->md5, (const guchar *)data, (gssize)size);
    for (gsize done = 0; done < size;) {
        gssize written = pwrite(self->body, data + done, size - done, offset + (off_t)done);

        if (written < 0) {
            refuse_for_disk(self);
            return;
        }
        done += written;
    }
}

GBytes *
fl_request_map_body(const FlRequest *self, GError **error)
{
    if (self->body_size == 0)
        return g_bytes_new_static("", 0);

    g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(self->body, FALSE, error);

    return file != NULL ? g_mapped_file_get_bytes(file) : NULL;
}

json_t *
fl_request_parse_body(const FlRequest *self, GError **error)
{
    g_autoptr(GBytes) body = fl_request_map_body(self, error);
    g_autoptr(GBytes) text = body != NULL ? fl_text_decode(body, error) : NULL;
    json_error_t mistake;

    if (text == NULL)
        return NULL;

    json_t *json = json_loadb(g_bytes_get_data(text, NULL) ?: "", g_bytes_get_size(text),
                              JSON_DECODE_ANY, &mistake);

    if (json == NULL)
        fl_fail(error, FL_ERROR_INVALID, "the body is not JSON: line %d, column %d: %s",
                mistake.line, mistake.column, mistake.text);
    return json;
}

void
fl_request_set_header(FlRequest *self, const char *name, const char *value)
{
    json_object_set_new(self->reply_headers, name, json_string(value));
}

void
fl_request_reply(FlRequest *self, guint status, const char *type, GBytes *content)
{
    g_bytes_unref(self->reply);
    self->reply = content;
    self->status = status;
    fl_request_set_header(self, "Content-Type", type);
}

void
fl_request_reply_text(FlRequest *self, const char *type, char *text)
{
    fl_request_reply(self, MHD_HTTP_OK, type, g_bytes_new_take(text, strlen(text)));
}

void
fl_request_reply_json(FlRequest *self, guint status, json_t *json)
{
    char *text = json_dumps(json, JSON_COMPACT | JSON_REAL_PRECISION(12));

    json_decref(json);
    fl_request_reply(self, status,
                     status >= MHD_HTTP_BAD_REQUEST ? "application/problem+json"
                                                    : "application/json",
                     g_bytes_new_with_free_func(text, strlen(text), free, text));
}

gboolean
fl_request_refuse(FlRequest *self, guint status, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);

    g_autofree char *message = g_strdup_vprintf(format, arguments);
    g_autofree char *detail = g_utf8_make_valid(message, -1);

    va_end(arguments);
    if (status == MHD_HTTP_UNAUTHORIZED)
        fl_request_set_header(self, "WWW-Authenticate", "Bearer");
    fl_request_reply_json(self, status,
                          json_pack("{s:s, s:s, s:i, s:s}", "type", "about:blank", "title",
                                    MHD_get_reason_phrase_for(status), "status", (int)status,
                                    "detail", detail));
    return FALSE;
}

gboolean
fl_request_refuse_size(FlRequest *self)
{
    g_autofree char *limit = g_format_size_full(self->body_limit, G_FORMAT_SIZE_IEC_UNITS);

    return fl_request_refuse(self, MHD_HTTP_CONTENT_TOO_LARGE,
                             "the body is larger than this route's limit of %s", limit);
}

gboolean
fl_request_fail(FlRequest *self, const GError *error)
{
    static const guint statuses[] = {
        [FL_ERROR_USAGE] = MHD_HTTP_BAD_REQUEST,
        [FL_ERROR_INVALID] = MHD_HTTP_BAD_REQUEST,
        [FL_ERROR_UNKNOWN_FORMAT] = MHD_HTTP_UNSUPPORTED_MEDIA_TYPE,
        [FL_ERROR_LIMIT] = MHD_HTTP_CONTENT_TOO_LARGE,
        [FL_ERROR_NOT_FOUND] = MHD_HTTP_NOT_FOUND,
        [FL_ERROR_DENIED] = MHD_HTTP_FORBIDDEN,
        [FL_ERROR_UNAVAILABLE] = MHD_HTTP_SERVICE_UNAVAILABLE,
        [FL_ERROR_STORAGE] = MHD_HTTP_INTERNAL_SERVER_ERROR,
    };
    guint status = error->domain == FL_ERROR && (guint)error->code < G_N_ELEMENTS(statuses)
                       ? statuses[error->code]
                       : MHD_HTTP_INTERNAL_SERVER_ERROR;

    /* ctest shows its user little of a refusal, so the log has it too. */
    if (status >= MHD_HTTP_INTERNAL_SERVER_ERROR || self->route.scope == FL_SCOPE_SUBMIT) {
        g_autofree char *line = g_strescape(error->message, "\"");

        g_log(G_LOG_DOMAIN,
              status >= MHD_HTTP_INTERNAL_SERVER_ERROR ? G_LOG_LEVEL_WARNING : G_LOG_LEVEL_MESSAGE,
              "%s: %u: %s", self->route.id != NULL ? self->route.id : "request", status, line);
    }
    return fl_request_refuse(self, status, "%s", error->message);
}
