#include "web/routes/ownerships.h"

#include "schema/read/owners.h"

typedef struct {
    char *version;
    FlOwnership *ownership;
} Entry;

static GMutex mutex;
static GHashTable *entries; /* by project */

static void
entry_free(gpointer data)
{
    g_free(((Entry *)data)->version);
    fl_ownership_unref(((Entry *)data)->ownership);
    g_free(data);
}

static FlOwnership *
dup_kept(gint64 project, const char *version)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&mutex);
    const Entry *entry =
        entries != NULL ? g_hash_table_lookup(entries, GSIZE_TO_POINTER(project)) : NULL;

    return entry != NULL && g_strcmp0(entry->version, version) == 0
               ? fl_ownership_ref(entry->ownership)
               : NULL;
}

static void
keep(gint64 project, const char *version, FlOwnership *ownership)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&mutex);
    Entry entry = {g_strdup(version), fl_ownership_ref(ownership)};

    entries = entries ?: g_hash_table_new_full(NULL, NULL, NULL, entry_free);
    g_hash_table_insert(entries, GSIZE_TO_POINTER(project), g_memdup2(&entry, sizeof entry));
}

FlOwnership *
fl_dup_ownership(FlStore *store)
{
    gint64 project = 0;
    g_autofree char *version = fl_read_ownership_version(store, &project);
    FlOwnership *ownership = dup_kept(project, version);

    if (ownership != NULL)
        return ownership;

    g_autoptr(json_t) teams = fl_read_teams(store);
    g_autoptr(json_t) repos = fl_read_codeowners(store);
    /* Outside a transaction they may have changed meanwhile, and a read may have failed. */
    g_autofree char *still = fl_read_ownership_version(store, &project);

    ownership = fl_ownership_new(teams, repos);
    if (version != NULL && g_strcmp0(still, version) == 0)
        keep(project, version, ownership);
    return ownership;
}
