/* The events that a notifier has yet to put in its outbox, or to pass over. */
#pragma once
#include "schema/db/store.h"
#include "schema/records/json.h"

/* Takes note of those that NOTIFIER has not seen, unless they are quiet. */
gboolean fl_unrouted_gather(FlStore *store, const char *notifier, GError **error);

/* Owns its strings. */
typedef struct {
    gint64 event;
    gint64 project;
    char *cause;    /* may be NULL */
    gboolean whole; /* these two are FlAudience's */
    char *branch;
    gboolean waits;    /* one of its builds is open, or has parts that are not classified */
    gboolean internal; /* it is an assignment or an echo */
    gboolean assignment;
} FlUnrouted;

/* Of FlUnrouted, oldest first. A build that got its last part by QUIET_TIME is not open. */
GArray *fl_unrouted_list(FlStore *store, const char *notifier, gint64 quiet_time);

/* The rest are within the caller's transaction. */

/* Whether no notifier has routed it yet, so that it may still be described anew. */
gboolean fl_unrouted_is_draft(FlStore *store, gint64 event);
/* Makes it final with DATA. With NULL it is no longer news. */
void fl_unrouted_finish(FlStore *store, gint64 event, const json_t *data);
/* Whether the last event that its audience heard of its cause called that flaky, or perhaps so. */
gboolean fl_unrouted_follows_doubt(FlStore *store, gint64 event);

/* Of FlUnrouted: the news of its cause that came before it, from the event FIRST on. */
GArray *fl_unrouted_list_earlier(FlStore *store, const FlUnrouted *event, gint64 first);
/* An array of {name}: the groups of the last builds of CONFIGURATIONS, as an event lists those. */
json_t *fl_unrouted_dup_last_groups(FlStore *store, const json_t *configurations);
/* The address of the author of COMMIT, which is {repo, commit}; NULL if it is not known. */
char *fl_unrouted_dup_email(FlStore *store, gint64 project, const json_t *commit);

void fl_unrouted_end(FlStore *store, const char *notifier, gint64 event);
