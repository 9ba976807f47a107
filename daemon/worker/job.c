#include "daemon/worker/job.h"

#include <glib/gstdio.h>

#include "daemon/system/folder.h"
#include "daemon/worker/environment.h"
#include "schema/records/error.h"
#include "schema/records/investigation.h"

#define HEARTBEAT_SECONDS 10
/* A shared file system may take a minute to show a change. */
#define SILENCE_SECONDS 300
#define SUBMIT_SECONDS 300
#define POLL_MICROSECONDS 20000
/* Of a long output. The end is where a build stops and ctest sums up. */
#define KEPT_START ((gsize)1 << 20)
#define KEPT_END ((gsize)15 << 20)

struct FlJob {
    char *folder;
    json_t *description;
    FlProcess *process;
    json_t *end;
    gint64 heartbeat; /* the time of `alive` when it was last seen, by the file system's clock */
    gint64 heard;     /* when that changed, by the monotonic one */
};

static char *
dup_path(const FlJob *self, const char *name)
{
    return g_build_filename(self->folder, name, NULL);
}

static json_t *
read_json(const FlJob *self, const char *name)
{
    g_autofree char *path = dup_path(self, name);

    return json_load_file(path, 0, NULL);
}

static gboolean
write_text(const FlJob *self, const char *name, const char *text, GError **error)
{
    g_autofree char *path = dup_path(self, name);

    return g_file_set_contents_full(
        path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, 0700,
        error);
}

static gboolean
write_json(const FlJob *self, const char *name, const json_t *value, GError **error)
{
    g_autofree char *text = json_dumps(value, JSON_INDENT(1));

    return write_text(self, name, text, error);
}

/* 0 if there is no such file. */
static gint64
get_file_time(const FlJob *self, const char *name)
{
    g_autofree char *path = dup_path(self, name);
    GStatBuf status;

    return g_stat(path, &status) == 0 ? status.st_mtime : 0;
}

static FlJob *
open_folder(const char *folder)
{
    FlJob *self = g_new0(FlJob, 1);

    self->folder = g_strdup(folder);
    self->description = read_json(self, "job.json");
    self->end = read_json(self, "end.json");
    return self;
}

FlJob *
fl_job_new(const char *folder, json_t *description, GError **error)
{
    g_autoptr(FlJob) self = open_folder(folder);

    json_decref(self->description);
    self->description = json_incref(description);
    return write_json(self, "job.json", description, error) ? g_steal_pointer(&self) : NULL;
}

FlJob *
fl_job_load(const char *folder)
{
    g_autoptr(FlJob) self = open_folder(folder);

    return self->description != NULL && (self->end != NULL || get_file_time(self, "queued") != 0)
               ? g_steal_pointer(&self)
               : NULL;
}

void
fl_job_free(FlJob *self)
{
    g_clear_pointer(&self->process, fl_process_free);
    json_decref(self->description);
    json_decref(self->end);
    g_free(self->folder);
    g_free(self);
}

void
fl_job_discard(FlJob *self)
{
    g_clear_pointer(&self->process, fl_process_free);
    fl_remove_folder(self->folder);
    fl_job_free(self);
}

const json_t *
fl_job_get_order(const FlJob *self)
{
    return json_object_get(self->description, "order");
}

gboolean
fl_job_start(FlJob *self, int lock, GError **error)
{
    const json_t *what = self->description;
    g_auto(GStrv) command = fl_json_dup_strv(json_object_get(what, "command"), NULL);
    g_auto(GStrv) environment = fl_environment_dup(json_object_get(what, "variables"));
    g_autofree char *output = dup_path(self, "output");
    const char *folder = fl_json_get_string(what, "folder");

    if (command[0] == NULL || folder == NULL)
        return fl_fail(error, FL_ERROR_NOT_FOUND, "%s holds no trial any more", self->folder);
    environment = g_environ_setenv(environment, "PWD", folder, TRUE);
    self->process = fl_process_new(&(FlLaunch){command, environment, folder, output,
                                               (guint)fl_json_get_integer(what, "seconds"), lock},
                                   error);
    return self->process != NULL;
}

static gboolean
write_script(const FlJob *self, GError **error)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", error);

    if (program == NULL)
        return FALSE;

    g_autofree char *quoted_program = g_shell_quote(program);
    g_autofree char *quoted_folder = g_shell_quote(self->folder);
    g_autofree char *script =
        g_strdup_printf("#!/bin/sh\nexec %s worker --job %s\n", quoted_program, quoted_folder);

    return write_text(self, "job.sh", script, error);
}

gboolean
fl_job_submit(FlJob *self, const char *submit, GError **error)
{
    g_autofree char *line = g_strconcat(submit, " \"$1\"", NULL);
    g_autofree char *script = dup_path(self, "job.sh");
    g_autofree char *reply = dup_path(self, "submitted");
    g_auto(GStrv) environment = fl_environment_dup(NULL);
    char *command[] = {"sh", "-c", line, "sh", script, NULL};
    const FlLaunch launch = {command, environment, self->folder, reply, SUBMIT_SECONDS, -1};
    g_autoptr(FlProcess) process =
        write_script(self, error) ? fl_process_new(&launch, error) : NULL;
    g_autofree char *words = NULL;
    int status = 0;

    if (process == NULL)
        return FALSE;
    while (!fl_process_poll(process, &status))
        g_usleep(POLL_MICROSECONDS);
    if (status == 0)
        return write_text(self, "queued", "", error);
    return fl_fail(error, FL_ERROR_INVALID, "the submit command %s: %s",
                   status == FL_EXIT_CUT_SHORT ? "did not return" : "failed",
                   g_file_get_contents(reply, &words, NULL, NULL) ? g_strstrip(words) : "");
}

static gboolean
finish(FlJob *self, int exit_status, GError **error)
{
    json_int_t millis = self->process != NULL ? fl_process_get_millis(self->process) : 0;

    self->end = json_pack("{s:i, s:I, s:I}", "exit_status", exit_status, "seconds", millis / 1000,
                          "millis", millis);
    g_clear_pointer(&self->process, fl_process_free);
    return write_json(self, "end.json", self->end, error);
}

static gboolean
is_lost(FlJob *self, guint queue_seconds)
{
    gint64 heartbeat = get_file_time(self, "alive");

    if (heartbeat == 0)
        return time(NULL) - get_file_time(self, "queued") > queue_seconds;
    if (heartbeat != self->heartbeat) {
        self->heartbeat = heartbeat;
        self->heard = g_get_monotonic_time();
    }
    return g_get_monotonic_time() - self->heard > (gint64)SILENCE_SECONDS * G_USEC_PER_SEC;
}

FlJobState
fl_job_poll(FlJob *self, guint queue_seconds)
{
    int exit_status = 0;

    if (self->process != NULL && !fl_process_poll(self->process, &exit_status))
        return FL_JOB_RUNNING;
    /* The file is only for a later worker, should this one be unable to send the answer. */
    if (self->process != NULL)
        finish(self, exit_status, NULL);
    if (self->end == NULL)
        self->end = read_json(self, "end.json");
    if (self->end != NULL)
        return FL_JOB_ENDED;
    return is_lost(self, queue_seconds) ? FL_JOB_LOST : FL_JOB_QUEUED;
}

const json_t *
fl_job_get_end(const FlJob *self)
{
    return self->end;
}

GBytes *
fl_job_dup_output(const FlJob *self, GError **error)
{
    g_autofree char *path = dup_path(self, "output");
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, error);

    if (file == NULL)
        return NULL;

    const char *text = g_mapped_file_get_contents(file) ?: "";
    gsize size = g_mapped_file_get_length(file);

    if (size <= KEPT_START + KEPT_END)
        return g_bytes_new(text, size);

    GString *kept = g_string_new_len(text, KEPT_START);

    g_string_append_printf(kept, "\n[%" G_GSIZE_FORMAT " bytes left out]\n",
                           size - KEPT_START - KEPT_END);
    return g_string_free_to_bytes(g_string_append_len(kept, text + size - KEPT_END, KEPT_END));
}

/* Gives the exit status. A worker that has given the trial up has removed its folder. */
static int
await_end(FlJob *self, GCancellable *cancellable)
{
    int exit_status = 0;

    for (guint beat = 0; !fl_process_poll(self->process, &exit_status);
         g_usleep(POLL_MICROSECONDS)) {
        if (g_cancellable_is_cancelled(cancellable))
            return FL_EXIT_CUT_SHORT;
        if (fl_process_get_seconds(self->process) < beat)
            continue;
        beat += HEARTBEAT_SECONDS;
        if (!write_text(self, "alive", "", NULL))
            return FL_EXIT_CUT_SHORT;
    }
    /* A batch system signals all of a job's processes, and the command may have been the first. */
    if (exit_status != 0)
        g_usleep(G_USEC_PER_SEC / 5);
    return g_cancellable_is_cancelled(cancellable) ? FL_EXIT_CUT_SHORT : exit_status;
}

gboolean
fl_job_run(const char *folder, GCancellable *cancellable, GError **error)
{
    g_autoptr(FlJob) self = open_folder(folder);
    g_autoptr(GError) failure = NULL;

    /* A batch system may run a job again. */
    if (self->end != NULL)
        return TRUE;
    if (fl_job_start(self, -1, &failure))
        return finish(self, await_end(self, cancellable), error);
    if (write_text(self, "output", failure->message, NULL))
        finish(self, FL_EXIT_SKIP, NULL);
    g_propagate_error(error, g_steal_pointer(&failure));
    return FALSE;
}
