/* The cause that is being bisected: what the database knows of it, and where to look. */
#pragma once
#include "collectors/git/repo.h"
#include "daemon/client/backend.h"

typedef struct {
    char *id;
    char *title;
    GStrv fingerprints;
    GStrv tests;
    gboolean in_build; /* it is a build or configure error */
    double rate;       /* the share of runs that fail; 0 unless it is flaky */
    char *repo_name;
    FlRepo *repo;
    GStrv tips;    /* the culprit is in the history of these */
    GStrv goods;   /* and of none of these */
    char *suspect; /* may be NULL */
} FlSubject;

/* REPO is "NAME", "PATH" or "NAME=PATH"; without a name it is the repository of the top suspect,
 * and without a path it is where the database says. RANGE is "GOOD..BAD", in place of that of the
 * newest incident. Both may be NULL. */
FlSubject *fl_subject_load(FlBackend *backend, const json_t *cause, const char *repo,
                           const char *range, GCancellable *cancellable, GError **error);
void fl_subject_free(FlSubject *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlSubject, fl_subject_free)

/* Records COMMIT as the confirmed culprit. */
gboolean fl_subject_record(const FlSubject *self, FlStore *store, const char *commit,
                           GError **error);
