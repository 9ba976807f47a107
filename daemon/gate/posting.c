#include "daemon/gate/posting.h"

#include "classifiers/issues/text.h"
#include "collectors/files/identity.h"
#include "daemon/trackers/tracker.h"
#include "schema/records/error.h"

#define TOKEN_VARIABLE "FAULTLINE_TRACKER_TOKEN"
/* Each after a short rate limit. */
#define MOST_TRIES 3

static const char *
get_variable(const char *name)
{
    const char *value = g_getenv(name);

    return value != NULL && *value != '\0' ? value : NULL;
}

/* Gitea and Forgejo set GitHub's variables too. */
static FlTrackerSettings *
read_job(GError **error)
{
    const char *server = get_variable("GITHUB_SERVER_URL");
    const char *repository = get_variable("GITHUB_REPOSITORY");
    gboolean gitea =
        get_variable("GITEA_ACTIONS") != NULL || get_variable("FORGEJO_ACTIONS") != NULL;

    if (server != NULL && repository != NULL) {
        g_autofree char *url = g_build_path("/", server, repository, NULL);

        return fl_tracker_settings_new(gitea ? "gitea" : "github", url,
                                       get_variable("GITHUB_API_URL"), error);
    }
    /* A fork's pipeline is not of the project that has the request. */
    if (get_variable("CI_PROJECT_URL") != NULL)
        return fl_tracker_settings_new("gitlab",
                                       get_variable("CI_MERGE_REQUEST_PROJECT_URL")
                                           ?: get_variable("CI_PROJECT_URL"),
                                       get_variable("CI_API_V4_URL"), error);
    fl_fail(error, FL_ERROR_USAGE, "give --tracker, or --config with a `tracker` for the project");
    return NULL;
}

static FlTrackerSettings *
read_elsewhere(const FlPosting *self, GError **error)
{
    g_auto(GStrv) typed = g_strsplit(self->tracker ?: "", "=", 2);
    g_autoptr(FlTrackerSettings) settings =
        self->tracker == NULL
            ? read_job(error)
            : fl_tracker_settings_new(typed[0] ?: "", typed[0] ? typed[1] ?: "" : "", NULL, error);

    if (settings == NULL)
        return NULL;
    settings->token = g_strstrip(g_strdup(get_variable(TOKEN_VARIABLE) ?: ""));
    settings->ca_file = g_strdup(self->where->ca_file);
    if (*settings->token != '\0')
        return g_steal_pointer(&settings);
    fl_fail(error, FL_ERROR_USAGE, "set " TOKEN_VARIABLE " to a token that may comment in %s",
            settings->url);
    return NULL;
}

/* 0 if it is not known. */
static guint
find_request(const FlPosting *self, const json_t *judgement)
{
    const json_t *build = json_array_get(fl_json_get(judgement, "builds"), 0);
    g_auto(GStrv) environment = g_get_environ();
    g_autoptr(FlDefaults) defaults = fl_defaults_new(environment, NULL);
    FlCollect job = {.defaults = defaults};
    guint64 number = 0;

    fl_collect_fill_defaults(&job);

    const char *text = fl_json_get_string(build, "pull_request") ?: self->request ?: job.change_id ?: "";

    g_ascii_string_to_unsigned(text + strspn(text, "#!"), 10, 1, G_MAXINT, &number, NULL);
    return (guint)number;
}

static gboolean
keep(const FlTrackerSettings *settings, guint request, const char *name, const char *markdown,
     GError **error)
{
    g_auto(FlTracker) tracker = FL_TRACKER_INIT(settings, NULL);
    g_autofree char *marker = fl_issue_dup_marker("gate", name);
    g_autofree char *text = fl_issue_dup_comment(marker, markdown);

    for (guint tries = 1;; tries++) {
        g_autoptr(GError) problem = NULL;

        if (fl_tracker_keep_comment(&tracker, request, marker, text, &problem))
            return TRUE;
        if (tries == MOST_TRIES || !g_error_matches(problem, FL_ERROR, FL_ERROR_LIMIT)) {
            g_propagate_prefixed_error(error, g_steal_pointer(&problem), "%s: ", settings->url);
            return FALSE;
        }
    }
}

gboolean
fl_posting_send(const FlPosting *self, const json_t *judgement, const char *markdown,
                GError **error)
{
    guint request = find_request(self, judgement);
    g_autoptr(FlConfig) config =
        fl_config_new(self->tracker == NULL ? self->where->config_file : NULL, error);

    if (config == NULL)
        return FALSE;
    if (request == 0)
        return fl_fail(error, FL_ERROR_USAGE,
                       "the request's number is not known; give --change-id");

    const FlTrackerSettings *configured = fl_tracker_settings_find(config->trackers, self->project);
    g_autoptr(FlTrackerSettings) other = configured == NULL ? read_elsewhere(self, error) : NULL;

    return (configured != NULL || other != NULL) &&
           keep(configured ?: other, request, self->name, markdown, error);
}
