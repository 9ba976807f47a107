/* What a console log holds outside the tests: the configure and build steps, and the CI's lines. */
#pragma once
#include "collectors/files/formats.h"

#define FL_CONSOLE_NOTE_LIMIT ((gsize)1 << 20)

typedef struct FlBuildLog FlBuildLog;

FlBuildLog *fl_build_log_new(void);
void fl_build_log_free(FlBuildLog *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlBuildLog, fl_build_log_free)

/* LINE has no colour codes. */
void fl_build_log_add_line(FlBuildLog *self, const char *line);

/* Tests have begun, so a failure of `make test` that follows is no build error. */
void fl_build_log_start_tests(FlBuildLog *self);

/* Adds configure, build and notes parts to RUN. Adds nothing if neither RUN nor the log has
 * anything to show that it is a log. */
gboolean fl_build_log_finish(FlBuildLog *self, FlRun *run, GError **error);
