#include "daemon/scheduler.h"

#include "daemon/dates.h"
#include "daemon/mirrors.h"
#include "daemon/notify/notify.h"
#include "daemon/pipeline/pipeline.h"
#include "daemon/prune.h"
#include "schema/commits.h"
#include "schema/parts.h"
#include "schema/tasks.h"

/* Other processes add tasks without a word, so the classifier also looks this often. */
#define POLL_SECONDS 1
/* After a failed pass, such as on a full disk. */
#define RETRY_SECONDS 2
#define LULL (25 * G_TIME_SPAN_MILLISECOND)
#define LULL_LIMIT (500 * G_TIME_SPAN_MILLISECOND)
#define DEFAULT_FETCH_SECONDS 300
/* A build that waits for a revision brings the next fetch forward, to no sooner than this. */
#define EAGER_FETCH_SECONDS 10
#define HOUSEKEEPING_SECONDS 3600
#define ABANDONED_SECONDS 86400

struct FlScheduler {
    FlRulebook *rulebook;
    GMutex mutex;
    GCond changed;
    gboolean woken;
    int receiving; /* submissions that are being stored */
    gint64 last_received;
    /* The rest are set while it runs. */
    const FlConfig *config;
    GCancellable *stopping;
    FlPipeline *pipeline;
    FlNotify *notify;
    GPtrArray *jobs;
};

typedef struct Job Job;

struct Job {
    FlScheduler *scheduler;
    /* Does one round, and sets how many seconds to wait. */
    gboolean (*run)(Job *self, gint64 *pause, GError **error);
    const FlSource *source;
    FlStore *store;
    GThread *thread;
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
    g_mutex_init(&self->mutex);
    g_cond_init(&self->changed);
    return self;
}

void
fl_scheduler_free(FlScheduler *self)
{
    fl_scheduler_stop(self);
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

void
fl_scheduler_set_receiving(FlScheduler *self, gboolean receiving)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->mutex);

    self->receiving += receiving ? 1 : -1;
    self->last_received = g_get_monotonic_time();
}

/* ctest sends a build's files back to back, and one pass for them all costs the same as for one. */
static void
await_lull(FlScheduler *self)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->mutex);
    gint64 latest = g_get_monotonic_time() + LULL_LIMIT;

    while (!g_cancellable_is_cancelled(self->stopping)) {
        gint64 lull = self->receiving > 0 ? latest : MIN(latest, self->last_received + LULL);

        if (g_get_monotonic_time() >= lull)
            break;
        g_cond_wait_until(&self->changed, &self->mutex, lull);
    }
}

static gboolean
classify(Job *job, gint64 *pause, GError **error)
{
    FlScheduler *self = job->scheduler;

    if (fl_store_count_tasks(job->store) == 0) {
        *pause = POLL_SECONDS;
        return fl_store_check(job->store, error);
    }
    await_lull(self);
    if (!fl_pipeline_run(self->pipeline, error)) {
        *pause = RETRY_SECONDS;
        return FALSE;
    }
    fl_notify_wake(self->notify);
    if (fl_store_count_tasks(job->store) == 0)
        fl_store_checkpoint(job->store);
    return fl_store_check(job->store, error);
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
keep_house(Job *job, gint64 *pause, GError **error)
{
    FlScheduler *self = job->scheduler;

    *pause = HOUSEKEEPING_SECONDS;
    fl_store_begin(job->store);
    fl_store_drop_abandoned_parts(job->store, fl_now() - ABANDONED_SECONDS);
    if (!fl_store_commit(job->store, error))
        return FALSE;
    if (self->config->retention_seconds == 0)
        return TRUE;

    const FlRules *rules = fl_rulebook_hold(self->rulebook);
    FlPruning pruning = {job->store, rules, fl_now() - self->config->retention_seconds,
                         self->stopping};
    gboolean pruned = fl_prune(&pruning, error);

    fl_rulebook_release(self->rulebook, rules);
    return pruned;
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
    self->stopping = g_cancellable_new();
    self->jobs = g_ptr_array_new_with_free_func(end_job);
    self->notify = fl_notify_new(config->notifiers, config->database, public_url, error);
    if (self->notify != NULL)
        self->pipeline = fl_pipeline_new(config->database, self->rulebook, self->stopping, error);
    if (self->pipeline == NULL)
        return FALSE;
    fl_notify_start(self->notify);
    for (guint i = 0; i < config->sources->len; i++) {
        if (!start_job(
                self,
                (Job){.run = poll_source, .source = &g_array_index(config->sources, FlSource, i)},
                error))
            return FALSE;
    }
    return start_job(self, (Job){.run = classify}, error) &&
           start_job(self, (Job){.run = fetch}, error) &&
           start_job(self, (Job){.run = keep_house}, error);
}

void
fl_scheduler_stop(FlScheduler *self)
{
    g_cancellable_cancel(self->stopping);
    fl_scheduler_wake(self);
    g_clear_pointer(&self->jobs, g_ptr_array_unref);
    g_clear_pointer(&self->pipeline, fl_pipeline_free);
    g_clear_pointer(&self->notify, fl_notify_free);
    g_clear_object(&self->stopping);
}
