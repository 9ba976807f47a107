/* The sample project on disk: a git repository and CTest's XML, in a temporary folder. */
#pragma once
#include <glib.h>

typedef struct {
    char *folder; /* holds the other two */
    char *repository;
    char *builds;
} FlSample;

FlSample *fl_sample_new(GError **error);
/* Removes the folder, with whatever else was put there. */
void fl_sample_free(FlSample *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlSample, fl_sample_free)
