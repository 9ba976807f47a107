#include "collectors/files/defaults.h"

#include <string.h>

#include "collectors/git/repo.h"

static const char *
get(char **environment, const char *name)
{
    const char *value = g_environ_getenv(environment, name);

    return value != NULL && *value != '\0' ? value : NULL;
}

static const char *
get_group(const char *trigger)
{
    return g_strcmp0(trigger, "schedule") == 0 ? "Nightly" : "Continuous";
}

static void
read_github(FlDefaults *self, char **environment)
{
    const char *ref = get(environment, "GITHUB_REF");
    const char *server = get(environment, "GITHUB_SERVER_URL");
    const char *repository = get(environment, "GITHUB_REPOSITORY");
    const char *run = get(environment, "GITHUB_RUN_ID");
    const char *workflow = get(environment, "GITHUB_WORKFLOW");
    const char *job = get(environment, "GITHUB_JOB");

    self->site = "github-actions";
    self->group = get_group(get(environment, "GITHUB_EVENT_NAME"));
    self->build = workflow != NULL ? g_strjoin("/", workflow, job, NULL) : g_strdup(job);
    self->revision = g_strdup(get(environment, "GITHUB_SHA"));
    if (ref != NULL && g_str_has_prefix(ref, "refs/pull/")) {
        ref += strlen("refs/pull/");
        self->change_id = g_strndup(ref, strcspn(ref, "/"));
    }
    if (run != NULL)
        self->job = g_strjoin("/", run, get(environment, "GITHUB_RUN_ATTEMPT"), NULL);
    if (server != NULL && repository != NULL && run != NULL)
        self->url = g_strdup_printf("%s/%s/actions/runs/%s", server, repository, run);
}

static void
read_gitlab(FlDefaults *self, char **environment)
{
    self->site = "gitlab-ci";
    self->group = get_group(get(environment, "CI_PIPELINE_SOURCE"));
    self->build = g_strdup(get(environment, "CI_JOB_NAME"));
    self->revision = g_strdup(get(environment, "CI_COMMIT_SHA"));
    self->change_id = g_strdup(get(environment, "CI_MERGE_REQUEST_IID"));
    self->url = g_strdup(get(environment, "CI_JOB_URL"));
    self->job = g_strdup(get(environment, "CI_JOB_ID"));
}

static void
read_jenkins(FlDefaults *self, char **environment)
{
    const char *change = get(environment, "CHANGE_ID");

    self->site = "jenkins";
    self->group = get_group(NULL);
    self->build = g_strdup(get(environment, "JOB_NAME"));
    self->revision = g_strdup(get(environment, "GIT_COMMIT"));
    self->change_id = g_strdup(change != NULL ? change : get(environment, "ghprbPullId"));
    self->url = g_strdup(get(environment, "BUILD_URL"));
    self->job = g_strdup(get(environment, "BUILD_NUMBER"));
}

static gboolean
is_top_of_checkout(const char *folder)
{
    g_autofree char *git = g_build_filename(folder, ".git", NULL);

    return g_file_test(git, G_FILE_TEST_EXISTS);
}

static void
read_checkout(FlDefaults *self, const char *checkout)
{
    g_autofree char *top = g_canonicalize_filename(checkout, NULL);

    while (!is_top_of_checkout(top)) {
        char *slash = strrchr(top, '/');

        if (slash == top)
            return;
        *slash = '\0';
    }

    g_autoptr(FlRepo) repo = fl_repo_open(top, NULL, NULL, NULL);

    self->head = repo != NULL ? fl_repo_dup_head(repo, &self->head_since) : NULL;
}

FlDefaults *
fl_defaults_new(char **environment, const char *checkout)
{
    FlDefaults *self = g_new0(FlDefaults, 1);

    if (get(environment, "GITHUB_ACTIONS") != NULL)
        read_github(self, environment);
    else if (get(environment, "GITLAB_CI") != NULL)
        read_gitlab(self, environment);
    else if (get(environment, "JENKINS_URL") != NULL || get(environment, "JENKINS_HOME") != NULL)
        read_jenkins(self, environment);
    if (self->revision == NULL && checkout != NULL)
        read_checkout(self, checkout);
    return self;
}

void
fl_defaults_free(FlDefaults *self)
{
    g_free(self->build);
    g_free(self->revision);
    g_free(self->change_id);
    g_free(self->url);
    g_free(self->job);
    g_free(self->head);
    g_free(self);
}
