#include "schema/conclusions/findings.h"

#include "schema/db/kinds.h"
#include "schema/db/query.h"
#include "schema/records/cause.h"
#include "schema/records/occurrence.h"

static void
free_failure(gpointer data)
{
    FlFailure *failure = data;

    g_free(failure->test);
    g_free(failure->detail);
    g_free(failure);
}

#define FAILURES(from)                                                                             \
    "SELECT f.id, f.log, f.status, (SELECT name FROM test WHERE id = f.test), "                    \
    "EXISTS (SELECT 1 FROM edition_finding WHERE (edition, failure) = (edition(), f.id)), "        \
    "cases NOT NULL, (SELECT text FROM phrase WHERE id = f.detail), f.test, "                      \
    "f.test AND NOT p.replaced AND (SELECT on_branch FROM build WHERE id = p.build), "             \
    "c.stale, c.build, c.digest, c.earlier, c.extent, c.teaches "                                  \
    "FROM " from " LEFT JOIN edition_comparison c ON (c.edition, c.failure) = (edition(), f.id) "

static GPtrArray *
read_failures(FlQuery *q)
{
    GPtrArray *failures = g_ptr_array_new_with_free_func(free_failure);

    while (fl_query_next(q)) {
        FlFailure failure = {
            .id = fl_query_int(q, 0),
            .log = fl_query_int(q, 1),
            .status = (FlStatus)fl_query_int(q, 2),
            .test = fl_query_dup_text(q, 3),
            .explained = fl_query_int(q, 4) != 0,
            .has_cases = fl_query_int(q, 5) != 0,
            .detail = fl_query_dup_text(q, 6),
            .test_id = fl_query_int(q, 7),
            .counts = fl_query_int(q, 8) != 0,
            .stale = fl_query_int(q, 4) == 0 || fl_query_int(q, 9) != 0,
            .comparison = {fl_query_int(q, 10), (guint32)fl_query_int(q, 11), fl_query_int(q, 12),
                           (FlExtent)fl_query_int(q, 13), fl_query_int(q, 14) != 0},
        };

        g_ptr_array_add(failures, g_memdup2(&failure, sizeof failure));
    }
    return failures;
}

GPtrArray *
fl_store_list_build_failures(FlStore *store, gint64 build)
{
    g_autoptr(FlQuery) q = fl_query(
        store,
        FAILURES("part p CROSS JOIN failure f ON f.part = p.id") "WHERE p.build = ?1 "
                                                                 "AND " HAS_FAILED(
                                                                     "f.status") " ORDER BY f.id",
        FL_INT(build));

    return read_failures(q);
}

GPtrArray *
fl_store_list_failure(FlStore *store, gint64 failure)
{
    g_autoptr(FlQuery) q =
        fl_query(store, FAILURES("failure f CROSS JOIN part p ON p.id = f.part") "WHERE f.id = ?1",
                 FL_INT(failure));

    return read_failures(q);
}

void
fl_store_drop_findings(FlStore *store, gint64 failure)
{
    fl_exec(store,
            "DELETE FROM edition_finding WHERE (edition, failure) = (edition(), ?1) "
            "AND ordinal < ?2",
            FL_INT(failure), FL_INT(FL_OUTAGE_ORDINAL));
}

void
fl_store_set_failure_cases(FlStore *store, gint64 failure, guint32 cases)
{
    fl_exec(store, "UPDATE failure SET cases = ?2 WHERE id = ?1 AND cases IS NULL", FL_INT(failure),
            FL_INT(cases));
}

struct FlFindingWriter {
    FlStore *store;
    GHashTable *wordings;   /* a text to its id */
    GHashTable *signatures; /* a fingerprint and its traits to an id */
};

FlFindingWriter *
fl_finding_writer_new(FlStore *store)
{
    FlFindingWriter writer = {store, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                              g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};

    return g_memdup2(&writer, sizeof writer);
}

void
fl_finding_writer_free(FlFindingWriter *self)
{
    g_hash_table_unref(self->wordings);
    g_hash_table_unref(self->signatures);
    g_free(self);
}

/* The id of TEXT, new or old, ready to bind; NULL for NULL. */
static FlValue
add_wording(FlFindingWriter *self, const char *text)
{
    gint64 id =
        text != NULL ? (gint64)GPOINTER_TO_SIZE(g_hash_table_lookup(self->wordings, text)) : 0;

    if (text == NULL || id != 0)
        return FL_ID(id);

    FlValue hash = FL_INT(g_str_hash(text));

    id = fl_select_int(self->store, "SELECT id FROM wording WHERE hash = ?1 AND text = ?2", hash,
                       FL_TEXT(text));
    if (id == 0) {
        id = fl_select_int(self->store, "SELECT max(id) FROM wording") + 1;
        fl_exec(self->store, "INSERT INTO edition_wording VALUES (edition(), ?1, ?2, ?3)",
                FL_INT(id), hash, FL_TEXT(text));
    }
    g_hash_table_insert(self->wordings, g_strdup(text), GSIZE_TO_POINTER(id));
    return FL_INT(id);
}

#define LEAST "(min(kind, ?2), min(weakness, ?3), min(gist, ?5), min(prose, ?6))"

/* Should two findings of one fingerprint differ, the least of each trait stands, whichever came
 * first. */
gint64
fl_finding_writer_add_signature(FlFindingWriter *self, const FlFinding *finding)
{
    g_autofree char *key =
        g_strdup_printf("%d %s %s %s %s", finding->kind, finding->weakness ?: "",
                        finding->gist ?: "", finding->prose ?: "", finding->fingerprint);
    gint64 id = (gint64)GPOINTER_TO_SIZE(g_hash_table_lookup(self->signatures, key));

    if (id != 0)
        return id;
    fl_exec(self->store,
            "INSERT INTO edition_signature (edition, fingerprint, kind, weakness, gist, prose) "
            "VALUES (edition(), ?1, ?2, ?3, ?5, ?6) "
            "ON CONFLICT DO UPDATE SET (kind, weakness, gist, prose) = " LEAST ", need = ?4 "
            "WHERE (kind, weakness, gist, prose) IS NOT " LEAST,
            FL_TEXT(finding->fingerprint), FL_INT(finding->kind), FL_TEXT(finding->weakness),
            FL_INT(FL_NEED_ANALYSIS), FL_TEXT(finding->gist), FL_TEXT(finding->prose));
    id = fl_select_int(self->store, "SELECT id FROM signature WHERE fingerprint = ?1",
                       FL_TEXT(finding->fingerprint));
    g_hash_table_insert(self->signatures, g_steal_pointer(&key), GSIZE_TO_POINTER(id));
    return id;
}

static char *
dup_frames(const GPtrArray *frames)
{
    g_autoptr(json_t) list = frames->len > 0 ? json_array() : NULL;

    for (guint i = 0; i < frames->len; i++) {
        const FlFrame *frame = frames->pdata[i];

        json_array_append_new(list, json_pack("{ss? ss? si si sb}", "function", frame->function,
                                              "file", frame->file, "line", frame->line, "log_line",
                                              frame->log_line, "own", frame->own));
    }
    return list != NULL ? json_dumps(list, JSON_COMPACT) : NULL;
}

void
fl_finding_writer_add_known(FlFindingWriter *self, gint64 failure, guint ordinal,
                            const FlFinding *finding, gint64 signature)
{
    g_autofree char *frames = dup_frames(finding->frames);

    fl_exec(self->store,
            "INSERT OR REPLACE INTO edition_finding VALUES "
            "(edition(), ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15, ?16, "
            "?17, ?18)",
            FL_INT(failure), FL_INT(ordinal), FL_INT(signature), FL_INT(finding->kind),
            FL_INT(finding->line), FL_INT(finding->cut), FL_TEXT(finding->text),
            add_wording(self, finding->rule), add_wording(self, finding->title),
            add_wording(self, finding->category), add_wording(self, finding->advice),
            add_wording(self, finding->reason), add_wording(self, finding->caveat),
            add_wording(self, finding->test_case), add_wording(self, finding->target),
            add_wording(self, frames), FL_INT(finding->incomplete),
            add_wording(self, finding->file));
}

gint64
fl_finding_writer_add(FlFindingWriter *self, gint64 failure, guint ordinal,
                      const FlFinding *finding)
{
    gint64 signature = fl_finding_writer_add_signature(self, finding);

    fl_finding_writer_add_known(self, failure, ordinal, finding, signature);
    return signature;
}

gint64
fl_store_find_same_finding(FlStore *store, gint64 failure, guint ordinal, const FlFinding *finding)
{
    return fl_select_int(
        store,
        "SELECT s.id FROM finding n CROSS JOIN signature s ON s.id = n.signature "
        "WHERE (failure, ordinal) = (?1, ?2) "
        "AND (+fingerprint, title, text, advice, reason, caveat) IS (?3, ?4, ?5, ?6, ?7, ?8)",
        FL_INT(failure), FL_INT(ordinal), FL_TEXT(finding->fingerprint), FL_TEXT(finding->title),
        FL_TEXT(finding->text), FL_TEXT(finding->advice), FL_TEXT(finding->reason),
        FL_TEXT(finding->caveat));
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
        "target, frames, file FROM finding f JOIN signature s ON s.id = f.signature "
        "WHERE failure = ?1 AND ordinal = ?2",
        FL_INT(failure), FL_INT(ordinal));
    GPtrArray *findings = g_ptr_array_new_with_free_func((GDestroyNotify)fl_finding_free);

    while (fl_query_next(q)) {
        FlFinding *finding = fl_finding_new();

        finding->fingerprint = fl_query_dup_text(q, 0);
        finding->rule = fl_query_dup_text(q, 1);
        finding->title = fl_query_dup_text(q, 2);
        finding->category = fl_query_dup_text(q, 3);
        finding->kind = (FlFindingKind)fl_query_int(q, 4);
        finding->weakness = fl_query_dup_text(q, 5);
        finding->line = (guint)fl_query_int(q, 6);
        finding->text = fl_query_dup_text(q, 7);
        finding->test_case = fl_query_dup_text(q, 8);
        finding->target = fl_query_dup_text(q, 9);
        read_frames(q, 10, finding->frames);
        finding->file = fl_query_dup_text(q, 11);
        g_ptr_array_add(findings, finding);
    }
    return findings;
}

GArray *
fl_store_list_build_findings(FlStore *store, gint64 build, GStringChunk *strings)
{
    g_autoptr(FlQuery) q = fl_query(
        store,
        "SELECT p.id, f.id, g.ordinal, f.test, g.kind, g.signature, s.fingerprint, "
        "coalesce(f.target, g.target), coalesce(f.subproject, p.subproject), f.status, g.cut "
        "FROM part p CROSS JOIN failure f ON f.part = p.id CROSS JOIN finding g ON g.failure = "
        "f.id "
        "CROSS JOIN signature s ON s.id = g.signature "
        "WHERE p.build = ?1 AND NOT p.replaced AND g.ordinal < ?2 AND " HAS_FAILED(
            "f.status") " ORDER BY p.start, p.hash, f.ordinal, g.ordinal",
        FL_INT(build), FL_INT(FL_OUTAGE_ORDINAL));
    GArray *occurrences = g_array_new(FALSE, FALSE, sizeof(FlOccurrence));

    while (fl_query_next(q)) {
        FlOccurrence occurrence = {
            .part = fl_query_int(q, 0),
            .failure = fl_query_int(q, 1),
            .ordinal = (guint)fl_query_int(q, 2),
            .test = fl_query_int(q, 3),
            .kind = (FlFindingKind)fl_query_int(q, 4),
            .signature = fl_query_int(q, 5),
            .role = FL_ROLE_OWN,
            .fingerprint = fl_query_keep_text(q, 6, strings),
            .target = fl_query_keep_text(q, 7, strings),
            .subproject = fl_query_keep_text(q, 8, strings),
            .segfault = fl_query_int(q, 9) == FL_STATUS_SEGFAULT,
            .cut = fl_query_int(q, 10) != 0,
        };

        g_array_append_val(occurrences, occurrence);
    }
    return occurrences;
}
