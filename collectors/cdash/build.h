/* One build with its children while it is pulled. It takes what either protocol reads and makes
 * the parts that CTest's own XML would have given. */
#pragma once
#include "collectors/cdash/listing.h"
#include "collectors/cdash/test.h"
#include "schema/records/part.h"

typedef struct {
    const FlCdashRow *row;
    char *site;
    char *name;
    char *stamp;
    char *page; /* relative to the server */
    char *revision;
    gboolean has_conflicts;
    GPtrArray *tests; /* of FlCdashTest */
    FlPart *parts[FL_PART_NOTES + 1];
    GString *system;
    GPtrArray *configures;
    GPtrArray *scraped;
    GPtrArray *commits;
    GPtrArray *warned;
    GHashTable *index;    /* finds an entry of those four */
    FlWarnings *warnings; /* NULL if they are not known */
} FlCdashBuild;

/* Borrows ROW. */
FlCdashBuild *fl_cdash_build_new(const FlCdashRow *row);
void fl_cdash_build_free(FlCdashBuild *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlCdashBuild, fl_cdash_build_free)

/* Below, any string may be NULL. */

/* KEYS are where OBJECT has the OS's name, release and platform and the compiler's name and
 * version. */
void fl_cdash_build_read_system(FlCdashBuild *self, const json_t *object, const char *const *keys);
/* NOTES is an array of {name, text}. */
void fl_cdash_build_read_notes(FlCdashBuild *self, const json_t *notes);
void fl_cdash_build_add_updated_file(FlCdashBuild *self, const char *commit, const char *author,
                                     const char *email, const char *message, const char *path);
/* Repeats, as children share one configure step, count once. */
void fl_cdash_build_add_configure(FlCdashBuild *self, const char *subproject, const char *command,
                                  const char *log, gboolean failed);
/* One line scraped from the build log, within its context. */
void fl_cdash_build_add_scraped_error(FlCdashBuild *self, const char *subproject, const char *text);
/* The build's warnings could be read, and are those that follow. */
void fl_cdash_build_begin_warnings(FlCdashBuild *self);
/* One that was scraped from the build log: its LINE, and all of its CONTEXT with that line. */
void fl_cdash_build_add_warning(FlCdashBuild *self, const char *subproject, const char *line,
                                const char *context);
/* A launcher's report of a command that gave warnings. */
void fl_cdash_build_add_warned_command(FlCdashBuild *self, const char *subproject, const char *out,
                                       const char *err);
/* A launcher's report. FAILURE gives the name, subproject, command and directory. */
gboolean fl_cdash_build_add_failed_command(FlCdashBuild *self, FlResult failure, const char *out,
                                           const char *err, GError **error);
/* As fl_cdash_test_new(). Lends the new test, for the caller to fill in. */
FlCdashTest *fl_cdash_build_add_test(FlCdashBuild *self, const json_t *row, GError **error);

/* Moves TEST, with its log, into the test part, which keeps it on disk. */
gboolean fl_cdash_build_spool_test(FlCdashBuild *self, FlCdashTest *test, const char *server,
                                   GError **error);
/* Hands over the parts, of which there is at least one. Call it once, when every test is spooled.
 */
GPtrArray *fl_cdash_build_finish(FlCdashBuild *self, const char *server, GError **error);
