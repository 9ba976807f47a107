#include "daemon/intake/mirrors.h"

#include "collectors/git/repo.h"
#include "daemon/system/lock.h"
#include "schema/conclusions/tasks.h"
#include "schema/facts/projects.h"
#include "schema/records/error.h"
#include "schema/records/links.h"

/* Many repositories may be on one host, and sshd drops connections once ten are logging in. So
 * only a few fetches are in their first seconds at a time; a longer one no longer counts. */
#define STARTING_LIMIT 4
#define STARTING_TIME (2 * G_TIME_SPAN_SECOND)
/* A working server is seldom silent for this long. The fetch goes on, but the silence is shown. */
#define SILENT_SECONDS 10
/* An ordinary fetch by another process ends within this time. A longer one is left to it. */
#define TURN_TIME (10 * G_TIME_SPAN_SECOND)
#define MOMENT (100 * G_TIME_SPAN_MILLISECOND)

typedef struct {
    FlMirrors *owner;
    char *url;
    gboolean wanted;
    GThread *thread; /* NULL between fetches */
    gint64 started;
    FlGitSilence silence;
    gboolean shown_silent;
    char *last_problem;
    GError *failure; /* the thread's, until it has ended */
} Mirror;

struct FlMirrors {
    FlStore *store;
    GCancellable *cancellable;
    GPtrArray *all;     /* of Mirror */
    GAsyncQueue *ended; /* of Mirror */
};

static void
mirror_free(gpointer data)
{
    Mirror *mirror = data;

    g_clear_pointer(&mirror->thread, g_thread_join);
    g_clear_error(&mirror->failure);
    g_free(mirror->last_problem);
    g_free(mirror->url);
    g_free(mirror);
}

FlMirrors *
fl_mirrors_new(FlStore *store)
{
    FlMirrors self = {store, g_cancellable_new(), g_ptr_array_new_with_free_func(mirror_free),
                      g_async_queue_new()};

    return g_memdup2(&self, sizeof self);
}

void
fl_mirrors_free(FlMirrors *self)
{
    g_cancellable_cancel(self->cancellable);
    g_ptr_array_unref(self->all);
    g_async_queue_unref(self->ended);
    g_object_unref(self->cancellable);
    g_free(self);
}

/* Fails with G_IO_ERROR_BUSY if another process goes on fetching this mirror. */
static FlLock *
take_turn(const Mirror *mirror, GError **error)
{
    g_autofree char *folder = fl_repo_dup_mirror_name(mirror->url);
    g_autofree char *name = g_strconcat("fetch-", folder, NULL);

    for (;;) {
        FlLock *lock = fl_lock_try(mirror->owner->store, name, error);

        if (!g_error_matches(*error, G_IO_ERROR, G_IO_ERROR_BUSY) ||
            g_get_monotonic_time() > mirror->started + TURN_TIME ||
            g_cancellable_is_cancelled(mirror->owner->cancellable))
            return lock;
        g_clear_error(error);
        g_usleep(MOMENT);
    }
}

static gpointer
fetch(gpointer data)
{
    Mirror *mirror = data;
    FlMirrors *self = mirror->owner;
    g_autofree char *folder = fl_dup_mirrors_folder(self->store);
    g_autoptr(FlLock) lock = take_turn(mirror, &mirror->failure);
    g_autoptr(FlRepo) repo =
        lock != NULL ? fl_repo_open(mirror->url, folder, self->cancellable, &mirror->failure)
                     : NULL;

    if (repo != NULL)
        fl_repo_fetch(repo, &mirror->silence, &mirror->failure);
    g_async_queue_push(self->ended, mirror);
    return NULL;
}

static Mirror *
get_mirror(FlMirrors *self, const char *url)
{
    for (guint i = 0; i < self->all->len; i++) {
        Mirror *mirror = g_ptr_array_index(self->all, i);

        if (strcmp(mirror->url, url) == 0)
            return mirror;
    }

    Mirror *mirror = g_new0(Mirror, 1);

    mirror->owner = self;
    mirror->url = g_strdup(url);
    g_ptr_array_add(self->all, mirror);
    return mirror;
}

gboolean
fl_mirrors_request(FlMirrors *self, gint64 project, GError **error)
{
    g_autoptr(json_t) repos = fl_store_dup_all_repos(self->store);

    if (json_array_size(repos) == 0)
        return fl_store_check(self->store, error);
    fl_store_begin(self->store);
    for (gsize i = 0; i < json_array_size(repos); i++) {
        const json_t *repo = json_array_get(repos, i);
        const char *location = fl_json_get_string(repo, "location");
        gint64 owner = fl_json_get_integer(repo, "project");

        if (project != 0 && owner != project)
            continue;
        if (fl_repo_is_url(location))
            get_mirror(self, location)->wanted = TRUE;
        else
            fl_store_add_task(self->store, FL_TASK_REVISIONS, owner, 0);
    }
    return fl_store_commit(self->store, error);
}

static gboolean
is_silent(const Mirror *mirror)
{
    return mirror->thread != NULL && g_atomic_int_get(&mirror->silence.seconds) >= SILENT_SECONDS;
}

static gboolean
has_work(const FlMirrors *self, gboolean count_silent)
{
    for (guint i = 0; i < self->all->len; i++) {
        const Mirror *mirror = g_ptr_array_index(self->all, i);

        if ((mirror->wanted || mirror->thread != NULL) && (count_silent || !mirror->shown_silent))
            return TRUE;
    }
    return FALSE;
}

gboolean
fl_mirrors_is_busy(const FlMirrors *self)
{
    return has_work(self, TRUE);
}

/* Of those that wait, the one that has gone longest without a fetch; NULL if none may start. */
static Mirror *
choose_next(const FlMirrors *self)
{
    Mirror *next = NULL;
    guint starting = 0;

    for (guint i = 0; i < self->all->len; i++) {
        Mirror *mirror = g_ptr_array_index(self->all, i);

        if (mirror->thread != NULL)
            starting += g_get_monotonic_time() < mirror->started + STARTING_TIME;
        else if (mirror->wanted && (next == NULL || mirror->started < next->started))
            next = mirror;
    }
    return starting < STARTING_LIMIT ? next : NULL;
}

/* Gives PROBLEM, which may be NULL, to each repository with MIRROR's address. What there is to
 * report goes to PROBLEMS, each line after a newline. */
static void
record(FlMirrors *self, const Mirror *mirror, const char *problem, GString *problems)
{
    g_autoptr(json_t) repos = fl_store_dup_all_repos(self->store);
    g_autoptr(GError) error = NULL;

    fl_store_begin(self->store);
    for (gsize i = 0; i < json_array_size(repos); i++) {
        const json_t *repo = json_array_get(repos, i);

        if (g_strcmp0(fl_json_get_string(repo, "location"), mirror->url) != 0)
            continue;
        fl_store_set_repo_problem(self->store, fl_json_get_integer(repo, "id"), problem);
        if (mirror->thread != NULL)
            continue;
        fl_store_add_task(self->store, FL_TASK_REVISIONS, fl_json_get_integer(repo, "project"), 0);
        if (problem != NULL && g_strcmp0(problem, mirror->last_problem) != 0)
            g_string_append_printf(problems, "\ncannot fetch %s: %s",
                                   fl_json_get_string(repo, "name"), problem);
    }
    if (!fl_store_commit(self->store, &error))
        g_string_append_printf(problems, "\n%s", error->message);
}

static void
finish(FlMirrors *self, Mirror *mirror, GString *problems)
{
    g_clear_pointer(&mirror->thread, g_thread_join);

    g_autoptr(GError) failure = g_steal_pointer(&mirror->failure);
    const char *problem = failure != NULL ? failure->message : NULL;

    mirror->shown_silent = FALSE;
    if (g_error_matches(failure, G_IO_ERROR, G_IO_ERROR_BUSY))
        return;
    record(self, mirror, problem, problems);
    g_free(mirror->last_problem);
    mirror->last_problem = g_strdup(problem);
}

/* Shows that MIRROR's server has fallen silent, or that it answers again. */
static void
show_silence(FlMirrors *self, Mirror *mirror, GString *problems)
{
    g_autofree char *address = fl_link_dup_without_credentials(mirror->url);
    g_autofree char *problem =
        g_strdup_printf("%s: no answer for %d s; still waiting", address, SILENT_SECONDS);

    mirror->shown_silent = !mirror->shown_silent;
    record(self, mirror, mirror->shown_silent ? problem : mirror->last_problem, problems);
}

static void
advance(FlMirrors *self, GString *problems)
{
    for (Mirror *next = NULL; (next = choose_next(self)) != NULL;) {
        next->wanted = FALSE;
        next->started = g_get_monotonic_time();
        next->silence.seconds = 0;
        next->thread = g_thread_new("fetch", fetch, next);
    }

    Mirror *ended = g_async_queue_timeout_pop(self->ended, MOMENT);

    if (ended != NULL)
        finish(self, ended, problems);
    for (guint i = 0; i < self->all->len; i++) {
        Mirror *mirror = g_ptr_array_index(self->all, i);

        if (is_silent(mirror) != mirror->shown_silent)
            show_silence(self, mirror, problems);
    }
}

gboolean
fl_mirrors_advance(FlMirrors *self, GError **error)
{
    g_autoptr(GString) problems = g_string_new(NULL);

    advance(self, problems);
    return problems->len == 0 || fl_fail(error, FL_ERROR_UNAVAILABLE, "%s", problems->str + 1);
}

gboolean
fl_mirrors_wait(FlMirrors *self, gboolean patient, GError **error)
{
    g_autoptr(GString) problems = g_string_new(NULL);

    while (has_work(self, patient))
        advance(self, problems);
    return problems->len == 0 || fl_fail(error, FL_ERROR_UNAVAILABLE, "%s", problems->str + 1);
}

char *
fl_dup_mirrors_folder(FlStore *store)
{
    return g_strconcat(fl_store_get_path(store), ".mirrors", NULL);
}
