#include "schema/findings.h"

#include "schema/phrases.h"

/* The finding that stands for an outage comes after any that a log gives. */
#define OUTAGE_ORDINAL 1000000

static void
free_failure(gpointer data)
{
    FlFailure *failure = data;

    g_free(failure->test);
    g_free(failure);
}

GPtrArray *
fl_store_list_unread_failures(FlStore *store, gint64 build, gboolean reread)
{
    g_autoptr(FlQuery) q =
        fl_query(store,
                 "SELECT f.id, f.log, f.status, t.name FROM part p JOIN failure f ON f.part = p.id "
                 "LEFT JOIN test t ON t.id = f.test WHERE p.build = ?1 "
                 "AND (?2 OR NOT EXISTS (SELECT 1 FROM finding WHERE failure = f.id))",
                 FL_INT(build), FL_INT(reread));
    GPtrArray *failures = g_ptr_array_new_with_free_func(free_failure);

    while (fl_query_next(q)) {
        FlFailure failure = {fl_query_int(q, 0), fl_query_int(q, 1), (FlStatus)fl_query_int(q, 2),
                             g_strdup(fl_query_text(q, 3))};

        g_ptr_array_add(failures, g_memdup2(&failure, sizeof failure));
    }
    return failures;
}

static gint64
add_signature(FlStore *store, gint64 project, const FlFinding *finding)
{
    fl_exec(store,
            "INSERT INTO signature (project, fingerprint, kind, weakness, has_cases) "
            "VALUES (?1, ?2, ?3, ?4, ?5) "
            "ON CONFLICT DO UPDATE SET kind = ?3, weakness = ?4, has_cases = has_cases OR ?5 "
            "WHERE kind != ?3 OR weakness IS NOT ?4 OR has_cases < ?5",
            FL_INT(project), FL_TEXT(finding->fingerprint), FL_INT(finding->kind),
            FL_TEXT(finding->weakness), FL_INT(finding->test_case != NULL));
    return fl_select_int(store, "SELECT id FROM signature WHERE project = ?1 AND fingerprint = ?2",
                         FL_INT(project), FL_TEXT(finding->fingerprint));
}

/* Returns its signature. */
static gint64
add_finding(FlStore *store, gint64 project, gint64 failure, guint ordinal, const FlFinding *finding)
{
    g_autoptr(json_t) frames = json_array();
    gint64 signature = add_signature(store, project, finding);

    for (guint i = 0; i < finding->frames->len; i++) {
        const FlFrame *frame = g_ptr_array_index(finding->frames, i);

        json_array_append_new(frames, json_pack("{ss? ss? si si sb}", "function", frame->function,
                                                "file", frame->file, "line", frame->line,
                                                "log_line", frame->log_line, "own", frame->own));
    }

    g_autofree char *stack = finding->frames->len > 0 ? json_dumps(frames, JSON_COMPACT) : NULL;

    fl_exec(store,
            "INSERT OR REPLACE INTO stored_finding "
            "VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15)",
            FL_INT(failure), FL_INT(ordinal), FL_INT(signature), FL_INT(finding->kind),
            FL_INT(finding->line), FL_TEXT(finding->text), fl_phrase(store, finding->rule),
            fl_phrase(store, finding->title), fl_phrase(store, finding->category),
            fl_phrase(store, finding->advice), fl_phrase(store, finding->reason),
            fl_phrase(store, finding->caveat), fl_phrase(store, finding->test_case),
            fl_phrase(store, finding->target), fl_phrase(store, stack));
    return signature;
}

void
fl_store_set_findings(FlStore *store, gint64 project, gint64 failure, GPtrArray *findings)
{
    fl_exec(store, "DELETE FROM stored_finding WHERE failure = ?1", FL_INT(failure));
    for (guint i = 0; i < findings->len; i++)
        add_finding(store, project, failure, i, g_ptr_array_index(findings, i));
}

static void
read_frames(FlQuery *q, int column, GPtrArray *frames)
{
    g_autoptr(json_t) stored = fl_query_dup_json(q, column);

    for (gsize i = 0; i < json_array_size(stored); i++) {
        const json_t *item = json_array_get(stored, i);
        FlFrame frame = {
            g_strdup(fl_json_get_string(item, "function")),
            g_strdup(fl_json_get_string(item, "file")),
            (guint)fl_json_get_integer(item, "line"),
            (guint)fl_json_get_integer(item, "log_line"),
            fl_json_get_boolean(item, "own"),
        };

        g_ptr_array_add(frames, g_memdup2(&frame, sizeof frame));
    }
}

GPtrArray *
fl_store_list_finding(FlStore *store, gint64 failure, guint ordinal)
{
    g_autoptr(FlQuery) q = fl_query(
        store,
        "SELECT fingerprint, rule, title, category, f.kind, weakness, line, text, test_case, "
        "target, frames FROM finding f JOIN signature s ON s.id = f.signature "
        "WHERE failure = ?1 AND ordinal = ?2",
        FL_INT(failure), FL_INT(ordinal));
    GPtrArray *findings = g_ptr_array_new_with_free_func((GDestroyNotify)fl_finding_free);

    while (fl_query_next(q)) {
        FlFinding *finding = fl_finding_new();

        finding->fingerprint = g_strdup(fl_query_text(q, 0));
        finding->rule = g_strdup(fl_query_text(q, 1));
        finding->title = g_strdup(fl_query_text(q, 2));
        finding->category = g_strdup(fl_query_text(q, 3));
        finding->kind = (FlFindingKind)fl_query_int(q, 4);
        finding->weakness = g_strdup(fl_query_text(q, 5));
        finding->line = (guint)fl_query_int(q, 6);
        finding->text = g_strdup(fl_query_text(q, 7));
        finding->test_case = g_strdup(fl_query_text(q, 8));
        finding->target = g_strdup(fl_query_text(q, 9));
        read_frames(q, 10, finding->frames);
        g_ptr_array_add(findings, finding);
    }
    return findings;
}

static const char *
keep_text(FlQuery *q, int column, GStringChunk *strings)
{
    const char *text = fl_query_text(q, column);

    return text != NULL ? g_string_chunk_insert_const(strings, text) : NULL;
}

GArray *
fl_store_list_build_findings(FlStore *store, gint64 build, const FlResults *results,
                             GStringChunk *strings)
{
    g_autoptr(FlQuery) q = fl_query(
        store,
        "SELECT p.id, f.id, g.ordinal, f.test, g.kind, g.signature, s.fingerprint, "
        "coalesce(f.target, g.target), coalesce(f.subproject, p.subproject), f.status "
        "FROM live_part p JOIN failure f ON f.part = p.id JOIN finding g ON g.failure = f.id "
        "JOIN signature s ON s.id = g.signature WHERE p.build = ?1 AND g.ordinal < ?2 "
        "AND (f.test != 0 OR p.id IN (SELECT id FROM live_step WHERE build = ?1)) "
        "ORDER BY p.start, p.hash, f.ordinal, g.ordinal",
        FL_INT(build), FL_INT(OUTAGE_ORDINAL));
    GArray *occurrences = g_array_new(FALSE, FALSE, sizeof(FlOccurrence));

    while (fl_query_next(q)) {
        FlOccurrence occurrence = {
            .failure = fl_query_int(q, 1),
            .ordinal = (guint)fl_query_int(q, 2),
            .test = fl_query_int(q, 3),
            .kind = (FlFindingKind)fl_query_int(q, 4),
            .signature = fl_query_int(q, 5),
            .role = FL_ROLE_OWN,
            .fingerprint = keep_text(q, 6, strings),
            .target = keep_text(q, 7, strings),
            .subproject = keep_text(q, 8, strings),
            .segfault = fl_query_int(q, 9) == FL_STATUS_SEGFAULT,
        };
        FlStatus status = FL_STATUS_PASSED;
        gint64 winner = 0;

        fl_results_get(results, occurrence.test, &status, &winner);
        if (occurrence.test == 0 || winner == fl_query_int(q, 0))
            g_array_append_val(occurrences, occurrence);
    }
    return occurrences;
}

void
fl_store_set_occurrences(FlStore *store, gint64 project, gint64 build, GArray *occurrences,
                         const FlFinding *outage)
{
    fl_exec(store,
            "DELETE FROM stored_finding WHERE (failure, ordinal) IN "
            "(SELECT failure, ordinal FROM occurrence WHERE build = ?1 AND ordinal = ?2)",
            FL_INT(build), FL_INT(OUTAGE_ORDINAL));
    fl_exec(store, "DELETE FROM occurrence WHERE build = ?1", FL_INT(build));
    for (guint i = 0; i < occurrences->len; i++) {
        FlOccurrence o = g_array_index(occurrences, FlOccurrence, i);

        if (o.role == FL_ROLE_NONE)
            continue;
        if (o.signature == 0) {
            o.ordinal = OUTAGE_ORDINAL;
            o.signature = add_finding(store, project, o.failure, o.ordinal, outage);
        }
        fl_exec(
            store,
            "INSERT OR IGNORE INTO occurrence SELECT id, ?2, ?3, ?4, ?5, ?6, configuration, start, "
            "pull_request NOT NULL FROM build WHERE id = ?1 AND NOT voided",
            FL_INT(build), FL_INT(o.failure), FL_INT(o.ordinal), FL_INT(o.signature),
            FL_INT(o.role), FL_INT(o.test));
    }
    fl_exec(store,
            "UPDATE build SET cut_output = EXISTS (SELECT 1 FROM occurrence "
            "  CROSS JOIN finding USING (failure, ordinal) "
            "  WHERE build = ?1 AND caveat LIKE '%CTest%') WHERE id = ?1",
            FL_INT(build));
}

char *
fl_store_dup_case(FlStore *store, gint64 build, gint64 test, gint64 signature)
{
    return fl_select_text(
        store,
        "SELECT g.test_case FROM signature s CROSS JOIN build b CROSS JOIN occurrence o "
        "ON o.signature = s.id AND o.pull_request = 0 AND o.start = b.start AND o.build = b.id "
        "JOIN finding g USING (failure, ordinal) "
        "WHERE s.id = ?3 AND s.has_cases AND b.id = ?1 AND o.test = ?2",
        FL_INT(build), FL_INT(test), FL_INT(signature));
}

gint64
fl_store_find_failure_log(FlStore *store, gint64 build, gint64 test)
{
    return fl_select_int(store,
                         "SELECT f.log FROM occurrence o JOIN failure f ON f.id = o.failure "
                         "WHERE o.build = ?1 AND o.test = ?2",
                         FL_INT(build), FL_INT(test));
}

json_t *
fl_store_dup_case_runs(FlStore *store, gint64 configuration, gint64 test, const char *name)
{
    return fl_select_array(
        store,
        "SELECT * FROM case_run WHERE (configuration, test, name) = (?1, ?2, ?3) "
        "ORDER BY until",
        FL_INT(configuration), FL_INT(test), FL_TEXT(name));
}

void
fl_store_add_case_runs(FlStore *store, const json_t *runs)
{
    for (gsize i = 0; i < json_array_size(runs); i++) {
        const json_t *run = json_array_get(runs, i);
        const FlValue *values = FL_VALUES(
            FL_INT(fl_json_get_integer(run, "configuration")),
            FL_INT(fl_json_get_integer(run, "test")), FL_TEXT(fl_json_get_string(run, "name")),
            FL_INT(fl_json_get_integer(run, "until")), FL_INT(fl_json_get_integer(run, "off")));

        if (fl_exec_values(store,
                           "UPDATE case_run SET until = max(until, ?4) "
                           "WHERE (configuration, test, name, off) = (?1, ?2, ?3, ?5) "
                           "AND until = (SELECT max(until) FROM case_run "
                           "  WHERE (configuration, test, name) = (?1, ?2, ?3))",
                           values) == 0)
            fl_exec_values(store, "INSERT OR IGNORE INTO case_run VALUES (?1, ?2, ?3, ?4, ?5)",
                           values);
    }
}
