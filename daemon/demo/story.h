/* The sample project's story, as story.yaml tells it. Times are in days since its first night. */
#pragma once
#include "classifiers/yaml.h"

typedef struct {
    FlYaml *document;
    guint nights;
    gint64 origin; /* the first night, in seconds since 1970 */
} FlStory;

/* The story, placed so that its last build ended shortly before NOW. */
FlStory *fl_story_new(gint64 now, GError **error);
void fl_story_free(FlStory *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlStory, fl_story_free)

const FlYamlNode *fl_story_get_section(const FlStory *self, const char *name);
gint64 fl_story_to_seconds(const FlStory *self, double time);

/* The value of KEY in ENTRY, or FALLBACK. */
const char *fl_story_get_text(const FlYamlNode *entry, const char *key, const char *fallback);
double fl_story_get_number(const FlYamlNode *entry, const char *key, double fallback);

/* TRUE if TEXT matches one of the patterns under KEY in ENTRY. */
gboolean fl_story_matches(const FlYamlNode *entry, const char *key, const char *text);
