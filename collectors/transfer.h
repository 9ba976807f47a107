/* One libcurl transfer at a time that can be cancelled at once: what HTTP and SMTP share. */
#pragma once
#include <curl/curl.h>
#include <gio/gio.h>

typedef struct curl_slist FlCurlList;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlCurlList, curl_slist_free_all)

typedef struct FlTransfer FlTransfer;

/* Keeps its connection open between transfers. */
FlTransfer *fl_transfer_new(void);
void fl_transfer_free(FlTransfer *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlTransfer, fl_transfer_free)

/* Lends a handle with fresh options, limited to PROTOCOLS ("http,https" or "smtp,smtps"), that
 * gives up after TIMEOUT seconds of silence (0 for 120). CA_FILE may be NULL. */
CURL *fl_transfer_begin(FlTransfer *self, const char *protocols, guint timeout,
                        const char *ca_file);
CURLcode fl_transfer_run(FlTransfer *self, GCancellable *cancellable);
/* Turns what fl_transfer_run() gave into FL_ERROR_UNAVAILABLE or G_IO_ERROR_CANCELLED. */
gboolean fl_transfer_check(FlTransfer *self, CURLcode code, GError **error);

/* A server's TEXT as one short line that is safe on a terminal. */
char *fl_transfer_dup_quote(const char *text);
