/* What the files of this folder share while one XML file is read. */
#pragma once
#include "collectors/ctest/ctest.h"

/* The text of the elements last read, until the element around them ends. */
typedef enum {
    FIELD_NONE,
    FIELD_NAME,
    FIELD_DIRECTORY,
    FIELD_COMMAND,
    FIELD_STATUS,
    FIELD_EXIT_CODE,
    FIELD_EXIT_VALUE,
    FIELD_COMPLETION,
    FIELD_FAIL_REASON,
    FIELD_SECONDS,
    FIELD_DEFECTS,
    FIELD_SUBPROJECT,
    FIELD_REVISION,
    FIELD_AUTHOR,
    FIELD_EMAIL,
    FIELD_OUTPUT, /* this and the rest may be long */
    FIELD_BEFORE,
    FIELD_AFTER,
    N_FIELDS,
} FlCtestField;

typedef struct {
    GPtrArray *parts;
    FlPart *site; /* what <Site> says of every part in it */
    FlPart *part;
    GString *fields[N_FIELDS];
    FlCtestField measurement; /* where the coming <Value> goes */
    gboolean encoded;         /* FIELD_OUTPUT is base64 */
    gboolean packed;          /* of zlib */
    GHashTable *subprojects;  /* by label */
    guint n_subprojects;
    gsize kept_size; /* of what stays in memory until the file ends */
    GString *errors; /* scraped from the build log */
    GString *failed_command;
    gboolean has_conflicts;
    gboolean has_commits;
    GPtrArray *commits; /* of GString, each a commit's lines in FL_NOTE_UPDATES */
    GHashTable *commits_by_hash;
} FlCtestReader;

/* Each of these turns the fields of an element that has ended into results or notes. */
gboolean fl_ctest_end_test(FlCtestReader *self, GError **error);
gboolean fl_ctest_end_memcheck_test(FlCtestReader *self, GError **error);
gboolean fl_ctest_end_failure(FlCtestReader *self, GError **error);
gboolean fl_ctest_end_build(FlCtestReader *self, GError **error);
gboolean fl_ctest_end_configure(FlCtestReader *self, GError **error);
gboolean fl_ctest_end_note(FlCtestReader *self, GError **error);
gboolean fl_ctest_end_updated_file(FlCtestReader *self, GError **error);
void fl_ctest_end_error(FlCtestReader *self);
void fl_ctest_end_warning(FlCtestReader *self);
void fl_ctest_end_update(FlCtestReader *self);

/* Counts SIZE bytes against FL_CTEST_NOTES_LIMIT. */
gboolean fl_ctest_keep(FlCtestReader *self, gsize size, GError **error);
