#include "daemon/client/backend.h"

#include "daemon/intake/output.h"
#include "daemon/pipeline/pipeline.h"
#include "daemon/system/secret.h"
#include "schema/conclusions/tasks.h"
#include "schema/facts/projects.h"
#include "schema/records/error.h"
#include "web/api/api.h"

#define PAGE_ITEMS 1000 /* the most that the API gives */
#define LONGEST_PAUSE ((gulong)G_USEC_PER_SEC)
#define FIRST_PAUSE (LONGEST_PAUSE / 64) /* small work is done at once */

void
fl_backend_options_clear(FlBackendOptions *self)
{
    g_free(self->database);
    g_free(self->config_file);
    g_free(self->url);
    g_free(self->token_file);
    g_free(self->ca_file);
    g_free(self->project);
}

static char *
dup_root(const char *url)
{
    gsize length = strlen(url);

    while (length > 0 && url[length - 1] == '/')
        length--;
    return g_strndup(url, length);
}

static gboolean
open_daemon(FlBackend *self, const FlBackendOptions *options, GError **error)
{
    g_autofree char *token = NULL;
    g_autofree char *public = NULL;

    if (options->database != NULL || options->config_file != NULL)
        return fl_fail(error, FL_ERROR_USAGE, "give --url or a database, not both");
    token = fl_secret_dup_token(options->token_file, "FAULTLINE_TOKEN", error);
    if (token == NULL)
        return FALSE;
    self->token = *token != '\0' ? g_steal_pointer(&token) : NULL;
    self->http = fl_http_new(
        options->url, &(FlHttpOptions){.token = self->token, .ca_file = options->ca_file}, error);
    if (self->http == NULL)
        return FALSE;
    public = fl_url_dup_public(options->url);
    self->url = dup_root(options->url);
    self->dashboard = dup_root(public);
    return TRUE;
}

static gboolean
open_database(FlBackend *self, const FlBackendOptions *options, GError **error)
{
    g_autoptr(FlConfig) config = fl_config_new_offline(options->config_file, error);

    if (config == NULL)
        return FALSE;
    fl_config_choose_database(config, options->database);
    self->dashboard = config->public_url != NULL ? dup_root(config->public_url) : NULL;
    self->configured = json_incref(config->projects);
    self->store = fl_config_open_existing(config, error);
    return self->store != NULL;
}

FlBackend *
fl_backend_new(const FlBackendOptions *options, GError **error)
{
    g_autoptr(FlBackend) self = g_new0(FlBackend, 1);
    gboolean opened = options->url != NULL ? open_daemon(self, options, error)
                                           : open_database(self, options, error);

    return opened ? g_steal_pointer(&self) : NULL;
}

static gboolean
choose_project(FlBackend *self, const char *wanted, GError **error)
{
    g_autoptr(json_t) reply = fl_backend_get(self, "/projects", NULL, error);
    const json_t *projects = json_object_get(reply, "items");
    const char *hint = self->url != NULL
                           ? " (a private one needs a token in FAULTLINE_TOKEN, which the daemon's "
                             "user makes with `faultline token add NAME --scope read`)"
                           : "";
    g_autoptr(GString) names = g_string_new(NULL);

    if (reply == NULL)
        return FALSE;
    for (gsize i = 0; i < json_array_size(projects); i++) {
        const char *name = fl_json_get_string(json_array_get(projects, i), "name") ?: "";

        if (wanted != NULL ? g_str_equal(name, wanted) : json_array_size(projects) == 1) {
            self->project = g_strdup(name);
            return TRUE;
        }
        g_string_append_printf(names, "%s%s", i > 0 ? ", " : "", name);
    }
    if (names->len == 0)
        return fl_fail(error, FL_ERROR_NOT_FOUND, "there is no project to read%s", hint);
    if (wanted == NULL)
        return fl_fail(error, FL_ERROR_USAGE, "choose a project with --project: %s", names->str);
    return fl_fail(error, FL_ERROR_NOT_FOUND, "there is no project \"%s\", only %s%s", wanted,
                   names->str, hint);
}

FlBackend *
fl_backend_new_for_project(const FlBackendOptions *options, GError **error)
{
    g_autoptr(FlBackend) self = fl_backend_new(options, error);

    return self != NULL && choose_project(self, options->project, error) ? g_steal_pointer(&self)
                                                                         : NULL;
}

FlBackend *
fl_backend_new_for_store(FlStore *store, const char *project)
{
    FlBackend *self = g_new0(FlBackend, 1);

    self->store = store;
    self->project = g_strdup(project);
    return self;
}

void
fl_backend_free(FlBackend *self)
{
    g_clear_pointer(&self->store, fl_store_free);
    g_clear_pointer(&self->http, fl_http_free);
    g_clear_pointer(&self->rules, fl_rules_unref);
    g_free(self->url);
    json_decref(self->configured);
    g_free(self->dashboard);
    g_free(self->token);
    g_free(self->project);
    g_free(self);
}

static char *
dup_path(const FlBackend *self, const char *path)
{
    return *path == '/' ? g_strdup(path)
                        : g_strconcat("/projects/", self->project, "/", path, NULL);
}

static char *
dup_url(const FlBackend *self, const char *path, json_t *params)
{
    GString *url = g_string_append(g_string_new(self->url), "/api/v1");
    char separator = '?';
    const char *key = NULL;
    json_t *value = NULL;

    g_string_append_uri_escaped(url, path, "/", FALSE);
    json_object_foreach (params, key, value) {
        g_autofree char *typed = json_dumps(value, JSON_ENCODE_ANY);

        if (json_is_null(value))
            continue;
        g_string_append_printf(url, "%c%s=", separator, key);
        g_string_append_uri_escaped(url, json_string_value(value) ?: typed, NULL, FALSE);
        separator = '&';
    }
    return g_string_free(url, FALSE);
}

static json_t *
send_request(FlBackend *self, const FlHttpRequest *request, GError **error)
{
    g_autoptr(FlHttpReply) reply = fl_http_send(self->http, request, error);

    if (reply == NULL || !fl_http_reply_check(reply, error))
        return NULL;

    g_autoptr(json_t) answer = json_loadb(reply->body->str, reply->body->len, 0, NULL);

    if (json_is_object(answer))
        return g_steal_pointer(&answer);
    fl_fail(error, FL_ERROR_UNAVAILABLE,
            "%s does not answer as a faultline daemon does; give the address of its first page",
            self->dashboard);
    return NULL;
}

/* LOG is NULL for a GET. */
static json_t *
ask_daemon(FlBackend *self, const char *path, json_t *params, GBytes *log, GError **error)
{
    g_autofree char *url = dup_url(self, path, params);
    const char *headers[] = {"Content-Type: text/plain", NULL};
    FlHttpRequest request = {.url = url, .headers = log != NULL ? headers : NULL, .body = log};

    return send_request(self, &request, error);
}

json_t *
fl_backend_get(FlBackend *self, const char *path, json_t *params, GError **error)
{
    g_autofree char *full = dup_path(self, path);

    return self->store != NULL ? fl_api_get(self->store, full, params, error)
                               : ask_daemon(self, full, params, NULL, error);
}

json_t *
fl_backend_get_items(FlBackend *self, const char *path, json_t *params, GError **error)
{
    g_autoptr(json_t) query = json_pack("{s:i}", "limit", PAGE_ITEMS);
    g_autoptr(json_t) items = json_array();

    json_object_update(query, params);
    do {
        g_autoptr(json_t) page = fl_backend_get(self, path, query, error);

        if (page == NULL)
            return NULL;
        if (json_array_extend(items, json_object_get(page, "items")) != 0) {
            fl_fail(error, FL_ERROR_UNAVAILABLE, "the daemon's reply is not a list");
            return NULL;
        }
        json_object_set(query, "cursor", json_object_get(page, "next") ?: json_null());
    } while (fl_json_get_string(query, "cursor") != NULL);
    return g_steal_pointer(&items);
}

json_t *
fl_backend_post(FlBackend *self, const char *path, json_t *body, GError **error)
{
    g_autofree char *full = dup_path(self, path);

    if (self->store != NULL)
        return fl_api_post(self->store, full, body, self->author ?: g_get_prgname(), error);

    g_autofree char *url = dup_url(self, full, NULL);
    g_autofree char *text = json_dumps(body, JSON_COMPACT);
    g_autoptr(GBytes) bytes = g_bytes_new(text, strlen(text));
    const char *headers[] = {"Content-Type: application/json", NULL};

    return send_request(self, &(FlHttpRequest){.url = url, .headers = headers, .body = bytes},
                        error);
}

json_t *
fl_backend_delete(FlBackend *self, const char *path, GError **error)
{
    if (self->store != NULL)
        return fl_api_delete(self->store, path, self->author ?: g_get_prgname(), error);

    g_autofree char *url = dup_url(self, path, NULL);

    return send_request(self, &(FlHttpRequest){.url = url, .method = "DELETE"}, error);
}

static json_t *
store_answer(FlBackend *self, const char *path, json_t *params, GBytes *bytes, GError **error)
{
    gint64 project = fl_store_find_project(self->store, self->project);
    g_autoptr(FlTrialOutput) output = fl_intake_read_output(self->store, project, bytes, error);

    return output != NULL
               ? fl_api_post_output(self->store, path, params, output, g_get_prgname(), error)
               : NULL;
}

gboolean
fl_backend_answer(FlBackend *self, gint64 trial, json_t *params, GBytes *output, GError **error)
{
    g_autofree char *path = g_strdup_printf("/trials/%" G_GINT64_FORMAT "/answer", trial);
    g_autoptr(json_t) reply = self->store != NULL ? store_answer(self, path, params, output, error)
                                                  : ask_daemon(self, path, params, output, error);

    return reply != NULL;
}

json_t *
fl_backend_ask(FlBackend *self, const char *path, json_t *params, GBytes *text, GError **error)
{
    g_autofree char *full = dup_path(self, path);

    return self->store != NULL
               ? fl_api_post_log(self->store, full, params, text, self->rules, error)
               : ask_daemon(self, full, params, text, error);
}

json_t *
fl_backend_explain(FlBackend *self, json_t *params, GBytes *log, GError **error)
{
    if (self->store != NULL && self->rules == NULL)
        self->rules = fl_rules_load(self->store, error);
    return self->store == NULL || self->rules != NULL
               ? fl_backend_ask(self, "explain", params, log, error)
               : NULL;
}

json_t *
fl_backend_redact(FlBackend *self, GBytes *texts, gboolean names, GError **error)
{
    g_autofree char *path = dup_path(self, "redact");
    g_autoptr(json_t) params = json_pack("{s:b}", "names", names);
    json_t *reply = ask_daemon(self, path, params, texts, error);

    if (reply == NULL)
        g_prefix_error(error, "cannot have the project's secrets hidden, which needs a daemon as "
                              "new as this program: ");
    return reply;
}

FlRedactor *
fl_backend_new_redactor(FlBackend *self, const char *project, GError **error)
{
    g_autoptr(json_t) stored =
        fl_store_dup_project(self->store, fl_store_find_project(self->store, project));
    const json_t *configured = fl_json_get(fl_json_get(self->configured, project), "settings");
    g_autoptr(json_t) patterns = json_array();

    json_array_extend(patterns, fl_json_get(stored, "redact_patterns"));
    json_array_extend(patterns, fl_json_get(configured, "redact_patterns"));
    return fl_store_check(self->store, error) ? fl_redactor_new(patterns, error) : NULL;
}

/* Whether the build has been taken in; FALSE with ERROR set if that cannot be told. */
static gboolean
is_settled(FlBackend *self, gint64 id, GError **error)
{
    g_autofree char *path = g_strdup_printf("/builds/%" G_GINT64_FORMAT, id);
    g_autoptr(json_t) build = fl_backend_get(self, path, NULL, error);

    return build != NULL && !fl_json_get_boolean(build, "pending");
}

static json_t *
dup_pending_ids(FlBackend *self, GError **error)
{
    g_autoptr(json_t) params = json_pack("{s:b}", "pending", TRUE);
    json_t *builds = fl_backend_get_items(self, "builds", params, error);

    for (gsize i = 0; i < json_array_size(builds); i++)
        json_array_set(builds, i, json_object_get(json_array_get(builds, i), "id"));
    return builds;
}

gboolean
fl_backend_settle(FlBackend *self, json_t *builds, int seconds, GError **error)
{
    if (self->store != NULL) {
        gint64 project = fl_store_find_project(self->store, self->project);

        return project == 0 || fl_store_count_tasks(self->store, project) == 0
                   ? fl_store_check(self->store, error)
                   : fl_classify(fl_store_get_path(self->store), project, FALSE, error);
    }

    gint64 deadline = g_get_monotonic_time() + (gint64)seconds * G_USEC_PER_SEC;
    g_autoptr(json_t) ids = builds != NULL ? json_incref(builds) : dup_pending_ids(self, error);
    g_autoptr(GError) problem = NULL;
    gsize settled = 0;

    for (gulong pause = FIRST_PAUSE;; pause = MIN(2 * pause, LONGEST_PAUSE)) {
        while (settled < json_array_size(ids) &&
               is_settled(self, json_integer_value(json_array_get(ids, settled)), &problem))
            settled++;
        if (problem != NULL) {
            g_propagate_error(error, g_steal_pointer(&problem));
            return FALSE;
        }
        if (settled == json_array_size(ids))
            return ids != NULL;
        if (g_get_monotonic_time() >= deadline)
            return fl_fail(error, FL_ERROR_UNAVAILABLE,
                           "the daemon was still classifying after %d s", seconds);
        g_usleep(pause);
    }
}
