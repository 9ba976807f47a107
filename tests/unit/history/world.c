#include "tests/unit/history/world.h"

#include "classifiers/builds/settings.h"

#include <string.h>

#define OUTCOMES "PFODAU"
#define COMMITS 99

static FlGraph *
get_graph(const char *repo, gpointer data)
{
    return g_hash_table_lookup(((World *)data)->graphs, repo);
}

static const GPtrArray *
get_settings(const FlBuild *build, gpointer data)
{
    return ((World *)data)->settings->pdata[build->settings - 1];
}

static GPtrArray *
list_passing_builds(gint64 time, gpointer data)
{
    return g_ptr_array_ref(((World *)data)->passing);
}

static void
add_commit(FlGraph *graph, const char *hash, const char *parents)
{
    g_auto(GStrv) list = g_strsplit(parents, " ", -1);

    fl_graph_add(graph, &(FlCommit){.hash = (char *)hash, .parents = list});
}

static FlGraph *
make_line(void)
{
    FlGraph *graph = fl_graph_new();

    for (int i = 1; i <= COMMITS; i++) {
        g_autofree char *hash = g_strdup_printf("%d", i);
        g_autofree char *parent = g_strdup_printf("%d", i - 1);

        add_commit(graph, hash, i > 1 ? parent : "");
    }
    return graph;
}

World *
world_new(void)
{
    World *self = g_new0(World, 1);

    self->view = (FlProjectView){.get_graph = get_graph,
                                 .get_settings = get_settings,
                                 .list_passing_builds = list_passing_builds,
                                 .data = self};
    self->graphs =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)fl_graph_free);
    self->configurations =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)fl_configuration_free);
    self->settings = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    self->passing = g_ptr_array_new();
    self->pairs = g_ptr_array_new_with_free_func((GDestroyNotify)fl_pair_free);
    g_hash_table_insert(self->graphs, "main", make_line());
    g_hash_table_insert(self->graphs, "lib", make_line());
    return self;
}

void
world_free(World *self)
{
    g_hash_table_unref(self->graphs);
    g_hash_table_unref(self->configurations);
    g_ptr_array_unref(self->settings);
    g_ptr_array_unref(self->passing);
    g_ptr_array_unref(self->pairs);
    g_free(self);
}

void
world_commit(World *self, const char *hash, const char *parents)
{
    add_commit(get_graph("main", self), hash, parents);
}

gint64
world_settings(World *self, const char *settings)
{
    g_auto(GStrv) words = g_strsplit(settings, " ", -1);
    GPtrArray *list = g_ptr_array_new_with_free_func((GDestroyNotify)fl_setting_free);

    for (char **word = words; *word != NULL; word++) {
        g_auto(GStrv) parts = g_strsplit_set(*word, ":=", 3);

        g_ptr_array_add(list, fl_setting_new(parts[0], parts[1], parts[2]));
    }
    g_ptr_array_add(self->settings, list);
    return self->settings->len;
}

void
world_add_build(FlConfiguration *configuration, int night, const char *word)
{
    static const char *const REPOS[] = {"main", "lib", NULL};
    g_auto(GStrv) halves = g_strsplit(word, "/", 2);
    g_auto(GStrv) hashes = g_strsplit(halves[0] + 1, ",", 2);
    FlBuild *build = fl_build_new();

    build->id = WORLD_BUILD_ID(configuration->id, night);
    build->start = night * 86400 + (configuration->id + 1) * 60; /* 0 is no time */
    build->site = g_strdup(configuration->site);
    build->name = g_strdup(configuration->name);
    build->stamp = g_strdup_printf("night %d", night);
    build->settings = halves[1] != NULL ? g_ascii_strtoll(halves[1], NULL, 10) : 0;
    for (int i = 0; REPOS[i] != NULL && hashes[i] != NULL; i++)
        g_ptr_array_add(build->revisions, fl_build_revision_new(REPOS[i], hashes[i], NULL));
    g_ptr_array_add(configuration->builds, build);
}

FlConfiguration *
world_pair(World *self, const char *configuration, const char *test, const char *runs)
{
    g_auto(GStrv) words = g_strsplit(runs, " ", -1);
    FlConfiguration *found = g_hash_table_lookup(self->configurations, configuration);
    gboolean is_new = found == NULL;

    if (is_new) {
        found = fl_configuration_new();
        found->id = g_hash_table_size(self->configurations);
        found->site = g_strdup("cluster");
        found->name = g_strdup(configuration);
        g_hash_table_insert(self->configurations, found->name, found);
    }

    FlPair *pair = fl_pair_new(found, test);

    for (int night = 0; words[night] != NULL; night++) {
        if (words[night][0] == '-')
            continue;
        fl_pair_append(pair, strchr(OUTCOMES, words[night][0]) - OUTCOMES, 1);
        if (is_new)
            world_add_build(found, night, words[night]);
    }
    g_ptr_array_add(self->pairs, pair);
    return found;
}

FlAnalysis *
world_analyse(World *self)
{
    return fl_history_analyse(self->pairs, &self->view);
}
