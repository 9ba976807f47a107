#include "schema/tasks.h"

#include "schema/query.h"

void
fl_store_add_task(FlStore *store, FlTaskKind kind, gint64 project, gint64 build)
{
    fl_exec(store, "INSERT OR REPLACE INTO task (kind, project, build) VALUES (?1, ?2, ?3)",
            FL_INT(kind), FL_INT(project), FL_INT(build));
}

void
fl_store_add_task_for_builds(FlStore *store, FlTaskKind kind, gint64 project)
{
    fl_exec(
        store,
        "INSERT OR REPLACE INTO task (kind, project, build) SELECT ?1, project, id FROM build b "
        "WHERE project = ?2 AND EXISTS (SELECT 1 FROM part WHERE build = b.id)",
        FL_INT(kind), FL_INT(project));
}

void
fl_store_add_task_everywhere(FlStore *store, FlTaskKind kind)
{
    fl_exec(store,
            "INSERT OR REPLACE INTO task (kind, project, build) SELECT ?1, id, 0 FROM project",
            FL_INT(kind));
}

gint64
fl_store_count_tasks(FlStore *store)
{
    return fl_select_int(store, "SELECT count(*) FROM task");
}

GArray *
fl_store_list_waiting_projects(FlStore *store)
{
    return fl_select_ints(store, "SELECT DISTINCT project FROM task");
}

GArray *
fl_store_list_tasks(FlStore *store, FlTaskKind kind, gint64 project)
{
    g_autoptr(FlQuery) q =
        fl_query(store, "SELECT id, build FROM task WHERE kind = ?1 AND project = ?2", FL_INT(kind),
                 FL_INT(project));
    GArray *tasks = g_array_new(FALSE, FALSE, sizeof(FlTask));

    while (fl_query_next(q)) {
        FlTask task = {fl_query_int(q, 0), fl_query_int(q, 1)};

        g_array_append_val(tasks, task);
    }
    return tasks;
}

void
fl_store_end_task(FlStore *store, const FlTask *task)
{
    fl_exec(store, "DELETE FROM task WHERE id = ?1", FL_INT(task->id));
}

void
fl_store_end_tasks(FlStore *store, GArray *tasks)
{
    for (guint i = 0; i < tasks->len; i++)
        fl_store_end_task(store, &g_array_index(tasks, FlTask, i));
}
