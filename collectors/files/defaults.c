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

/* As git names it in full, since a branch and a tag can share a name. NAME may be NULL. */
static char *
dup_ref(const char *kind, const char *name)
{
    return name != NULL ? g_strconcat("refs/", kind, "/", name, NULL) : NULL;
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
    self->ref = g_strdup(ref);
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
    /* Not CI_COMMIT_REF_NAME: for a merge request that is its source, which may be a fork's "main".
     */
    self->ref = g_strdup(get(environment, "CI_MERGE_REQUEST_REF_PATH"))
        ?: dup_ref("tags", get(environment, "CI_COMMIT_TAG")) ?: dup_ref("heads", get(environment, "CI_COMMIT_BRANCH"));
    self->change_id = g_strdup(get(environment, "CI_MERGE_REQUEST_IID"));
    self->url = g_strdup(get(environment, "CI_JOB_URL"));
    self->job = g_strdup(get(environment, "CI_JOB_ID"));
}

static char *
dup_jenkins_ref(char **environment)
{
    const char *tag = get(environment, "TAG_NAME");
    const char *name = get(environment, "BRANCH_NAME");

    /* Outside a multibranch project only the git plugin tells, mostly as "origin/main". */
    if (name == NULL)
        return g_strdup(get(environment, "GIT_BRANCH"));
    /* A pull request has a name such as "PR-12", which is no branch. */
    if (get(environment, "CHANGE_ID") != NULL)
        return g_strdup(name);
    return tag != NULL ? dup_ref("tags", tag) : dup_ref("heads", name);
}

static void
read_jenkins(FlDefaults *self, char **environment)
{
    const char *change = get(environment, "CHANGE_ID");

    self->site = "jenkins";
    self->group = get_group(NULL);
    self->build = g_strdup(get(environment, "JOB_NAME"));
    self->revision = g_strdup(get(environment, "GIT_COMMIT"));
    self->ref = dup_jenkins_ref(environment);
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
    self->head_ref = self->head != NULL ? fl_repo_dup_head_ref(repo) : NULL;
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
    g_free(self->ref);
    g_free(self->change_id);
    g_free(self->url);
    g_free(self->job);
    g_free(self->head);
    g_free(self->head_ref);
    g_free(self);
}
