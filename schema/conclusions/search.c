#include "schema/conclusions/search.h"

#include "schema/db/pack.h"

/* Of 4 KB each: some 20 ms of work. */
#define COMPACTED_PAGES 100
/* Likewise. */
#define CHECKED_WORDS 1000

void
fl_store_queue_log(FlStore *store, gint64 log)
{
    fl_exec(store,
            "INSERT OR IGNORE INTO unindexed_log SELECT ?1 "
            "WHERE NOT EXISTS (SELECT 1 FROM failure WHERE log = ?1)",
            FL_INT(log));
}

/* The index keeps no text, so taking a log out needs the very terms that put it in. */
void
fl_store_requeue_log(FlStore *store, gint64 log, GBytes *text)
{
    if (fl_exec(store, "INSERT OR IGNORE INTO unindexed_log VALUES (?1)", FL_INT(log)) == 0)
        return;

    g_autoptr(FlTerms) terms = fl_terms_new(text, NULL);

    fl_exec(store, "INSERT INTO log_search (log_search, rowid, terms) VALUES ('delete', ?1, ?2)",
            FL_INT(log), FL_TEXT(terms->text->str));
    fl_exec(store, "DELETE FROM number_filter WHERE log = ?1", FL_INT(log));
    /* A term's entry and the note of its removal take about as much as its text. */
    fl_exec(store, "UPDATE index_waste SET bytes = bytes + ?1", FL_INT(terms->text->len));
}

void
fl_store_trim_log_queue(FlStore *store)
{
    fl_exec(store, "DELETE FROM unindexed_log AS u "
                   "WHERE NOT EXISTS (SELECT 1 FROM failure WHERE log = u.log)");
}

GArray *
fl_store_list_unindexed_logs(FlStore *store, guint limit)
{
    return fl_select_ints(store,
                          "SELECT log FROM unindexed_log u WHERE EXISTS (SELECT 1 FROM failure f "
                          "CROSS JOIN part p ON p.id = f.part WHERE f.log = u.log "
                          "AND p.build NOT NULL) ORDER BY log LIMIT ?1",
                          FL_INT(limit));
}

void
fl_store_index_log(FlStore *store, gint64 log, gsize size, const FlTerms *terms)
{
    if (fl_exec(store,
                "DELETE FROM unindexed_log WHERE log = ?1 "
                "AND ?2 = (SELECT size FROM log WHERE id = ?1)",
                FL_INT(log), FL_INT(size)) == 0)
        return;
    fl_exec(store, "INSERT INTO log_search (rowid, terms) VALUES (?1, ?2)", FL_INT(log),
            FL_TEXT(terms->text->str));
    if (terms->filter != NULL)
        fl_exec(store, "INSERT INTO number_filter VALUES (?1, ?2)", FL_INT(log),
                FL_BYTES(terms->filter));
}

void
fl_store_add_words(FlStore *store, GHashTable *vocabulary)
{
    g_autoptr(GList) words = g_hash_table_get_values(vocabulary);

    for (const GList *word = words; word != NULL; word = word->next)
        fl_exec(store, "INSERT OR IGNORE INTO log_word VALUES (?1)", FL_TEXT(word->data));
}

char *
fl_store_forget_words(FlStore *store, const char *after)
{
    g_auto(GStrv) words =
        fl_select_strv(store, "SELECT word FROM log_word WHERE word > ?1 ORDER BY word LIMIT ?2",
                       FL_TEXT(after), FL_INT(CHECKED_WORDS));

    for (GStrv word = words; *word != NULL; word++) {
        g_autofree char *term = fl_terms_dup_word(*word);

        if (!fl_select_int(store, "SELECT 1 FROM log_search(?1)", FL_TEXT(term)))
            fl_exec(store, "DELETE FROM log_word WHERE word = ?1", FL_TEXT(*word));
    }
    return g_strv_length(words) == CHECKED_WORDS ? g_strdup(words[CHECKED_WORDS - 1]) : NULL;
}

gint64
fl_store_get_index_size(FlStore *store)
{
    return fl_select_int(store, "SELECT sum(length(block)) FROM log_search_data");
}

gint64
fl_store_get_index_waste(FlStore *store)
{
    return fl_select_int(store, "SELECT bytes FROM index_waste");
}

/* See https://sqlite.org/fts5.html#the_merge_command. */
gboolean
fl_store_compact_index(FlStore *store, gboolean first)
{
    gint64 changes = fl_select_int(store, "SELECT total_changes()");

    fl_exec(store, "INSERT INTO log_search (log_search, rank) VALUES ('merge', ?1)",
            FL_INT(first ? -COMPACTED_PAGES : COMPACTED_PAGES));
    if (fl_select_int(store, "SELECT total_changes()") - changes >= 2)
        return TRUE;
    fl_exec(store, "UPDATE index_waste SET bytes = 0");
    return FALSE;
}
