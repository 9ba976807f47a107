/* The lines with which test frameworks, build tools and CI servers give a log its structure. */
#pragma once
#include "classifiers/log/pattern.h"

/* Matches the targets of CMake's try_compile(). */
#define FL_MARKER_PROBE "\\bcm(?:TC_|TryCompileExec)"

/* The outermost first. */
typedef enum {
    FL_LEVEL_LOG,
    FL_LEVEL_STEP,    /* of a CI job */
    FL_LEVEL_COMMAND, /* of a build */
    FL_LEVEL_TEST,    /* of CTest */
    FL_LEVEL_BLOCK,   /* of a TriBITS advanced test */
    FL_LEVEL_CASE,
} FlLevel;

typedef enum {
    FL_MARK_BEGIN,        /* one that will say how it ended */
    FL_MARK_BEGIN_FAILED, /* the output of one that failed follows */
    FL_MARK_BEGIN_LISTED, /* one that failed if a check in it did; Catch2 names it above the line */
    FL_MARK_PASS,
    FL_MARK_SKIP,
    FL_MARK_FAIL,
    FL_MARK_CHECK,      /* a failed check, which alone names its case */
    FL_MARK_END,        /* whatever was open at this level is over */
    FL_MARK_SUMMARY,    /* the same, and every case has been listed */
    FL_MARK_END_FAILED, /* ends only what began as failed: other programs print the line too */
    FL_MARK_SUCCESS,    /* the program says that all is well */
    FL_MARK_WENT_ON,    /* a tool got to its end in spite of any errors */
    FL_MARK_CLEAN_UP,   /* the job's work is over, and what follows only tidies up */
    FL_MARK_CONFIGURED, /* the failures so far were harmless, as a configure step's probes are */
    FL_MARK_ITEM_PASS,  /* a harness's one line for a test, after that test's output */
    FL_MARK_ITEM_FAIL,
    FL_MARK_EXPECTED,  /* the message of an exception that the test asked for follows */
    FL_MARK_UNDERLINE, /* the line above may name a test, and say how it ended */
    FL_MARK_ASIDE,     /* what follows, up to the next kind of mark, fails nothing */
    FL_MARK_ASIDE_END,
    FL_MARK_SCRIPT, /* if the next kind of mark is yet to come, the step is showing its script */
    FL_MARK_SCRIPT_END,
    FL_MARK_ANNOTATION, /* an error for the job's page; its step has probably failed */
    FL_MARK_PROBE,      /* a build that only tries something out, and may fail */
    FL_MARK_RECORD,     /* a test's entry in LastTest.log */
    FL_MARK_RECORD_END, /* its output is over, and how it ended stands a few lines below */
    FL_MARK_CUT,        /* CTest dropped output here */
} FlMark;

/* The pattern may capture `name`, and for a test `number` and `status`. */
typedef struct {
    FlPattern pattern;
    FlLevel level;
    FlMark mark;
    /* Text that its line has, if it is of a framework that lists every case: see cases.h. */
    const char *hint;
} FlMarker;

/* A line may match several, and they apply in this order. */
guint fl_markers_get_count(void);
FlMarker *fl_markers_get(guint index);
