#include "schema/conclusions/tasks.h"

#include "schema/db/query.h"

/* For kind ?1, from rows with the columns edition, build and news. */
#define ADD(rows)                                                                                  \
    "INSERT OR REPLACE INTO edition_task (edition, kind, build, news) "                            \
    "SELECT edition, ?1, build, news OR EXISTS (SELECT 1 FROM edition_task "                       \
    "  WHERE (edition, build, kind) = (n.edition, n.build, ?1) AND news) FROM (" rows ") n"

static void
add_task(FlStore *store, FlTaskKind kind, gint64 project, gint64 build, gboolean news)
{
    fl_exec(store,
            ADD("SELECT id AS edition, ?3 AS build, ?4 AND role = 'live' AS news FROM edition "
                "WHERE project = ?2 AND role != 'retired'"),
            FL_INT(kind), FL_INT(project), FL_INT(build), FL_INT(news));
}

void
fl_store_add_task(FlStore *store, FlTaskKind kind, gint64 project, gint64 build)
{
    add_task(store, kind, project, build, FALSE);
}

void
fl_store_add_build_task(FlStore *store, gint64 project, gint64 build, gboolean news)
{
    add_task(store, FL_TASK_BUILD, project, build, news);
}

void
fl_store_add_task_for_builds(FlStore *store, FlTaskKind kind, gint64 project)
{
    fl_exec(
        store,
        ADD("SELECT edition, b.id AS build, 0 AS news FROM edition e CROSS JOIN edition_build b "
            "ON b.edition = e.id WHERE e.project = ?2 AND role != 'retired'"),
        FL_INT(kind), FL_INT(project));
}

void
fl_store_add_own_task(FlStore *store, FlTaskKind kind, gint64 build, gboolean news)
{
    fl_exec(store, ADD("SELECT edition() AS edition, ?2 AS build, ?3 AS news"), FL_INT(kind),
            FL_INT(build), FL_INT(news));
}

gint64
fl_store_count_tasks(FlStore *store, gint64 project)
{
    return fl_select_int(store,
                         "SELECT sum((role = 'next') + "
                         "(SELECT count(*) FROM edition_task WHERE edition = e.id)) "
                         "FROM edition e WHERE ?1 IN (0, project) AND role != 'retired'",
                         FL_INT(project));
}

gint64
fl_store_count_result_tasks(FlStore *store, gint64 project)
{
    return fl_select_int(store,
                         "SELECT sum((role = 'next') + "
                         "(SELECT count(*) FROM edition_task WHERE edition = e.id AND kind != ?2)) "
                         "FROM edition e WHERE project = ?1 AND role != 'retired'",
                         FL_INT(project), FL_INT(FL_TASK_REVISIONS));
}

GArray *
fl_store_list_waiting_projects(FlStore *store)
{
    return fl_select_ints(store,
                          "SELECT project FROM edition e WHERE role = 'live' AND EXISTS ("
                          "  SELECT 1 FROM edition_task WHERE edition = e.id AND kind != ?1)",
                          FL_INT(FL_TASK_REBUILD));
}

GArray *
fl_store_list_tasks(FlStore *store, FlTaskKind kind)
{
    g_autoptr(FlQuery) q = fl_query(
        store, "SELECT id, build, news FROM task WHERE kind = ?1 ORDER BY +id", FL_INT(kind));
    GArray *tasks = g_array_new(FALSE, FALSE, sizeof(FlTask));

    while (fl_query_next(q)) {
        FlTask task = {fl_query_int(q, 0), fl_query_int(q, 1), fl_query_int(q, 2) != 0};

        g_array_append_val(tasks, task);
    }
    return tasks;
}

void
fl_store_end_task(FlStore *store, const FlTask *task)
{
    fl_exec(store, "DELETE FROM edition_task WHERE id = ?1", FL_INT(task->id));
}

void
fl_store_end_tasks(FlStore *store, GArray *tasks)
{
    for (guint i = 0; i < tasks->len; i++)
        fl_store_end_task(store, &g_array_index(tasks, FlTask, i));
}
