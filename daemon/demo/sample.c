#include "daemon/demo/sample.h"

#include "daemon/demo/builds.h"
#include "daemon/demo/history.h"
#include "daemon/system/dates.h"
#include "daemon/system/folder.h"

FlSample *
fl_sample_new(GError **error)
{
    g_autoptr(FlSample) self = g_new0(FlSample, 1);
    g_autoptr(FlStory) story = fl_story_new(fl_now(), error);

    if (story == NULL)
        return NULL;
    self->folder = g_dir_make_tmp("faultline-demo-XXXXXX", error);
    if (self->folder == NULL)
        return NULL;
    self->repository = g_build_filename(self->folder, "sample.git", NULL);
    self->builds = g_build_filename(self->folder, "builds", NULL);

    g_auto(GStrv) hashes = fl_demo_write_history(story, self->repository, error);

    if (hashes == NULL || !fl_demo_write_builds(story, hashes, self->builds, error) ||
        !fl_yaml_check(story->document, error))
        return NULL;
    return g_steal_pointer(&self);
}

void
fl_sample_free(FlSample *self)
{
    if (self->folder != NULL)
        fl_remove_folder(self->folder);
    g_free(self->folder);
    g_free(self->repository);
    g_free(self->builds);
    g_free(self);
}
