#include "web/routes/owners.h"

#include "classifiers/owners/files.h"
#include "classifiers/owners/teams.h"
#include "schema/conclusions/findings.h"
#include "schema/read/call.h"
#include "schema/read/owners.h"
#include "web/routes/ownerships.h"

/* {repo, path}, or NULL. With no list of the project's files, a path is taken as it was logged. */
static json_t *
find_file(FlStore *store, const char *cause)
{
    g_autoptr(json_t) basis = fl_read_owner_basis(store, cause);
    g_autoptr(GPtrArray) findings = fl_store_list_finding(
        store, fl_json_get_integer(basis, "failure"), (guint)fl_json_get_integer(basis, "ordinal"));
    g_auto(GStrv) logged = findings->len > 0 ? fl_finding_dup_files(findings->pdata[0]) : NULL;

    for (char **path = logged; path != NULL && *path != NULL; path++) {
        if (!fl_json_get_boolean(basis, "has_repos"))
            return json_pack("{s:s}", "path", *path);

        g_autofree char *name = g_path_get_basename(*path);
        g_autoptr(json_t) namesakes = fl_read_files_named(store, name);
        json_t *file = fl_files_find(namesakes, *path);

        if (file != NULL)
            return json_incref(file);
    }
    return NULL;
}

static FlOwner *
judge(FlStore *store, FlOwnership *ownership, const FlTriage *triage)
{
    const char *cause = triage->cause->id;
    const FlCauseVerdict *culprit = triage->culprit;
    const json_t *teams = fl_ownership_get_teams(ownership);
    gboolean by_test = fl_teams_have(teams, "packages") || fl_teams_have(teams, "tests");
    g_autoptr(json_t) file = find_file(store, cause);
    g_autoptr(json_t) subprojects = by_test ? fl_read_error_subprojects(store, cause) : NULL;
    g_autoptr(json_t) tests = by_test ? fl_read_tests_with_packages(store, cause) : NULL;
    g_autoptr(json_t) configurations =
        fl_teams_have(teams, "configurations") ? fl_read_cause_configurations(store, cause) : NULL;
    g_auto(GStrv) changed =
        culprit != NULL ? fl_read_changed_files(store, culprit->repo, culprit->commit) : NULL;
    FlOwnerClues clues = {
        .launcher = triage->cause->status.kind == FL_FINDING_LAUNCHER,
        .environment = g_strcmp0(triage->cause->category, "environment") == 0,
        .repo = fl_json_get_string(file, "repo"),
        .file = fl_json_get_string(file, "path"),
        .subprojects = subprojects,
        .tests = tests,
        .configurations = configurations,
        .culprit = culprit != NULL ? culprit->commit : NULL,
        .culprit_repo = culprit != NULL ? culprit->repo : NULL,
        .culprit_files = changed,
    };

    return fl_ownership_judge(ownership, &clues);
}

FlOwner *
fl_dup_owner(FlStore *store, const FlTriage *triage)
{
    g_autofree char *author = triage->cause->verdicts->len > 0
                                  ? fl_read_assigner(store, triage->cause->id, triage->owner ?: "")
                                  : NULL;

    if (triage->owner != NULL)
        return fl_owner_new(triage->owner, FL_OWNER_VERDICT,
                            g_strdup_printf("It was assigned by %s.", author ?: "a person"));
    if (author != NULL)
        return fl_owner_new(NULL, FL_OWNER_VERDICT,
                            g_strdup_printf("It was left without an owner by %s.", author));

    g_autoptr(FlOwnership) ownership = fl_dup_ownership(store);

    return fl_ownership_is_empty(ownership) ? fl_owner_new(NULL, FL_OWNER_NONE, NULL)
                                            : judge(store, ownership, triage);
}

void
fl_add_owner(FlStore *store, const FlTriage *triage, json_t *object)
{
    g_autoptr(FlOwner) owner = fl_dup_owner(store, triage);

    fl_json_set(object, "owner", json_string(owner->name));
    fl_json_set(object, "owners", fl_json_from_strv((const char *const *)owner->names));
    fl_json_set(object, "owner_source", json_string(fl_owner_source_to_string(owner->source)));
    fl_json_set(object, "owner_reason", json_string(owner->reason));
}

gboolean
fl_is_owned_by(FlStore *store, const FlTriage *triage, const char *typed)
{
    g_autoptr(FlOwner) owner = fl_dup_owner(store, triage);

    return owner->name != NULL ? fl_owner_is_called(owner, typed) : g_str_equal(typed, "-");
}

json_t *
fl_list_owners(FlStore *store, const GPtrArray *triages)
{
    g_autoptr(FlOwnership) ownership = fl_dup_ownership(store);
    g_autoptr(GHashTable) names = fl_ownership_dup_names(ownership);
    json_t *list = json_array();

    for (guint i = 0; i < triages->len; i++) {
        const FlTriage *triage = triages->pdata[i];

        if (triage->owner != NULL)
            g_hash_table_add(names, g_strdup(triage->owner));
    }

    g_autoptr(GList) sorted = g_list_sort(g_hash_table_get_keys(names), (GCompareFunc)g_strcmp0);

    for (const GList *name = sorted; name != NULL; name = name->next)
        json_array_append_new(list, json_string(name->data));
    return list;
}
