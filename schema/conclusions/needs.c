#include "schema/conclusions/needs.h"

#include "schema/db/query.h"

/* To need ?1, with news ?2. */
#define RAISE(signatures)                                                                          \
    "UPDATE edition_signature SET need = max(need, ?1), "                                          \
    "news = iif(news AND ?2, min(news, ?2), max(news, ?2)) "                                       \
    "WHERE (need < ?1 OR ?2) AND id IN (" signatures ")"

#define OF_CAUSES(causes) "SELECT id FROM signature WHERE cause IN (" causes ")"

void
fl_store_raise_need(FlStore *store, gint64 signature, FlNeed need, gint64 news)
{
    fl_exec(store, RAISE("?3"), FL_INT(need), FL_INT(news), FL_INT(signature));
}

void
fl_store_raise_needs_of_build(FlStore *store, gint64 build, FlNeed need, gint64 news)
{
    fl_exec(store, RAISE("SELECT signature FROM occurrence WHERE build = ?3 AND lane != ?4"),
            FL_INT(need), FL_INT(news), FL_INT(build), FL_INT(FL_FINDING_WARNING));
}

void
fl_store_raise_needs_of_configuration(FlStore *store, gint64 configuration)
{
    fl_exec(store,
            RAISE("SELECT signature FROM signature_pair WHERE configuration = ?3 UNION ALL "
                  "SELECT signature FROM warning_spell WHERE configuration = ?3"),
            FL_INT(FL_NEED_ANALYSIS), FL_INT(0), FL_INT(configuration));
}

void
fl_store_raise_needs_of_spells(FlStore *store, gint64 configuration, guint from, gint64 news)
{
    fl_exec(store,
            RAISE("SELECT signature FROM warning_spell WHERE configuration = ?3 AND max(first, "
                  "fixed) >= ?4"),
            FL_INT(FL_NEED_ANALYSIS), FL_INT(news), FL_INT(configuration), FL_INT(from));
}

/* The build is its configuration's nearest only to times between its two neighbours. */
void
fl_store_raise_needs_of_compared(FlStore *store, gint64 configuration, gint64 start, gint64 reach)
{
    fl_exec(store,
            RAISE(OF_CAUSES("SELECT id FROM cause WHERE compared_until >= max(?4 - ?5, coalesce(("
                            "  SELECT max(start) FROM build WHERE configuration = ?3 AND on_branch "
                            "  AND start < ?4), 0)) "
                            "AND compared_from <= min(?4 + ?5, coalesce(("
                            "  SELECT min(start) FROM build WHERE configuration = ?3 AND on_branch "
                            "  AND start > ?4), ?4 + ?5))")),
            FL_INT(FL_NEED_ANALYSIS), FL_INT(0), FL_INT(configuration), FL_INT(start),
            FL_INT(reach));
}

gboolean
fl_store_raise_needs_of_unranked(FlStore *store)
{
    return fl_exec(store, RAISE(OF_CAUSES("SELECT cause FROM incident WHERE digest = ''")),
                   FL_INT(FL_NEED_ANALYSIS), FL_INT(0)) > 0;
}

void
fl_store_raise_needs_of_faults(FlStore *store, gint64 from, gint64 until)
{
    fl_exec(store,
            RAISE(OF_CAUSES("SELECT id FROM cause WHERE state IN ('active', 'fixed') "
                            "AND cause_kind = 'failure' AND standing = 0 AND last_seen BETWEEN ?3 "
                            "AND ?4 AND kind = ?5")),
            FL_INT(FL_NEED_COUNTS), FL_INT(0), FL_INT(from), FL_INT(until),
            FL_INT(FL_FINDING_LAUNCHER));
}

void
fl_store_raise_needs_of_blockers(FlStore *store, gint64 from, gint64 until)
{
    fl_exec(store, RAISE("SELECT signature FROM signature_request WHERE start BETWEEN ?3 AND ?4"),
            FL_INT(FL_NEED_COUNTS), FL_INT(0), FL_INT(from), FL_INT(until));
}

static void
clear_needy(gpointer data)
{
    g_free(((FlNeedyCause *)data)->cause);
}

GArray *
fl_store_list_needy_causes(FlStore *store)
{
    g_autoptr(FlQuery) q =
        fl_query(store,
                 "SELECT cause, max(need), min(nullif(news, 0)) "
                 "FROM edition_signature INDEXED BY needy_signature "
                 "WHERE edition = edition() AND need > 0 AND cause NOT NULL GROUP BY cause "
                 "ORDER BY min(kind) = ?1, cause",
                 FL_INT(FL_FINDING_WARNING));
    GArray *causes = g_array_new(FALSE, FALSE, sizeof(FlNeedyCause));

    g_array_set_clear_func(causes, clear_needy);
    while (fl_query_next(q)) {
        FlNeedyCause cause = {fl_query_dup_text(q, 0), (FlNeed)fl_query_int(q, 1),
                              fl_query_int(q, 2)};

        g_array_append_val(causes, cause);
    }
    return causes;
}

void
fl_store_clear_needs(FlStore *store, const char *cause)
{
    fl_exec(store,
            "UPDATE edition_signature SET need = 0, news = 0 "
            "WHERE (edition, cause) = (edition(), ?1)",
            FL_TEXT(cause));
}
