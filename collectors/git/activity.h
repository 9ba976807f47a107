/* Tells a git that is at work from one that waits for a silent server. */
#pragma once
#include <glib.h>

/* A number that changes whenever a git process in SESSION reads or writes anything. */
guint64 fl_git_measure_activity(GPid session);
