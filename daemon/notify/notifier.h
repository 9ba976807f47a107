/* One entry of the configuration's `notify:` list: a receiver, and the events it is to hear of. */
#pragma once
#include "schema/records/json.h"

#include <gio/gio.h>

typedef enum {
    FL_NOTIFIER_WEBHOOK,
    FL_NOTIFIER_SLACK,
    FL_NOTIFIER_MATTERMOST,
    FL_NOTIFIER_MAIL,
} FlNotifierType;

typedef struct {
    char *name;
    FlNotifierType type;
    char *url;    /* often a secret itself */
    char *secret; /* a webhook's key, or the password for mail; may be NULL */
    char *ca_file;
    char *proxy;

    char *user; /* may be NULL */
    char *from;
    GStrv to;
    gboolean starttls;

    /* Globs. An empty list matches everything. */
    GStrv projects;
    GStrv packages;
    GStrv configurations;
    GStrv events;
} FlNotifier;

/* EVENT is as in schema/notify/outbox.h. */
gboolean fl_notifier_wants(const FlNotifier *self, const json_t *event);

/* One try at sending EVENT. */
typedef struct {
    const json_t *event;
    const char *id;   /* the same at each try */
    const char *link; /* to the dashboard; may be NULL */
    GCancellable *cancellable;
    /* Of a failure: */
    gboolean refused;  /* the receiver works, but will not take this one message */
    guint retry_after; /* seconds */
} FlDelivery;

/* Seconds of silence after which a receiver counts as down. */
#define FL_NOTIFIER_TIMEOUT 20

gboolean fl_notifier_post(const FlNotifier *self, FlDelivery *delivery, GError **error);
gboolean fl_notifier_mail(const FlNotifier *self, FlDelivery *delivery, GError **error);
