/* One use of a route of the API. The functions of this folder answer in the JSON that
 * web/openapi.yaml describes, within a transaction of their caller's. */
#pragma once
#include "schema/db/store.h"
#include "schema/records/investigation.h"

#define FL_DAY ((gint64)86400)
#define FL_CURSOR_PARTS 4

/* Everything in it is lent. */
typedef struct {
    FlStore *store;
    gint64 project;    /* the one that the path names, or that its subject is of */
    const char *cause; /* today's id of the cause in the path */
    gint64 id;         /* of the build, failure, verdict, trial or bisection in the path */
    json_t *params;    /* checked against the OpenAPI document, typed, with defaults */
    json_t *body;      /* checked likewise */
    GBytes *text;      /* a body that is not JSON */
    const FlTrialOutput *output; /* that body, if it answers a trial */
    const char *author;
    const char *url;        /* at which the caller reaches the daemon; NULL without one */
    const json_t *readable; /* names of the projects open to the caller, or NULL for all */
    gboolean limited;       /* the caller's scopes hold only for some projects */
    gboolean admin;         /* of every project */
    gboolean triager;       /* of some project */
    const struct FlRules *rules;
    gint64 limit;
    gboolean resumed;               /* there is a cursor */
    gint64 cursor[FL_CURSOR_PARTS]; /* zeros without one */
} FlCall;

/* Returns NULL, with ERROR set, if the call cannot be answered. */
typedef json_t *FlAnswerFunc(const FlCall *call, GError **error);

/* NULL, 0 or FALSE for a parameter that is absent. */
const char *fl_call_get_string(const FlCall *self, const char *name);
gint64 fl_call_get_integer(const FlCall *self, const char *name);
gboolean fl_call_get_boolean(const FlCall *self, const char *name);

/* Part INDEX of the cursor of a list in descending order, which starts above everything. */
gint64 fl_call_get_ceiling(const FlCall *self, guint index);

/* {items, next} from ROWS, which it takes: up to limit + 1 of them. The next cursor is the last
 * item's "cursor", which is removed; for rows without one it is an offset. */
json_t *fl_call_make_page(const FlCall *self, json_t *rows);
/* {items, next, total} for the part of ALL that the call asks for. */
json_t *fl_call_cut_page(const FlCall *self, const json_t *all);
/* How many rows that looks at. */
gint64 fl_call_get_reach(const FlCall *self);

/* Sets a member to VALUE, which it takes, or to null if that is NULL. */
void fl_json_set(json_t *object, const char *key, json_t *value);
/* An id or a time; null for 0. */
json_t *fl_json_id(gint64 value);
/* Adds to an integer member, which starts at 0. */
void fl_json_add(json_t *object, const char *key, gint64 amount);

gboolean fl_json_holds(const json_t *array, const char *text);
