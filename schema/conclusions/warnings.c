#include "schema/conclusions/warnings.h"

#include "schema/conclusions/needs.h"
#include "schema/db/kinds.h"
#include "schema/db/query.h"

G_STATIC_ASSERT(FL_NO_POSITION == -1);

static const char *
keep_file(FlQuery *q, int column, GStringChunk *strings)
{
    return strings != NULL ? g_string_chunk_insert_const(strings, fl_query_text(q, column)) : "";
}

gboolean
fl_store_find_warning_key(FlStore *store, gint64 warning, FlWarningKey *key, GStringChunk *strings)
{
    g_autoptr(FlQuery) q = fl_query(store,
                                    "SELECT signature, step, file FROM edition_warning "
                                    "WHERE (edition, warning) = (edition(), ?1)",
                                    FL_INT(warning));

    if (!fl_query_next(q))
        return FALSE;
    *key = (FlWarningKey){fl_query_int(q, 0), (FlPartKind)fl_query_int(q, 1),
                          keep_file(q, 2, strings)};
    return TRUE;
}

void
fl_store_set_warning_key(FlStore *store, gint64 warning, const FlWarningKey *key)
{
    fl_exec(store, "INSERT OR REPLACE INTO edition_warning VALUES (edition(), ?1, ?2, ?3, ?4)",
            FL_INT(warning), FL_INT(key->signature), FL_INT(key->step), FL_TEXT(key->file));
}

GArray *
fl_store_list_coverage(FlStore *store, gint64 configuration)
{
    g_autoptr(FlQuery) q =
        fl_query(store,
                 "SELECT build, start, digest, configured, built, fresh, reused, parts, compiled, "
                 "whole FROM coverage WHERE configuration = ?1 ORDER BY position",
                 FL_INT(configuration));
    GArray *all = g_array_new(FALSE, FALSE, sizeof(FlCoverage));

    while (fl_query_next(q)) {
        FlCoverage coverage = {
            .build = fl_query_int(q, 0),
            .start = fl_query_int(q, 1),
            .digest = (guint)fl_query_int(q, 2),
            .configured = fl_query_int(q, 3) != 0,
            .built = fl_query_int(q, 4) != 0,
            .fresh = fl_query_int(q, 5) != 0,
            .reused = fl_query_int(q, 6) != 0,
            .parts = (guint)fl_query_int(q, 7),
            .compiled = (guint)fl_query_int(q, 8),
            .whole = fl_query_int(q, 9) != 0,
        };

        g_array_append_val(all, coverage);
    }
    return all;
}

void
fl_store_set_coverage(FlStore *store, gint64 configuration, const GArray *coverage, guint from)
{
    fl_exec(store,
            "DELETE FROM edition_coverage "
            "WHERE (edition, configuration) = (edition(), ?1) AND position >= ?2",
            FL_INT(configuration), FL_INT(from));
    for (guint i = from; i < coverage->len; i++) {
        const FlCoverage *c = &g_array_index(coverage, FlCoverage, i);

        fl_exec(store,
                "INSERT INTO edition_coverage "
                "VALUES (edition(), ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12)",
                FL_INT(configuration), FL_INT(i), FL_INT(c->build), FL_INT(c->start),
                FL_INT(c->digest), FL_INT(c->configured), FL_INT(c->built), FL_INT(c->fresh),
                FL_INT(c->reused), FL_INT(c->parts), FL_INT(c->compiled), FL_INT(c->whole));
    }
}

static GArray *
read_spells(FlQuery *q, GStringChunk *strings)
{
    GArray *spells = g_array_new(FALSE, FALSE, sizeof(FlWarningSpell));

    while (fl_query_next(q)) {
        FlWarningSpell spell = {
            {fl_query_int(q, 0), (FlPartKind)fl_query_int(q, 1), keep_file(q, 2, strings)},
            (int)fl_query_int(q, 3),
            (int)fl_query_int(q, 4),
            (int)fl_query_int(q, 5),
            (int)fl_query_int(q, 6)};

        g_array_append_val(spells, spell);
    }
    return spells;
}

/* The spells of configuration ?1 that are open, or ended at position ?2 or later. */
#define REACHING "configuration = ?1 AND (fixed = -1 OR fixed >= ?2) "

GArray *
fl_store_list_standing_spells(FlStore *store, gint64 configuration, guint from,
                              GStringChunk *strings)
{
    g_autoptr(FlQuery) q = fl_query(
        store,
        "SELECT signature, step, file, good, first, -1, -1 FROM warning_spell WHERE " REACHING
        "AND first < ?2",
        FL_INT(configuration), FL_INT(from));

    return read_spells(q, strings);
}

/* Those that are open here, and have ended elsewhere since the build before FROM. */
static void
raise_outlasting(FlStore *store, gint64 configuration, guint from)
{
    g_autoptr(GArray) signatures = fl_select_ints(
        store,
        "SELECT DISTINCT signature FROM edition_warning_spell e INDEXED BY spell_by_end "
        "WHERE edition = edition() AND ended NOT NULL AND ended >= coalesce("
        "  (SELECT start FROM coverage WHERE (configuration, position) = (?1, ?2 - 1)), 0) "
        "AND EXISTS (SELECT 1 FROM warning_spell "
        "  WHERE (signature, configuration) = (e.signature, ?1) AND +fixed = -1)",
        FL_INT(configuration), FL_INT(from));

    for (guint i = 0; i < signatures->len; i++)
        fl_store_raise_need(store, g_array_index(signatures, gint64, i), FL_NEED_ANALYSIS, 0);
}

void
fl_store_set_spells(FlStore *store, gint64 configuration, const GArray *spells, guint from,
                    gint64 news)
{
    fl_store_raise_needs_of_spells(store, configuration, from, news);
    fl_exec(store,
            "DELETE FROM edition_warning_spell WHERE (edition, configuration) = (edition(), ?1) "
            "AND first >= ?2",
            FL_INT(configuration), FL_INT(from));
    fl_exec(store,
            "UPDATE edition_warning_spell SET last = -1, fixed = -1, ended = NULL "
            "WHERE (edition, configuration) = (edition(), ?1) AND fixed >= ?2",
            FL_INT(configuration), FL_INT(from));
    for (guint i = 0; i < spells->len; i++) {
        const FlWarningSpell *s = &g_array_index(spells, FlWarningSpell, i);

        if (MAX(s->first, s->fixed) < (int)from)
            continue;
        fl_exec(store,
                "INSERT OR REPLACE INTO edition_warning_spell VALUES (edition(), ?1, ?2, ?3, ?4, "
                "?5, ?6, "
                "iif(?8 < 0, -1, ?7), ?8, (SELECT start FROM coverage WHERE (configuration, "
                "position) = (?2, ?8)))",
                FL_INT(s->key.signature), FL_INT(configuration), FL_INT(s->first),
                FL_INT(s->key.step), FL_TEXT(s->key.file), FL_INT(s->good), FL_INT(s->last),
                FL_INT(s->fixed));
    }
    fl_store_raise_needs_of_spells(store, configuration, from, news);
    raise_outlasting(store, configuration, from);
}

GArray *
fl_store_list_spells(FlStore *store, gint64 signature, gint64 configuration)
{
    g_autoptr(FlQuery) q =
        fl_query(store,
                 "SELECT signature, step, file, good, first, last, fixed FROM warning_spell "
                 "WHERE (signature, configuration) = (?1, ?2) ORDER BY first",
                 FL_INT(signature), FL_INT(configuration));

    return read_spells(q, NULL);
}

gint64
fl_store_get_horizon(FlStore *store, gint64 signature)
{
    return fl_select_int(store, "SELECT max(+ended) FROM warning_spell WHERE signature = ?1",
                         FL_INT(signature));
}

/* More builds than this before a warning tell nothing of its onset. */
#define PROOFS_BEFORE 8

GArray *
fl_store_list_proofs(FlStore *store, gint64 configuration, const GArray *spells)
{
    const FlWarningSpell *oldest = &g_array_index(spells, FlWarningSpell, 0);

    return fl_select_ints(
        store,
        "SELECT position FROM coverage k WHERE configuration = ?1 "
        "AND position >= ?2 AND position < ?3 AND " COVERS("?4") " ORDER BY position",
        FL_INT(configuration), FL_INT(oldest->good - PROOFS_BEFORE),
        FL_INT(oldest[spells->len - 1].good), FL_INT(oldest->key.step));
}

gboolean
fl_store_began_in_crowd(FlStore *store, const char *cause, gint64 build, guint most)
{
    return fl_select_int(
               store,
               "SELECT (SELECT 1 FROM occurrence WHERE build = ?2 AND lane = ?3 LIMIT 1 OFFSET ?4) "
               "FROM (SELECT kind FROM signature WHERE cause = ?1 LIMIT 1) WHERE kind = ?3",
               FL_TEXT(cause), FL_INT(build), FL_INT(FL_FINDING_WARNING), FL_INT(most)) != 0;
}
