/* A part: what one file, or one request to CDash, tells of one build. Collectors fill it in. */
#pragma once
#include "schema/records/result.h"
#include "schema/records/warnings.h"

/* Stored in the database. */
typedef enum {
    FL_PART_UPDATE = 0,
    FL_PART_CONFIGURE = 1,
    FL_PART_BUILD = 2, /* with no result it says that the build compiled */
    FL_PART_TEST = 3,
    FL_PART_NOTES = 4,
    /* Its tests are named "<test> (memcheck)". The run itself is `unsure`; the checker's report
     * holds only the tests with defects, as failures. */
    FL_PART_MEMCHECK = 5,
    FL_PART_OTHER = 6, /* Done, Coverage, Upload: it names the build and adds nothing */
} FlPartKind;

/* What shows that a run left tests out, which may well exist. Its passes are passes all the same.
 * Stored in the database. */
typedef enum {
    FL_PARTIAL_NOT_SEEN = 0,
    FL_PARTIAL_CHOSEN = 1,  /* it ran some of the tests, as with -R or --rerun-failed */
    FL_PARTIAL_STOPPED = 2, /* it did not end all those that it set out to run */
} FlPartial;

/* Text that tells of revisions and settings is a note, whatever carried it. Besides the notes of
 * Notes.xml, which keep their names, there are these. */
#define FL_NOTE_CONFIGURE_COMMAND "configure command"
#define FL_NOTE_CONFIGURE_LOG "configure log"
/* What a CI log holds outside the tests' output. */
#define FL_NOTE_CONSOLE "console"
/* "OSName=Linux" lines, for OSName, OSRelease, OSPlatform, CompilerName and CompilerVersion. */
#define FL_NOTE_SYSTEM "system"
/* The commits that the update step pulled, in the form of TriBITS's Updates.txt without its
 * headers: "<hash>:  <subject>", "Author: <name> <<email>>", then an "M\t<path>" line per file. */
#define FL_NOTE_UPDATES "updates"
/* "<milliseconds> <test>" lines: the time limits that ctest -V printed. */
#define FL_NOTE_LIMITS "time limits"

#define FL_MEMCHECK_SUFFIX " (memcheck)"

typedef struct {
    char *name;
    char *text; /* valid UTF-8 */
} FlNote;

FlNote *fl_note_new(const char *name, const char *text);
void fl_note_free(FlNote *self);

typedef struct FlSpool FlSpool;

/* Owns its strings, which are valid UTF-8. Those after STAMP may be NULL. */
typedef struct {
    FlPartKind kind;
    gboolean pulled;   /* from CDash, so a submitted part supersedes it */
    gboolean appended; /* sent with Append: it adds to the build, and is no rerun */
    FlPartial partial;
    gboolean earlier; /* it holds the attempts that others of the same run followed */
    gboolean unsure;  /* its passes may be skips, or have defects that another file reports */
    char *site;
    char *name;
    char *stamp;        /* YYYYMMDD-HHMM-Group */
    char *group;        /* NULL: the stamp's */
    char *change_id;    /* a pull request's number */
    char *host;         /* the node that ran it */
    char *url;          /* the build's page on CDash or in CI */
    char *subproject;   /* when the whole part is of one */
    char *revision;     /* of the base repository */
    char *ref;          /* "refs/heads/NAME", "refs/tags/NAME", or a pull request's own ref */
    char *base;         /* the name of the branch that its pull request targets */
    gint64 start;       /* seconds since 1970; 0 if not known */
    guint build_errors; /* as CTest counts them: one per matching line, or per failed command */
    GPtrArray *notes;   /* of FlNote */
    FlSpool *results;
    FlWarnings *warnings; /* of a configure or build step; NULL if they are not known */
    gboolean with_output; /* a pass that comes without output printed nothing */
} FlPart;

FlPart *fl_part_new(FlPartKind kind);
void fl_part_free(FlPart *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlPart, fl_part_free)

void fl_part_add_note(FlPart *self, const char *name, const char *text);

/* Copies RESULT. Results spill into a temporary file, so a part of any size takes a few megabytes.
 *
 * A failed command that a launcher reported is one FL_STATUS_BUILD_ERROR result. The errors
 * scraped from a build log are one result together, each with its context, in order. */
gboolean fl_part_add_result(FlPart *self, const FlResult *result, GError **error);

/* RESULT is valid during the call. Returning FALSE, with ERROR set, ends the walk. */
typedef gboolean (*FlResultFunc)(const FlResult *result, gpointer data, GError **error);
gboolean fl_part_foreach_result(FlPart *self, FlResultFunc func, gpointer data, GError **error);

/* Lets go of its notes and results, once they have been read. */
void fl_part_drop_contents(FlPart *self);

/* A digest of everything the part says, but its ref and base, which choose its build, and its
 * warnings, which are added to a part that was stored without them. */
char *fl_part_dup_hash(FlPart *self);

/* In the stamp of what a gate stored, between the part's own stamp and a digest of the run. */
#define FL_GATE_MARK "-gate-"

/* The time in a stamp, or 0; and its group, or "". */
gint64 fl_stamp_get_time(const char *stamp);
const char *fl_stamp_get_group(const char *stamp);

/* Where a collector delivers. It takes PART over, whatever it returns. */
typedef gboolean (*FlPartFunc)(FlPart *part, gpointer data, GError **error);
