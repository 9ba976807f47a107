/* The API for a command, from a database or from a daemon. Paths and parameters are those of
 * web/api/api.h. */
#pragma once
#include "collectors/redact.h"
#include "daemon/config/config.h"

typedef struct {
    char *database;
    char *config_file;
    char *url;
    char *token_file;
    char *ca_file;
    char *project;
} FlBackendOptions;

void fl_backend_options_clear(FlBackendOptions *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FlBackendOptions, fl_backend_options_clear)

/* For a table of GOptionEntry. */
// clang-format off
#define FL_BACKEND_OPTIONS(o)                                                                      \
    FL_DATABASE_OPTIONS(&(o)->database, &(o)->config_file),                                        \
    {"url", 0, 0, G_OPTION_ARG_STRING, &(o)->url, "Ask a running daemon instead", "URL"},          \
    {"token-file", 0, 0, G_OPTION_ARG_FILENAME, &(o)->token_file,                                  \
     "The daemon's token (default: $FAULTLINE_TOKEN)", "FILE"},                                    \
    {"ca-file", 0, 0, G_OPTION_ARG_FILENAME, &(o)->ca_file, "Certificates to trust", "FILE"},      \
    {"project", 0, 0, G_OPTION_ARG_STRING, &(o)->project,                                          \
     "The project, if there are several", "NAME"}
// clang-format on

/* For reading only. */
typedef struct {
    FlStore *store;        /* NULL for a daemon */
    char *url;             /* of the daemon, without a last slash; NULL for a database */
    char *dashboard;       /* likewise, to link to; NULL if it is not known */
    char *token;           /* may be NULL */
    char *project;         /* NULL until one is chosen */
    FlHttp *http;          /* NULL for a database */
    struct FlRules *rules; /* a database's, once they were needed */
    json_t *configured;    /* the projects of a database's configuration, as FlConfig has them */
    const char *author;    /* of what is decided in a database; NULL for the command */
} FlBackend;

FlBackend *fl_backend_new(const FlBackendOptions *options, GError **error);
/* The same, with the project chosen: the one named, which must exist, else the only one. */
FlBackend *fl_backend_new_for_project(const FlBackendOptions *options, GError **error);
/* For PROJECT in a database that is open already. Takes STORE over. */
FlBackend *fl_backend_new_for_store(FlStore *store, const char *project);
void fl_backend_free(FlBackend *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlBackend, fl_backend_free)

/* A PATH that does not start with a slash is the project's: "overview". */
json_t *fl_backend_get(FlBackend *self, const char *path, json_t *params, GError **error);
/* The items of every page of a list. */
json_t *fl_backend_get_items(FlBackend *self, const char *path, json_t *params, GError **error);

/* For the routes that take JSON. */
json_t *fl_backend_post(FlBackend *self, const char *path, json_t *body, GError **error);
json_t *fl_backend_delete(FlBackend *self, const char *path, GError **error);
/* Answers a trial with OUTPUT. With a database, the project must be chosen. */
gboolean fl_backend_answer(FlBackend *self, gint64 trial, json_t *params, GBytes *output,
                           GError **error);

/* The reply of the project's route `explain` for LOG. */
json_t *fl_backend_explain(FlBackend *self, json_t *params, GBytes *log, GError **error);

/* For the other routes that take text and only read. */
json_t *fl_backend_ask(FlBackend *self, const char *path, json_t *params, GBytes *text,
                       GError **error);

/* The reply of the project's route `redact` for TEXTS. Only for a daemon. */
json_t *fl_backend_redact(FlBackend *self, GBytes *texts, gboolean names, GError **error);
/* With PROJECT's patterns: those stored, and those of the configuration. Only for a database. */
FlRedactor *fl_backend_new_redactor(FlBackend *self, const char *project, GError **error);

/* Waits up to SECONDS until BUILDS (ids) are classified; with NULL, those of the project that have
 * come by now. With a database it does the work itself. */
gboolean fl_backend_settle(FlBackend *self, json_t *builds, int seconds, GError **error);
