#include "collectors/cdash/query.h"

#include "collectors/cdash/reply.h"
#include "collectors/transfer.h"
#include "schema/records/error.h"

/* Ends a list whose cursors never do. */
#define MOST_ROWS 2000000

/* What one request asks for, and how it went. */
typedef struct {
    gint64 id;
    const FlCdashQuery *query;
    guint page;
    char *cursor;
    gboolean overloaded; /* a smaller page may succeed */
} Request;

static char *
dup_text(const Request *request, gboolean with_extras)
{
    const FlCdashQuery *query = request->query;
    const char *extras = with_extras ? query->extras : "";
    GString *text = g_string_new(NULL);

    if (query->list == NULL) {
        g_string_printf(text, "query Build($b: ID!) { build(id: $b) { %s %s } }", query->fields,
                        extras);
        return g_string_free(text, FALSE);
    }
    g_string_append(text, "query List($b: ID!, $c: String) { build(id: $b) { ");
    if (query->within != NULL)
        g_string_append_printf(text, "%s { ", query->within);
    g_string_append_printf(text, "%s(first: %u, after: $c", query->list, request->page);
    if (query->filters != NULL)
        g_string_append_printf(text, ", filters: %s", query->filters);
    g_string_append_printf(
        text, ") { pageInfo { hasNextPage endCursor } edges { node { %s %s } } } } }%s",
        query->fields, extras, query->within != NULL ? " }" : "");
    return g_string_free(text, FALSE);
}

static json_t *
read_data(const json_t *reply, GError **error)
{
    const json_t *problem = json_array_get(json_object_get(reply, "errors"), 0);
    json_t *build = json_object_get(json_object_get(reply, "data"), "build");

    if (problem != NULL) {
        g_autofree char *message = fl_cdash_dup_text(problem, "message");
        g_autofree char *quote = fl_transfer_dup_quote(message != NULL ? message : "");

        fl_fail(error,
                g_str_has_prefix(quote, "Cannot query field") ? FL_ERROR_UNKNOWN_FORMAT
                                                              : FL_ERROR_INVALID,
                "CDash says: %s", quote);
        return NULL;
    }
    if (!json_is_object(build)) {
        fl_fail(error, FL_ERROR_NOT_FOUND, "CDash lists the build but does not show it");
        return NULL;
    }
    return json_incref(build);
}

static json_t *
send_once(FlCdashServer *server, Request *request, gboolean with_extras, GError **error)
{
    g_autofree char *id = g_strdup_printf("%" G_GINT64_FORMAT, request->id);
    g_autofree char *text = dup_text(request, with_extras);
    g_autoptr(json_t) body = json_pack("{s:s, s:{s:s, s:s*}}", "query", text, "variables", "b", id,
                                       "c", request->cursor);
    g_autoptr(FlHttpReply) reply = fl_cdash_server_send(server, "graphql", body, error);
    g_autoptr(json_t) json = reply != NULL ? fl_cdash_server_read(server, reply, error) : NULL;

    /* PHP ran out of memory, or the proxy out of patience. */
    request->overloaded =
        reply != NULL && (reply->status == 500 || reply->status == 502 || reply->status == 504);
    return json != NULL ? read_data(json, error) : NULL;
}

static json_t *
send_request(FlCdashServer *server, Request *request, GError **error)
{
    for (;;) {
        gboolean with_extras =
            request->query->extras != NULL && !g_atomic_int_get(&server->basic_fields);
        g_autoptr(GError) failure = NULL;
        json_t *build = send_once(server, request, with_extras, &failure);

        if (build != NULL)
            return build;
        if (with_extras && g_error_matches(failure, FL_ERROR, FL_ERROR_UNKNOWN_FORMAT)) {
            g_atomic_int_set(&server->basic_fields, TRUE);
        } else if (request->overloaded && request->page > 1) {
            request->page /= 2;
        } else {
            g_propagate_prefixed_error(error, g_steal_pointer(&failure), "graphql: ");
            return NULL;
        }
    }
}

json_t *
fl_cdash_query_build(FlCdashServer *server, gint64 id, const FlCdashQuery *query, GError **error)
{
    return send_request(server, &(Request){.id = id, .query = query}, error);
}

/* Adds a page's rows to ROWS, and moves the cursor: to NULL after the last page. */
static gboolean
read_page(Request *request, const json_t *build, GPtrArray *rows, GError **error)
{
    const FlCdashQuery *query = request->query;
    const json_t *list =
        json_object_get(query->within ? json_object_get(build, query->within) : build, query->list);
    const json_t *info = json_object_get(list, "pageInfo");
    const json_t *edges = fl_cdash_require_array(list, "edges", error);
    g_autofree char *previous = g_steal_pointer(&request->cursor);
    const json_t *edge;
    gsize i;

    json_array_foreach (edges, i, edge)
        g_ptr_array_add(rows, json_incref(json_object_get(edge, "node")));
    if (edges == NULL || json_is_false(json_object_get(info, "hasNextPage")))
        return edges != NULL;
    request->cursor = fl_cdash_dup_text(info, "endCursor");
    if (request->cursor == NULL || json_array_size(edges) == 0 ||
        g_strcmp0(request->cursor, previous) == 0 || rows->len > MOST_ROWS)
        return fl_fail(error, FL_ERROR_INVALID, "graphql: the pages of %s do not end", query->list);
    return TRUE;
}

static int
compare_ids(gconstpointer left, gconstpointer right)
{
    gint64 a = fl_cdash_get_count(*(json_t *const *)left, "id");
    gint64 b = fl_cdash_get_count(*(json_t *const *)right, "id");

    return (a > b) - (a < b);
}

static void
release(gpointer json)
{
    json_decref(json);
}

json_t *
fl_cdash_query_list(FlCdashServer *server, gint64 id, const FlCdashQuery *query, GError **error)
{
    Request request = {.id = id, .query = query, .page = query->page};
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func(release);
    json_t *sorted;

    do {
        g_autoptr(json_t) build = send_request(server, &request, error);

        if (build == NULL || !read_page(&request, build, rows, error)) {
            g_free(request.cursor);
            return NULL;
        }
    } while (request.cursor != NULL);

    /* The order differs between versions, and a cursor is an offset: when a build grows between
     * two pages, a row comes twice. */
    g_ptr_array_sort(rows, compare_ids);
    sorted = json_array();
    for (guint i = 0; i < rows->len; i++)
        if (i == 0 || json_object_get(rows->pdata[i], "id") == NULL ||
            compare_ids(&rows->pdata[i - 1], &rows->pdata[i]) != 0)
            json_array_append(sorted, rows->pdata[i]);
    return sorted;
}
