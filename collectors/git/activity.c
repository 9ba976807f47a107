#include "collectors/git/activity.h"

#include <unistd.h>

static char *
dup_process_file(const char *process, const char *name)
{
    g_autofree char *path = g_build_filename("/proc", process, name, NULL);
    char *text = NULL;

    return g_file_get_contents(path, &text, NULL, NULL) ? text : g_strdup("");
}

guint64
fl_git_measure_activity(GPid session)
{
    g_autoptr(GDir) processes = g_dir_open("/proc", 0, NULL);
    guint64 activity = 0;

    for (const char *name = NULL; processes != NULL && (name = g_dir_read_name(processes));) {
        if (!g_ascii_isdigit(*name) || getsid((pid_t)g_ascii_strtoll(name, NULL, 10)) != session)
            continue;

        g_autofree char *program = dup_process_file(name, "comm");
        g_autofree char *counters = dup_process_file(name, "io");

        /* ssh's keep-alives go on while the git behind it hangs. */
        if (g_str_has_prefix(program, "git"))
            activity += g_str_hash(counters);
    }
    return activity;
}
