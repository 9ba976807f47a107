/* The sample project's builds, as the XML that CTest writes. */
#pragma once
#include "daemon/demo/story.h"

/* Writes a folder for each build under ROOT. HASHES are those of the story's `commits`. */
gboolean fl_demo_write_builds(const FlStory *story, GStrv hashes, const char *root, GError **error);
