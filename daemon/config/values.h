/* What the configuration says. */
#pragma once
#include "daemon/intake/source.h"
#include "schema/records/json.h"

/* Owns everything. NULL and 0 mean the default. */
typedef struct {
    char *file; /* NULL if there is none */
    char *database;
    gboolean scratch; /* the database is this process's alone, so any file system will do */
    char *listen;
    char *public_url;
    gboolean auth_required;
    GStrv hosts;
    GStrv proxy_addresses;
    char *proxy_user_header;
    char *proxy_runs_as;
    GStrv proxy_scopes;
    guint64 body_limit;
    gint64 idle_seconds;
    gint64 fetch_seconds;
    gint64 retention_seconds; /* 0: logs are kept for good */
    GPtrArray *rule_files;    /* of FlNote */
    /* A name to {settings, repos, tracker}, as schema/facts/projects.h takes them. Where one is
     * absent, the database keeps what it has. */
    json_t *projects;
    GArray *sources;      /* of FlSource */
    GPtrArray *notifiers; /* as from fl_notifiers_read() */
    GPtrArray *trackers;  /* of FlTrackerSettings */
} FlConfig;
