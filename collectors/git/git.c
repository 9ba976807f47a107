#include "collectors/git/git.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "collectors/git/activity.h"
#include "schema/records/error.h"

/* The first with `git worktree remove`. */
#define OLDEST_VERSION "2.17"
#define VERSION_SECONDS 10   /* `git --version` reads no repository */
#define REASON_LIMIT 1024    /* bytes of git's words in a message */
#define POLL_MILLISECONDS 50 /* so that a cancelled or late call ends soon */

/* The command line outranks a repository's configuration. */
static const char *const settings[] = {
    "core.fsmonitor=",
    "core.hooksPath=/dev/null",
    "core.quotePath=false",
    "core.disambiguate=commit",
    "core.bigFileThreshold=1m",
    "i18n.logOutputEncoding=UTF-8",
    "http.followRedirects=false",
    /* A pack appears whole. Loose objects come one by one, a commit before its files. */
    "fetch.unpackLimit=1",
    "submodule.recurse=false",
    "gc.pruneExpire=never",
    "gc.autoDetach=false",
    "maintenance.autoDetach=false",
};

typedef struct {
    const FlGitCall *call;
    GCancellable *cancellable;
    GPid pid; /* 0 once it has been waited for */
    int input, output, messages;
    gint64 patience; /* microseconds left */
    GString *record;
    guint64 activity;
    gint64 measured; /* when ACTIVITY was */
    guint silent_seconds;
} Process;

static void
process_clear(Process *self)
{
    const int descriptors[] = {self->input, self->output, self->messages};

    if (self->pid != 0) {
        kill(-self->pid, SIGKILL);
        waitpid(self->pid, NULL, 0);
    }
    for (gsize i = 0; i < G_N_ELEMENTS(descriptors); i++)
        if (descriptors[i] >= 0)
            close(descriptors[i]);
    g_string_free(self->record, TRUE);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Process, process_clear)

GStrv
fl_git_dup_environment(void)
{
    /* These say how to reach a server or where git is installed, not which repository to use. */
    static const char *const kept[] = {"GIT_SSH",           "GIT_SSL_",
                                       "GIT_EXEC_PATH=",    "GIT_CONFIG_GLOBAL",
                                       "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM"};
    g_auto(GStrv) all = g_get_environ();
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

    for (char **variable = all; *variable != NULL; variable++) {
        gboolean keep = !g_str_has_prefix(*variable, "GIT_");

        for (gsize i = 0; !keep && i < G_N_ELEMENTS(kept); i++)
            keep = g_str_has_prefix(*variable, kept[i]);
        if (keep)
            g_strv_builder_add(builder, *variable);
    }
    return g_strv_builder_end(builder);
}

static GStrv
dup_silent_environment(gboolean network)
{
    const char *const variables[][2] = {
        {"LC_ALL", "C"},
        {"GIT_TERMINAL_PROMPT", "0"},
        {"GIT_ASKPASS", ""},
        {"SSH_ASKPASS_REQUIRE", "never"},
        {"GIT_NO_REPLACE_OBJECTS", "1"},
        {"GIT_LITERAL_PATHSPECS", "1"},
        {"GIT_NO_LAZY_FETCH", "1"},
        /* For a new mirror, whatever the user prefers for new repositories. */
        {"GIT_DEFAULT_HASH", "sha1"},
        {"GIT_DEFAULT_REF_FORMAT", "files"},
        {"GIT_ALLOW_PROTOCOL", network ? "https:http:ssh:git:file" : "none"},
    };
    GStrv environment = fl_git_dup_environment();

    for (gsize i = 0; i < G_N_ELEMENTS(variables); i++)
        environment = g_environ_setenv(environment, variables[i][0], variables[i][1], TRUE);
    return environment;
}

static GStrv
dup_command(const char *git_dir, const FlGitCall *call)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

    /* Naming the folder also spares it the owner check, which guards only against a repository
     * that git came upon by itself. */
    g_strv_builder_add_many(builder, "git", "--no-pager", "--git-dir", git_dir, NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(settings); i++)
        g_strv_builder_add_many(builder, "-c", settings[i], NULL);
    /* Repacking after a fetch can look like silence. */
    if (call->network)
        g_strv_builder_add_many(builder, "-c", "gc.auto=0", "-c", "maintenance.auto=false", NULL);
    g_strv_builder_addv(builder, (const char **)call->arguments);
    return g_strv_builder_end(builder);
}

/* In a session of its own git has no terminal for ssh to prompt on, and dies with its helpers. */
static void
detach(gpointer data)
{
    setsid();
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

static gboolean
start(Process *self, const char *git_dir, GError **error)
{
    const char *input = self->call->input != NULL ? self->call->input : "";
    g_auto(GStrv) command = dup_command(git_dir, self->call);
    g_auto(GStrv) environment = dup_silent_environment(self->call->network);
    g_autoptr(GError) failure = NULL;

    /* Files in memory cannot fill up as pipes do, so only the output needs watching. */
    self->input = memfd_create("git input", MFD_CLOEXEC);
    self->messages = memfd_create("git messages", MFD_CLOEXEC);
    if (self->input < 0 || self->messages < 0 || pwrite(self->input, input, strlen(input), 0) < 0)
        return fl_fail(error, FL_ERROR_UNAVAILABLE, "cannot run git: %s", g_strerror(errno));
    if (!g_spawn_async_with_pipes_and_fds(
            self->call->work_tree ?: "/", (const char *const *)command,
            (const char *const *)environment,
            G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CLOEXEC_PIPES, detach, NULL,
            self->input, -1, self->messages, NULL, NULL, 0, &self->pid, NULL, &self->output, NULL,
            &failure))
        return fl_fail(error, FL_ERROR_UNAVAILABLE, "cannot run git: %s", failure->message);
    return TRUE;
}

/* Looks for a sign of life once a second. */
static gboolean
check_silence(Process *self, GError **error)
{
    const FlGitCall *call = self->call;

    if (call->silence_seconds == 0 || g_get_monotonic_time() < self->measured + G_USEC_PER_SEC)
        return TRUE;

    /* A kernel may keep no count of reads and writes, but the progress meter still grows. */
    guint64 activity =
        fl_git_measure_activity(self->pid) + (guint64)lseek(self->messages, 0, SEEK_CUR);

    self->silent_seconds = activity == self->activity ? self->silent_seconds + 1 : 0;
    self->activity = activity;
    self->measured = g_get_monotonic_time();
    if (call->silence != NULL)
        g_atomic_int_set(&call->silence->seconds, (gint)self->silent_seconds);
    return self->silent_seconds < call->silence_seconds ||
           fl_fail(error, FL_ERROR_UNAVAILABLE, "no answer for %u s", call->silence_seconds);
}

/* Waits up to MILLISECONDS for DESCRIPTOR, or just waits if that is negative. */
static gboolean
wait_for(Process *self, int descriptor, int milliseconds, gboolean *ready, GError **error)
{
    struct pollfd watch = {.fd = descriptor, .events = POLLIN};
    gint64 began = g_get_monotonic_time();

    *ready = poll(&watch, 1, milliseconds) > 0;
    self->patience -= g_get_monotonic_time() - began;
    if (g_cancellable_is_cancelled(self->cancellable))
        return fl_fail(error, FL_ERROR_UNAVAILABLE, "git was cancelled");
    if (self->patience < 0)
        return fl_fail(error, FL_ERROR_UNAVAILABLE, "git %s did not finish within %u s",
                       self->call->arguments[0], self->call->seconds);
    return check_silence(self, error);
}

static gboolean
deliver(Process *self, GError **error)
{
    const FlGitCall *call = self->call;
    gboolean ok =
        call->func == NULL || call->func(self->record->str, self->record->len, call->data, error);

    g_string_truncate(self->record, 0);
    return ok;
}

static gboolean
split_records(Process *self, const char *bytes, gsize size, GError **error)
{
    while (size > 0) {
        const char *end = memchr(bytes, self->call->nul ? '\0' : '\n', size);
        gsize length = end != NULL ? (gsize)(end - bytes) : size;

        g_string_append_len(self->record, bytes,
                            (gssize)MIN(length, FL_GIT_RECORD_LIMIT - self->record->len));
        if (end == NULL)
            break;
        if (!deliver(self, error))
            return FALSE;
        bytes += length + 1;
        size -= length + 1;
    }
    return TRUE;
}

static gboolean
read_output(Process *self, GError **error)
{
    char buffer[1 << 15];
    gboolean ready = FALSE;

    while (wait_for(self, self->output, POLL_MILLISECONDS, &ready, error)) {
        gssize size = ready ? read(self->output, buffer, sizeof buffer) : -1;

        if (size == 0)
            return self->record->len == 0 || deliver(self, error);
        if (size > 0 && !split_records(self, buffer, (gsize)size, error))
            return FALSE;
    }
    return FALSE;
}

/* Whether LINE is blank, or what a fetch says when all is well. */
static gboolean
is_progress(const char *line)
{
    static const char *const starts[] = {"Enumerating ", "Counting ",  "Finding ",   "Compressing ",
                                         "Total ",       "Receiving ", "Unpacking ", "Resolving ",
                                         "Checking ",    "From ",      " "};

    if (g_str_has_prefix(line, "remote: "))
        line += strlen("remote: ");
    for (gsize i = 0; i < G_N_ELEMENTS(starts); i++)
        if (g_str_has_prefix(line, starts[i]))
            return TRUE;
    return *line == '\0';
}

static gboolean
fail_with_message(Process *self, GError **error)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(self->messages, FALSE, NULL);
    gsize size = file != NULL ? g_mapped_file_get_length(file) : 0;
    g_autofree char *text =
        g_utf8_make_valid(size > 0 ? g_mapped_file_get_contents(file) : "", (gssize)size);
    /* ssh gives its reason first, and git then adds only that it could not read. */
    char *fatal = self->call->network ? NULL : strstr(text, "fatal: ");
    char *rest = fatal ?: text;
    const char *line = NULL;

    while ((line = strsep(&rest, "\r\n")) != NULL && is_progress(line))
        continue;
    if (line != NULL && g_str_has_prefix(line, "fatal: "))
        line += strlen("fatal: ");

    g_autofree char *reason = g_utf8_make_valid(
        line ?: "it gave no reason", line != NULL ? (gssize)strnlen(line, REASON_LIMIT) : -1);

    return fl_fail(error, FL_ERROR_INVALID, "git %s failed: %s", self->call->arguments[0], reason);
}

static gboolean
finish(Process *self, GError **error)
{
    int status = 0;
    gboolean ready = FALSE;

    for (int pause = 0; waitpid(self->pid, &status, WNOHANG) == 0;
         pause = MIN(pause + 1, POLL_MILLISECONDS))
        if (!wait_for(self, -1, pause, &ready, error))
            return FALSE;
    self->pid = 0;
    return status == 0 || fail_with_message(self, error);
}

gboolean
fl_git_run(const char *git_dir, const FlGitCall *call, GCancellable *cancellable, GError **error)
{
    g_auto(Process) process = {
        .call = call,
        .cancellable = cancellable,
        .input = -1,
        .output = -1,
        .messages = -1,
        .patience = (gint64)call->seconds * G_USEC_PER_SEC,
        .record = g_string_new(NULL),
    };

    return start(&process, git_dir, error) && read_output(&process, error) &&
           finish(&process, error);
}

static gboolean
check_version(char *line, gsize size, gpointer data, GError **error)
{
    const char *version = line + strcspn(line, "0123456789");

    return strverscmp(version, OLDEST_VERSION) >= 0 ||
           fl_fail(error, FL_ERROR_UNAVAILABLE,
                   "git %s is too old: put git " OLDEST_VERSION " or later first on PATH", version);
}

gboolean
fl_git_check_version(GCancellable *cancellable, GError **error)
{
    static gint passed = FALSE;
    const FlGitCall call = {FL_ARGUMENTS("version"), .func = check_version,
                            .seconds = VERSION_SECONDS};

    if (!g_atomic_int_get(&passed) && !fl_git_run("/dev/null", &call, cancellable, error))
        return FALSE;
    g_atomic_int_set(&passed, TRUE);
    return TRUE;
}

gboolean
fl_git_collect(char *record, gsize size, gpointer data, GError **error)
{
    g_ptr_array_add(data, g_strndup(record, size));
    return TRUE;
}
