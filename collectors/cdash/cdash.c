#include "collectors/cdash/cdash.h"

#include "collectors/cdash/logs.h"
#include "collectors/transfer.h"
#include "schema/records/error.h"

/* After so many in a row the server is taken to be in trouble, and left alone. */
#define MOST_FAILED_LISTS 2
#define MOST_FAILED_BUILDS 5 /* in a row; then the fault is with the server */

typedef struct {
    const FlCdashSource *source;
    const FlCdashSink *sink;
    FlCdashServer *server;
    const FlCdashProtocol *protocol; /* probed when the first build is due */
    FlCdashProgress progress;
    /* Configurations whose newest build, stored in this round, had failures. */
    GHashTable *newly_failed;
    GError *first_failure;
    guint failures;
    guint failures_in_a_row;
} Round;

static void
report(Round *self)
{
    if (!self->source->dry_run)
        self->progress.requests = (guint64)g_atomic_int_get(&self->server->requests);
    if (self->sink->progress != NULL)
        self->sink->progress(&self->progress, self->sink->data);
}

/* Whether going on is pointless: the round was stopped, or the fault is on this machine. */
static gboolean
is_fatal(const GError *error)
{
    return error->domain != FL_ERROR || error->code == FL_ERROR_STORAGE;
}

/* Takes FAILURE over. */
static void
note_failure(Round *self, GError *failure)
{
    self->failures++;
    if (self->first_failure == NULL)
        self->first_failure = failure;
    else
        g_error_free(failure);
}

static gboolean
list_builds(Round *self, FlCdashListing *listing, char **lists, GError **error)
{
    guint failed = 0;

    self->progress.days = g_strv_length(lists);
    for (char **list = lists; *list != NULL; list++) {
        g_autoptr(GError) failure = NULL;
        const char *date = strstr(*list, "&date=");

        failed = fl_cdash_listing_fetch(listing, self->server, *list, &failure) ? 0 : failed + 1;
        if (failed > 0 && (list == lists || failed == MOST_FAILED_LISTS || is_fatal(failure))) {
            g_propagate_error(error, g_steal_pointer(&failure));
            return FALSE;
        }
        if (failed > 0) {
            g_prefix_error(&failure, "the builds of %.10s: ", date + strlen("&date="));
            note_failure(self, g_steal_pointer(&failure));
        }
        self->progress.days_done++;
        self->progress.builds = g_hash_table_size(listing->rows);
        report(self);
    }
    return TRUE;
}

static FlCdashBuild *
fetch_outline(Round *self, const FlCdashRow *row, GError **error)
{
    g_autoptr(FlCdashBuild) build = fl_cdash_build_new(row);
    g_autoptr(json_t) document = self->protocol->fetch_build(self->server, row, error);

    if (document == NULL || !self->protocol->read_build(build, document, error))
        return NULL;
    return g_steal_pointer(&build);
}

static GPtrArray *
fetch_rest(Round *self, FlCdashBuild *build, GError **error)
{
    if (!fl_cdash_pull_logs(self->server, self->protocol, build, self->sink, error))
        return NULL;
    /* A stop may have cut short what is read only if it can be. */
    if (g_cancellable_set_error_if_cancelled(self->source->http.cancellable, error))
        return NULL;
    return fl_cdash_build_finish(build, self->server->address->server, error);
}

/* A list of tests that is shorter than the row says is refused, and its length left in SHORT_LIST.
 * If it comes again just so, the row's tally is what is wrong. */
static GPtrArray *
fetch_parts(Round *self, const FlCdashRow *row, guint *short_list, GError **error)
{
    g_autoptr(FlCdashBuild) build = fetch_outline(self, row, error);
    gint64 expected = row->passed + row->not_passed;

    if (build == NULL)
        return NULL;
    if (build->tests->len < expected && (*short_list == 0 || *short_list != build->tests->len)) {
        *short_list = build->tests->len;
        fl_fail(error, FL_ERROR_INVALID, "CDash counts %" G_GINT64_FORMAT " tests but lists %u",
                expected, build->tests->len);
        return NULL;
    }
    return fetch_rest(self, build, error);
}

static gboolean
store(Round *self, const FlCdashRow *row, GPtrArray *parts, GError **error)
{
    return self->sink->store(row->id, row->fingerprint, parts, self->sink->data, error);
}

static char *
dup_configuration(const FlCdashRow *row)
{
    return g_strconcat(row->site, "\n", row->name, NULL);
}

/* Takes FAILURE over. Returns FALSE if the round must end. */
static gboolean
give_up(Round *self, const FlCdashRow *row, GError *failure, GError **error)
{
    g_autofree char *name = fl_transfer_dup_quote(row->name);
    g_autofree char *site = fl_transfer_dup_quote(row->site);

    self->failures_in_a_row += g_error_matches(failure, FL_ERROR, FL_ERROR_UNAVAILABLE);
    g_prefix_error(&failure, "build %" G_GINT64_FORMAT " (%s on %s): ", row->id, name, site);
    if (is_fatal(failure) || self->failures_in_a_row == MOST_FAILED_BUILDS) {
        g_propagate_error(error, failure);
        return FALSE;
    }
    note_failure(self, failure);
    return TRUE;
}

/* Returns FALSE if the round must end. */
static gboolean
pull_build(Round *self, const FlCdashRow *row, GError **error)
{
    g_autoptr(FlCdashListing) again = fl_cdash_listing_new(self->source);
    g_autoptr(GError) failure = NULL;
    guint short_list = 0;
    g_autoptr(GPtrArray) parts = fetch_parts(self, row, &short_list, &failure);

    /* The day's list tells a bad build from a bad server, a lapsed token, and a build that was
     * deleted or grew meanwhile. */
    if (parts == NULL && !is_fatal(failure)) {
        const FlCdashRow *now;

        if (!fl_cdash_listing_fetch(again, self->server, row->list, error))
            return FALSE;
        now = g_hash_table_lookup(again->rows, &row->id);
        if (now == NULL)
            return TRUE;
        if (short_list > 0 || !g_str_equal(now->fingerprint, row->fingerprint)) {
            g_clear_error(&failure);
            row = now;
            parts = fetch_parts(self, row, &short_list, &failure);
        }
    }
    if (parts == NULL)
        return give_up(self, row, g_steal_pointer(&failure), error);
    self->failures_in_a_row = 0;
    if (row->not_passed > 0)
        g_hash_table_add(self->newly_failed, dup_configuration(row));
    return store(self, row, parts, error);
}

/* The last pass of a test that has just begun to fail was stored without its log, which nobody
 * wanted then. ROW is current, and may hold such a pass. */
static gboolean
revisit_build(Round *self, const FlCdashRow *row, GError **error)
{
    g_autofree char *configuration = dup_configuration(row);
    g_autoptr(FlCdashBuild) build = NULL;
    g_autoptr(GPtrArray) parts = NULL;

    if (row->passed == 0 || !g_hash_table_remove(self->newly_failed, configuration))
        return TRUE;
    build = fetch_outline(self, row, NULL);
    if (build != NULL && build->tests->len >= row->passed + row->not_passed &&
        fl_cdash_wants_passing_logs(build, self->sink))
        parts = fetch_rest(self, build, NULL);
    return parts == NULL || store(self, row, parts, error);
}

static guint64
estimate_requests(const FlCdashRow *row)
{
    return (guint64)(1 + row->has_update + row->has_configure + (row->build_errors > 0) +
                     row->only_warnings + row->has_notes + row->not_passed);
}

static gboolean
pull_builds(Round *self, const GPtrArray *rows, GError **error)
{
    g_autofree gboolean *due = g_new0(gboolean, rows->len);

    self->progress.builds = rows->len;
    self->progress.requests = self->progress.days;
    for (guint i = 0; i < rows->len; i++) {
        const FlCdashRow *row = g_ptr_array_index(rows, i);

        due[i] = !self->sink->is_current(row->id, row->fingerprint, self->sink->data);
        self->progress.builds_due += due[i];
        self->progress.requests += due[i] ? estimate_requests(row) : 0;
    }
    report(self);
    if (self->source->dry_run || self->progress.builds_due == 0)
        return TRUE;
    self->protocol = fl_cdash_probe(self->server, ((FlCdashRow *)rows->pdata[0])->id, error);
    if (self->protocol == NULL)
        return FALSE;
    for (guint i = 0; i < rows->len; i++) {
        if (!(due[i] ? pull_build : revisit_build)(self, g_ptr_array_index(rows, i), error))
            return FALSE;
        self->progress.builds_done += due[i];
        report(self);
    }
    return TRUE;
}

static gboolean
run(Round *self, GError **error)
{
    g_autoptr(FlCdashListing) listing = fl_cdash_listing_new(self->source);
    g_auto(GStrv) lists = fl_cdash_address_dup_lists(self->server->address, self->source->since,
                                                     g_get_real_time() / G_USEC_PER_SEC, error);
    g_autoptr(GPtrArray) rows = NULL;

    if (lists == NULL || !list_builds(self, listing, lists, error))
        return FALSE;
    /* A "Latest" group brings builds from before the first day. */
    rows =
        fl_cdash_listing_dup_rows(listing, lists[1] != NULL ? listing->start : self->source->since);
    if (!pull_builds(self, rows, error))
        return FALSE;
    if (self->failures == 0)
        return TRUE;
    if (self->failures > 1)
        g_prefix_error(&self->first_failure,
                       "%u builds or days failed; the first: ", self->failures);
    g_propagate_error(error, g_steal_pointer(&self->first_failure));
    return FALSE;
}

gboolean
fl_cdash_pull(const FlCdashSource *source, const FlCdashSink *sink, FlCdashProgress *totals,
              GError **error)
{
    g_autoptr(FlCdashServer) server = fl_cdash_server_new(source, error);
    g_autoptr(GHashTable) newly_failed =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Round round = {.source = source, .sink = sink, .server = server, .newly_failed = newly_failed};
    gboolean done = server != NULL && run(&round, error);

    if (server != NULL && !done)
        g_prefix_error(error, "cannot pull %s from %s: ", server->address->project,
                       server->address->server);
    if (totals != NULL)
        *totals = round.progress;
    g_clear_error(&round.first_failure);
    return done;
}
