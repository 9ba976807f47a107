#include "daemon/pipeline/warnings/reports.h"

#include "classifiers/builds/parts.h"
#include "daemon/pipeline/notices.h"
#include "schema/conclusions/occurrences.h"
#include "schema/facts/digests.h"
#include "schema/facts/logs.h"
#include "schema/facts/passes.h"
#include "schema/facts/runs.h"
#include "schema/facts/tests.h"

/* One transaction's worth of logs is about this size. */
#define BATCH_BYTES ((gsize)4 << 20)

typedef struct {
    guint32 digest;
    gint64 marks;
} Marking;

/* The digest's FlDigestMark bits. Those that were not stored yet are added to MARKINGS, which may
 * be NULL. */
static guint
get_marks(const FlEdition *edition, guint32 digest, GArray *markings)
{
    GHashTable *known = fl_cache_get_marks(edition->cache);
    gpointer bits = NULL;

    if (g_hash_table_lookup_extended(known, GUINT_TO_POINTER(digest), NULL, &bits))
        return GPOINTER_TO_UINT(bits);

    Marking marking = {digest, fl_store_get_digest_marks(edition->store, digest)};

    if (!fl_report_sieve_has_made(edition->sieve, marking.marks)) {
        g_autoptr(GBytes) lines = fl_store_dup_digest_lines(edition->store, digest);

        /* With its lines pruned, only a log that was kept can tell. */
        if (lines == NULL)
            return FL_DIGEST_SUSPECT | (marking.marks & FL_DIGEST_CUT);
        marking.marks = fl_report_sieve_mark(edition->sieve, g_bytes_get_data(lines, NULL) ?: "");
        if (markings != NULL)
            g_array_append_val(markings, marking);
    }
    marking.marks &= FL_DIGEST_SUSPECT | FL_DIGEST_CUT;
    g_hash_table_insert(known, GUINT_TO_POINTER(digest), GUINT_TO_POINTER(marking.marks));
    return (guint)marking.marks;
}

/* Of FlWinner, borrowed. The defects that a memory check finds are failures. */
static GPtrArray *
list_suspects(const FlEdition *edition, const FlResults *results, GArray *markings)
{
    GPtrArray *suspects = g_ptr_array_new();

    for (guint i = 0; i < results->winners->len; i++) {
        FlWinner *winner = &g_array_index(results->winners, FlWinner, i);

        if (winner->attempt.status == FL_STATUS_PASSED && winner->attempt.digest != 0 &&
            (get_marks(edition, winner->attempt.digest, markings) & FL_DIGEST_SUSPECT) != 0 &&
            fl_parts_find(results->parts, winner->part)->kind == FL_PART_TEST)
            g_ptr_array_add(suspects, winner);
    }
    return suspects;
}

/* Passing logs are thinned out, so those of SUSPECTS get a row, as a failure's log does. */
static gboolean
keep_logs(FlEdition *edition, const GPtrArray *suspects, GError **error)
{
    FlStore *store = edition->store;

    for (guint next = 0; next < suspects->len;) {
        fl_store_begin(store);
        for (gsize size = 0; next < suspects->len && size < BATCH_BYTES; next++) {
            const FlWinner *pass = suspects->pdata[next];
            g_autoptr(GBytes) text =
                fl_store_find_reporting_run(store, pass->part, pass->attempt.test) == 0
                    ? fl_store_dup_pass_text(store, pass->part, pass->attempt.test)
                    : NULL;

            if (text == NULL)
                continue;
            fl_store_add_reporting_run(store, pass->part, pass->attempt.test, text);
            size += g_bytes_get_size(text);
        }
        if (!fl_edition_commit(edition, error))
            return FALSE;
    }
    return TRUE;
}

/* Adds to NOTICES, which borrow from FINDINGS. */
static void
read_pass(const FlEdition *edition, const FlWinner *pass, GArray *notices, GPtrArray *findings)
{
    gint64 run = fl_store_find_reporting_run(edition->store, pass->part, pass->attempt.test);
    g_autoptr(GBytes) log = fl_store_dup_failure_log(edition->store, run);
    g_autofree char *test = NULL;
    g_autofree char *package = NULL;
    guint first = findings->len;

    if (log == NULL || !fl_store_describe_test(edition->store, pass->attempt.test, &test, &package))
        return;
    g_ptr_array_extend_and_steal(findings, fl_reports_find(edition->rules, log, test));
    for (guint i = first; i < findings->len; i++)
        g_array_append_vals(
            notices, &(FlNotice){pass->part, pass->attempt.test, findings->pdata[i], run}, 1);
}

gboolean
fl_reports_take(FlEdition *edition, const FlTask *task, const FlResults *results, GError **error)
{
    FlStore *store = edition->store;
    g_autoptr(GArray) markings = g_array_new(FALSE, FALSE, sizeof(Marking));
    g_autoptr(GArray) notices = g_array_new(FALSE, FALSE, sizeof(FlNotice));
    g_autoptr(GPtrArray) findings = g_ptr_array_new_with_free_func((GDestroyNotify)fl_finding_free);

    fl_store_begin_read(store);

    g_autoptr(GPtrArray) suspects = list_suspects(edition, results, markings);
    gboolean had_none = fl_store_has_occurrences(store, task->build, FL_FINDING_REPORT, notices);

    if (!fl_edition_commit(edition, error) || !keep_logs(edition, suspects, error))
        return FALSE;
    if (had_none && suspects->len == 0 && markings->len == 0)
        return TRUE;
    for (guint i = 0; i < suspects->len; i++)
        read_pass(edition, suspects->pdata[i], notices, findings);
    fl_store_begin(store);
    for (guint i = 0; i < markings->len; i++)
        fl_store_set_digest_marks(store, g_array_index(markings, Marking, i).digest,
                                  g_array_index(markings, Marking, i).marks);
    fl_notices_set(edition, task->build, FL_FINDING_REPORT, notices, task->news);
    return fl_edition_commit(edition, error);
}

gboolean
fl_reports_are_known(const FlEdition *edition, const FlResults *results, const FlWinner *winner)
{
    if (winner->attempt.digest == 0)
        return fl_parts_find(results->parts, winner->part)->with_output;

    guint marks = get_marks(edition, winner->attempt.digest, NULL);

    return marks == 0 ||
           (marks == FL_DIGEST_SUSPECT &&
            fl_store_find_reporting_run(edition->store, winner->part, winner->attempt.test) != 0);
}
