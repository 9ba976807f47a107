/* Each project's issue tracker, as every process must know it, and how talking to it went. */
#pragma once
#include "schema/db/store.h"
#include "schema/records/json.h"
#include "schema/records/links.h"

/* TRACKER is {type, url}, or NULL for none. A change to the links of commits queues their work. */
void fl_store_set_tracker(FlStore *store, gint64 project, const json_t *tracker);

/* The page of its repository; NULL if the project has no tracker. */
char *fl_store_dup_tracker_url(FlStore *store, gint64 project);

/* What serves WEB, which may be NULL: the project's tracker if that is on the same host. */
FlForge fl_store_get_forge(FlStore *store, gint64 project, const char *web);

/* Times of day; 0 for none. */
typedef struct {
    gint64 last_attempt;
    gint64 failing_since; /* no call has got through since */
    gint64 resume;        /* it asked to be left alone until then */
} FlTrackerHealth;

FlTrackerHealth fl_store_get_tracker_health(FlStore *store, gint64 project);
void fl_store_set_tracker_health(FlStore *store, gint64 project, const FlTrackerHealth *health);

/* Keeps the newest trouble for people to see, also once it is over. */
void fl_store_note_tracker_trouble(FlStore *store, gint64 project, const char *trouble,
                                   gint64 time);
