#include "daemon/client/screen.h"

#include "collectors/redact-records.h"
#include "schema/records/error.h"

/* One request's worth, well within the route's limits. A longer text goes alone. */
#define BATCH_TEXTS 5000
#define BATCH_BYTES ((gsize)4 << 20)

/* The names, or the other texts, that wait to be sent. */
typedef struct {
    GString *body;
    GPtrArray *keys;
} Batch;

/* With a daemon, everything is walked twice: to ask about each text, and to put in the answers. */
struct FlScreen {
    FlBackend *backend;
    FlRedactor *teller;
    FlRedactor *asker; /* NULL if the patterns are here */
    Batch batches[2];  /* by whether they are of names */
    json_t *answers;   /* by key: what is shown of a text, or null for the text itself */
    GError *error;
};

static char *
dup_key(const char *text, gsize size, gboolean is_name)
{
    g_autofree char *digest =
        g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)text, size);

    return g_strconcat(is_name ? "name " : "text ", digest, NULL);
}

static void
send_batch(FlScreen *self, gboolean names)
{
    Batch *batch = &self->batches[names];

    if (batch->keys->len > 0 && self->error == NULL) {
        g_autoptr(GBytes) body = g_bytes_new_static(batch->body->str, batch->body->len);
        g_autoptr(json_t) reply = fl_backend_redact(self->backend, body, names, &self->error);
        const json_t *redacted = fl_json_get(reply, "redacted");

        if (reply != NULL && json_array_size(redacted) != batch->keys->len)
            fl_fail(&self->error, FL_ERROR_UNAVAILABLE, "the daemon did not redact every text");
        for (guint i = 0; i < batch->keys->len; i++)
            json_object_set(self->answers, batch->keys->pdata[i], json_array_get(redacted, i));
    }
    g_string_truncate(batch->body, 0);
    g_ptr_array_set_size(batch->keys, 0);
}

static GString *
ask(const char *text, gsize size, gboolean is_name, gpointer data)
{
    FlScreen *self = data;
    Batch *batch = &self->batches[is_name];
    g_autofree char *key = dup_key(text, size, is_name);

    if (json_object_get(self->answers, key) != NULL)
        return NULL;
    if (batch->keys->len == BATCH_TEXTS || batch->body->len + size > BATCH_BYTES)
        send_batch(self, is_name);
    json_object_set(self->answers, key, json_null());
    g_ptr_array_add(batch->keys, g_steal_pointer(&key));
    /* A zero byte would end the text. In a log it reads as a blank. */
    for (gsize i = 0; i < size; i++)
        g_string_append_c(batch->body, text[i] != '\0' ? text[i] : ' ');
    g_string_append_c(batch->body, '\0');
    return NULL;
}

static gboolean
finish_asking(FlScreen *self, GError **error)
{
    send_batch(self, FALSE);
    send_batch(self, TRUE);
    if (self->error != NULL)
        g_propagate_error(error, g_error_copy(self->error));
    return self->error == NULL;
}

static GString *
tell(const char *text, gsize size, gboolean is_name, gpointer data)
{
    g_autofree char *key = dup_key(text, size, is_name);
    const char *shown = fl_json_get_string(((FlScreen *)data)->answers, key);

    return shown != NULL ? g_string_new(shown) : NULL;
}

static gboolean
open_daemon(FlScreen *self, GError **error)
{
    g_autoptr(GBytes) nothing = g_bytes_new_static("", 0);
    g_autoptr(json_t) reply = fl_backend_redact(self->backend, nothing, FALSE, error);

    if (reply == NULL)
        return FALSE;
    if (json_is_false(fl_json_get(reply, "own_patterns"))) {
        self->teller = fl_redactor_new(NULL, error);
    } else {
        self->asker = fl_redactor_new_for_func(ask, self);
        self->teller = fl_redactor_new_for_func(tell, self);
    }
    return self->teller != NULL;
}

FlScreen *
fl_screen_new(FlBackend *backend, GError **error)
{
    g_autoptr(FlScreen) self = g_new0(FlScreen, 1);

    self->backend = backend;
    self->answers = json_object();
    for (gsize i = 0; i < G_N_ELEMENTS(self->batches); i++)
        self->batches[i] = (Batch){g_string_new(NULL), g_ptr_array_new_with_free_func(g_free)};
    if (backend->store == NULL)
        return open_daemon(self, error) ? g_steal_pointer(&self) : NULL;
    self->teller = fl_backend_new_redactor(backend, backend->project, error);
    return self->teller != NULL ? g_steal_pointer(&self) : NULL;
}

void
fl_screen_free(FlScreen *self)
{
    g_clear_pointer(&self->teller, fl_redactor_free);
    g_clear_pointer(&self->asker, fl_redactor_free);
    for (gsize i = 0; i < G_N_ELEMENTS(self->batches); i++) {
        g_string_free(self->batches[i].body, TRUE);
        g_ptr_array_unref(self->batches[i].keys);
    }
    json_decref(self->answers);
    g_clear_error(&self->error);
    g_free(self);
}

gboolean
fl_screen_part(FlScreen *self, FlPart *part, GError **error)
{
    return (self->asker == NULL || fl_redact_whole_part(self->asker, part, error)) &&
           finish_asking(self, error) && fl_redact_whole_part(self->teller, part, error);
}

char *
fl_screen_dup_text(FlScreen *self, const char *text, GError **error)
{
    if (self->asker != NULL)
        ask(text, strlen(text), FALSE, self);
    return finish_asking(self, error) ? fl_redactor_dup_string(self->teller, text) : NULL;
}
