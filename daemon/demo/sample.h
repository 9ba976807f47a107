/* The sample project on disk: a git repository and CTest's XML, in a temporary folder. */
#pragma once
#include "schema/records/json.h"

typedef struct {
    char *folder; /* holds the other two */
    char *repository;
    char *builds;
    json_t *owners; /* as in classifiers/owners/teams.h */
    /* Of the cause that trials prove: words of its title, the commits that show it, and how. */
    char *proven_cause;
    GStrv broken_commits;
    char *broken_log;
} FlSample;

FlSample *fl_sample_new(GError **error);
/* Removes the folder, with whatever else was put there. */
void fl_sample_free(FlSample *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlSample, fl_sample_free)
