#include "daemon/intake/source.h"

#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

#include "collectors/cdash/address.h"
#include "daemon/intake/intake.h"
#include "daemon/system/cores.h"
#include "daemon/system/dates.h"
#include "schema/facts/arrivals.h"
#include "schema/facts/projects.h"
#include "schema/facts/sources.h"
#include "schema/open.h"
#include "schema/records/error.h"
#include "schema/records/room.h"
#include "schema/records/scratch.h"

#define DOWNLOAD_LIMIT ((guint64)4 << 30)
#define PROBLEMS_SHOWN 100

void
fl_source_clear(FlSource *self)
{
    char *strings[] = {self->project, self->location, self->token,     self->proxy,
                       self->ca_file, self->site,     self->build,     self->revision,
                       self->group,   self->url,      self->change_id, self->branch};

    for (gsize i = 0; i < G_N_ELEMENTS(strings); i++)
        g_free(strings[i]);
    g_strfreev(self->more_paths);
    g_strfreev(self->groups);
    g_strfreev(self->builds);
}

FlHttpOptions
fl_source_get_http(const FlSource *self, GCancellable *cancellable)
{
    return (FlHttpOptions){self->token,   self->proxy,    self->ca_file,
                           self->timeout, self->attempts, cancellable};
}

FlCollect
fl_source_get_collect(const FlSource *self, const FlDefaults *defaults)
{
    return (FlCollect){
        .site = self->site,
        .build = self->build,
        .revision = self->revision,
        .branch = self->branch,
        .group = self->group,
        .change_id = self->change_id,
        .url = self->url,
        .time = self->time,
        .defaults = defaults,
    };
}

/* A source within a round. */
typedef struct {
    const FlSource *source;
    FlRound *round;
    gint64 last_success; /* 0 unless it carries on from there */
    gboolean news;
    /* For files, which several threads share out. */
    GPtrArray *files;
    gint64 began; /* in microseconds, which names this reading */
    int next_file;
    GMutex mutex;
    GString *problems;
    guint problem_count;
    gboolean hopeless; /* the database cannot be written */
} Reading;

static FlIntake *
intake_new(const Reading *reading, FlStore *store, GError **error)
{
    return fl_intake_new(store, reading->source->project, reading->news, error);
}

static void
count_parts(FlRound *round, const FlIntake *intake)
{
    g_atomic_int_add(&round->parts_read, (int)fl_intake_count_parts(intake, FALSE));
    g_atomic_int_add(&round->parts_stored, (int)fl_intake_count_parts(intake, TRUE));
}

static void
note_problem(const char *name, const GError *error, gpointer data)
{
    Reading *reading = data;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&reading->mutex);
    g_autofree char *shown = g_filename_display_name(name);

    if (error->domain == FL_ERROR && error->code == FL_ERROR_STORAGE)
        g_atomic_int_set(&reading->hopeless, TRUE);
    if (reading->problem_count++ < PROBLEMS_SHOWN)
        g_string_append_printf(reading->problems, "%s%s: %s",
                               reading->problems->len > 0 ? "\n" : "", shown, error->message);
}

typedef struct {
    Reading *reading;
    FlIntake *intake;
} Worker;

static gboolean
store_part(FlPart *part, gpointer data, GError **error)
{
    return fl_intake_take_part(part, ((Worker *)data)->intake, error);
}

static void
note_file_problem(const char *name, const GError *error, gpointer data)
{
    note_problem(name, error, ((Worker *)data)->reading);
}

/* By the time of the last change of any kind, to it or to a folder between it and the source's: a
 * copy or a move keeps the time of modification. The slack is for a file server's clock. */
static gboolean
is_unchanged(const Reading *reading, const char *file)
{
    g_autofree char *path = g_strdup(file);
    GStatBuf status;

    while (g_stat(path, &status) == 0 && status.st_ctime < reading->last_success - 600) {
        char *slash = strrchr(path, '/');

        if (slash == NULL || slash <= path + strlen(reading->source->location))
            return TRUE;
        *slash = '\0';
    }
    return FALSE;
}

/* It would hold up the other threads to wait for the disk here. read_files() does, at its end. */
static void
publish(Reading *reading, FlStore *store, FlIntake *intake)
{
    g_autoptr(GError) error = NULL;

    fl_store_set_durable(store, FALSE);
    if (!fl_intake_publish(intake, &error))
        note_problem(reading->source->location, error, reading);
}

static gpointer
read_files(gpointer data)
{
    Reading *reading = data;
    FlRound *round = reading->round;
    g_autoptr(GError) error = NULL;
    g_autoptr(FlStore) store = fl_store_new(fl_store_get_path(round->store), FALSE, &error);
    g_autoptr(FlIntake) intake = store != NULL ? intake_new(reading, store, &error) : NULL;
    Worker worker = {reading, intake};
    FlCollect collect = fl_source_get_collect(reading->source, round->defaults);

    if (intake == NULL) {
        note_problem(reading->source->location, error, reading);
        return NULL;
    }
    fl_intake_expect_more(intake, reading->began);
    collect.on_part = store_part;
    collect.on_problem = note_file_problem;
    collect.data = &worker;
    while (!g_cancellable_is_cancelled(round->cancellable) &&
           !g_atomic_int_get(&reading->hopeless)) {
        guint next = (guint)g_atomic_int_add(&reading->next_file, 1);

        if (next >= reading->files->len)
            break;
        if (!is_unchanged(reading, g_ptr_array_index(reading->files, next)))
            fl_collect_path(&collect, g_ptr_array_index(reading->files, next));
        if (fl_intake_is_full(intake))
            publish(reading, store, intake);
    }
    publish(reading, store, intake);
    if (!fl_store_sync(store, &error))
        note_problem(reading->source->location, error, reading);
    count_parts(round, intake);
    return NULL;
}

static void
list_files(Reading *reading, const char *path)
{
    g_autoptr(GError) error = NULL;
    GPtrArray *files = fl_collect_list(path, &error);

    if (files != NULL)
        g_ptr_array_extend_and_steal(reading->files, files);
    else
        note_problem(path, error, reading);
}

static void
close_builds(Reading *reading)
{
    FlStore *store = reading->round->store;
    g_autoptr(GError) error = NULL;

    if (!reading->news || reading->hopeless)
        return;
    fl_store_begin(store);
    fl_store_close_round(store, reading->began);
    if (!fl_store_commit(store, &error))
        note_problem(reading->source->location, error, reading);
}

static gboolean
read_path(Reading *reading, GError **error)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) problems = g_string_new(NULL);
    GStrv more = reading->source->more_paths;

    reading->files = files;
    reading->began = g_get_real_time();
    reading->problems = problems;
    g_mutex_init(&reading->mutex);
    list_files(reading, reading->source->location);
    for (guint i = 0; more != NULL && more[i] != NULL; i++)
        list_files(reading, more[i]);
    fl_cores_share(files->len, FL_ROOM_TO_INGEST, read_files, reading);
    close_builds(reading);
    g_mutex_clear(&reading->mutex);
    if (reading->problem_count > PROBLEMS_SHOWN)
        g_string_append_printf(problems, "\nand %u more files",
                               reading->problem_count - PROBLEMS_SHOWN);
    if (problems->len > 0)
        return fl_fail(error, FL_ERROR_INVALID, "%s", problems->str);
    return !g_cancellable_set_error_if_cancelled(reading->round->cancellable, error);
}

static gboolean
download(const Reading *reading, int fd, GError **error)
{
    const FlSource *source = reading->source;
    FlHttpOptions options = fl_source_get_http(source, reading->round->cancellable);
    FlHttpRequest request = {
        .url = source->location, .output_fd = fd, .limit = DOWNLOAD_LIMIT, .follow = TRUE};
    g_autoptr(FlHttp) http = fl_http_new(source->location, &options, error);
    g_autoptr(FlHttpReply) reply = http != NULL ? fl_http_send(http, &request, error) : NULL;

    return reply != NULL && fl_http_reply_check(reply, error) && lseek(fd, 0, SEEK_SET) == 0;
}

static gboolean
read_url(Reading *reading, const char *name, GError **error)
{
    g_autoptr(FlIntake) intake = intake_new(reading, reading->round->store, error);
    int fd = intake != NULL ? fl_open_scratch_file(NULL, error) : -1;
    FlCollect collect = fl_source_get_collect(reading->source, NULL);

    if (fd < 0)
        return FALSE;
    collect.on_part = fl_intake_take_part;
    collect.data = intake;

    gboolean done = download(reading, fd, error) && fl_collect_fd(&collect, fd, name, error) &&
                    fl_intake_publish(intake, error);

    close(fd);
    count_parts(reading->round, intake);
    if (!done)
        g_prefix_error(error, "%s: ", name);
    return done;
}

typedef struct {
    FlRound *round;
    FlIntake *intake;
    const char *server;
} Pull;

static gboolean
is_current(gint64 id, const char *fingerprint, gpointer data)
{
    const Pull *pull = data;

    return fl_store_is_pull_current(pull->round->store, fl_intake_get_project(pull->intake),
                                    pull->server, id, fingerprint);
}

static gboolean
store_pulled(gint64 id, const char *fingerprint, GPtrArray *parts, gpointer data, GError **error)
{
    const Pull *pull = data;

    return fl_intake_replace_pulled(pull->intake, parts, pull->server, id, fingerprint, error);
}

static gboolean
wants_passing_log(const char *site, const char *build, gint64 start, const char *test,
                  gpointer data)
{
    return fl_intake_wants_passing_log(((Pull *)data)->intake, site, build, start, test);
}

/* A round looks two days behind the last one, for builds that were still growing. The first of each
 * day looks a week behind, for late uploads. */
static gint64
get_since(const Reading *reading)
{
    gint64 last = reading->last_success;

    /* A `date` in the address of a source that is polled would pin it to that day. */
    if (last == 0 && reading->source->interval != 0)
        return reading->source->since ?: fl_now() - 7 * FL_DAY_SECONDS;
    if (last == 0)
        return reading->source->since;
    return last - (last / FL_DAY_SECONDS == fl_now() / FL_DAY_SECONDS ? 2 : 7) * FL_DAY_SECONDS;
}

static gboolean
read_cdash(Reading *reading, GError **error)
{
    const FlSource *source = reading->source;
    FlRound *round = reading->round;
    g_autofree char *server = fl_cdash_dup_server(source->location, error);
    g_autoptr(FlIntake) intake = server != NULL ? intake_new(reading, round->store, error) : NULL;
    FlCdashSource cdash = {
        .url = source->location,
        .http = fl_source_get_http(source, round->cancellable),
        .since = get_since(reading),
        .groups = (const char *const *)source->groups,
        .builds = (const char *const *)source->builds,
        .parallel = source->parallel,
        .dry_run = round->dry_run,
    };
    Pull pull = {round, intake, server};
    FlCdashSink sink = {is_current, store_pulled, wants_passing_log, round->progress, &pull};

    if (intake == NULL)
        return FALSE;

    gboolean done = fl_cdash_pull(&cdash, &sink, &round->pulled, error);

    count_parts(round, intake);
    return done;
}

/* Two sources on one server differ by their query, which may hold a secret: a digest stands for it.
 */
char *
fl_source_dup_name(const FlSource *self)
{
    if (!fl_is_url(self->location))
        return g_filename_display_name(self->location);

    g_autofree char *public = fl_url_dup_public(self->location);
    g_autofree char *groups = self->groups != NULL ? g_strjoinv("\n", self->groups) : NULL;
    g_autofree char *builds = self->builds != NULL ? g_strjoinv("\n", self->builds) : NULL;
    g_autofree char *all = g_strjoin("\t", self->location, groups ?: "", builds ?: "", NULL);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, all, -1);

    return strchr(self->location, '?') != NULL ? g_strdup_printf("%s#%.6s", public, digest)
                                               : g_steal_pointer(&public);
}

static gboolean
is_read_through(const FlRound *round, gboolean is_cdash, int parts_before)
{
    const FlCdashProgress *pulled = &round->pulled;

    if (!is_cdash)
        return round->parts_read > parts_before;
    return pulled->days > 0 && pulled->days_done == pulled->days &&
           pulled->builds_done == pulled->builds_due;
}

gboolean
fl_source_collect(const FlSource *self, FlRound *round, GError **error)
{
    FlStore *store = round->store;
    g_autofree char *name = fl_source_dup_name(self);
    g_autoptr(GError) problem = NULL;
    gint64 project = fl_store_find_project(store, self->project);
    gint64 last_success = fl_store_get_source_success(store, project, name);
    gint64 start = fl_now();
    int parts_before = round->parts_read;
    gboolean is_cdash = fl_cdash_is_url(self->location);
    gboolean polled = self->interval != 0;
    /* A source is a backfill until it has been read through once, even with failures; and so is a
     * round that is told how far back to go. */
    gboolean begun = fl_store_is_source_read_through(store, project, name);
    gboolean backfill = polled ? !begun : self->since != 0 || (is_cdash && !begun);
    Reading reading = {self, round, polled ? last_success : 0, !backfill};

    if (is_cdash)
        read_cdash(&reading, &problem);
    else if (fl_is_url(self->location))
        read_url(&reading, name, &problem);
    else
        read_path(&reading, &problem);
    if ((polled || is_cdash) && !round->dry_run &&
        !g_cancellable_is_cancelled(round->cancellable)) {
        FlRoundRecord record = {
            .start = start,
            .problem = problem != NULL ? problem->message : NULL,
            .read_through = problem == NULL || is_read_through(round, is_cdash, parts_before),
            .typed = !polled,
        };

        fl_store_begin(store);
        fl_store_record_round(store, project, name, &record);
        /* Nothing lists the addresses of command lines. One that works for the first time is taken
         * for the correction of those that failed, unless they are on the same line. */
        if (!polled && problem == NULL && last_success == 0 && !round->failed)
            fl_store_retire_mistyped_sources(store, project, start);
        fl_store_commit(store, problem == NULL ? &problem : NULL);
    }
    if (problem == NULL)
        return TRUE;
    round->failed = TRUE;
    g_propagate_error(error, g_steal_pointer(&problem));
    return FALSE;
}
