/* Pieces of SQL that the files of this folder share. Numbers are those of schema/records/. */
#pragma once
#include "schema/db/kinds.h"
#include "schema/db/query.h"
#include "schema/facts/results.h"
#include "schema/records/finding.h"
#include "schema/records/part.h"

G_STATIC_ASSERT(FL_FINDING_LAUNCHER == 1 && FL_PART_NOTES == 4);
#define IS_LAUNCHER "c.kind = 1"
#define IS_NOTES_PART "p.kind = 4"

/* Of the edition that the connection looks at. */
#define PROJECT_ID "(SELECT project FROM edition WHERE id = edition())"
#define PROJECT_NAME "(SELECT name FROM project WHERE id = " PROJECT_ID ") AS project"

/* What people call a branch that is STORED so. */
#define BRANCH_NAME(stored)                                                                        \
    "iif(" stored " = '', (SELECT name FROM branch WHERE branch = ''), " stored ") AS branch"

/* Of the cause bound to ?1. */
#define SIGNATURES "(SELECT id FROM signature WHERE cause = ?1)"
/* The same without those that a person merged into it. */
#define OWN_SIGNATURES "(SELECT id FROM signature WHERE cause = ?1 AND NOT merged)"

/* Whether the build of coverage k lies within the warning's spell w; and is known to show it. */
#define IS_WITHIN_SPELL "k.position BETWEEN w.first AND iif(w.fixed < 0, 1 << 30, w.last) "
#define SHOWS_SPELL IS_WITHIN_SPELL "AND (k.position IN (w.first, w.last) OR " COVERS("w.step") ") "
/* Those w and k, for the cause bound to ?1. */
#define WARNING_BUILDS                                                                             \
    "FROM signature s CROSS JOIN warning_spell w ON w.signature = s.id "                           \
    "CROSS JOIN coverage k ON k.configuration = w.configuration WHERE s.cause = ?1 "               \
    "AND " SHOWS_SPELL

/* About cause c and its newest finding n. */
#define CAUSES "cause c CROSS JOIN finding n ON (n.failure, n.ordinal) = (c.failure, c.ordinal) "
/* The title of c, and as much more as tells it from every other that is listed. */
#define HAS_TWIN(condition)                                                                        \
    "EXISTS (SELECT 1 FROM cause twin WHERE twin.title = c.title AND twin.id != c.id "             \
    "AND twin.state != 'withdrawn' AND twin.cause_kind = c.cause_kind " condition ")"
/* clang-format off */
#define TITLE                                                                                      \
    "iif(" HAS_TWIN("") ", c.title || ' (' || iif(c.mark IS NULL, c.id, c.mark || "                \
    "iif(" HAS_TWIN("AND twin.mark = c.mark") ", ', ' || c.id, '')) || ')', c.title)"
/* clang-format on */
#define TALLY(table)                                                                               \
    "FROM signature s CROSS JOIN " table " x ON x.signature = s.id WHERE s.cause = c.id "
#define NEWEST_TEST(column)                                                                        \
    "(SELECT t." column " FROM failure f JOIN test t ON t.id = f.test WHERE f.id = c.failure)"

/* clang-format off */
/* The tests of those signatures s of the cause bound to ?1 that meet CONDITION. Off the branch
 * there is no tally, so some are counted. */
#define CAUSE_TESTS(condition)                                                                     \
    "SELECT x.test FROM signature s CROSS JOIN signature_test x ON x.signature = s.id "            \
    "WHERE s.cause = ?1 AND " condition " UNION ALL SELECT * FROM (SELECT x.test FROM cause c "    \
    "  CROSS JOIN signature s ON s.cause = c.id CROSS JOIN occurrence x ON x.signature = s.id "    \
    "  WHERE c.id = ?1 AND c.failures = 0 AND " condition " LIMIT 10000)"
/* If c is a build error: its errors ef, in parts ep, of the newest build that shows it. It ends in
 * a condition. */
#define NEWEST_ERRORS                                                                              \
    "failure nf CROSS JOIN part np CROSS JOIN build nb CROSS JOIN signature es "                   \
    "CROSS JOIN edition_occurrence eo INDEXED BY occurrence_by_signature "                         \
    "CROSS JOIN failure ef CROSS JOIN part ep "                                                    \
    "WHERE eo.edition = edition() "                                                                \
    "AND nf.id = c.failure AND nf.test = 0 AND np.id = nf.part AND nb.id = np.build "              \
    "AND es.cause = c.id AND (eo.signature, eo.off_branch, eo.start, eo.build, eo.test) "          \
    "= (es.id, NOT nb.on_branch, nb.start, nb.id, 0) AND ef.id = eo.failure AND ep.id = ef.part"
#define ERROR_SUBPROJECT "coalesce(ef.subproject, ep.subproject)"
/* clang-format on */

/* The rest are about build b, failure f and finding n. */
#define BUILD_NAME "b.id, b.site, b.name, b.stamp, b.start"
#define RUN_COLUMNS                                                                                \
    "b.id AS build_id, b.configuration, b.site, b.name AS build, b.stamp, b.start, "               \
    "b.pull_request, "                                                                             \
    "b.voided AS 'voided:bool', b.aside AS 'aside:bool', nullif(b.branch, '') AS branch"
#define FAILURE_COLUMNS                                                                            \
    "f.id, " RUN_COLUMNS ", (SELECT name FROM test WHERE id = f.test) AS test, f.target, "         \
    "f.status, f.millis / 1000.0 AS seconds"
#define FAILURE_JOINS "CROSS JOIN part p ON p.id = f.part CROSS JOIN build b ON b.id = p.build "
#define EVIDENCE                                                                                   \
    "iif(n.text IS NULL, NULL, json_object('line', n.line, 'text', n.text)) AS 'evidence:json'"

/* Text that is fit for JSON, or NULL. */
static inline char *
fl_query_dup_utf8(FlQuery *q, int column)
{
    return fl_query_is_null(q, column) ? NULL : g_utf8_make_valid(fl_query_text(q, column), -1);
}

/* The first column of every row, as an array of strings. */
#define fl_select_texts(store, sql, ...) fl_select_texts_values(store, sql, FL_VALUES(__VA_ARGS__))

static inline json_t *
fl_select_texts_values(FlStore *store, const char *sql, const FlValue *values)
{
    g_autoptr(FlQuery) q = fl_query_new(store, sql, values);
    json_t *texts = json_array();

    while (fl_query_next(q))
        json_array_append_new(texts, json_string(fl_query_text(q, 0)));
    return texts;
}
