/* What a server is given: its options, and what the daemon does for it. */
#pragma once
#include "classifiers/log/rules.h"
#include "schema/db/store.h"
#include "schema/records/investigation.h"

#define FL_DEFAULT_BODY_LIMIT ((guint64)4 << 30) /* it is spooled, so this guards the disk */

/* A file that a client sent. All of it is lent for the call, and is valid UTF-8. */
typedef struct {
    const char *project;
    gboolean may_create; /* if not, an unknown project is FL_ERROR_NOT_FOUND */
    int fd;              /* the body, at its start; its MD5 has been checked */
    const char *name;    /* for messages; never a path */
    gboolean from_ctest; /* came to /submit.php, where a file of no known kind is to be skipped */
    /* What an upload says of itself. Each may be NULL. */
    const char *site;
    const char *build;
    const char *revision;
    const char *branch;
    const char *ref;
    const char *base;
    const char *stamp;
    const char *time;
    const char *group;
    const char *change_id;
    const char *url;
    const char *gate_run;
} FlSubmission;

/* What the daemon does for the server. Any thread may call these, several at once. */
typedef struct {
    /* Stores the file for good, and appends the id (gint64) of each build that it is of to BUILDS.
     * The FlError decides the status. STORE is the caller's own until this returns. */
    gboolean (*submit)(FlStore *store, const FlSubmission *submission, GArray *builds,
                       gpointer data, GError **error);
    /* A task was queued. */
    void (*wake)(gpointer data);
    /* The current rules, which stay valid until they are released. */
    FlRules *(*dup_rules)(gpointer data);
    /* For each of TEXTS (of GBytes), the same without what PROJECT hides: a new reference to it if
     * that is nothing. NAMES says that they are names, such as a test's. */
    GPtrArray *(*redact)(FlStore *store, const char *project, GPtrArray *texts, gboolean names,
                         GError **error);
    /* A trial's output, without what PROJECT hides. */
    FlTrialOutput *(*read_output)(FlStore *store, gint64 project, GBytes *bytes, GError **error);
    gpointer data;
} FlServerHooks;

/* The server borrows the strings until it is freed. Only the first two are needed. */
typedef struct {
    const char *listen;   /* HOST:PORT or [HOST]:PORT; port 0 takes any free one */
    const char *database; /* it exists */
    gboolean auth_required;
    const char *public_url;             /* as browsers reach it, with any path prefix */
    const char *const *hosts;           /* further names that Host may have */
    const char *const *trusted_proxies; /* addresses, or networks such as 10.0.0.0/8 */
    const char *user_header;            /* in which those proxies name the user */
    const char *proxy_account;       /* that one on loopback runs as; NULL for the daemon's own */
    const char *const *proxy_scopes; /* of such users; read and triage if NULL */
    guint64 body_limit;              /* of a submission; 0 for the default */
    guint idle_seconds;              /* before a silent client is dropped; 0 for the default */
    const char *notice;              /* a line shown on every page */
} FlServerOptions;
