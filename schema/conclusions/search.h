/* The search index, which all editions share. Each log of a failure is in it, or waits for it. */
#pragma once
#include "schema/db/store.h"
#include "schema/records/terms.h"

/* Call this before storing a failure that has LOG. */
void fl_store_queue_log(FlStore *store, gint64 log);
/* Call this when the log's text, which was TEXT, is replaced. */
void fl_store_requeue_log(FlStore *store, gint64 log, GBytes *text);
/* Forgets the waiting logs that no failure has any more. */
void fl_store_trim_log_queue(FlStore *store);

/* Of gint64: the first LIMIT of the waiting logs that a published part has. */
GArray *fl_store_list_unindexed_logs(FlStore *store, guint limit);

/* TERMS were made from the log when it had SIZE bytes. Does nothing if it has changed since, or no
 * longer waits. */
void fl_store_index_log(FlStore *store, gint64 log, gsize size, const FlTerms *terms);

/* Call this in the transaction that indexes the logs whose terms filled VOCABULARY. */
void fl_store_add_words(FlStore *store, GHashTable *vocabulary);
/* Of some words that sort after AFTER, forgets those that no log has any more. Returns where to go
 * on, or NULL at the end. */
char *fl_store_forget_words(FlStore *store, const char *after);

/* The index only grows when a log is taken out, until all of it is written anew. These give its
 * size in bytes, and about how many of them are such waste. */
gint64 fl_store_get_index_size(FlStore *store);
gint64 fl_store_get_index_waste(FlStore *store);

/* Writes a little of the index anew, from the start if FIRST is set. FALSE once it is all done. */
gboolean fl_store_compact_index(FlStore *store, gboolean first);
