/* One thing wrong in a failure's log, or in a test or a build step that did not fail. */
#pragma once
#include <glib.h>

/* Stored in the database. */
typedef enum {
    FL_FINDING_PLAIN = 0,
    /* A launcher or scheduler fault: the test never had its chance, and no commit is to blame. */
    FL_FINDING_LAUNCHER = 1,
    /* The test could not run for lack of its executable: it belongs to a build error. */
    FL_FINDING_UNBUILT = 2,
    /* The log shows nothing: at most a bare signal, a timeout or a launcher's closing banner. */
    FL_FINDING_SILENT = 3,
    /* A build tool saying that something before it failed. */
    FL_FINDING_FOLLOW_ON = 4,
    /* The rest are notices: findings that are no failure. */
    FL_FINDING_WARNING = 5,    /* of a compiler, a linker or the configure step */
    FL_FINDING_REPORT = 6,     /* of a sanitizer, in a test that passed */
    FL_FINDING_SLOWDOWN = 7,   /* the test took longer than it used to */
    FL_FINDING_NEAR_LIMIT = 8, /* it is heading for a timeout */
} FlFindingKind;

/* A test has a history of its own in each lane. All failures share one, and each kind of notice is
 * one. */
#define FL_LANE_OF_FAILURES FL_FINDING_PLAIN
static inline FlFindingKind
fl_finding_get_lane(FlFindingKind kind)
{
    return kind >= FL_FINDING_WARNING ? kind : FL_LANE_OF_FAILURES;
}

/* What users choose causes by. The table edition_cause works it out in the same way. */
typedef enum {
    FL_CAUSE_FAILURE,
    FL_CAUSE_SLOWDOWN,
    FL_CAUSE_WARNING,
    FL_CAUSE_ANY, /* in filters only */
} FlCauseKind;

FlCauseKind fl_cause_kind_of(FlFindingKind kind);
/* "failure", "slowdown", "warning" and "all". Any other text, and NULL, stands for failures. */
const char *fl_cause_kind_to_string(FlCauseKind kind);
FlCauseKind fl_cause_kind_from_string(const char *text);

typedef struct {
    char *function; /* demangled; NULL if the trace names none */
    char *file;     /* a source file or a library; may be NULL */
    guint line;     /* in FILE; 0 if not known */
    guint log_line; /* where the log shows the frame */
    gboolean own;   /* the project's, not a runtime's */
} FlFrame;

/* Owns its strings, which are valid UTF-8 and of bounded length. */
typedef struct {
    char *fingerprint; /* readable text, the same for the same defect */
    char *rule;        /* NULL if no rule knows it */
    char *title;
    char *category; /* "code", "environment" or "resource" */
    char *advice;   /* may be NULL */
    FlFindingKind kind;
    /* NULL for strong evidence. For weak evidence its kind, such as "timeout" or "comparison":
     * only weak findings of one kind are joined to each other. */
    char *weakness;
    /* What stays of the fingerprint when the code moves. NULL if the fingerprint has no place. */
    char *gist;
    /* If the fingerprint rests on free text: the rest of it, a newline and that text. Else NULL. */
    char *prose;
    guint line;          /* of the evidence, from 1 in the log as given; 0 if there is none */
    char *text;          /* that line, cleaned; NULL if there is none */
    char *reason;        /* why this line won */
    char *caveat;        /* why the answer may be wrong, such as a log that was cut; may be NULL */
    gboolean cut;        /* the caveat is that CTest cut the log */
    gboolean incomplete; /* its log may hold failed cases that have no finding */
    char *test_case;     /* the failed case within the test; may be NULL */
    char *target;        /* a build error's target, or the base name of a missing executable */
    char *file;          /* the source file of the evidence, as the log gives it; may be NULL */
    GPtrArray *frames;   /* of FlFrame, innermost first */
    gboolean compared;   /* without the baseline, the line or the fingerprint would be another */
    gboolean departure;  /* nothing speaks for its line but that the baseline lacks it */
} FlFinding;

FlFinding *fl_finding_new(void);
void fl_finding_free(FlFinding *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlFinding, fl_finding_free)

void fl_frame_free(FlFrame *self);
