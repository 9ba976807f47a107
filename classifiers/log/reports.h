/* What sanitizers report in a test that passes: the lines of the rules marked `in_passed_cases`. */
#pragma once
#include "classifiers/log/rules.h"
#include "schema/records/finding.h"

/* Ends the fingerprint of a race that was cut between its two stacks. */
#define FL_REPORT_HALF " | cut"

/* Of FlFinding, with no fingerprint twice; most often none. TEST may be NULL. */
GPtrArray *fl_reports_find(const FlRules *rules, GBytes *log, const char *test);

/* Whether the report with FINGERPRINT is of the tool and the defect that a weak one has as its
 * WEAKNESS. */
gboolean fl_report_is_of_defect(const char *fingerprint, const char *weakness);

/* Tells from a digest whether its logs are worth reading for reports. Nearly none is. */
typedef struct FlReportSieve FlReportSieve;

FlReportSieve *fl_report_sieve_new(const FlRules *rules);
void fl_report_sieve_free(FlReportSieve *self);

/* What a sieve says of a digest. Stored in the database, below bits that name the sieve. */
typedef enum {
    FL_DIGEST_SUSPECT = 1, /* its logs may hold a report */
    FL_DIGEST_CUT = 2,     /* a part of them is missing, and may have held one */
} FlDigestMark;

/* The marks of a digest that has these LINES. */
gint64 fl_report_sieve_mark(const FlReportSieve *self, const char *lines);
/* Whether MARKS come from a sieve that looks for the same as SELF. */
gboolean fl_report_sieve_has_made(const FlReportSieve *self, gint64 marks);
