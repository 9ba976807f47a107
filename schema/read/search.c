#include "schema/read/search.h"

#include "schema/read/sql.h"

struct FlLogQuery {
    char *terms;
    char *words; /* whose numbers a log's filter must admit */
};

static GStrv
list_spellings(const char *glob, guint limit, gpointer store)
{
    return fl_select_strv(store, "SELECT word FROM log_word WHERE word GLOB ?1 LIMIT ?2",
                          FL_TEXT(glob), FL_INT(limit));
}

FlLogQuery *
fl_read_log_query(FlStore *store, const FlPhrase *phrase)
{
    FlLogQuery self = {fl_terms_dup_query(phrase, list_spellings, store)};

    if (self.terms == NULL)
        return NULL;
    self.words = g_strdup(phrase->scattered ? " " : phrase->words->text->str);
    return g_memdup2(&self, sizeof self);
}

void
fl_log_query_free(FlLogQuery *self)
{
    g_free(self->terms);
    g_free(self->words);
    g_free(self);
}

/* One log may be that of a great many failures. They were stored in or against the order of time,
 * so the newest is looked for at both ends. */
#define END_OF_LOG(order)                                                                          \
    "SELECT * FROM (SELECT f.id, b.start FROM failure f INDEXED BY failure_by_log " FAILURE_JOINS  \
    "WHERE f.log = l.log AND " HAS_FAILED("f.status") " ORDER BY f.id " order " LIMIT 8) "
#define BOTH_ENDS END_OF_LOG("ASC") "UNION ALL " END_OF_LOG("DESC")
/* SOURCE has a log's id for its rowid. */
#define LOGS_OF(source, condition)                                                                 \
    "SELECT l.rowid AS log FROM " source " l WHERE " condition                                     \
    " AND l.rowid >= ?2 AND l.rowid < ?3 "                                                         \
    "AND EXISTS (SELECT 1 FROM failure f INDEXED BY failure_by_log " FAILURE_JOINS                 \
    "WHERE f.log = l.rowid AND " HAS_FAILED("f.status") ") "
#define WITH_FAILURES(logs)                                                                        \
    "WITH hit AS MATERIALIZED (SELECT l.log, "                                                     \
    "(SELECT id FROM (" BOTH_ENDS ") ORDER BY start DESC, id LIMIT 1) AS failure "                 \
    "FROM (" logs "ORDER BY 1 DESC LIMIT ?4) l) "                                                  \
    "SELECT hit.log, failure, b.start FROM hit CROSS JOIN failure f ON f.id = "                    \
    "failure " FAILURE_JOINS "ORDER BY b.start DESC, f.id"
#define INDEXED_LOGS                                                                               \
    LOGS_OF("log_search", "l.log_search MATCH ?1 AND NOT EXISTS (SELECT 1 FROM number_filter "     \
                          "WHERE log = l.rowid AND NOT admits(filter, ?5))")
#define WAITING_LOGS LOGS_OF("unindexed_log", "TRUE")

json_t *
fl_read_logs(FlStore *store, const FlLogQuery *query, gint64 from, gint64 before, gint64 limit)
{
    static const char candidates[] = WITH_FAILURES(INDEXED_LOGS "UNION ALL " WAITING_LOGS);
    static const char all[] = WITH_FAILURES(LOGS_OF("log", "coalesce(?1, ?5) IS NULL"));
    FlLogQuery asked = query != NULL ? *query : (FlLogQuery){0};

    return fl_select_array(store, query != NULL ? candidates : all, FL_TEXT(asked.terms),
                           FL_INT(from), FL_INT(before), FL_INT(limit), FL_TEXT(asked.words));
}

json_t *
fl_read_frames(FlStore *store, gint64 failure)
{
    return fl_select_array(store,
                           "SELECT json_extract(value, '$.function') AS function, "
                           "json_extract(value, '$.log_line') AS log_line "
                           "FROM finding, json_each(frames) WHERE failure = ?1",
                           FL_INT(failure));
}

#define CAUSE_OF(condition)                                                                        \
    "(SELECT s.cause FROM occurrence o CROSS JOIN signature s ON s.id = o.signature "              \
    "WHERE (o.build, o.failure) = (b.id, f.id) AND NOT o.lane " condition                          \
    " ORDER BY o.ordinal LIMIT 1)"

/* clang-format off */
static const char uses_sql[] =
    "WITH shown AS MATERIALIZED (SELECT f.id, b.start, b.voided, b.pull_request, b.aside, coalesce("
    CAUSE_OF("AND EXISTS (SELECT 1 FROM finding WHERE (failure, ordinal, line) = "
             "(f.id, o.ordinal, ?2))") ", " CAUSE_OF("") ") AS cause "
    "  FROM failure f INDEXED BY failure_by_log " FAILURE_JOINS
    "  WHERE f.log = ?1 AND NOT p.replaced AND " HAS_FAILED("f.status") ") "
    "SELECT cause, (SELECT id FROM shown WHERE cause IS u.cause ORDER BY start DESC, id LIMIT 1) "
    "AS failure, count(*) AS failure_count, sum(voided) AS voided_count, "
    "sum(pull_request NOT NULL) AS request_count, sum(aside) AS aside_count, "
    "min(start) AS first_seen, max(start) AS last_seen "
    "FROM shown u GROUP BY cause ORDER BY last_seen DESC, failure";
/* clang-format on */

json_t *
fl_read_log_uses(FlStore *store, gint64 log, guint line)
{
    return fl_select_array(store, uses_sql, FL_INT(log), FL_INT(line));
}

json_t *
fl_read_cause_heading(FlStore *store, const char *cause)
{
    return fl_select_object(store,
                            "SELECT " TITLE
                            " AS title, state, perhaps_flaky AS 'perhaps_flaky:bool' "
                            "FROM cause c WHERE id = ?1",
                            FL_TEXT(cause));
}

json_t *
fl_read_lost_text(FlStore *store)
{
    return fl_select_object(
        store,
        "SELECT EXISTS (SELECT 1 FROM log_search l CROSS JOIN failure f INDEXED BY failure_by_log "
        "ON f.log = l.rowid " FAILURE_JOINS "WHERE l.log_search MATCH ?1) AS 'cut_logs:bool', "
        "(SELECT max(b.start) FROM pruned_build x CROSS JOIN build b ON b.id = x.build) "
        "AS pruned_until",
        FL_TEXT(FL_TERM_CUT));
}
