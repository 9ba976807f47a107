/* The events that were told, and how each cause stood when they last caught up with it. */
#pragma once
#include "schema/db/store.h"
#include "schema/records/cause.h"
#include "schema/records/json.h"

/* Everything in it is lent. */
typedef struct {
    gint64 project;
    const char *kind;
    const char *cause; /* may be NULL */
    FlAudience audience;
    gboolean quiet;
    const json_t *data; /* as web/openapi.yaml describes it */
} FlNewEvent;

/* A cause's event awaits those of the builds being classified that are of its configurations. */
void fl_store_add_event(FlStore *store, const FlNewEvent *event);

#define FL_EVENT_ASSIGNED "cause.assigned"
#define FL_EVENT_DIGEST "digest"

/* Whether any notifier is in use. Assignments and echoes are for notifiers alone. */
gboolean fl_store_has_listeners(FlStore *store);
/* DATA is {owner, assigned_by}. It takes the place of one that has not been routed yet. */
void fl_store_add_assignment(FlStore *store, gint64 project, const char *cause, const json_t *data);

/* The last event before the event BEFORE that called the cause new or back; 0 if that was quiet. */
gint64 fl_store_find_opening(FlStore *store, const char *cause, gint64 before);
/* Repeats that event, for the notifiers whose filters the cause has come to match since. */
void fl_store_add_echo(FlStore *store, const char *cause);
/* Whether a build being classified shows the cause in a group that its last event lacks. */
gboolean fl_store_shows_in_new_group(FlStore *store, const char *cause);

FlCauseStatus fl_store_get_told(FlStore *store, const char *cause, FlAudience audience);
/* With FL_STATE_NONE, forgets the cause. */
void fl_store_set_told(FlStore *store, const char *cause, FlAudience audience,
                       const FlCauseStatus *status);

/* The project's ids whose cause no longer stands as it was told. */
GStrv fl_store_dup_untold_causes(FlStore *store, gint64 project);

/* Whether the cause is weak, and was told of under an id that another of its fingerprints gave. */
gboolean fl_store_was_told_by_another_id(FlStore *store, const char *cause);
