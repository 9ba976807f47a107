/* One entry of the configuration's `notify:` list: a receiver, and the events it is to hear of. */
#pragma once
#include "classifiers/yaml.h"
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
    /* In place of TO: globs for the addresses of owners, and of culprits' authors, that get mail.
     */
    GStrv to_owners;
    GStrv to_authors;
    gboolean starttls;

    GTimeZone *digest_zone; /* NULL unless it sends one digest a day, at this time */
    int digest_hour;
    int digest_minute;

    /* Globs. An empty list matches everything. */
    GStrv projects;
    GStrv packages;
    GStrv configurations;
    GStrv branches;
    GStrv groups;
    GStrv owners;
    GStrv events;
} FlNotifier;

/* Reads the `notify:` list of the configuration; LIST may be NULL. Mistakes are noted in its
 * document, so use the result only if fl_yaml_check() passes. It does not borrow from LIST. */
GPtrArray *fl_notifiers_read(const FlYamlNode *list);

/* Whether it mails owners or authors, so that each message has its own recipients. */
gboolean fl_notifier_is_personal(const FlNotifier *self);

gboolean fl_is_plain_address(const char *text);

/* What a try came to for one recipient. */
typedef enum {
    FL_FATE_DOWN,     /* the receiver would have taken no message at all */
    FL_FATE_DEFERRED, /* it asks for this one later */
    FL_FATE_REJECTED, /* it refuses this one, though that may be the fault of a setting */
    FL_FATE_BOUNCED,  /* it refuses this recipient for good */
    FL_FATE_DELIVERED,
} FlFate;

typedef struct {
    const char *address; /* "" for the one recipient of a post */
    FlFate fate;
    char *problem; /* unless it was delivered; whoever made the array frees it */
} FlRecipient;

/* One try at sending EVENT. */
typedef struct {
    const json_t *event;
    const char *id;   /* the same at each try */
    const char *link; /* to the dashboard; may be NULL */
    GCancellable *cancellable;
    const char *const *addressees; /* all whom a mail is for, with those who have it already */
    GArray *recipients;            /* of FlRecipient, at least one; the try fills in their fates */
    guint retry_after;             /* seconds, if the receiver names a pause */
} FlDelivery;

void fl_notifier_post(const FlNotifier *self, FlDelivery *delivery);
void fl_notifier_mail(const FlNotifier *self, FlDelivery *delivery);
