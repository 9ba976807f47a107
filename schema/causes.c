#include "schema/causes.h"

#include "schema/ids.h"
#include "schema/query.h"

gint64
fl_store_count_active_causes(FlStore *store, gint64 project)
{
    return fl_select_int(store,
                         "SELECT count(*) FROM cause WHERE project = ?1 AND state = 'active'",
                         FL_INT(project));
}

json_t *
fl_store_dup_dirty_causes(FlStore *store, gint64 project)
{
    return fl_select_array(
        store,
        "SELECT cause AS id, max(dirty) > 1 AS [news:bool] FROM signature "
        "INDEXED BY dirty_signature WHERE project = ?1 AND dirty AND cause NOT NULL "
        "GROUP BY cause",
        FL_INT(project));
}

GArray *
fl_store_list_members(FlStore *store, const char *cause)
{
    return fl_select_ints(
        store, "SELECT id FROM signature WHERE cause = ?1 ORDER BY joined NOT NULL, fingerprint",
        FL_TEXT(cause));
}

/* Ties are broken by name, so that the order of arrival changes nothing. */
#define NAMED_OCCURRENCE                                                                           \
    "occurrence o CROSS JOIN build b ON b.id = o.build LEFT JOIN test t ON t.id = o.test "
#define BY_NAME ", b.name, b.site, t.name, o.ordinal LIMIT 1"

static json_t *
dup_sample(FlStore *store, gint64 signature, gboolean in_request)
{
    return fl_select_object(
        store,
        "SELECT o.failure, o.ordinal FROM " NAMED_OCCURRENCE
        "JOIN finding f USING (failure, ordinal) WHERE o.signature = ?1 AND o.pull_request = ?2 "
        "AND f.signature = ?1 ORDER BY o.start DESC" BY_NAME,
        FL_INT(signature), FL_INT(in_request));
}

#define SEEN(end)                                                                                  \
    "(SELECT " end "((SELECT " end "(start) FROM occurrence WHERE signature = s.id "               \
    "AND pull_request = ?3)) FROM signature s WHERE s.cause = ?1)"
#define MEMBERS(table)                                                                             \
    "FROM signature s CROSS JOIN " table " x ON x.signature = s.id WHERE s.cause = ?1"

json_t *
fl_store_dup_tally(FlStore *store, const char *cause, gint64 leader)
{
    // clang-format off
    g_autoptr(json_t) tally = fl_select_object(store,
        "SELECT coalesce(sum(failures), 0) AS failures, "
        "count(DISTINCT configuration) AS configuration_count, "
        "(SELECT count(DISTINCT test) " MEMBERS("signature_test") " AND test != 0) AS test_count "
        MEMBERS("signature_configuration"), FL_TEXT(cause));
    gboolean in_request = fl_json_get_integer(tally, "failures") == 0;
    g_autoptr(json_t) sample = dup_sample(store, leader, FALSE) ?: dup_sample(store, leader, TRUE);
    g_autoptr(json_t) rest = fl_select_object(store,
        "SELECT fingerprint, kind, " SEEN("min") " AS first_seen, " SEEN("max") " AS last_seen, "
        "(SELECT count(DISTINCT o.failure) FROM signature s "
        " CROSS JOIN signature_configuration x ON x.signature = s.id "
        " CROSS JOIN configuration c ON c.id = x.configuration "
        " CROSS JOIN build b ON b.id = c.last_build CROSS JOIN occurrence o "
        " INDEXED BY occurrence_by_signature ON o.signature = s.id AND o.pull_request = 0 "
        " AND o.start = b.start AND o.build = b.id WHERE s.cause = ?1 AND NOT c.stale) AS failing, "
        "(SELECT json_object('id', b.id, 'site', b.site, 'name', b.name, 'stamp', b.stamp, "
        " 'start', b.start) FROM " NAMED_OCCURRENCE "WHERE o.signature = ?2 "
        " AND o.pull_request = ?3 ORDER BY o.start" BY_NAME ") AS [first_bad:json] "
        "FROM signature WHERE id = ?2",
        FL_TEXT(cause), FL_INT(leader), FL_INT(in_request));
    // clang-format on

    if (json_object_update(tally, sample) != 0 || json_object_update(tally, rest) != 0)
        return NULL;
    return g_steal_pointer(&tally);
}

json_t *
fl_store_dup_first_finding(FlStore *store, gint64 signature, gint64 since)
{
    return fl_select_object(
        store,
        "SELECT o.failure, o.ordinal, t.name AS test FROM " NAMED_OCCURRENCE
        "WHERE o.signature = ?1 AND o.pull_request = 0 AND o.start >= ?2 AND o.role = 0 "
        "ORDER BY o.start" BY_NAME,
        FL_INT(signature), FL_INT(since));
}

json_t *
fl_store_dup_suspects(FlStore *store, const char *cause, const char *digest)
{
    return fl_select_object(store,
                            "SELECT json_extract(json, '$.suspects') AS [suspects:json], "
                            "json_extract(json, '$.clear_suspect') AS [clear_suspect:bool], "
                            "json_extract(json, '$.suspects_problem') AS suspects_problem "
                            "FROM incident WHERE cause = ?1 AND digest = ?2",
                            FL_TEXT(cause), FL_TEXT(digest));
}

json_t *
fl_store_dup_standing(FlStore *store, const char *cause)
{
    return fl_select_object(
        store,
        "SELECT state, flaky AS [flaky:bool], test_count, configuration_count, "
        "(SELECT json_extract(data, '$.last_seen') FROM event WHERE cause = ?1 ORDER BY id DESC) "
        "AS announced FROM cause WHERE id = ?1",
        FL_TEXT(cause));
}

gboolean
fl_store_was_announced(FlStore *store, const char *cause)
{
    return fl_select_int(store,
                         "SELECT 1 FROM redirect r JOIN event e ON e.cause = r.id "
                         "WHERE r.cause = ?1 AND r.id != ?1 AND NOT EXISTS ("
                         "  SELECT 1 FROM signature WHERE cause = ?1 AND weakness IS NULL)",
                         FL_TEXT(cause)) != 0;
}

static void
set_incident(FlStore *store, const char *cause, gsize ordinal, const json_t *incident,
             const char *digest)
{
    gboolean same_ranges =
        *digest != '\0' &&
        fl_select_int(store,
                      "SELECT 1 FROM incident WHERE cause = ?1 AND ordinal = ?2 AND digest = ?3",
                      FL_TEXT(cause), FL_INT(ordinal), FL_TEXT(digest));

    fl_exec(store,
            "INSERT INTO incident (cause, ordinal, digest, json) VALUES (?1, ?2, ?3, ?4) "
            "ON CONFLICT DO UPDATE SET digest = ?3, json = ?4 WHERE (digest, json) != (?3, ?4)",
            FL_TEXT(cause), FL_INT(ordinal), FL_TEXT(digest), FL_JSON(incident));
    if (same_ranges)
        return;
    fl_exec(store, "DELETE FROM range_commit WHERE cause = ?1 AND ordinal = ?2", FL_TEXT(cause),
            FL_INT(ordinal));
    fl_exec(store,
            "INSERT OR IGNORE INTO range_commit SELECT ?1, ?2, json_extract(r.value, '$.repo'), "
            "c.value FROM json_each(?3) r, json_each(r.value, '$.commits') c",
            FL_TEXT(cause), FL_INT(ordinal), FL_JSON(json_object_get(incident, "ranges")));
}

#define TALLIED(key) "json_extract(?3, '$." key "'), "

void
fl_store_set_cause(FlStore *store, gint64 project, const char *cause, const json_t *tally,
                   const json_t *analysis, const json_t *digests, const json_t *summary)
{
    const json_t *incidents = json_object_get(analysis, "incidents");
    gsize count = json_array_size(incidents);

    // clang-format off
    fl_exec(store,
        "INSERT OR REPLACE INTO cause (id, project, fingerprint, kind, failure, ordinal, "
        "first_seen, last_seen, failures, failing, test_count, configuration_count, state, "
        "flaky, rate, origin, onset, regression, summary, compared_from, compared_until) "
        "VALUES (?1, ?2, "
        TALLIED("fingerprint") TALLIED("kind") TALLIED("failure") TALLIED("ordinal")
        TALLIED("first_seen") TALLIED("last_seen") TALLIED("failures") TALLIED("failing")
        TALLIED("test_count") TALLIED("configuration_count")
        "?4, ?5, json_extract(?6, '$'), json_extract(?7, '$.origin'), json_extract(?7, '$.onset'), "
        "json_extract(?7, '$.regression'), ?7, nullif(?8, 0), nullif(?9, 0))",
        FL_TEXT(cause), FL_INT(project), FL_JSON(tally),
        FL_TEXT(fl_json_get_string(analysis, "state")),
        FL_INT(fl_json_get_boolean(analysis, "flaky")), FL_JSON(json_object_get(analysis, "rate")),
        FL_JSON(summary), FL_INT(fl_json_get_integer(analysis, "compared_from")),
        FL_INT(fl_json_get_integer(analysis, "compared_until")));
    // clang-format on
    for (gsize i = 0; i < count; i++)
        set_incident(store, cause, i, json_array_get(incidents, i),
                     json_string_value(json_array_get(digests, i)));
    fl_exec(store, "DELETE FROM incident WHERE cause = ?1 AND ordinal >= ?2", FL_TEXT(cause),
            FL_INT(count));
    fl_exec(store, "DELETE FROM range_commit WHERE cause = ?1 AND ordinal >= ?2", FL_TEXT(cause),
            FL_INT(count));
    fl_exec(store, "UPDATE signature SET dirty = 0 WHERE cause = ?1", FL_TEXT(cause));
}

void
fl_store_add_cause_event(FlStore *store, const char *cause, const char *kind, gboolean quiet)
{
    fl_store_skip_ids(store, "event");
    // clang-format off
    fl_exec(store,
        "INSERT INTO event (project, time, kind, cause, quiet, data) "
        "SELECT c.project, CAST(strftime('%s') AS INTEGER), ?2, c.id, ?3, json_object("
        "'title', f.title, 'evidence', f.text, 'rule', f.rule, 'category', f.category, "
        "'state', c.state, 'flaky', json(iif(c.flaky, 'true', 'false')), 'failures', c.failures, "
        "'test_count', c.test_count, 'configuration_count', c.configuration_count, "
        "'last_seen', c.last_seen, 'incident', json(c.summary), "
        "'packages', (SELECT json_group_array(DISTINCT package) FROM test "
        "  WHERE id IN (SELECT test " MEMBERS("signature_test") ") AND package != ''), "
        "'configurations', (SELECT json_group_array(json_object('site', site, 'name', name)) "
        "  FROM configuration WHERE id IN ("
        "    SELECT configuration " MEMBERS("signature_configuration") "))) "
        "FROM cause c JOIN finding f USING (failure, ordinal) WHERE c.id = ?1",
        FL_TEXT(cause), FL_TEXT(kind), FL_INT(quiet));
    // clang-format on
}

void
fl_store_add_missing_event(FlStore *store, gint64 project, const json_t *configurations,
                           gboolean quiet)
{
    fl_store_skip_ids(store, "event");
    fl_exec(store,
            "INSERT INTO event (project, time, kind, quiet, data) "
            "SELECT ?1, CAST(strftime('%s') AS INTEGER), 'build.missing', ?3, "
            "json_object('configurations', json_group_array(json_object('site', "
            "json_extract(value, '$.site'), 'name', json_extract(value, '$.name'))), "
            "'last_start', max(json_extract(value, '$.last_start'))) FROM json_each(?2)",
            FL_INT(project), FL_JSON(configurations), FL_INT(quiet));
}
