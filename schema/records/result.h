/* One run of a test, or one failed build or configure command. */
#pragma once
#include <glib.h>

/* Stored in the database. */
typedef enum {
    FL_STATUS_DISABLED = 0,
    FL_STATUS_SKIPPED = 1,
    FL_STATUS_PASSED = 2,
    FL_STATUS_NOT_RUN = 3, /* could not run: the first of the failures */
    FL_STATUS_FAILED = 4,
    FL_STATUS_TIMEOUT = 5,
    FL_STATUS_ABORTED = 6, /* any fatal signal but SIGSEGV */
    FL_STATUS_SEGFAULT = 7,
    FL_STATUS_BUILD_ERROR = 8,
    FL_STATUS_CONFIGURE_ERROR = 9,
    FL_STATUS_UNFINISHED = 10, /* it started, and the log ends first: neither pass nor failure */
    FL_STATUS_WARNING = 11,    /* warnings of the build step, which are no failure either */
} FlStatus;

/* "passed", "not-run", "build-error" and so on. */
const char *fl_status_to_string(FlStatus status);
gboolean fl_status_from_string(const char *text, FlStatus *status);
gboolean fl_status_is_failure(FlStatus status);
/* FALSE for a build or configure error, and for warnings. */
gboolean fl_status_is_test(FlStatus status);

/* The status of a failed test from CTest's word for its end, wherever that stands in TEXT:
 * "SEGFAULT", "Completed (Timeout)", "Subprocess aborted". NULL is a plain failure. */
FlStatus fl_status_of_failed(const char *text);
/* The status of a test that did not run, from CTest's reason: "Disabled", "SKIP_RETURN_CODE=77",
 * "Unable to find executable". Any other words are the test's own, so it ran and chose to skip. */
FlStatus fl_status_of_not_run(const char *reason);

/* A log is held whole while it is stored and explained, so a longer one loses its middle. */
#define FL_OUTPUT_LIMIT ((gsize)32 << 20)

/* Borrows its strings. Every string but NAME may be NULL. */
typedef struct {
    const char *name; /* the test; for a build error its target, or "" */
    FlStatus status;
    double seconds;
    const char *detail; /* CTest's words for the end: "SEGFAULT", "Unable to find executable" */
    const char *subproject;
    const char *command;
    const char *directory;
    const char *url;    /* its page on CDash */
    const char *output; /* any bytes */
    gsize output_size;
    gboolean packed;    /* OUTPUT is base64 of zlib, as CTest sends it */
    const char *labels; /* of a test, other than its subproject's; one a line */
} FlResult;

/* The output, unpacked. Packed output that is damaged gives what could be read. */
GBytes *fl_result_dup_output(const FlResult *self);
