#include "web/http/redact.h"

#include <microhttpd.h>

#include "schema/facts/projects.h"
#include "schema/records/error.h"
#include "web/api/document.h"

/* Each costs far more memory than its one byte of the body. */
#define TEXTS_LIMIT 10000

static GPtrArray *
split_body(const FlRequest *request, GError **error)
{
    g_autoptr(GBytes) body = fl_request_map_body(request, error);
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    gsize size = 0;

    if (body == NULL)
        return NULL;

    const char *all = g_bytes_get_data(body, &size);

    for (gsize start = 0, length = 0; start < size; start += length + 1) {
        if (texts->len == TEXTS_LIMIT) {
            fl_fail(error, FL_ERROR_LIMIT, "the body has more than %d texts", TEXTS_LIMIT);
            return NULL;
        }
        length = strnlen(all + start, size - start);
        g_ptr_array_add(texts, g_bytes_new_from_bytes(body, start, length));
    }
    return g_steal_pointer(&texts);
}

static json_t *
dup_string(GBytes *bytes)
{
    g_autofree char *text =
        g_utf8_make_valid(g_bytes_get_data(bytes, NULL) ?: "", (gssize)g_bytes_get_size(bytes));

    return json_string(text);
}

static json_t *
dup_reply(const FlSite *site, FlStore *store, const FlRequest *request, GError **error)
{
    const char *project = request->route.subject;
    g_autoptr(json_t) settings = fl_store_dup_project(store, fl_store_find_project(store, project));

    if (!fl_store_check(store, error) ||
        (settings == NULL && !fl_route_fail_missing(&request->route, error)))
        return NULL;

    g_autoptr(json_t) params =
        fl_document_read_params(request->route.operation, request->query, error);
    g_autoptr(GPtrArray) texts = params != NULL ? split_body(request, error) : NULL;
    g_autoptr(GPtrArray) shown =
        texts != NULL
            ? site->hooks.redact(store, project, texts, fl_json_get_boolean(params, "names"), error)
            : NULL;

    if (shown == NULL)
        return NULL;

    json_t *redacted = json_array();

    for (guint i = 0; i < shown->len; i++)
        json_array_append_new(redacted, shown->pdata[i] != texts->pdata[i]
                                            ? dup_string(shown->pdata[i])
                                            : json_null());
    return json_pack("{s:o, s:b}", "redacted", redacted, "own_patterns",
                     json_array_size(fl_json_get(settings, "redact_patterns")) > 0);
}

void
fl_redact_answer(const FlSite *site, FlStore *store, FlRequest *request)
{
    g_autoptr(GError) error = NULL;
    json_t *reply = dup_reply(site, store, request, &error);

    if (reply != NULL)
        fl_request_reply_json(request, MHD_HTTP_OK, reply);
    else
        fl_request_fail(request, error);
}

/* Takes TEXT over. */
static GBytes *
redact_one(const FlSite *site, FlStore *store, const FlRequest *request, GBytes *text,
           gboolean name, GError **error)
{
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);

    g_ptr_array_add(texts, text);

    g_autoptr(GPtrArray) shown =
        site->hooks.redact(store, request->route.subject, texts, name, error);

    return shown != NULL ? g_bytes_ref(shown->pdata[0]) : NULL;
}

GBytes *
fl_redact_dup_log(const FlSite *site, FlStore *store, FlRequest *request, GError **error)
{
    for (const char *const *key = (const char *[]){"test", "build", NULL}; *key != NULL; key++) {
        const char *name = fl_json_get_string(request->query, *key);

        if (name == NULL)
            continue;

        g_autoptr(GBytes) shown =
            redact_one(site, store, request, g_bytes_new(name, strlen(name)), TRUE, error);

        if (shown == NULL)
            return NULL;
        json_object_set_new(request->query, *key, dup_string(shown));
    }

    GBytes *log = fl_request_map_body(request, error);

    return log != NULL ? redact_one(site, store, request, log, FALSE, error) : NULL;
}
