#include "web/routes/owners.h"

#include "classifiers/owners/files.h"
#include "classifiers/owners/ownership.h"
#include "classifiers/owners/teams.h"
#include "schema/conclusions/findings.h"
#include "schema/read/call.h"
#include "schema/read/owners.h"

/* Every row of a list asks, and a CODEOWNERS may have thousands of lines. */
typedef struct {
    char *version;
    FlOwnership *ownership;
} Cache;

static void
cache_free(gpointer data)
{
    g_free(((Cache *)data)->version);
    fl_ownership_free(((Cache *)data)->ownership);
    g_free(data);
}

/* It lasts until this thread's next call. */
static FlOwnership *
get_ownership(FlStore *store)
{
    static GPrivate key = G_PRIVATE_INIT(cache_free);
    g_autofree char *version = fl_read_ownership_version(store);
    Cache *cache = g_private_get(&key);

    if (cache != NULL && cache->version != NULL && g_strcmp0(cache->version, version) == 0)
        return cache->ownership;

    g_autoptr(json_t) teams = fl_read_teams(store);
    g_autoptr(json_t) repos = fl_read_codeowners(store);
    g_autofree char *still = fl_read_ownership_version(store);

    cache = g_new(Cache, 1);
    cache->version = g_strcmp0(still, version) == 0 ? g_steal_pointer(&version) : NULL;
    cache->ownership = fl_ownership_new(teams, repos);
    g_private_replace(&key, cache);
    return cache->ownership;
}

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

    FlOwnership *ownership = get_ownership(store);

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
    g_autoptr(GHashTable) names = fl_ownership_dup_names(get_ownership(store));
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
