#include "schema/read/summaries.h"

#include "schema/read/investigations.h"
#include "schema/read/mutes.h"
#include "schema/read/sql.h"

#define IS_PROVEN "EXISTS (SELECT 1 FROM investigated WHERE cause = c.id AND hash NOT NULL) "

#define SUMMARIES                                                                                  \
    "SELECT c.id, c.state, c.test_count, c.configuration_count, c.last_seen, c.kind, c.flaky, "    \
    "c.regression, c.onset, n.category, c.failing, c.changed_settings, "                           \
    "EXISTS (SELECT 1 FROM verdict_cause WHERE cause = c.id), NULL, 0, " IS_PROVEN                 \
    ", c.standing FROM " CAUSES

/* The same as it stands on the branch ?7. */
/* clang-format off */
#define BRANCH_SUMMARIES                                                                           \
    "SELECT c.id, y.state, c.test_count, c.configuration_count, i.last_seen, c.kind, y.flaky, "    \
    "i.regression, i.onset, n.category, (SELECT count(DISTINCT o.failure) FROM signature s "       \
    "  CROSS JOIN signature_configuration x ON x.signature = s.id AND s.cause = c.id "             \
    "  CROSS JOIN configuration k ON k.id = x.configuration AND k.branch = ?7 AND NOT k.stale "    \
    "  CROSS JOIN build b ON b.id = k.last_build CROSS JOIN occurrence o "                         \
    "  ON (o.signature, o.off_branch, o.start, o.build) = (s.id, 0, b.start, b.id) "               \
    "  AND o.role != 4 AND c.kind != 5), "                                                             \
    "c.changed_settings, EXISTS (SELECT 1 FROM verdict_cause WHERE cause = c.id), ?7, y.incident, " \
    IS_PROVEN ", c.standing FROM " CAUSES ON_BRANCH
#define ON_BRANCH                                                                                  \
    "CROSS JOIN cause_branch y ON (y.cause, y.branch) = (c.id, ?7) "                               \
    "CROSS JOIN incident i ON (i.cause, i.incident) = (c.id, y.incident) "

/* The columns are FlCauseGlimpse's. */
#define GLIMPSES_OF(state, dated)                                                                  \
    "SELECT c.id, " state ".state = 'active', " dated ".last_seen, " dated ".onset, c.standing, "  \
    "c.kind, c.kind = 5 AND c.id NOT IN (SELECT cause FROM verdict_cause) FROM cause c "
#define GLIMPSES GLIMPSES_OF("c", "c")
#define BRANCH_GLIMPSES GLIMPSES_OF("y", "i") ON_BRANCH
/* clang-format on */

static void
add_verdicts(FlStore *store, FlCauseSummary *cause)
{
    /* An imported verdict does not say how its cause stood. */
    g_autoptr(FlQuery) q = fl_query(
        store,
        "SELECT kind, json_extract(value, '$.owner'), json_extract(value, '$.url'), "
        "json_extract(value, '$.label'), json_extract(value, '$.until'), "
        "json_extract(value, '$.spreads'), json_extract(value, '$.repo'), "
        "json_extract(value, '$.commit'), json_extract(value, '$.confirmed'), "
        "coalesce(json_extract(value, '$.last_seen'), time), json_extract(value, '$.test_count'), "
        "json_extract(value, '$.configuration_count'), id, bond, "
        "coalesce(json_extract(value, '$.last_failure'), anchor) "
        "FROM cause_verdict WHERE cause = ?1 AND undone_time IS NULL ORDER BY bond DESC, id",
        FL_TEXT(cause->id));

    while (fl_query_next(q)) {
        FlCauseVerdict verdict = {
            .kind = fl_query_dup_text(q, 0),
            .owner = fl_query_dup_utf8(q, 1),
            .url = fl_query_dup_utf8(q, 2),
            .label = fl_query_dup_utf8(q, 3),
            .until = fl_query_int(q, 4),
            .spreads = fl_query_int(q, 5) != 0,
            .repo = fl_query_dup_utf8(q, 6),
            .commit = fl_query_dup_text(q, 7),
            .confirmed = fl_query_int(q, 8) != 0,
            .last_seen = fl_query_int(q, 9),
            .test_count = (guint)fl_query_int(q, 10),
            .configuration_count = (guint)fl_query_int(q, 11),
            .id = fl_query_int(q, 12),
            .bond = (FlBond)fl_query_int(q, 13),
        };

        if (g_str_equal(verdict.kind, "mute") && verdict.bond == FL_BOND_OWN)
            fl_add_mute_course(store, cause->id, fl_query_int(q, 14), &verdict);
        g_array_append_val(cause->verdicts, verdict);
    }
}

static FlCauseSummary *
read_summary(FlStore *store, FlQuery *q)
{
    FlCauseSummary *cause = fl_cause_summary_new(fl_query_text(q, 0));

    cause->status = (FlCauseStatus){
        .state = fl_state_from_string(fl_query_text(q, 1)),
        .test_count = (guint)fl_query_int(q, 2),
        .configuration_count = (guint)fl_query_int(q, 3),
        .last_seen = fl_query_int(q, 4),
        .kind = (FlFindingKind)fl_query_int(q, 5),
        .flaky = fl_query_int(q, 6) != 0,
        .regression = fl_query_int(q, 7) != 0,
        .onset = fl_query_int(q, 8),
        .standing = fl_query_int(q, 16) != 0,
    };
    cause->category = fl_query_dup_text(q, 9);
    cause->failing = (guint)fl_query_int(q, 10);
    cause->changed_settings = fl_query_int(q, 11) != 0;
    cause->branch = fl_query_dup_text(q, 13);
    cause->incident = (guint)fl_query_int(q, 14);
    if (fl_query_int(q, 15))
        fl_add_proof(store, cause);
    if (fl_query_int(q, 12))
        add_verdicts(store, cause);
    return cause;
}

static GPtrArray *
read_summaries(FlStore *store, FlQuery *q)
{
    GPtrArray *causes = g_ptr_array_new_with_free_func((GDestroyNotify)fl_cause_summary_free);

    while (fl_query_next(q))
        g_ptr_array_add(causes, read_summary(store, q));
    return causes;
}

FlCauseSummary *
fl_read_summary(FlStore *store, const char *cause)
{
    g_autoptr(FlQuery) q = fl_query(store, SUMMARIES "WHERE c.id = ?1", FL_TEXT(cause));

    return fl_query_next(q) ? read_summary(store, q) : NULL;
}

#define CONTAINS(text, needle) "instr(lower(" text "), lower(" needle "))"
#define HAS_TEST(condition)                                                                        \
    "EXISTS (SELECT 1 " TALLY("signature_test") "AND +x.test IN "                                  \
                                                "(SELECT id FROM test WHERE project = " PROJECT_ID \
                                                " AND " condition "))"
#define IN_PACKAGE "(package = ?5 OR ?5 IN (SELECT value FROM json_each(labels)))"
#define ON_BRANCH_IN "SELECT 1 " TALLY("signature_configuration")
#define OF_GROUP                                                                                   \
    "(SELECT id FROM configuration k WHERE EXISTS "                                                \
    "(SELECT 1 FROM build WHERE configuration = k.id AND group_name = ?4)) "
#define IN_REQUEST_IN "SELECT 1 " TALLY("signature_build") "AND x.off_branch = 1 "

/* clang-format off */
#define FILTERED(summaries, state, dated)                                                          \
    summaries "WHERE " state " AND " IS_OF_KIND("?8") " AND c.standing <= ?9 "                                          \
    "AND (?2 = 0 OR " dated ".onset >= ?2 OR " dated ".ended >= ?2) "                              \
    "AND (?3 = 0 OR EXISTS (" ON_BRANCH_IN "AND x.configuration = ?3) "                            \
    "  OR EXISTS (" IN_REQUEST_IN "AND x.configuration = ?3)) "                                    \
    "AND (?4 IS NULL OR EXISTS (" ON_BRANCH_IN "AND +x.configuration IN " OF_GROUP ") "            \
    "  OR EXISTS (" IN_REQUEST_IN "AND x.configuration IN " OF_GROUP                               \
    "    AND (SELECT group_name FROM build WHERE id = x.build) = ?4)) "                            \
    "AND (?5 IS NULL OR " HAS_TEST(IN_PACKAGE) " OR EXISTS (SELECT 1 FROM failure f "              \
    "    CROSS JOIN test t ON t.id = f.test WHERE f.id = c.failure AND " IN_PACKAGE ") "           \
    "  OR EXISTS (SELECT 1 FROM " NEWEST_ERRORS " AND " ERROR_SUBPROJECT " = ?5)) "                \
    "AND (?6 IS NULL OR EXISTS (SELECT 1 FROM finding n "                                        \
    "  WHERE (n.failure, n.ordinal) = (c.failure, c.ordinal) AND ("                                \
    CONTAINS("c.id || ' ' || " TITLE " || ' ' || n.title || ' ' || c.fingerprint", "?6")           \
    "  OR " CONTAINS("n.text", "?6") ")) OR " CONTAINS(NEWEST_TEST("name"), "?6")                    \
    "  OR " HAS_TEST(CONTAINS("name", "?6")) ") AND ?7 IS ?7"
/* clang-format on */

/* Without the order SQLite would go through every project's causes. */
static const char *
choose_list(const FlCauseFilter *filter)
{
    if (filter->branch != NULL && filter->state == FL_STATE_ACTIVE)
        return FILTERED(BRANCH_SUMMARIES, "c.state = ?1 AND y.state = ?1", "i");
    if (filter->branch != NULL)
        return FILTERED(BRANCH_SUMMARIES, "coalesce(y.state = ?1, 1)", "i") " ORDER BY c.id";
    if (filter->state != FL_STATE_NONE)
        return FILTERED(SUMMARIES, "c.state = ?1", "c");
    return FILTERED(SUMMARIES, "c.state != 'withdrawn'", "c") " ORDER BY c.id";
}

static const char *
choose_glimpses(const FlCauseFilter *filter)
{
    if (filter->branch != NULL)
        return FILTERED(BRANCH_GLIMPSES, "coalesce(y.state = ?1, 1)", "i");
    if (filter->state != FL_STATE_NONE)
        return FILTERED(GLIMPSES, "c.state = ?1", "c");
    return FILTERED(GLIMPSES, "c.state != 'withdrawn'", "c");
}

static FlQuery *
query_filtered(FlStore *store, const char *sql, const FlCauseFilter *filter)
{
    return fl_query(store, sql, FL_TEXT(fl_state_to_string(filter->state)), FL_INT(filter->since),
                    FL_INT(filter->configuration), FL_TEXT(filter->group), FL_TEXT(filter->package),
                    FL_TEXT(filter->text), FL_TEXT(filter->branch),
                    FL_TEXT(fl_cause_kind_to_string(filter->kind)), FL_INT(!filter->not_standing));
}

GPtrArray *
fl_read_summaries(FlStore *store, const FlCauseFilter *filter)
{
    g_autoptr(FlQuery) q = query_filtered(store, choose_list(filter), filter);

    return read_summaries(store, q);
}

GArray *
fl_read_glimpses(FlStore *store, const FlCauseFilter *filter, GStringChunk *strings)
{
    g_autoptr(FlQuery) q = query_filtered(store, choose_glimpses(filter), filter);
    GArray *glimpses = g_array_new(FALSE, FALSE, sizeof(FlCauseGlimpse));

    while (fl_query_next(q)) {
        FlCauseGlimpse glimpse = {g_string_chunk_insert(strings, fl_query_text(q, 0)),
                                  fl_query_int(q, 1) != 0,
                                  fl_query_int(q, 2),
                                  fl_query_int(q, 3),
                                  fl_query_int(q, 4) != 0,
                                  (FlFindingKind)fl_query_int(q, 5),
                                  fl_query_int(q, 6) != 0};

        g_array_append_val(glimpses, glimpse);
    }
    return glimpses;
}

GPtrArray *
fl_read_glimpsed(FlStore *store, const GArray *glimpses, const char *branch)
{
    GPtrArray *causes = g_ptr_array_new_with_free_func((GDestroyNotify)fl_cause_summary_free);

    for (guint i = 0; i < glimpses->len; i++) {
        g_autoptr(FlQuery) q =
            fl_query(store,
                     branch != NULL ? BRANCH_SUMMARIES "WHERE c.id = ?1"
                                    : SUMMARIES "WHERE c.id = ?1 AND ?7 IS NULL",
                     FL_TEXT(g_array_index(glimpses, FlCauseGlimpse, i).id), FL_NULL, FL_NULL,
                     FL_NULL, FL_NULL, FL_NULL, FL_TEXT(branch));

        if (fl_query_next(q))
            g_ptr_array_add(causes, read_summary(store, q));
    }
    return causes;
}

GPtrArray *
fl_read_assigned_summaries(FlStore *store)
{
    g_autoptr(FlQuery) q = fl_query(
        store, SUMMARIES "WHERE c.id IN (SELECT cause FROM cause_verdict WHERE kind = 'owner')");

    return read_summaries(store, q);
}
