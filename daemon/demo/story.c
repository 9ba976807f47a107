#include "daemon/demo/story.h"

#include <gio/gio.h>

#define HOUR 3600
#define DAY (24 * HOUR)
/* Every configuration is done by this time of the story's day. */
#define LAST_BUILD_ENDS (9 * HOUR)

FlStory *
fl_story_new(gint64 now, GError **error)
{
    g_autoptr(FlStory) self = g_new0(FlStory, 1);
    g_autoptr(GBytes) yaml = g_resources_lookup_data("/faultline/demo/story.yaml", 0, error);

    if (yaml == NULL)
        return NULL;
    self->document = fl_yaml_new("story.yaml", g_bytes_get_data(yaml, NULL), -1, error);
    if (self->document == NULL)
        return NULL;
    self->nights = (guint)fl_yaml_as_integer(fl_story_get_section(self, "nights"), 1, 365, 1);
    self->origin = now - now % HOUR - LAST_BUILD_ENDS - (gint64)(self->nights - 1) * DAY;
    return g_steal_pointer(&self);
}

void
fl_story_free(FlStory *self)
{
    g_clear_pointer(&self->document, fl_yaml_free);
    g_free(self);
}

const FlYamlNode *
fl_story_get_section(const FlStory *self, const char *name)
{
    return fl_yaml_require(fl_yaml_get_root(self->document), name);
}

gint64
fl_story_to_seconds(const FlStory *self, double time)
{
    return self->origin + (gint64)(time * DAY);
}

const char *
fl_story_get_text(const FlYamlNode *entry, const char *key, const char *fallback)
{
    return fl_yaml_as_string(fl_yaml_get(entry, key), fallback);
}

double
fl_story_get_number(const FlYamlNode *entry, const char *key, double fallback)
{
    const char *text = fl_story_get_text(entry, key, NULL);

    return text != NULL ? g_ascii_strtod(text, NULL) : fallback;
}

gboolean
fl_story_matches(const FlYamlNode *entry, const char *key, const char *text)
{
    const FlYamlNode *patterns = fl_yaml_get(entry, key);

    for (guint i = 0; i < fl_yaml_count(patterns); i++) {
        if (g_pattern_match_simple(fl_yaml_as_string(fl_yaml_get_item(patterns, i), ""), text))
            return TRUE;
    }
    return FALSE;
}
