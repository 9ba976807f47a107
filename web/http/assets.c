#include "web/http/assets.h"

#include <microhttpd.h>

static const char *
get_type(const char *path)
{
    static const char *const types[][2] = {
        {".js", "text/javascript; charset=utf-8"},
        {".css", "text/css; charset=utf-8"},
        {".svg", "image/svg+xml"},
        {".png", "image/png"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(types); i++) {
        if (g_str_has_suffix(path, types[i][0]))
            return types[i][1];
    }
    return NULL;
}

static void
serve_page(const FlSite *site, FlRequest *request)
{
    g_autoptr(GBytes) file = g_resources_lookup_data("/faultline/ui/index.html", 0, NULL);
    g_autofree char *base = g_strdup_printf("<base href=\"%s/\"", site->prefix);
    GString *page = g_string_new(g_bytes_get_data(file, NULL));

    g_string_replace(page, "<base href=\"/\"", base, 1);
    fl_request_reply_text(request, "text/html; charset=utf-8", g_string_free(page, FALSE));
}

void
fl_assets_serve(const FlSite *site, FlRequest *request)
{
    if (!g_str_has_prefix(request->path, "/ui/")) {
        serve_page(site, request);
        return;
    }

    const char *type = get_type(request->path);
    g_autofree char *name = g_strconcat("/faultline", request->path, NULL);
    GBytes *file = type != NULL ? g_resources_lookup_data(name, 0, NULL) : NULL;

    if (file == NULL) {
        fl_request_refuse(request, MHD_HTTP_NOT_FOUND, "there is no file %s", request->path);
        return;
    }

    g_autofree char *hash = g_compute_checksum_for_bytes(G_CHECKSUM_MD5, file);
    g_autofree char *tag = g_strdup_printf("\"%s\"", hash);
    gboolean held = g_strcmp0(fl_request_get_header(request, "if-none-match"), tag) == 0;

    fl_request_reply(request, held ? MHD_HTTP_NOT_MODIFIED : MHD_HTTP_OK, type, file);
    fl_request_set_header(request, "ETag", tag);
    fl_request_set_header(request, "Cache-Control", "no-cache");
}
