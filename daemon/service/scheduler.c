#include "daemon/service/scheduler.h"

#include "daemon/intake/mirrors.h"
#include "daemon/intake/staging.h"
#include "daemon/notify/notify.h"
#include "daemon/pipeline/index.h"
#include "daemon/pipeline/pipeline.h"
#include "daemon/pipeline/rebuild.h"
#include "daemon/service/crew.h"
#include "daemon/service/prune.h"
#include "daemon/system/dates.h"
#include "daemon/trackers/round.h"
#include "schema/conclusions/editions.h"
#include "schema/conclusions/revisions.h"
#include "schema/conclusions/tasks.h"
#include "schema/open.h"
#include "schema/records/room.h"

/* Other processes add tasks without a word, so the classifier also looks this often. */
#define POLL_SECONDS 1
/* So many projects are classified, and so many rebuilt, at a time. Each has caches of its own. */
#define CLASSIFIERS 4
#define REBUILDERS 2
#define ROOM_PER_PROJECT ((gsize)240 << 20)
/* The pause between two files of one ctest is shorter than this. A pass waits at most the limit. */
#define LULL (25 * G_TIME_SPAN_MILLISECOND)
#define LULL_LIMIT (500 * G_TIME_SPAN_MILLISECOND)
#define DEFAULT_FETCH_SECONDS 300
/* A build that waits for a revision brings the next fetch forward, to no sooner than this. */
#define EAGER_FETCH_SECONDS 10
#define HOUSEKEEPING_SECONDS 3600

/* The submissions of one project. */
typedef struct {
    int receiving; /* that are being stored */
    gint64 last_received;
} Traffic;

struct FlScheduler {
    FlRulebook *rulebook;
    GMutex mutex;
    GCond changed;
    gboolean woken;
    GHashTable *traffic; /* a project's id to its Traffic */
    /* The rest are set while it runs. */
    const FlConfig *config;
    char *public_url;
    GCancellable *stopping;
    FlCrew *classifiers;
    FlCrew *rebuilders;
    FlNotify *notify;
    GPtrArray *jobs;
};

typedef struct Job Job;

struct Job {
    FlScheduler *scheduler;
    /* Does one round, and sets how many seconds to wait. */
    gboolean (*run)(Job *self, gint64 *pause, GError **error);
    const FlSource *source;
    FlIssueRound issues;
    FlStore *store;
    GThread *thread;
    gboolean written; /* passes have been made since the last checkpoint */
    FlMirrors *mirrors;
    gint64 last_look; /* at whether a fetch is due */
    gint64 last_fetch;
    gint64 last_awaiting_build;
};

FlScheduler *
fl_scheduler_new(FlRulebook *rulebook)
{
    FlScheduler *self = g_new0(FlScheduler, 1);

    self->rulebook = rulebook;
    self->traffic = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_mutex_init(&self->mutex);
    g_cond_init(&self->changed);
    return self;
}

void
fl_scheduler_free(FlScheduler *self)
{
    fl_scheduler_stop(self);
    g_hash_table_unref(self->traffic);
    g_cond_clear(&self->changed);
    g_mutex_clear(&self->mutex);
    g_free(self);
}

void
fl_scheduler_wake(FlScheduler *self)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->mutex);

    self->woken = TRUE;
    g_cond_broadcast(&self->changed);
}

/* Call it with the mutex held. */
static Traffic *
get_traffic(FlScheduler *self, gint64 project)
{
    if (!g_hash_table_contains(self->traffic, GSIZE_TO_POINTER(project)))
        g_hash_table_insert(self->traffic, GSIZE_TO_POINTER(project), g_new0(Traffic, 1));
    return g_hash_table_lookup(self->traffic, GSIZE_TO_POINTER(project));
}

void
fl_scheduler_set_receiving(FlScheduler *self, gint64 project, gboolean receiving)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->mutex);
    Traffic *traffic = get_traffic(self, project);

    traffic->receiving += receiving ? 1 : -1;
    traffic->last_received = g_get_monotonic_time();
}

/* ctest sends a build's files back to back, and one pass for them all costs the same as for one. */
static void
await_lull(FlScheduler *self, gint64 project)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->mutex);
    const Traffic *traffic = get_traffic(self, project);
    gint64 latest = g_get_monotonic_time() + LULL_LIMIT;

    while (!g_cancellable_is_cancelled(self->stopping)) {
        gint64 lull = traffic->receiving > 0 ? latest : MIN(latest, traffic->last_received + LULL);

        if (g_get_monotonic_time() >= lull)
            break;
        g_cond_wait_until(&self->changed, &self->mutex, lull);
    }
}

static gboolean
classify_project(gint64 project, gpointer *pipeline, gpointer data, GError **error)
{
    FlScheduler *self = data;

    if (*pipeline == NULL)
        *pipeline =
            fl_pipeline_new(self->config->database, project, self->rulebook, self->stopping, error);
    await_lull(self, project);
    if (*pipeline == NULL || !fl_pipeline_run(*pipeline, error))
        return FALSE;
    fl_notify_wake(self->notify);
    return TRUE;
}

static gboolean
rebuild_project(gint64 project, gpointer *kept, gpointer data, GError **error)
{
    const FlScheduler *self = data;

    return fl_rebuild(self->config->database, project, self->rulebook, TRUE, self->stopping, error);
}

static void
wake(gpointer self)
{
    fl_scheduler_wake(self);
}

static gboolean
classify(Job *job, gint64 *pause, GError **error)
{
    FlScheduler *self = job->scheduler;
    g_autoptr(GArray) waiting = fl_store_list_waiting_projects(job->store);
    g_autoptr(GArray) rebuilding = fl_store_list_rebuilding_projects(job->store);
    gboolean idle = fl_crew_dispatch(self->classifiers, waiting);

    *pause = POLL_SECONDS;
    idle &= fl_crew_dispatch(self->rebuilders, rebuilding);
    if (idle && job->written)
        fl_store_checkpoint(job->store);
    job->written = !idle;
    /* Another process may have changed the rules, and rebuilt by them. */
    return fl_rulebook_refresh(self->rulebook, job->store, error);
}

static gboolean
poll_source(Job *job, gint64 *pause, GError **error)
{
    FlRound round = {job->store, job->scheduler->stopping};

    *pause = job->source->interval;

    gboolean read = fl_source_collect(job->source, &round, error);

    fl_scheduler_wake(job->scheduler);
    return read;
}

static void
log_line(const char *line, gpointer data)
{
    g_message("%s", line);
}

static gboolean
keep_issues(Job *job, gint64 *pause, GError **error)
{
    *pause = POLL_SECONDS;
    job->issues.store = job->store;
    return fl_issue_round_run(&job->issues, error);
}

static gboolean
is_fetch_due(Job *job)
{
    gint64 interval = job->scheduler->config->fetch_seconds ?: DEFAULT_FETCH_SECONDS;

    if (fl_now() - job->last_look < MIN(interval, EAGER_FETCH_SECONDS))
        return FALSE;
    job->last_look = fl_now();

    gint64 awaiting_build = fl_store_find_awaiting_build(job->store);

    if (fl_now() - job->last_fetch < interval && awaiting_build <= job->last_awaiting_build)
        return FALSE;
    job->last_fetch = fl_now();
    job->last_awaiting_build = awaiting_build;
    return TRUE;
}

static gboolean
fetch(Job *job, gint64 *pause, GError **error)
{
    if (job->mirrors == NULL)
        job->mirrors = fl_mirrors_new(job->store);

    gboolean ok = is_fetch_due(job) ? fl_mirrors_request(job->mirrors, 0, error)
                                    : fl_store_check(job->store, error);

    if (ok && fl_mirrors_is_busy(job->mirrors))
        ok = fl_mirrors_advance(job->mirrors, error);
    if (!fl_mirrors_is_busy(job->mirrors))
        *pause = POLL_SECONDS;
    return ok;
}

static gboolean
index_logs(Job *job, gint64 *pause, GError **error)
{
    *pause = POLL_SECONDS;
    fl_store_set_durable(job->store, FALSE);
    return fl_index_catch_up(job->store, job->scheduler->stopping, error);
}

static gboolean
keep_house(Job *job, gint64 *pause, GError **error)
{
    FlScheduler *self = job->scheduler;

    *pause = HOUSEKEEPING_SECONDS;
    if (!fl_staging_clean_up(job->store, error))
        return FALSE;
    if (self->config->retention_seconds == 0)
        return TRUE;

    g_autoptr(FlRules) rules = fl_rulebook_dup_current(self->rulebook);
    FlPruning pruning = {job->store, rules, fl_now() - self->config->retention_seconds,
                         self->stopping};
    return fl_prune(&pruning, error);
}

/* FALSE once it is time to stop. */
static gboolean
rest(FlScheduler *self, gint64 seconds, gboolean until_woken)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->mutex);
    gint64 deadline = g_get_monotonic_time() + seconds * G_TIME_SPAN_SECOND;

    while (!g_cancellable_is_cancelled(self->stopping) && !(until_woken && self->woken) &&
           g_cond_wait_until(&self->changed, &self->mutex, deadline))
        continue;
    self->woken = self->woken && !until_woken;
    return !g_cancellable_is_cancelled(self->stopping);
}

static gpointer
repeat(gpointer data)
{
    Job *job = data;
    g_autofree char *last_problem = NULL;
    gint64 pause = 0;

    while (rest(job->scheduler, pause, job->run == classify && last_problem == NULL)) {
        g_autoptr(GError) error = NULL;

        pause = 0;
        job->run(job, &pause, &error);
        /* A problem that persists is logged once. */
        if (error != NULL && g_strcmp0(error->message, last_problem) != 0 &&
            !g_cancellable_is_cancelled(job->scheduler->stopping))
            g_warning("%s", error->message);
        g_free(last_problem);
        last_problem = error != NULL ? g_strdup(error->message) : NULL;
    }
    return NULL;
}

static void
end_job(gpointer data)
{
    Job *job = data;

    g_thread_join(job->thread);
    g_clear_pointer(&job->mirrors, fl_mirrors_free);
    fl_store_free(job->store);
    g_free(job);
}

static gboolean
start_job(FlScheduler *self, Job job, GError **error)
{
    job.scheduler = self;
    job.store = fl_store_new(self->config->database, FALSE, error);
    if (job.store == NULL)
        return FALSE;

    Job *started = g_memdup2(&job, sizeof job);

    started->thread = g_thread_new("job", repeat, started);
    g_ptr_array_add(self->jobs, started);
    return TRUE;
}

gboolean
fl_scheduler_start(FlScheduler *self, const FlConfig *config, const char *public_url,
                   GError **error)
{
    self->config = config;
    self->public_url = g_strdup(public_url);
    self->stopping = g_cancellable_new();
    self->jobs = g_ptr_array_new_with_free_func(end_job);
    self->notify = fl_notify_new(config->notifiers, config->database, public_url, error);
    if (self->notify == NULL)
        return FALSE;
    self->classifiers =
        fl_crew_new(fl_room_fit(CLASSIFIERS, ROOM_PER_PROJECT),
                    &(FlCrewWork){classify_project, (GDestroyNotify)fl_pipeline_free, wake, self});
    self->rebuilders = fl_crew_new(fl_room_fit(REBUILDERS, 2 * ROOM_PER_PROJECT),
                                   &(FlCrewWork){rebuild_project, NULL, wake, self});
    fl_notify_start(self->notify);
    for (guint i = 0; i < config->sources->len; i++) {
        if (!start_job(
                self,
                (Job){.run = poll_source, .source = &g_array_index(config->sources, FlSource, i)},
                error))
            return FALSE;
    }
    for (guint i = 0; i < config->trackers->len; i++) {
        FlIssueRound issues = {config->trackers->pdata[i], .public_url = self->public_url,
                               .cancellable = self->stopping, .say = log_line};

        if (!start_job(self, (Job){.run = keep_issues, .issues = issues}, error))
            return FALSE;
    }
    return start_job(self, (Job){.run = classify}, error) &&
           start_job(self, (Job){.run = fetch}, error) &&
           start_job(self, (Job){.run = index_logs}, error) &&
           start_job(self, (Job){.run = keep_house}, error);
}

void
fl_scheduler_stop(FlScheduler *self)
{
    g_cancellable_cancel(self->stopping);
    fl_scheduler_wake(self);
    g_clear_pointer(&self->jobs, g_ptr_array_unref);
    g_clear_pointer(&self->classifiers, fl_crew_free);
    g_clear_pointer(&self->rebuilders, fl_crew_free);
    g_clear_pointer(&self->notify, fl_notify_free);
    g_clear_object(&self->stopping);
    g_clear_pointer(&self->public_url, g_free);
}
