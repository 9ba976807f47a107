/* One HTTP request and its reply, free of the library that carries them. */
#pragma once
#include <gio/gio.h>

#include "web/api/route.h"

typedef struct {
    char *user;       /* NULL unless a token or a proxy names one */
    const char *via;  /* as in the API's Session */
    guint scopes;     /* FlScope */
    json_t *projects; /* the names that SCOPES hold for; NULL for all */
    gboolean local;   /* it may read and submit anywhere, whatever the above say */
} FlCaller;

typedef struct {
    char *method; /* GET for HEAD too */
    char *path;   /* decoded, without the public URL's prefix */
    json_t *query;
    json_t *headers;    /* by lower-case name */
    char *cookie;       /* of our session, or NULL */
    int socket;         /* lent */
    GInetAddress *peer; /* NULL if the client has gone */

    FlRoute route;
    FlCaller caller;

    int body; /* an unlinked file; -1 until there is a body to keep */
    guint64 body_size;
    guint64 body_limit;
    GChecksum *md5; /* of the body, if the query gives one to check */

    guint status; /* 0 until there is a reply */
    GBytes *reply;
    json_t *reply_headers;
} FlRequest;

FlRequest *fl_request_new(void);
void fl_request_free(FlRequest *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlRequest, fl_request_free)

const char *fl_request_get_header(const FlRequest *self, const char *name);

/* Makes the body's file in FOLDER. These two reply with a problem if they fail. */
void fl_request_open_body(FlRequest *self, const char *folder);
void fl_request_add_body(FlRequest *self, const char *data, gsize size);
GBytes *fl_request_map_body(const FlRequest *self, GError **error);
json_t *fl_request_parse_body(const FlRequest *self, GError **error);

void fl_request_set_header(FlRequest *self, const char *name, const char *value);
/* These take CONTENT, TEXT and JSON. */
void fl_request_reply(FlRequest *self, guint status, const char *type, GBytes *content);
void fl_request_reply_text(FlRequest *self, const char *type, char *text);
void fl_request_reply_json(FlRequest *self, guint status, json_t *json);

/* Reply with a problem, and return FALSE. */
gboolean fl_request_refuse(FlRequest *self, guint status, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
gboolean fl_request_fail(FlRequest *self, const GError *error);
gboolean fl_request_refuse_size(FlRequest *self);
