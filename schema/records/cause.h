/* Signatures, and what the failures of a cause add up to. */
#pragma once
#include "schema/records/finding.h"
#include "schema/records/incident.h"

/* What has to be worked out again for a signature's cause. Stored in the database. */
typedef enum {
    FL_NEED_NOTHING = 0,
    FL_NEED_COUNTS = 1,   /* its failures changed, but not what they say */
    FL_NEED_ANALYSIS = 2, /* its history changed */
} FlNeed;

/* One fingerprint of a project. Owns its strings. */
typedef struct {
    gint64 id;
    char *fingerprint;
    FlFindingKind kind;
    char *weakness;  /* as in FlFinding */
    gboolean counts; /* some failure of it counts, on the branch or in a pull request */
    char *cause;     /* NULL until it counts */
    char *joined;    /* why it is in a cause that another fingerprint leads, or NULL */
    gboolean kin;    /* these three are as in FlMembership */
    char *slot;
    gint64 merged;
    char *gist; /* these two are as in FlFinding */
    char *prose;
    gboolean on_branch;  /* some followed branch has shown it */
    gint64 first_seen;   /* there, if any has */
    GStrv request_tests; /* those that show it, if it has a gist and no branch has; else none */
} FlSignature;

/* Whether A is the elder: those of a branch come first, and then the one that was seen first. */
gboolean fl_signature_precedes(const FlSignature *a, const FlSignature *b);

/* An empty array of FlSignature. */
GPtrArray *fl_signatures_new(void);

/* A signature's place in its cause. */
typedef struct {
    const FlSignature *leader; /* itself, unless it was joined or merged */
    char *reason;              /* a sentence if it was, or NULL */
    gboolean kin;              /* it is the leader under another name, and may stand for it */
    char *slot;                /* in a flood, the word in which it differs from the others */
    gint64 merged;             /* the signature that led it until a person merged it, or 0 */
    gboolean split;            /* a person parted it from another cause */
} FlMembership;

/* How the signature that a verdict follows came to be in its cause. Stored in the database. */
typedef enum {
    FL_BOND_OWN = 0, /* it leads the cause, or is kin of the leader */
    FL_BOND_JOINED = 1,
    FL_BOND_MERGED = 2,
} FlBond;

void fl_membership_clear(FlMembership *self);

/* One signature took the place of another in a test, with no pass between. */
typedef struct {
    gint64 predecessor;
    gint64 successor;
    gboolean by_rules; /* only the rules changed; else only its place did */
    gint64 build;      /* for a change of place, the successor's first */
    gboolean beside;   /* that build still shows the predecessor, in another test */
} FlSuccession;

/* A person merged the cause that holds one signature into the cause that holds another, or split
 * the one signature off that cause. */
typedef struct {
    gint64 from;
    gint64 into;
    gboolean split;
} FlMerge;

/* The finding that an id or a verdict was given to, and that it follows from cause to cause. */
typedef struct {
    const char *fingerprint; /* borrowed */
    gint64 failure;
    guint line;
} FlAnchor;

/* A finding of an anchor's failure, as today's rules see it. */
typedef struct {
    gboolean same_fingerprint;
    gboolean occurs; /* it counts in its build */
    guint line;
    gint64 signature; /* the one that it counts for; 0 if no failure of that one counts */
} FlHeir;

typedef struct {
    gint64 leader; /* the signature that it is shown by: its leader, or the newest of its kin */
    FlFindingKind kind;
    gint64 failure; /* with ORDINAL, its newest finding */
    guint ordinal;
    gint64 test;       /* of that finding */
    gint64 first_seen; /* these two are of pull requests if FAILURES is 0 */
    gint64 last_seen;
    guint failures; /* ever, on the branch */
    guint failing;  /* in the newest build of each configuration */
    guint test_count;
    guint configuration_count;
    guint blocked_requests;
    gboolean in_requests; /* some pull request has shown it; known only if FAILURES is 0 */
} FlTally;

/* What a cause is called. Owns its strings. */
typedef struct {
    char *title;
    char *mark; /* tells it from another cause with that title; may be NULL */
} FlCauseName;

/* How a cause stands, or stood when that was last recorded: as much as decides what is news. */
typedef struct {
    FlState state;
    guint test_count;
    guint configuration_count;
    gint64 last_seen; /* for how it stood, at its last event */
    gboolean flaky;   /* for how it stood, whether it had been called flaky, or perhaps so */
    /* The rest are known only of how it stands. */
    FlFindingKind kind;
    gboolean perhaps_flaky;
    gboolean standing; /* as in FlAnalysis */
    gboolean regression;
    gint64 onset;
    guint failures;
} FlCauseStatus;

/* Who is to hear of a cause: those who follow the whole project, those who chose one branch, or,
 * of a cause that only one branch has shown, both. */
typedef struct {
    gboolean whole;
    const char *branch; /* as it is stored, or NULL; borrowed */
} FlAudience;
