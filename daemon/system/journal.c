#include "daemon/system/journal.h"

#include <glib.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

static void
write_message(const char *domain, GLogLevelFlags level, const char *message, gpointer data)
{
    static const struct {
        GLogLevelFlags levels;
        const char *priority;
        const char *word;
    } kinds[] = {
        {G_LOG_LEVEL_ERROR | G_LOG_LEVEL_CRITICAL, "<2>", "CRITICAL: "},
        {G_LOG_LEVEL_WARNING, "<4>", "warning: "},
        {G_LOG_LEVEL_MESSAGE, "<6>", ""},
    };
    gboolean journald = GPOINTER_TO_INT(data);
    g_auto(GStrv) lines = g_strsplit(message, "\n", -1);

    for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++) {
        for (char **line = lines; (level & kinds[i].levels) != 0 && *line != NULL; line++) {
            for (char *c = *line; *c != '\0'; c++)
                *c = g_ascii_iscntrl(*c) ? '?' : *c;
            (void)fprintf(stderr, "%s%s%s\n", journald ? kinds[i].priority : "faultline: ",
                          journald || line != lines ? "" : kinds[i].word, *line);
        }
    }
}

void
fl_journal_open(void)
{
    g_log_set_default_handler(write_message,
                              GINT_TO_POINTER(g_log_writer_is_journald(STDERR_FILENO)));
}

void
fl_tell_systemd(const char *state)
{
    const char *path = g_getenv("NOTIFY_SOCKET");
    struct sockaddr_un address = {.sun_family = AF_UNIX};

    if (path == NULL ||
        g_strlcpy(address.sun_path, path, sizeof address.sun_path) >= sizeof address.sun_path)
        return;
    if (*path == '@')
        address.sun_path[0] = '\0';

    int fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);

    if (fd < 0)
        return;
    sendto(fd, state, strlen(state), MSG_NOSIGNAL, (struct sockaddr *)&address,
           offsetof(struct sockaddr_un, sun_path) + strlen(path));
    close(fd);
}
