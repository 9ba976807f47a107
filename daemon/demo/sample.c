#include "daemon/demo/sample.h"

#include "classifiers/owners/teams.h"
#include "daemon/demo/builds.h"
#include "daemon/demo/history.h"
#include "daemon/system/dates.h"
#include "daemon/system/folder.h"

static void
read_proof(FlSample *self, const FlStory *story, GStrv hashes)
{
    const FlYamlNode *proof = fl_story_get_section(story, "proof");
    const FlYamlNode *commits = fl_story_get_section(story, "commits");
    g_autoptr(GStrvBuilder) broken = g_strv_builder_new();

    for (guint i = 0; i < fl_yaml_count(commits); i++)
        if (fl_story_get_number(fl_yaml_get_item(commits, i), "at", 0) >=
            fl_story_get_number(proof, "from", 0))
            g_strv_builder_add(broken, hashes[i]);
    self->proven_cause = g_strdup(fl_story_get_text(proof, "cause", ""));
    self->broken_commits = g_strv_builder_end(broken);
    self->broken_log = g_strdup(fl_story_get_text(proof, "log", ""));
}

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

    if (hashes == NULL || !fl_demo_write_builds(story, hashes, self->builds, error))
        return NULL;
    read_proof(self, story, hashes);
    self->owners = fl_teams_read(fl_story_get_section(story, "owners"));
    return fl_yaml_check(story->document, error) ? g_steal_pointer(&self) : NULL;
}

void
fl_sample_free(FlSample *self)
{
    if (self->folder != NULL)
        fl_remove_folder(self->folder);
    g_free(self->folder);
    g_free(self->repository);
    g_free(self->builds);
    json_decref(self->owners);
    g_free(self->proven_cause);
    g_strfreev(self->broken_commits);
    g_free(self->broken_log);
    g_free(self);
}
