#include "schema/records/incident.h"

#include <string.h>

static const char *const state_names[] = {
    [FL_STATE_ACTIVE] = "active",
    [FL_STATE_FIXED] = "fixed",
    [FL_STATE_DISABLED] = "disabled",
    [FL_STATE_STALE] = "stale",
    [FL_STATE_PULL_REQUEST] = "pull-request",
    [FL_STATE_ASIDE] = "aside",
    [FL_STATE_WITHDRAWN] = "withdrawn",
};

const char *
fl_state_to_string(FlState state)
{
    return state_names[state];
}

FlState
fl_state_from_string(const char *text)
{
    for (gsize i = 0; i < G_N_ELEMENTS(state_names); i++) {
        if (g_strcmp0(text, state_names[i]) == 0)
            return (FlState)i;
    }
    return FL_STATE_NONE;
}

const char *
fl_origin_to_string(FlOrigin origin)
{
    static const char *const names[] = {
        [FL_ORIGIN_UNKNOWN] = "unknown",
        [FL_ORIGIN_COMMIT] = "commit",
        [FL_ORIGIN_CONFIGURATION] = "configuration",
        [FL_ORIGIN_ENVIRONMENT] = "environment",
    };

    return names[origin];
}

static void
clear_commit(gpointer data)
{
    FlRangeCommit *commit = data;

    g_free(commit->hash);
    g_free(commit->merge);
    g_free(commit->subject);
    g_free(commit->author);
}

FlRange *
fl_range_new(const char *repo, const char *good, const char *bad)
{
    FlRange *self = g_new0(FlRange, 1);

    self->repo = g_strdup(repo);
    self->good = g_strdup(good);
    self->bad = g_strdup(bad);
    self->commits = g_array_new(FALSE, FALSE, sizeof(FlRangeCommit));
    g_array_set_clear_func(self->commits, clear_commit);
    return self;
}

FlRange *
fl_range_copy(const FlRange *self)
{
    FlRange *copy = fl_range_new(self->repo, self->good, self->bad);

    for (guint i = 0; i < self->commits->len; i++) {
        const FlRangeCommit *commit = &g_array_index(self->commits, FlRangeCommit, i);

        fl_range_add_commit(copy, commit->hash, commit->merge, commit->subject, commit->author);
    }
    copy->commit_count = self->commit_count;
    copy->open = self->open;
    copy->problem = g_strdup(self->problem);
    copy->url = g_strdup(self->url);
    return copy;
}

void
fl_range_add_commit(FlRange *self, const char *hash, const char *merge, const char *subject,
                    const char *author)
{
    FlRangeCommit commit = {g_strdup(hash), g_strdup(merge), g_strdup(subject), g_strdup(author)};

    g_array_append_val(self->commits, commit);
}

static void
free_range(gpointer data)
{
    FlRange *range = data;

    g_free(range->repo);
    g_free(range->good);
    g_free(range->bad);
    g_array_unref(range->commits);
    g_free(range->problem);
    g_free(range->url);
    g_free(range);
}

static void
free_change(gpointer data)
{
    FlChangedSetting *change = data;

    g_free(change->kind);
    g_free(change->name);
    g_free(change->before);
    g_free(change->after);
    g_free(change);
}

void
fl_suspect_commit_free(FlSuspectCommit *self)
{
    if (self == NULL)
        return;
    g_free(self->repo);
    g_free(self->hash);
    g_free(self->subject);
    g_free(self->author);
    g_free(self->url);
    g_free(self->reasons);
    g_free(self->request_url);
    g_free(self);
}

FlIncident *
fl_incident_new(void)
{
    FlIncident *self = g_new0(FlIncident, 1);

    self->ranges = g_ptr_array_new_with_free_func(free_range);
    self->fix_ranges = g_ptr_array_new_with_free_func(free_range);
    self->changes = g_ptr_array_new_with_free_func(free_change);
    self->fix_changes = g_ptr_array_new_with_free_func(free_change);
    self->suspects = g_ptr_array_new_with_free_func((GDestroyNotify)fl_suspect_commit_free);
    return self;
}

void
fl_incident_free(FlIncident *self)
{
    g_free(self->branch);
    g_free(self->origin_reason);
    g_strfreev(self->disabled_tests);
    g_strfreev(self->flaky_tests);
    g_ptr_array_unref(self->ranges);
    g_ptr_array_unref(self->fix_ranges);
    g_ptr_array_unref(self->changes);
    g_ptr_array_unref(self->fix_changes);
    g_ptr_array_unref(self->suspects);
    g_free(self->suspects_problem);
    g_free(self);
}

/* NULL, which also ends each list, differs from any text. */
static void
digest_text(GChecksum *sum, const char *text)
{
    if (text != NULL)
        g_checksum_update(sum, (const guchar *)text, (gssize)strlen(text) + 1);
    else
        g_checksum_update(sum, (const guchar *)"\xff", 1);
}

static void
digest_names(GChecksum *sum, GStrv names)
{
    for (; names != NULL && *names != NULL; names++)
        digest_text(sum, *names);
    digest_text(sum, NULL);
}

static void
digest_ranges(GChecksum *sum, const GPtrArray *ranges)
{
    for (guint i = 0; i < ranges->len; i++) {
        const FlRange *range = ranges->pdata[i];

        digest_text(sum, range->repo);
        digest_text(sum, range->good);
        digest_text(sum, range->bad);
        digest_text(sum, range->problem);
        digest_text(sum, range->url);
        g_checksum_update(sum, (const guchar *)&range->commit_count, sizeof range->commit_count);
        for (guint j = 0; j < range->commits->len; j++)
            digest_text(sum, g_array_index(range->commits, FlRangeCommit, j).hash);
    }
    digest_text(sum, NULL);
}

static void
digest_changes(GChecksum *sum, const GPtrArray *changes)
{
    for (guint i = 0; i < changes->len; i++) {
        const FlChangedSetting *change = changes->pdata[i];

        digest_text(sum, change->kind);
        digest_text(sum, change->name);
        digest_text(sum, change->before);
        digest_text(sum, change->after);
    }
    digest_text(sum, NULL);
}

char *
fl_incident_dup_digest(const FlIncident *self)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_MD5);

    digest_text(sum, fl_origin_to_string(self->origin));
    digest_names(sum, self->disabled_tests);
    digest_names(sum, self->flaky_tests);
    digest_ranges(sum, self->ranges);
    digest_ranges(sum, self->fix_ranges);
    digest_changes(sum, self->changes);
    digest_changes(sum, self->fix_changes);
    return g_strdup(g_checksum_get_string(sum));
}

static void
clear_branch_state(gpointer data)
{
    g_free(((FlBranchState *)data)->branch);
}

FlAnalysis *
fl_analysis_new(void)
{
    FlAnalysis *self = g_new0(FlAnalysis, 1);

    self->incidents = g_ptr_array_new_with_free_func((GDestroyNotify)fl_incident_free);
    self->branches = g_array_new(FALSE, FALSE, sizeof(FlBranchState));
    g_array_set_clear_func(self->branches, clear_branch_state);
    self->resting = g_array_new(FALSE, FALSE, sizeof(gint64));
    return self;
}

void
fl_analysis_free(FlAnalysis *self)
{
    g_ptr_array_unref(self->incidents);
    g_array_unref(self->branches);
    g_array_unref(self->resting);
    g_free(self);
}
