/* Sends files to a running daemon. */
#pragma once
#include "daemon/source.h"

/* Sends the file, the folder or "-" that SOURCE names to its project at SERVER, with SOURCE's
 * token, and counts the files in *SENT. Carries on past one that is refused; ERROR then has a line
 * for each. */
gboolean fl_upload(const FlSource *source, const char *server, const FlDefaults *defaults,
                   int *sent, GError **error);
