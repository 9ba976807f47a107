#include "schema/tracks.h"

#include "schema/query.h"
#include "schema/records/finding.h"
#include "schema/records/part.h"
#include "schema/tasks.h"

#define DAY_SECONDS ((gint64)86400)
#define ON_BRANCH "classified AND NOT voided AND pull_request IS NULL"

gint64
fl_store_get_newest_start(FlStore *store, gint64 project)
{
    return fl_select_int(
        store,
        "SELECT coalesce((SELECT start FROM build WHERE project = ?1 AND " ON_BRANCH
        "  AND start < CAST(strftime('%s') AS INTEGER) + 2 * 86400 ORDER BY start DESC), "
        "(SELECT max(start) FROM build WHERE project = ?1))",
        FL_INT(project));
}

gboolean
fl_store_is_first_backfill(FlStore *store, gint64 project, gint64 span)
{
    return fl_select_int(
               store,
               "SELECT max(b.start) - min(b.start) > ?3 AND NOT EXISTS ("
               "  SELECT 1 FROM configuration WHERE project = ?1 AND last_build NOT NULL) "
               "FROM task t JOIN build b ON b.id = t.build WHERE t.kind = ?2 AND t.project = ?1",
               FL_INT(project), FL_INT(FL_TASK_TIMELINE), FL_INT(span)) != 0;
}

GArray *
fl_store_list_build_configurations(FlStore *store, gint64 build)
{
    return fl_select_ints(store,
                          "SELECT configuration FROM build WHERE id = ?1 "
                          "UNION SELECT configuration FROM timeline WHERE build = ?1",
                          FL_INT(build));
}

GArray *
fl_store_list_configurations(FlStore *store, gint64 project)
{
    return fl_select_ints(store,
                          "SELECT id FROM configuration WHERE project = ?1 AND last_build NOT NULL "
                          "ORDER BY site, name",
                          FL_INT(project));
}

GArray *
fl_store_list_timeline(FlStore *store, gint64 configuration)
{
    return fl_select_ints(store,
                          "SELECT build FROM timeline WHERE configuration = ?1 ORDER BY position",
                          FL_INT(configuration));
}

GArray *
fl_store_list_branch_builds(FlStore *store, gint64 configuration)
{
    return fl_select_ints(store,
                          "SELECT id FROM build WHERE configuration = ?1 AND " ON_BRANCH
                          " ORDER BY start, stamp, site, name",
                          FL_INT(configuration));
}

void
fl_store_set_timeline(FlStore *store, gint64 configuration, GArray *builds, guint from)
{
    fl_exec(store, "DELETE FROM timeline WHERE configuration = ?1 AND position >= ?2",
            FL_INT(configuration), FL_INT(from));
    for (guint i = from; i < builds->len; i++)
        fl_exec(store, "INSERT INTO timeline VALUES (?1, ?2, ?3)", FL_INT(configuration), FL_INT(i),
                FL_INT(g_array_index(builds, gint64, i)));
    /* The interval is the median of the last nine gaps, of at least two. */
    fl_exec(store,
            "WITH recent AS (SELECT b.*, position FROM timeline t JOIN build b ON b.id = t.build "
            "  WHERE t.configuration = ?1 ORDER BY position DESC LIMIT 10), "
            "gaps AS (SELECT start - lag(start) OVER (ORDER BY position) AS gap FROM recent) "
            "UPDATE configuration SET last_build = (SELECT id FROM recent "
            "  ORDER BY (passed + failed + not_run > 0 OR EXISTS (SELECT 1 FROM occurrence "
            "  WHERE build = recent.id)) DESC, position DESC), "
            "interval = (SELECT gap FROM gaps WHERE gap NOT NULL AND ?2 > 2 ORDER BY gap "
            "  LIMIT 1 OFFSET (min(?2, 10) - 1) / 2) WHERE id = ?1",
            FL_INT(configuration), FL_INT(builds->len));
}

gint64
fl_store_get_last_build(FlStore *store, gint64 configuration)
{
    return fl_select_int(store, "SELECT last_build FROM configuration WHERE id = ?1",
                         FL_INT(configuration));
}

FlConfiguration *
fl_store_dup_configuration(FlStore *store, gint64 configuration)
{
    g_autoptr(FlQuery) head = fl_query(
        store, "SELECT site, name, stale FROM configuration WHERE id = ?1", FL_INT(configuration));
    g_autoptr(FlQuery) q = fl_query(
        store,
        "SELECT b.id, b.start, b.site, b.name, b.stamp, b.settings, r.repo, r.hash, r.problem "
        "FROM timeline t JOIN build b ON b.id = t.build "
        "LEFT JOIN build_revision r ON r.build = b.id "
        "WHERE t.configuration = ?1 ORDER BY t.position",
        FL_INT(configuration));
    FlConfiguration *self = fl_configuration_new();
    FlBuild *build = NULL;

    self->id = configuration;
    if (fl_query_next(head)) {
        self->site = g_strdup(fl_query_text(head, 0));
        self->name = g_strdup(fl_query_text(head, 1));
        self->stale = (gboolean)fl_query_int(head, 2);
    }
    while (fl_query_next(q)) {
        if (build == NULL || build->id != fl_query_int(q, 0)) {
            build = fl_build_new();
            build->id = fl_query_int(q, 0);
            build->start = fl_query_int(q, 1);
            build->site = g_strdup(fl_query_text(q, 2));
            build->name = g_strdup(fl_query_text(q, 3));
            build->stamp = g_strdup(fl_query_text(q, 4));
            build->settings = fl_query_int(q, 5);
            g_ptr_array_add(self->builds, build);
        }
        if (!fl_query_is_null(q, 6))
            g_ptr_array_add(build->revisions,
                            fl_build_revision_new(fl_query_text(q, 6), fl_query_text(q, 7),
                                                  fl_query_text(q, 8)));
    }
    return self;
}

static FlTrack *
read_track(FlQuery *q)
{
    gsize size = 0;
    const void *bytes = fl_query_blob(q, 1, &size);

    return fl_track_new(fl_query_int(q, 0), bytes, size);
}

GPtrArray *
fl_store_list_tracks(FlStore *store, gint64 configuration)
{
    g_autoptr(FlQuery) q = fl_query(
        store,
        "SELECT p.test, t.streaks FROM signature_pair p JOIN signature s ON s.id = p.signature "
        "LEFT JOIN track t ON t.id = ?1 << 32 | p.test "
        "WHERE p.configuration = ?1 AND p.own > 0 AND s.kind != ?2 GROUP BY p.test",
        FL_INT(configuration), FL_INT(FL_FINDING_LAUNCHER));
    GPtrArray *tracks = g_ptr_array_new_with_free_func((GDestroyNotify)fl_track_free);

    while (fl_query_next(q))
        g_ptr_array_add(tracks, read_track(q));
    return tracks;
}

void
fl_store_set_tracks(FlStore *store, gint64 configuration, GPtrArray *tracks)
{
    fl_exec(store, "DELETE FROM track WHERE id BETWEEN ?1 << 32 AND ((?1 + 1) << 32) - 1",
            FL_INT(configuration));
    for (guint i = 0; i < tracks->len; i++) {
        const FlTrack *track = g_ptr_array_index(tracks, i);
        g_autoptr(GBytes) bytes = fl_track_dup_bytes(track);

        fl_exec(store, "INSERT INTO track VALUES (?1 << 32 | ?2, ?3)", FL_INT(configuration),
                FL_INT(track->test),
                FL_BLOB(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)));
    }
}

GArray *
fl_store_list_shown_configurations(FlStore *store, GArray *signatures)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    GArray *configurations = g_array_new(FALSE, FALSE, sizeof(gint64));

    for (guint i = 0; i < signatures->len; i++) {
        g_autoptr(FlQuery) q = fl_query(
            store, "SELECT configuration FROM signature_configuration WHERE signature = ?1",
            FL_INT(g_array_index(signatures, gint64, i)));

        while (fl_query_next(q)) {
            gint64 configuration = fl_query_int(q, 0);

            if (g_hash_table_add(seen, GSIZE_TO_POINTER(configuration)))
                g_array_append_val(configurations, configuration);
        }
    }
    return configurations;
}

void
fl_store_foreach_track(FlStore *store, GArray *signatures, gint64 configuration, FlTrackFunc func,
                       gpointer data)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);

    for (guint i = 0; i < signatures->len; i++) {
        g_autoptr(FlQuery) q =
            fl_query(store,
                     "SELECT test, streaks, (SELECT name FROM test WHERE id = p.test) "
                     "FROM signature_pair p CROSS JOIN track t ON t.id = ?2 << 32 | test "
                     "WHERE signature = ?1 AND configuration = ?2 AND own > 0",
                     FL_INT(g_array_index(signatures, gint64, i)), FL_INT(configuration));

        while (fl_query_next(q)) {
            g_autoptr(FlTrack) track = read_track(q);

            if (g_hash_table_add(seen, GSIZE_TO_POINTER(track->test)))
                func(fl_query_text(q, 2), track, data);
        }
    }
}

GHashTable *
fl_store_dup_shown_signatures(FlStore *store, gint64 build)
{
    g_autoptr(FlQuery) q =
        fl_query(store,
                 "SELECT DISTINCT o.test, o.signature FROM occurrence o "
                 "CROSS JOIN signature s ON s.id = o.signature "
                 "WHERE o.build = ?1 AND o.role = 0 AND s.kind != ?2 ORDER BY o.signature",
                 FL_INT(build), FL_INT(FL_FINDING_LAUNCHER));
    GHashTable *shown = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);

    while (fl_query_next(q)) {
        gpointer test = GSIZE_TO_POINTER(fl_query_int(q, 0));
        guint32 signature = (guint32)fl_query_int(q, 1);
        GArray *signatures = g_hash_table_lookup(shown, test);

        if (signatures == NULL) {
            signatures = g_array_new(FALSE, FALSE, sizeof(guint32));
            g_hash_table_insert(shown, test, signatures);
        }
        g_array_append_val(signatures, signature);
    }
    return shown;
}

gboolean
fl_store_has_compiled(FlStore *store, gint64 build)
{
    return fl_select_int(
               store,
               "SELECT EXISTS (SELECT 1 FROM live_step WHERE build = ?1 AND kind = ?2) "
               "AND NOT EXISTS (SELECT 1 FROM live_step p JOIN failure f ON f.part = p.id "
               "  WHERE p.build = ?1)",
               FL_INT(build), FL_INT(FL_PART_BUILD)) != 0;
}

GArray *
fl_store_list_step_outcomes(FlStore *store, gint64 configuration, gint64 build, gint64 signature)
{
    /* A part without a subproject covers them all. Having built shows that configuring worked. */
    return fl_select_ints(
        store,
        "WITH step AS (SELECT p.kind, coalesce(f.subproject, p.subproject) AS package, "
        "  (SELECT count(*) FROM live_step WHERE build = ?2 AND kind = p.kind "
        "   AND subproject IS p.subproject) AS parts "
        "  FROM occurrence o JOIN failure f ON f.id = o.failure JOIN part p ON p.id = f.part "
        "  WHERE o.build = ?2 AND o.signature = ?3 AND o.test = 0 "
        "  ORDER BY p.start, p.hash, f.ordinal LIMIT 1) "
        "SELECT (SELECT CASE "
        "    WHEN sum(p.kind = step.kind "
        "      AND EXISTS (SELECT 1 FROM failure WHERE part = p.id)) THEN ?5 "
        "    WHEN sum(p.kind = step.kind) >= iif(EXISTS (SELECT 1 FROM timeline "
        "      WHERE configuration = ?1 AND position > t.position), 1, step.parts) THEN ?4 "
        "    WHEN step.kind = ?7 AND sum(p.kind != ?7) THEN ?4 ELSE ?6 END "
        "  FROM live_step p WHERE p.build = t.build "
        "  AND (step.package IS NULL OR coalesce(p.subproject, step.package) = step.package)) "
        "FROM step CROSS JOIN timeline t WHERE t.configuration = ?1 ORDER BY t.position",
        FL_INT(configuration), FL_INT(build), FL_INT(signature), FL_INT(FL_OUTCOME_PASS),
        FL_INT(FL_OUTCOME_OTHER), FL_INT(FL_OUTCOME_UNTESTED), FL_INT(FL_PART_CONFIGURE));
}

gint64
fl_store_count_test_parts(FlStore *store, gint64 build)
{
    return fl_select_int(store, "SELECT count(*) FROM live_part WHERE build = ?1 AND kind = ?2",
                         FL_INT(build), FL_INT(FL_PART_TEST));
}

FlOutcome
fl_store_judge_absence(FlStore *store, gint64 build, gint64 test)
{
    /* A memory check lists only the tests with defects. */
    // clang-format off
    g_autoptr(FlQuery) q = fl_query(store,
        "SELECT memcheck, EXISTS (SELECT 1 FROM live_part WHERE build = b.id "
        "  AND kind = iif(memcheck, ?3, ?4) AND coalesce(subproject, t.package) = t.package), "
        "EXISTS (SELECT 1 FROM live_part WHERE build = b.id AND subproject = t.package) "
        "FROM build b, "
        "(SELECT package, name GLOB '* (memcheck)' AS memcheck FROM test WHERE id = ?2) t "
        "WHERE b.id = ?1 AND b.build_errors = 0 AND NOT b.outage "
        "AND NOT EXISTS (SELECT 1 FROM part p JOIN failure f ON f.part = p.id "
        "  WHERE p.build = b.id AND p.kind IN (1, 2) AND NOT p.replaced) "
        "AND (memcheck OR b.passed + b.failed > 0)",
        FL_INT(build), FL_INT(test), FL_INT(FL_PART_MEMCHECK), FL_INT(FL_PART_TEST));
    // clang-format on

    if (!fl_query_next(q))
        return FL_OUTCOME_UNTESTED;

    gboolean memcheck = fl_query_int(q, 0) != 0;

    if (fl_query_int(q, 1))
        return memcheck ? FL_OUTCOME_PASS : FL_OUTCOME_ABSENT;
    return memcheck || fl_query_int(q, 2) ? FL_OUTCOME_UNTESTED : FL_OUTCOME_LEFT_OUT;
}

gint64
fl_store_get_news_start(FlStore *store, gint64 build, gint64 after)
{
    return fl_select_int(
        store,
        "SELECT start FROM build b WHERE id = ?1 AND news AND (start > ?2 OR (start > ?3 "
        "AND NOT EXISTS (SELECT 1 FROM build WHERE configuration = b.configuration "
        "  AND start > b.start)))",
        FL_INT(build), FL_INT(after), FL_INT(after - 14 * DAY_SECONDS));
}

void
fl_store_forget_news(FlStore *store, gint64 build)
{
    fl_exec(store,
            "UPDATE build AS b SET news = 0 WHERE id = ?1 AND news AND NOT EXISTS ("
            "  SELECT 1 FROM task WHERE kind = ?2 AND project = b.project AND build = b.id)",
            FL_INT(build), FL_INT(FL_TASK_BUILD));
}

/* After a weekend without builds, the others get a day to follow the first that reports. */
static gint64
get_due_time(FlStore *store, gint64 project, gint64 newest)
{
    gint64 before = fl_select_int(store,
                                  "SELECT start FROM build WHERE project = ?1 AND " ON_BRANCH
                                  " AND start <= ?2 ORDER BY start DESC",
                                  FL_INT(project), FL_INT(newest - DAY_SECONDS));
    gint64 age = newest - before;

    return age > 2 * DAY_SECONDS && age <= 6 * DAY_SECONDS ? before : newest;
}

json_t *
fl_store_check_configurations(FlStore *store, gint64 project, gint64 newest)
{
    /* Missing: half an interval late, and silent for 36 hours. Stale: three intervals and four
     * days, which outlasts a long weekend; without a rhythm, a week. */
    json_t *changed = fl_select_array(
        store,
        "SELECT id, site, name, last_start, now_missing, now_stale, "
        "now_missing > missing AS [went_missing:bool] FROM ("
        "  SELECT c.*, b.start AS last_start, "
        "  coalesce(?2 - b.start > max(129600, c.interval * 3 / 2), 0) AS now_missing, "
        "  coalesce(?2 - b.start > coalesce(max(345600, c.interval * 3), 604800), 0) AS now_stale "
        "  FROM configuration c LEFT JOIN build b ON b.id = c.last_build WHERE c.project = ?1) "
        "WHERE (missing, stale) != (now_missing, now_stale) ORDER BY site, name",
        FL_INT(project), FL_INT(get_due_time(store, project, newest)));

    fl_exec(store,
            "UPDATE configuration SET missing = json_extract(value, '$.now_missing'), "
            "stale = json_extract(value, '$.now_stale') FROM json_each(?1) "
            "WHERE configuration.id = json_extract(value, '$.id')",
            FL_JSON(changed));
    return changed;
}
