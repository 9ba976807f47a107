/* The two CSV files of TriBITS's cdash_analyze_and_report.py, as spreadsheets save them. */
#pragma once
#include <glib.h>

#define FL_TRIBITS_SIZE_LIMIT ((gsize)16 << 20) /* it is read whole */

typedef enum {
    FL_TRIBITS_EXPECTED_BUILDS,
    FL_TRIBITS_TRACKED_TESTS,
} FlTribitsKind;

/* Its strings are valid UTF-8, and "" where the file has no such column or leaves it blank. */
typedef struct {
    guint line;
    char *group;
    char *site;
    char *build;
    char *test;
    char *issue_url;
    char *issue; /* a label, such as "#3640" */
} FlTribitsRow;

typedef struct {
    FlTribitsKind kind;
    GPtrArray *rows; /* of FlTribitsRow, each (site, build, test) once */
} FlTribitsFile;

/* Tells the two files apart by their header. An error begins with its line. */
FlTribitsFile *fl_tribits_read(const char *text, gsize size, GError **error);
void fl_tribits_file_free(FlTribitsFile *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlTribitsFile, fl_tribits_file_free)
