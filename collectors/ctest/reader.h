/* What the files of this folder share while one XML file is read. */
#pragma once
#include "schema/records/part.h"
#include "schema/records/unpack.h"

/* The notes of one file, together. */
#define FL_CTEST_NOTES_LIMIT ((gsize)64 << 20)
/* A test's name, its command line, a label. */
#define FL_CTEST_FIELD_LIMIT ((gsize)1 << 20)

/* The text of the elements last read, until the element around them ends. */
typedef enum {
    FIELD_NONE,
    FIELD_NAME,
    FIELD_DIRECTORY,
    FIELD_SOURCE,
    FIELD_COMMAND,
    FIELD_STATUS,
    FIELD_EXIT_CODE,
    FIELD_EXIT_VALUE,
    FIELD_COMPLETION,
    FIELD_FAIL_REASON,
    FIELD_SECONDS,
    FIELD_LAST_COMPLETION, /* these three may yet turn out to be the test's own */
    FIELD_LAST_FAIL_REASON,
    FIELD_LAST_SECONDS,
    FIELD_DEFECTS,
    FIELD_SUBPROJECT,
    FIELD_LABELS,
    FIELD_REVISION,
    FIELD_AUTHOR,
    FIELD_EMAIL,
    FIELD_OUTPUT, /* this and the rest may be long */
    FIELD_BEFORE,
    FIELD_AFTER,
    N_FIELDS,
} FlCtestField;

/* How far a test's <NamedMeasurement> elements have been read. */
typedef struct {
    FlCtestField field;     /* where the coming <Value> goes */
    gboolean reason_is_own; /* the last Fail Reason came before the last Execution Time */
    gboolean settled;       /* ctest's own run of them has been seen */
} FlMeasuring;

typedef struct {
    GPtrArray *parts;
    FlPart *site; /* what <Site> says of every part in it */
    FlPart *part;
    GString *fields[N_FIELDS];
    FlMeasuring measuring;
    gboolean encoded;        /* FIELD_OUTPUT is base64 */
    gboolean packed;         /* of zlib */
    gboolean in_output;      /* within the element that those two are of */
    FlUnpacker *unpacker;    /* of encoded text that is too long to hold */
    GHashTable *subprojects; /* by label */
    guint n_subprojects;
    gint64 awaited;   /* the tests of <TestList>, less those that have a result */
    gboolean checked; /* <Testing> is of a memory check */
    gsize kept_size;  /* of what stays in memory until the file ends */
    GString *errors;  /* scraped from the build log */
    GString *failed_command;
    guint scraped_warnings;
    guint launched_warnings; /* the commands that a launcher reported for theirs */
    gboolean has_conflicts;
    gboolean has_commits;
    GPtrArray *commits; /* of GString, each a commit's lines in FL_NOTE_UPDATES */
    GHashTable *commits_by_hash;
} FlCtestReader;

/* Tell ctest's measurements of a test from those that the test gave the same names. */
void fl_ctest_start_measurement(FlCtestReader *self, const char *name);
void fl_ctest_end_measurements(FlCtestReader *self);

/* Each of these turns the fields of an element that has ended into results or notes. */
gboolean fl_ctest_end_test(FlCtestReader *self, GError **error);
gboolean fl_ctest_end_testing(FlCtestReader *self, GError **error);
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
