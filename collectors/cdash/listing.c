#include "collectors/cdash/listing.h"

#include "collectors/cdash/reply.h"
#include "schema/records/error.h"

#include <fnmatch.h>

static void
row_free(FlCdashRow *self)
{
    g_free(self->site);
    g_free(self->name);
    g_free(self->group);
    g_free(self->change_id);
    g_free(self->fingerprint);
    g_free(self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlCdashRow, row_free)

FlCdashListing *
fl_cdash_listing_new(const FlCdashSource *source)
{
    FlCdashListing *self = g_new0(FlCdashListing, 1);

    self->rows = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, (GDestroyNotify)row_free);
    self->groups = source->groups;
    self->builds = source->builds;
    return self;
}

void
fl_cdash_listing_free(FlCdashListing *self)
{
    g_hash_table_unref(self->rows);
    g_free(self);
}

/* Everything in a row that changes when a part arrives, and nothing that changes with the clock or
 * with the builds around it. `update.files` is not among them: it is a count or a revision, by what
 * else the list holds. */
static char *
dup_fingerprint(const json_t *build, const char *group)
{
    static const char *const fields[][2] = {
        {NULL, "done"},           {NULL, "numchildren"},    {NULL, "notes"},
        {NULL, "builddatefull"},  {"update", "errors"},     {"configure", "error"},
        {"configure", "warning"}, {"compilation", "error"}, {"compilation", "warning"},
        {"test", "pass"},         {"test", "fail"},         {"test", "notrun"},
    };
    g_autoptr(GString) facts = g_string_new(group);

    for (gsize i = 0; i < G_N_ELEMENTS(fields); i++) {
        const json_t *step = fields[i][0] != NULL ? json_object_get(build, fields[i][0]) : build;

        g_string_append_printf(facts, " %" G_GINT64_FORMAT,
                               json_is_object(step) ? fl_cdash_get_count(step, fields[i][1]) : -1);
    }
    return g_compute_checksum_for_string(G_CHECKSUM_MD5, facts->str, -1);
}

/* CDash shows a ChangeId only as the end of a link to the pull request. */
static char *
dup_change_id(const json_t *build)
{
    g_autofree char *link = fl_cdash_dup_text(build, "changelink");
    const char *slash = link != NULL ? strrchr(link, '/') : NULL;

    return slash != NULL && slash[1] != '\0' ? g_strdup(slash + 1) : NULL;
}

static FlCdashRow *
row_new(const json_t *build, const char *group)
{
    FlCdashRow *self = g_new0(FlCdashRow, 1);
    const json_t *tests = json_object_get(build, "test");
    const json_t *compilation = json_object_get(build, "compilation");

    self->id = fl_cdash_get_count(build, "id");
    self->site = fl_cdash_dup_text(build, "site");
    self->name = fl_cdash_dup_text(build, "buildname");
    self->numeric_name = json_is_number(json_object_get(build, "site")) ||
                         json_is_number(json_object_get(build, "buildname"));
    self->group = g_strdup(group);
    self->change_id = dup_change_id(build);
    self->fingerprint = dup_fingerprint(build, group);
    self->start = fl_cdash_get_count(build, "builddatefull");
    self->is_parent = fl_cdash_get_count(build, "numchildren") > 0;
    self->has_update = json_is_object(json_object_get(build, "update"));
    self->has_configure = json_is_object(json_object_get(build, "configure"));
    self->has_build = json_is_object(compilation) && fl_cdash_get_number(compilation, "error") >= 0;
    self->has_tests = json_is_object(tests);
    self->has_notes = fl_cdash_get_count(build, "notes") > 0;
    self->build_errors = fl_cdash_get_count(compilation, "error");
    self->only_warnings = self->build_errors == 0 && fl_cdash_get_count(compilation, "warning") > 0;
    self->passed = fl_cdash_get_count(tests, "pass");
    self->not_passed = fl_cdash_get_count(tests, "fail") + fl_cdash_get_count(tests, "notrun");
    return self;
}

static gboolean
is_chosen(const char *const *globs, const char *name)
{
    if (globs == NULL || *globs == NULL)
        return TRUE;
    for (; *globs != NULL; globs++)
        if (g_str_equal(*globs, name) || fnmatch(*globs, name, FNM_CASEFOLD) == 0)
            return TRUE;
    return FALSE;
}

/* A "Latest" group repeats builds of other groups and days, and the reply does not mark it. */
static int
rate_as_home(const FlCdashRow *row)
{
    return (row->early ? 0 : 2) + (strcasestr(row->group, "latest") != NULL ? 0 : 1);
}

static gboolean
read_group(FlCdashListing *self, const char *list, const json_t *group, gint64 day, GError **error)
{
    g_autofree char *name = fl_cdash_dup_text(group, "name");
    const json_t *build;
    gsize i;

    if (name == NULL)
        return fl_fail(error, FL_ERROR_INVALID, "the reply has a build group with no name");
    if (!is_chosen(self->groups, name))
        return TRUE;
    json_array_foreach (json_object_get(group, "builds"), i, build) {
        g_autoptr(FlCdashRow) row = row_new(build, name);
        const FlCdashRow *known = g_hash_table_lookup(self->rows, &row->id);

        if (fl_cdash_get_count(build, "expectedandmissing") > 0)
            continue;
        if (row->id == 0 || row->site == NULL || row->name == NULL)
            return fl_fail(error, FL_ERROR_INVALID,
                           "the reply has a build with no id, site or name");
        row->list = list;
        row->early = row->start < day;
        if (is_chosen(self->builds, row->name) &&
            (known == NULL || rate_as_home(row) > rate_as_home(known))) {
            g_hash_table_replace(self->rows, &row->id, row);
            row = NULL;
        }
    }
    return TRUE;
}

gboolean
fl_cdash_listing_read(FlCdashListing *self, const char *list, const json_t *reply, GError **error)
{
    const json_t *groups = fl_cdash_require_array(reply, "buildgroups", error);
    gint64 day = fl_cdash_get_count(reply, "unixtimestamp");
    const json_t *group;
    gsize i;

    if (self->start == 0 || day < self->start)
        self->start = day;
    json_array_foreach (groups, i, group) {
        if (!read_group(self, list, group, day, error))
            return FALSE;
    }
    return groups != NULL;
}

gboolean
fl_cdash_listing_fetch(FlCdashListing *self, FlCdashServer *server, const char *list,
                       GError **error)
{
    g_autoptr(GError) failure = NULL;
    g_autoptr(json_t) reply = fl_cdash_server_get(server, list, &failure);

    if (reply != NULL)
        return fl_cdash_listing_read(self, list, reply, error);
    /* The words are the only sign: the status is 200 or 400, by version. */
    if (strstr(failure->message, "cannot predict the future") != NULL)
        return TRUE;
    g_propagate_error(error, g_steal_pointer(&failure));
    return FALSE;
}

static int
compare_newest_first(gconstpointer left, gconstpointer right)
{
    const FlCdashRow *a = *(FlCdashRow *const *)left;
    const FlCdashRow *b = *(FlCdashRow *const *)right;

    if (a->start != b->start)
        return a->start < b->start ? 1 : -1;
    return a->id < b->id ? 1 : -1;
}

GPtrArray *
fl_cdash_listing_dup_rows(const FlCdashListing *self, gint64 since)
{
    GPtrArray *rows = g_ptr_array_new();
    GHashTableIter iter;
    FlCdashRow *row;

    g_hash_table_iter_init(&iter, self->rows);
    while (g_hash_table_iter_next(&iter, NULL, (gpointer *)&row))
        if (row->start >= since)
            g_ptr_array_add(rows, row);
    g_ptr_array_sort(rows, compare_newest_first);
    return rows;
}
