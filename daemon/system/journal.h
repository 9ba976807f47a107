/* The program's own log, and its word to a service manager. */
#pragma once

/* From now on GLib's messages go to standard error, with the priorities that journald reads when
 * it is listening. A control character in one, which may come from a log, is shown as '?'. */
void fl_journal_open(void);

/* Sends STATE, such as "READY=1", to systemd if it asked for that. */
void fl_tell_systemd(const char *state);
