/* What the CI job and the checkout that faultline runs in say of a run. */
#pragma once
#include <glib.h>

/* Every string may be NULL. */
typedef struct {
    const char *site; /* the CI system */
    const char *group;
    char *build;
    char *revision;
    char *ref;
    char *change_id;
    char *url;
    char *job; /* differs for each run of a job */
    char *head;
    char *head_ref;    /* the branch that is checked out */
    gint64 head_since; /* when the checkout last moved */
} FlDefaults;

/* What ENVIRONMENT (as from g_get_environ()) tells of a GitHub Actions, GitLab or Jenkins job, and
 * the revision of the git checkout that holds the folder CHECKOUT, which may be NULL. */
FlDefaults *fl_defaults_new(char **environment, const char *checkout);
void fl_defaults_free(FlDefaults *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlDefaults, fl_defaults_free)
