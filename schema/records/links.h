/* Pages on GitHub, GitLab and Gitea. Each function returns NULL when WEB is NULL. */
#pragma once
#include <glib.h>

typedef enum {
    FL_FORGE_GITHUB,
    FL_FORGE_GITLAB,
    FL_FORGE_GITEA, /* and Forgejo */
} FlForge;

/* In that order, and then NULL. */
extern const char *const fl_forge_names[];

/* By the name of the host. One that says nothing counts as GitLab, which goes by any name. */
FlForge fl_link_guess_forge(const char *web);
/* Whether two pages are on one host, whatever their ports. */
gboolean fl_link_share_host(const char *web, const char *other);

/* "https://host/owner/name" from any URL that git takes, without credentials; NULL for a path. */
char *fl_link_dup_web(const char *location);

/* LOCATION as it may be shown or logged. */
char *fl_link_dup_without_credentials(const char *location);

char *fl_link_dup_commit(FlForge forge, const char *web, const char *hash);
char *fl_link_dup_compare(FlForge forge, const char *web, const char *good, const char *bad);
/* NULL for request 0. */
char *fl_link_dup_request(FlForge forge, const char *web, guint request);
char *fl_link_dup_issue(FlForge forge, const char *web, gint64 issue);

/* The number of the issue whose page is URL; 0 unless it is one of the repository at WEB. */
gint64 fl_link_find_issue(const char *web, const char *url);

/* The pull request that a commit's subject or whole message says it merged, or 0. */
guint fl_link_find_request(const char *message);
