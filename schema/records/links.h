/* Pages on GitHub and GitLab. A host counts as GitLab unless its name has "github" in it, since
 * a GitLab of one's own goes by any name. Each function returns NULL when WEB is NULL. */
#pragma once
#include <glib.h>

/* "https://host/owner/name" from any URL that git takes, without credentials; NULL for a path. */
char *fl_link_dup_web(const char *location);

/* LOCATION as it may be shown or logged. */
char *fl_link_dup_without_credentials(const char *location);

char *fl_link_dup_commit(const char *web, const char *hash);
char *fl_link_dup_compare(const char *web, const char *good, const char *bad);

/* The pull request that a commit's subject or whole message says it merged, or 0. */
guint fl_link_find_request(const char *message);
