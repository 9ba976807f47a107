/* Lines of a method, a path, a query and a body, through routing and the checks of the document. */
#include "tests/fuzz/fuzz.h"
#include "web/api/document.h"
#include "web/api/route.h"
#include "web/routes/difference.h"

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_utf8_make_valid(size > 0 ? (const char *)data : "", (gssize)size);
    g_auto(GStrv) lines = g_strsplit(text, "\n", 4);
    g_autoptr(GBytes) first = g_bytes_new_static(data, size / 2);
    g_autoptr(GBytes) whole = g_bytes_new_static(data, size);
    g_auto(FlRoute) route = {0};

    g_array_unref(fl_difference_list(first, whole));
    if (g_strv_length(lines) < 4 || !fl_route_find(&route, lines[0], lines[1]))
        return 0;

    g_autoptr(json_t) query = json_loads(lines[2], 0, NULL);
    g_autoptr(json_t) body = json_loads(lines[3], JSON_DECODE_ANY, NULL);
    const json_t *schema = fl_document_get_body_schema(route.operation);

    json_decref(fl_document_read_params(route.operation, query, NULL));
    if (schema != NULL)
        fl_document_check_body(schema, body, NULL);
    return 0;
}
