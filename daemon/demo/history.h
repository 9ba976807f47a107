/* The sample project's git repository. */
#pragma once
#include "daemon/demo/story.h"

/* Makes a bare repository at PATH. Returns the hash of each entry of the story's `commits`. */
GStrv fl_demo_write_history(const FlStory *story, const char *path, GError **error);
