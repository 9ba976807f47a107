/* A dashboard's address, as a browser shows it, and the lists of builds that it stands for. */
#pragma once
#include <glib.h>

/* Whether TEXT is a project's page on CDash: an http or https address with `project=` in its query
 * and a path that ends in index.php, viewSubProjects.php, submit.php or a slash. */
gboolean fl_cdash_is_url(const char *text);
/* The address of the server that URL names, ending in a slash: a build's id is unique within it.
 * Fails, saying why, unless fl_cdash_is_url(). */
char *fl_cdash_dup_server(const char *url, GError **error);

typedef struct {
    char *server;   /* ends in a slash; for links and messages */
    char *endpoint; /* SERVER with any user and password; for requests */
    char *project;  /* still percent-encoded */
    char *filters;  /* "&name=value" for each parameter that narrows the list */
    char *first;    /* `begin` or `date`, percent-encoded; may be NULL */
    char *last;     /* `end` or `date`, likewise */
    /* A filter on time, stamp or revision, which CDash applies in place of the day. */
    gboolean windowed;
    gboolean one_build; /* the page of a parent's children */
} FlCdashAddress;

FlCdashAddress *fl_cdash_address_new(const char *url, GError **error);
void fl_cdash_address_free(FlCdashAddress *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlCdashAddress, fl_cdash_address_free)

/* The requests, relative to the server, that list the builds, newest day first. SINCE is as in
 * FlCdashSource. */
GStrv fl_cdash_address_dup_lists(const FlCdashAddress *self, gint64 since, gint64 now,
                                 GError **error);
