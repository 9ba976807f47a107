#include "schema/conclusions/twins.h"

#include <string.h>

#include "schema/db/query.h"

/* clang-format off */
#define NEEDY_WARNINGS                                                                             \
    "s.edition = edition() AND need > 0 AND s.kind = ?1 AND cause NOT NULL "

/* The columns of FlTwin, and then what twins share. */
static const char twins_sql[] =
    "SELECT cause, s.id, fingerprint, n.failure, n.ordinal, n.title, news, "
    "(SELECT group_concat(printf('%d %d %d %d %d %d', configuration, first, step, good, last, "
    "  fixed)) FROM warning_spell WHERE signature = s.id), "
    "(SELECT group_concat(build) FROM signature_build WHERE signature = s.id), "
    "(SELECT group_concat(printf('%Q %s %d %d %d', audience, state, configuration_count, "
    "  last_seen, flaky)) FROM told WHERE cause = s.cause) "
    "FROM edition_signature s INDEXED BY needy_signature "
    /* As in fl_store_count_cause(). */
    "CROSS JOIN finding n ON (n.failure, n.ordinal) = (SELECT failure, ordinal FROM occurrence o "
    "  CROSS JOIN build b ON b.id = o.build WHERE signature = s.id "
    "  ORDER BY off_branch, o.start DESC, b.name, b.site, b.stamp, ordinal) "
    "WHERE " NEEDY_WARNINGS "AND joined IS NULL "
    "AND NOT EXISTS (SELECT 1 FROM signature_build WHERE signature = s.id AND failures > 1) "
    "AND cause NOT IN (SELECT cause FROM verdict_cause UNION ALL SELECT cause FROM investigated "
    "  UNION ALL SELECT cause FROM trial_answer)";
/* clang-format on */

static void
free_twins(gpointer twins)
{
    g_array_unref(((FlTwins *)twins)->members);
    g_free(twins);
}

static int
compare_twins(gconstpointer a, gconstpointer b)
{
    return strcmp(((const FlTwin *)a)->cause, ((const FlTwin *)b)->cause);
}

static FlTwin
read_twin(FlQuery *q, GStringChunk *strings)
{
    return (FlTwin){g_string_chunk_insert(strings, fl_query_text(q, 0)),
                    fl_query_int(q, 1),
                    g_string_chunk_insert(strings, fl_query_text(q, 2)),
                    fl_query_int(q, 3),
                    (guint)fl_query_int(q, 4),
                    g_string_chunk_insert(strings, fl_query_text(q, 5))};
}

GPtrArray *
fl_store_list_twins(FlStore *store, guint least, GStringChunk *strings)
{
    GPtrArray *sets = g_ptr_array_new_with_free_func(free_twins);

    if (fl_select_int(
            store,
            "SELECT 1 FROM edition_signature s INDEXED BY needy_signature WHERE " NEEDY_WARNINGS
            "LIMIT 1 OFFSET ?2",
            FL_INT(FL_FINDING_WARNING), FL_INT(least)) == 0)
        return sets;

    g_autoptr(FlQuery) q = fl_query(store, twins_sql, FL_INT(FL_FINDING_WARNING));
    g_autoptr(GHashTable) by_history = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    while (fl_query_next(q)) {
        FlTwin twin = read_twin(q, strings);
        g_autofree char *history =
            g_strjoin("\n", fl_query_text(q, 6), fl_query_text(q, 7) ?: "",
                      fl_query_text(q, 8) ?: "", fl_query_text(q, 9) ?: "", NULL);
        FlTwins *twins = g_hash_table_lookup(by_history, history);

        if (twins == NULL) {
            twins = g_new(FlTwins, 1);
            *twins = (FlTwins){g_array_new(FALSE, FALSE, sizeof(FlTwin)), fl_query_int(q, 6)};
            g_hash_table_insert(by_history, g_steal_pointer(&history), twins);
            g_ptr_array_add(sets, twins);
        }
        g_array_append_val(twins->members, twin);
    }
    for (guint i = sets->len; i-- > 0;) {
        GArray *members = ((FlTwins *)sets->pdata[i])->members;

        if (members->len > least)
            g_array_sort(members, compare_twins);
        else
            g_ptr_array_remove_index_fast(sets, i);
    }
    return sets;
}

static char *
dup_list(const FlTwin *twins, guint count)
{
    g_autoptr(json_t) list = json_array();

    for (guint i = 0; i < count; i++)
        json_array_append_new(list, json_string(twins[i].cause));
    return json_dumps(list, JSON_COMPACT);
}

/* The columns of TABLE t, but for those to which the JSON object OWN gives another expression. */
static char *
dup_columns(FlStore *store, const char *table, const char *own)
{
    return fl_select_text(
        store,
        "SELECT group_concat(coalesce(json_extract(?2, '$.' || name), 't.' || name)) "
        "FROM pragma_table_info(?1)",
        FL_TEXT(table), FL_TEXT(own));
}

/* Gives each cause in LIST the rows that MODEL has in TABLE, where SCOPE holds. */
static void
copy_rows(FlStore *store, const char *table, const char *scope, const char *model, const char *list)
{
    g_autofree char *columns = dup_columns(store, table, "{\"cause\": \"j.value\"}");
    g_autofree char *drop = g_strdup_printf(
        "DELETE FROM %s WHERE %s AND cause IN (SELECT value FROM json_each(?1))", table, scope);
    g_autofree char *add =
        g_strdup_printf("WITH t AS MATERIALIZED (SELECT * FROM %s WHERE %s AND cause = ?2) "
                        "INSERT INTO %s SELECT %s FROM json_each(?1) j CROSS JOIN t",
                        table, scope, table, columns ?: "");

    fl_exec(store, drop, FL_TEXT(list));
    fl_exec(store, add, FL_TEXT(list), FL_TEXT(model));
}

#define OWN(column, index) ", \"" column "\": \"json_extract(j.value, '$[" #index "]')\""

static void
copy_causes(FlStore *store, const char *model, const FlTwin *twins, guint count,
            FlCauseName (*name)(const FlFinding *finding))
{
    g_autofree char *columns =
        dup_columns(store, "edition_cause",
                    "{\"id\": \"j.key\"" OWN("fingerprint", 0) OWN("failure", 1) OWN("ordinal", 2)
                        OWN("title", 3) OWN("mark", 4) "}");
    g_autofree char *add = g_strdup_printf(
        "WITH t AS MATERIALIZED (SELECT * FROM cause WHERE id = ?2) "
        "INSERT OR REPLACE INTO edition_cause SELECT %s FROM t CROSS JOIN json_each(?1) j",
        columns ?: "");
    g_autoptr(json_t) rows = json_object();

    for (const FlTwin *twin = twins; twin < twins + count; twin++) {
        FlCauseName own = name(
            &(FlFinding){.fingerprint = (char *)twin->fingerprint, .title = (char *)twin->title});

        json_object_set_new(rows, twin->cause,
                            json_pack("[s, I, i, s, s?]", twin->fingerprint,
                                      (json_int_t)twin->failure, (int)twin->ordinal, own.title,
                                      own.mark));
        g_free(own.title);
        g_free(own.mark);
    }
    fl_exec(store, add, FL_JSON(rows), FL_TEXT(model));
}

void
fl_store_copy_twin(FlStore *store, const char *model, const FlTwin *twins, guint count,
                   FlCauseName (*name)(const FlFinding *finding))
{
    /* They have neither tests nor suspects, but may have had the latter. */
    static const char *const tables[] = {
        "edition_cause_branch", "edition_incident",     "edition_changed_setting",
        "edition_commit_range", "edition_range_commit", "edition_suspect",
    };
    g_autofree char *list = dup_list(twins, count);

    copy_causes(store, model, twins, count, name);
    for (gsize i = 0; i < G_N_ELEMENTS(tables); i++)
        copy_rows(store, tables[i], "edition = edition()", model, list);
}

void
fl_store_copy_told(FlStore *store, const char *model, const FlTwin *twins, guint count)
{
    g_autofree char *list = dup_list(twins, count);

    copy_rows(store, "told", "true", model, list);
}

void
fl_store_clear_needs_of_twins(FlStore *store, const FlTwins *twins)
{
    g_autoptr(json_t) ids = json_array();

    for (guint i = 0; i < twins->members->len; i++)
        json_array_append_new(ids,
                              json_integer(g_array_index(twins->members, FlTwin, i).signature));
    fl_exec(store,
            "UPDATE edition_signature SET need = 0, news = 0 WHERE id IN (SELECT value FROM "
            "json_each(?1))",
            FL_JSON(ids));
}
