/* The pipeline's queue. Whoever changes a fact adds a task in the same transaction. */
#pragma once
#include "schema/store.h"

/* Stored in the database, and done in this order. */
typedef enum {
    FL_TASK_RECLASSIFY = 0, /* rules changed: read the project's logs again */
    FL_TASK_REVISIONS = 1,  /* the repositories may have grown: try awaited revisions again */
    FL_TASK_BUILD = 2,      /* a build has a new part, or was voided or restored */
    FL_TASK_TIMELINE = 3,   /* that build's conclusions are new, and its tracks do not know yet */
    FL_TASK_REGROUP = 4,    /* causes were merged or parted */
    FL_TASK_CAUSES = 5,     /* signatures are dirty */
} FlTaskKind;

typedef struct {
    gint64 id;
    gint64 build; /* 0 unless its kind is about one */
} FlTask;

/* Adding a task that is waiting renews it, so one that is being done is done again. */
void fl_store_add_task(FlStore *store, FlTaskKind kind, gint64 project, gint64 build);
/* For every build of the project that has a part. */
void fl_store_add_task_for_builds(FlStore *store, FlTaskKind kind, gint64 project);
/* For every project. */
void fl_store_add_task_everywhere(FlStore *store, FlTaskKind kind);

/* 0 when everything received is classified. */
gint64 fl_store_count_tasks(FlStore *store);

/* Of gint64: the projects that have tasks. */
GArray *fl_store_list_waiting_projects(FlStore *store);
/* Of FlTask. */
GArray *fl_store_list_tasks(FlStore *store, FlTaskKind kind, gint64 project);
void fl_store_end_task(FlStore *store, const FlTask *task);
void fl_store_end_tasks(FlStore *store, GArray *tasks);
