#include "schema/conclusions/editions.h"

#include "schema/conclusions/tasks.h"
#include "schema/db/query.h"
#include "schema/db/store-private.h"

/* So many are dropped in one transaction, which then takes some 20 ms. */
#define ROWS_PER_DROP 5000

#define LIVE_OF(project) "(SELECT id FROM edition WHERE (project, role) = (" project ", 'live'))"

void
fl_recipe_free(FlRecipe *self)
{
    g_free(self->rules);
    g_ptr_array_unref(self->rule_files);
    json_decref(self->name_rules);
    json_decref(self->revision_patterns);
    json_decref(self->branch_patterns);
    g_free(self);
}

void
fl_store_add_first_edition(FlStore *store, gint64 project)
{
    fl_exec(store, "INSERT INTO edition (project, role) VALUES (?1, 'live')", FL_INT(project));
}

static gint64
use_edition(FlStore *store, gint64 project, const char *role)
{
    return store->edition =
               fl_select_int(store, "SELECT id FROM edition WHERE (project, role) = (?1, ?2)",
                             FL_INT(project), FL_TEXT(role));
}

gint64
fl_store_use_live_edition(FlStore *store, gint64 project)
{
    return use_edition(store, project, "live");
}

gint64
fl_store_use_next_edition(FlStore *store, gint64 project)
{
    return use_edition(store, project, "next");
}

FlRecipe *
fl_store_dup_recipe(FlStore *store)
{
    g_autoptr(FlQuery) q =
        fl_query(store, "SELECT rules, rule_files, name_rules, revision_patterns, branch_patterns "
                        "FROM edition "
                        "WHERE id = edition() AND rules NOT NULL");

    if (!fl_query_next(q))
        return NULL;

    g_autoptr(json_t) files = fl_query_dup_json(q, 1);
    FlRecipe recipe = {fl_query_dup_text(q, 0),
                       g_ptr_array_new_with_free_func((GDestroyNotify)fl_note_free),
                       fl_query_is_null(q, 2) ? NULL : fl_query_dup_json(q, 2),
                       fl_query_is_null(q, 3) ? NULL : fl_query_dup_json(q, 3),
                       fl_query_is_null(q, 4) ? NULL : fl_query_dup_json(q, 4)};

    for (gsize i = 0; i < json_array_size(files); i++) {
        const json_t *file = json_array_get(files, i);

        g_ptr_array_add(recipe.rule_files, fl_note_new(json_string_value(json_array_get(file, 0)),
                                                       json_string_value(json_array_get(file, 1))));
    }
    return g_memdup2(&recipe, sizeof recipe);
}

void
fl_store_set_recipe(FlStore *store, const FlRecipe *recipe)
{
    g_autoptr(json_t) files = json_array();

    for (guint i = 0; i < recipe->rule_files->len; i++) {
        const FlNote *file = recipe->rule_files->pdata[i];

        json_array_append_new(files, json_pack("[ss]", file->name, file->text));
    }
    fl_exec(store,
            "UPDATE edition SET rules = ?1, rule_files = ?2, name_rules = ?3, "
            "revision_patterns = ?4, branch_patterns = ?5 WHERE id = edition()",
            FL_TEXT(recipe->rules), FL_JSON(files), FL_JSON(recipe->name_rules),
            FL_JSON(recipe->revision_patterns), FL_JSON(recipe->branch_patterns));
}

gint64
fl_store_count_pass(FlStore *store)
{
    return fl_select_int(store,
                         "UPDATE edition SET pass = pass + 1 WHERE id = edition() RETURNING pass");
}

gint64
fl_store_swap_newest(FlStore *store, gint64 newest)
{
    gint64 before = fl_select_int(store, "SELECT newest FROM edition WHERE id = edition()");

    fl_exec(store, "UPDATE edition SET newest = ?1 WHERE id = edition()", FL_INT(newest));
    return before;
}

/* An edition that has had no pass will take the recipe that then holds. */
void
fl_store_request_rebuild(FlStore *store, gint64 project)
{
    fl_exec(store,
            "INSERT OR REPLACE INTO edition_task (edition, kind, build, news) SELECT id, ?2, 0, 0 "
            "FROM edition WHERE ?1 IN (0, project) AND role = 'live' AND rules NOT NULL",
            FL_INT(project), FL_INT(FL_TASK_REBUILD));
}

#define REQUEST(project)                                                                           \
    "(SELECT id FROM edition_task WHERE (edition, build, kind) = (" LIVE_OF(project) ", 0, ?1))"

GArray *
fl_store_list_outdated_projects(FlStore *store, const char *rules)
{
    return fl_select_ints(store,
                          "SELECT project FROM (SELECT project, max(id), rules FROM edition "
                          "  WHERE role != 'retired' GROUP BY project) e "
                          "WHERE rules != ?2 AND " REQUEST("e.project") " IS NULL",
                          FL_INT(FL_TASK_REBUILD), FL_TEXT(rules));
}

gint64
fl_store_find_rebuild_request(FlStore *store, gint64 project)
{
    return fl_select_int(store, "SELECT " REQUEST("?2"), FL_INT(FL_TASK_REBUILD), FL_INT(project));
}

GArray *
fl_store_list_rebuilding_projects(FlStore *store)
{
    return fl_select_ints(
        store,
        "SELECT project FROM edition e "
        "WHERE role != 'live' OR " REQUEST(
            "e.project") " NOT NULL GROUP BY project "
                         "ORDER BY (SELECT count(*) FROM received_build WHERE project = e.project)",
        FL_INT(FL_TASK_REBUILD));
}

void
fl_store_begin_edition(FlStore *store, gint64 project)
{
    fl_store_end_task(store, &(FlTask){fl_store_find_rebuild_request(store, project)});
    fl_exec(store, "UPDATE edition SET role = 'retired' WHERE (project, role) = (?1, 'next')",
            FL_INT(project));
    fl_exec(store, "INSERT INTO edition (project, role) VALUES (?1, 'next')", FL_INT(project));
    fl_store_use_next_edition(store, project);
    fl_exec(store,
            "INSERT INTO edition_task (edition, kind, build, news) "
            "SELECT edition(), ?2, id, 0 FROM received_build WHERE project = ?1 ORDER BY id",
            FL_INT(project), FL_INT(FL_TASK_BUILD));
    fl_store_add_own_task(store, FL_TASK_REVISIONS, 0, FALSE);
}

/* The next edition may have taken in a build, in silence, that the live one has yet to tell of. It
 * takes that in again, from where the live one stood on which builds are missing. */
static void
inherit_news(FlStore *store, gint64 live)
{
    if (fl_exec(store,
                "INSERT OR REPLACE INTO edition_task (edition, kind, build, news) "
                "SELECT edition(), ?2, build, 1 FROM edition_task WHERE edition = ?1 AND news",
                FL_INT(live), FL_INT(FL_TASK_BUILD)) > 0)
        fl_exec(store,
                "UPDATE edition_configuration AS c SET missing = old.missing "
                "FROM edition_configuration old "
                "WHERE c.edition = edition() AND (old.edition, old.id) = (?1, c.id)",
                FL_INT(live));
}

/* Those given since its last pass lead through their cause's id, until the next pass. */
static void
place_late_verdicts(FlStore *store, gint64 project)
{
    fl_exec(store,
            "INSERT OR IGNORE INTO edition_verdict_cause SELECT edition(), v.id, "
            "coalesce((SELECT cause FROM redirect WHERE id = given_to), given_to), 0 "
            "FROM verdict v "
            "WHERE project = ?1 AND given_to NOT NULL",
            FL_INT(project));
}

void
fl_store_switch_editions(FlStore *store, gint64 project)
{
    gint64 live = fl_select_int(store, "SELECT " LIVE_OF("?1"), FL_INT(project));

    inherit_news(store, live);
    place_late_verdicts(store, project);
    fl_exec(store, "UPDATE edition SET role = 'retired' WHERE id = ?1", FL_INT(live));
    fl_exec(store, "UPDATE edition SET role = 'live' WHERE id = edition()");
    fl_store_add_own_task(store, FL_TASK_REGROUP, 0, FALSE);
    fl_store_add_own_task(store, FL_TASK_ANNOUNCE, 0, FALSE);
    fl_store_add_own_task(store, FL_TASK_TRIALS, 0, FALSE);
}

gboolean
fl_store_drop_retired(FlStore *store, gint64 project)
{
    gint64 retired = fl_select_int(
        store, "SELECT id FROM edition WHERE (project, role) = (?1, 'retired')", FL_INT(project));
    g_auto(GStrv) statements = fl_select_strv(
        store, "SELECT printf('DELETE FROM %s WHERE (%s) IN "
               "(SELECT %s FROM %s WHERE edition = ?1 LIMIT ?2)', name, key, key, name) "
               "FROM (SELECT name, (SELECT group_concat(name) FROM pragma_table_info(t.name) "
               "  WHERE pk) AS key FROM sqlite_schema t WHERE type = 'table' "
               "  AND name GLOB 'edition_*')");
    gint64 room = ROWS_PER_DROP;

    for (char **statement = statements; retired != 0 && room > 0 && *statement != NULL; statement++)
        room -= fl_exec(store, *statement, FL_INT(retired), FL_INT(room));
    if (room > 0)
        fl_exec(store, "DELETE FROM edition WHERE id = ?1", FL_INT(retired));
    return retired != 0;
}
