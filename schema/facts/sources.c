#include "schema/facts/sources.h"

#include "schema/db/query.h"

gint64
fl_store_get_source_success(FlStore *store, gint64 project, const char *name)
{
    return fl_select_int(store, "SELECT last_success FROM source WHERE project = ?1 AND name = ?2",
                         FL_INT(project), FL_TEXT(name));
}

gboolean
fl_store_is_source_read_through(FlStore *store, gint64 project, const char *name)
{
    return fl_select_int(store, "SELECT read_through FROM source WHERE project = ?1 AND name = ?2",
                         FL_INT(project), FL_TEXT(name)) != 0;
}

void
fl_store_record_round(FlStore *store, gint64 project, const char *name, const FlRoundRecord *round)
{
    fl_exec(
        store,
        "INSERT INTO source (project, name, last_attempt, read_through) VALUES (?1, ?2, ?3, ?4) "
        "ON CONFLICT DO UPDATE SET last_attempt = ?3, read_through = read_through OR ?4",
        FL_INT(project), FL_TEXT(name), FL_INT(round->start), FL_INT(round->read_through));
    if (round->typed)
        fl_exec(store,
                "UPDATE source SET config = '', by_daemon = 0, interval = 0 "
                "WHERE project = ?1 AND name = ?2 AND (config IS NULL OR retired NOT NULL)",
                FL_INT(project), FL_TEXT(name));
    fl_exec(
        store,
        "UPDATE source SET retired = NULL, failing = ?3 NOT NULL, "
        "last_success = iif(?3 IS NULL, last_attempt, last_success), "
        "last_error = coalesce(?3, last_error), "
        "error_time = iif(?3 IS NULL, error_time, last_attempt) WHERE project = ?1 AND name = ?2",
        FL_INT(project), FL_TEXT(name), FL_TEXT(round->problem));
}

void
fl_store_retire_mistyped_sources(FlStore *store, gint64 project, gint64 time)
{
    fl_exec(store,
            "UPDATE source SET retired = ?2 "
            "WHERE project = ?1 AND config = '' AND failing AND retired IS NULL",
            FL_INT(project), FL_INT(time));
}

gboolean
fl_store_is_pull_current(FlStore *store, gint64 project, const char *server, gint64 cdash_id,
                         const char *fingerprint)
{
    return fl_select_int(
               store,
               "SELECT 1 FROM pulled_build "
               "WHERE project = ?1 AND server = ?2 AND cdash_id = ?3 AND fingerprint = ?4",
               FL_INT(project), FL_TEXT(server), FL_INT(cdash_id), FL_TEXT(fingerprint)) != 0;
}

void
fl_store_record_pull(FlStore *store, gint64 project, const char *server, gint64 cdash_id,
                     const char *fingerprint)
{
    fl_exec(store, "INSERT OR REPLACE INTO pulled_build VALUES (?1, ?2, ?3, ?4)", FL_INT(project),
            FL_TEXT(server), FL_INT(cdash_id), FL_TEXT(fingerprint));
}
