#include "schema/conclusions/signatures.h"

#include "schema/conclusions/regrouped.h"
#include "schema/db/pack.h"

#define COUNTS(signature)                                                                          \
    "EXISTS (SELECT 1 FROM signature_build x WHERE x.signature = " signature ")"
#define SIGNATURES                                                                                 \
    "SELECT id, fingerprint, kind, weakness, " COUNTS(                                             \
        "s.id") ", cause, joined, kin, slot, "                                                     \
                "gist, prose, on_branch, first_seen, coalesce(request_tests, ''), merged "         \
                "FROM signature s "

static GPtrArray *
read_signatures(FlQuery *q)
{
    GPtrArray *signatures = fl_signatures_new();

    while (fl_query_next(q)) {
        FlSignature signature = {
            .id = fl_query_int(q, 0),
            .fingerprint = fl_query_dup_text(q, 1),
            .kind = (FlFindingKind)fl_query_int(q, 2),
            .weakness = fl_query_dup_text(q, 3),
            .counts = fl_query_int(q, 4) != 0,
            .cause = fl_query_dup_text(q, 5),
            .joined = fl_query_dup_text(q, 6),
            .kin = fl_query_int(q, 7) != 0,
            .slot = fl_query_dup_text(q, 8),
            .gist = fl_query_dup_text(q, 9),
            .prose = fl_query_dup_text(q, 10),
            .on_branch = fl_query_int(q, 11) != 0,
            .first_seen = fl_query_int(q, 12),
            .request_tests = fl_query_dup_lines(q, 13),
            .merged = fl_query_int(q, 14),
        };

        g_ptr_array_add(signatures, g_memdup2(&signature, sizeof signature));
    }
    return signatures;
}

GPtrArray *
fl_store_list_changed_signatures(FlStore *store)
{
    g_autoptr(FlQuery) q =
        fl_query(store, SIGNATURES "WHERE need > 0 AND (+need = ?1 OR +cause IS NULL)",
                 FL_INT(FL_NEED_ANALYSIS));

    return read_signatures(q);
}

GPtrArray *
fl_store_list_signatures(FlStore *store)
{
    g_autoptr(FlQuery) q =
        fl_query(store, SIGNATURES
                 "WHERE id IN " REGROUPED("signature WHERE") "AND (+need > 0 OR +cause NOT NULL)");

    return read_signatures(q);
}

/* clang-format off */
#define DEBUT                                                                                      \
    "(SELECT NOT off_branch, start, iif(off_branch AND s.gist NOT NULL, ("                         \
    "    SELECT group_concat(name, char(10)) FROM (SELECT name FROM test WHERE id IN ("            \
    "      SELECT test FROM occurrence WHERE signature = s.id) ORDER BY name)), NULL) "            \
    "  FROM signature_build WHERE signature = s.id ORDER BY off_branch, start LIMIT 1) "
/* clang-format on */

gboolean
fl_store_update_debuts(FlStore *store)
{
    return fl_exec(store,
                   "UPDATE edition_signature AS s INDEXED BY needy_signature "
                   "SET (on_branch, first_seen, request_tests) = " DEBUT
                   "WHERE edition = edition() AND need > 0 AND " COUNTS(
                       "s.id") " "
                               "AND (on_branch, first_seen, request_tests) IS NOT " DEBUT) > 0;
}

/* The leader of the cause ?1, and its kin. */
#define FAMILY "FROM signature s WHERE cause = ?1 AND (joined IS NULL OR kin) "

gint64
fl_store_find_newest_kin(FlStore *store, const char *cause)
{
    return fl_select_int(store,
                         "SELECT id " FAMILY "ORDER BY on_branch DESC, (SELECT max(start) "
                         "  FROM signature_build WHERE (signature, off_branch) "
                         "  = (s.id, NOT s.on_branch)) DESC, joined NOT NULL, fingerprint LIMIT 1",
                         FL_TEXT(cause));
}

/* A merged cause stands only for an incident that it began alone. */
gint64
fl_store_find_first_kin(FlStore *store, const char *cause, gboolean off_branch, gint64 since)
{
    return fl_select_int(
        store,
        "SELECT id FROM (SELECT *, (SELECT min(start) FROM signature_build "
        "  WHERE (signature, off_branch) = (s.id, ?2) AND start >= ?3) AS seen "
        "  FROM signature s WHERE cause = ?1 AND (joined IS NULL OR kin OR merged = id)) "
        "ORDER BY iif(merged, iif(seen = ?3 AND NOT EXISTS (SELECT 1 FROM signature own "
        "  CROSS JOIN signature_build x ON (x.signature, x.off_branch, x.start) = (own.id, ?2, ?3) "
        "  WHERE own.cause = ?1 AND NOT own.merged), -1, 1), 0), "
        "seen NULLS LAST, joined NOT NULL, fingerprint LIMIT 1",
        FL_TEXT(cause), FL_INT(off_branch), FL_INT(since));
}

FlFindingKind
fl_store_get_signature_kind(FlStore *store, gint64 signature)
{
    return (FlFindingKind)fl_select_int(store, "SELECT kind FROM signature WHERE id = ?1",
                                        FL_INT(signature));
}

char *
fl_store_dup_slot(FlStore *store, gint64 signature)
{
    return fl_select_text(store, "SELECT slot FROM signature WHERE id = ?1", FL_INT(signature));
}

GArray *
fl_store_list_members(FlStore *store, const char *cause)
{
    return fl_select_ints(
        store, "SELECT id FROM signature WHERE cause = ?1 ORDER BY joined NOT NULL, fingerprint",
        FL_TEXT(cause));
}

#define OUTLINES                                                                                   \
    "SELECT onset, good, ended, commits, pairs, tests, configurations, took_over, takes_turns, "   \
    "signature, likely_good, likely_bad FROM outline "

static void
read_outline(FlQuery *q, GArray *outlines)
{
    FlIncidentOutline outline = {
        .onset = fl_query_int(q, 0),
        .good = fl_query_int(q, 1),
        .ended = fl_query_int(q, 2),
        .commits = fl_query_dup_text(q, 3),
        .pairs = fl_query_dup_text(q, 4),
        .tests = fl_query_dup_lines(q, 5),
        .configurations = fl_query_dup_text(q, 6),
        .took_over = fl_query_int(q, 7) != 0,
        .takes_turns = fl_query_int(q, 8) != 0,
        .likely_good = fl_query_int(q, 10),
        .likely_bad = fl_query_int(q, 11),
    };

    g_array_append_val(outlines, outline);
}

GArray *
fl_store_list_outlines(FlStore *store, gint64 signature)
{
    g_autoptr(FlQuery) q =
        fl_query(store, OUTLINES "WHERE signature = ?1 ORDER BY ordinal", FL_INT(signature));
    GArray *outlines = fl_outlines_new();

    while (fl_query_next(q))
        read_outline(q, outlines);
    return outlines;
}

GHashTable *
fl_store_dup_all_outlines(FlStore *store)
{
    g_autoptr(FlQuery) q = fl_query(store, OUTLINES "ORDER BY signature, ordinal");
    GHashTable *all = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);

    while (fl_query_next(q)) {
        gpointer signature = GSIZE_TO_POINTER(fl_query_int(q, 9));

        if (!g_hash_table_contains(all, signature))
            g_hash_table_insert(all, signature, fl_outlines_new());
        read_outline(q, g_hash_table_lookup(all, signature));
    }
    return all;
}

void
fl_store_set_outlines(FlStore *store, gint64 signature, const GArray *outlines)
{
    fl_exec(store, "DELETE FROM edition_outline WHERE (edition, signature) = (edition(), ?1)",
            FL_INT(signature));
    for (guint i = 0; i < outlines->len; i++) {
        const FlIncidentOutline *outline = &g_array_index(outlines, FlIncidentOutline, i);
        g_autofree char *tests = g_strjoinv("\n", outline->tests);

        fl_exec(store,
                "INSERT INTO edition_outline "
                "VALUES (edition(), ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13)",
                FL_INT(signature), FL_INT(i), FL_INT(outline->onset), FL_INT(outline->good),
                FL_INT(outline->ended), FL_INT(outline->took_over), FL_INT(outline->takes_turns),
                FL_TEXT(outline->commits), FL_TEXT(outline->pairs), FL_TEXT(tests),
                FL_TEXT(outline->configurations), FL_INT(outline->likely_good),
                FL_INT(outline->likely_bad));
    }
}

void
fl_store_set_resting(FlStore *store, gint64 signature, const GArray *resting)
{
    g_autoptr(GBytes) packed = fl_pack_numbers(resting);

    fl_exec(store, "UPDATE edition_signature SET resting = ?2 WHERE id = ?1 AND resting IS NOT ?2",
            FL_INT(signature), FL_BYTES(packed));
}

void
fl_store_move_signature(FlStore *store, const FlSignature *signature, const char *cause,
                        const FlMembership *member)
{
    /* One member is enough to stand for the cause that it leaves. Should that one leave too, it
     * does the same for another. */
    if (signature->cause != NULL)
        fl_exec(store,
                "UPDATE edition_signature SET need = ?3 WHERE id = "
                "(SELECT id FROM signature WHERE cause = ?1 AND id != ?2)",
                FL_TEXT(signature->cause), FL_INT(signature->id), FL_INT(FL_NEED_ANALYSIS));
    fl_exec(store,
            "UPDATE edition_signature SET cause = ?2, joined = ?3, need = iif(?2 IS NULL, 0, ?4), "
            "news = iif(?2 IS NULL, 0, news), kin = ?5, slot = ?6, merged = ?7 WHERE id = ?1",
            FL_INT(signature->id), FL_TEXT(cause), FL_TEXT(member->reason),
            FL_INT(FL_NEED_ANALYSIS), FL_INT(member->kin), FL_TEXT(member->slot),
            FL_INT(member->merged));
}

GArray *
fl_store_list_heirs(FlStore *store, const FlAnchor *anchor)
{
    g_autoptr(FlQuery) q = fl_query(
        store,
        "SELECT same, occurs, line, iif(" COUNTS(
            "heir") ", heir, 0) FROM ("
                    "  SELECT s.fingerprint = ?2 AS same, o.build NOT NULL AS occurs, f.line, "
                    "  coalesce(o.signature, f.signature) AS heir FROM failure x "
                    "  CROSS JOIN part p ON p.id = x.part CROSS JOIN finding f ON f.failure = x.id "
                    "  CROSS JOIN signature s ON s.id = f.signature LEFT JOIN occurrence o "
                    "  ON (o.build, o.failure, o.ordinal) = (p.build, x.id, f.ordinal) "
                    "  WHERE x.id = ?1 ORDER BY f.ordinal)",
        FL_INT(anchor->failure), FL_TEXT(anchor->fingerprint));
    GArray *heirs = g_array_new(FALSE, FALSE, sizeof(FlHeir));

    while (fl_query_next(q)) {
        FlHeir heir = {fl_query_int(q, 0) != 0, fl_query_int(q, 1) != 0, (guint)fl_query_int(q, 2),
                       fl_query_int(q, 3)};

        g_array_append_val(heirs, heir);
    }
    return heirs;
}
