/* Web addresses. */
#pragma once
#include <glib.h>

/* Whether TEXT starts with http:// or https://. */
gboolean fl_is_url(const char *text);
/* URL without its user, password, query and fragment, any of which may hold a secret. */
char *fl_url_dup_public(const char *url);
/* Its scheme, host and port. Fails unless it is an http or https address. */
char *fl_url_dup_origin(const char *url, GError **error);
