#include "tests/unit/history/describe.h"

#include <string.h>

typedef json_t *(*Describe)(gconstpointer item);

static json_t *
describe_all(const GPtrArray *items, Describe describe)
{
    json_t *list = json_array();

    for (guint i = 0; i < items->len; i++)
        json_array_append_new(list, describe(items->pdata[i]));
    return list;
}

static json_t *
describe_names(GStrv names)
{
    json_t *list = json_array();

    for (; *names != NULL; names++)
        json_array_append_new(list, json_string(*names));
    return list;
}

/* 0 is no build, and no time. */
static json_t *
describe_number(gint64 number)
{
    return number != 0 ? json_integer(number) : json_null();
}

static json_t *
describe_range(gconstpointer item)
{
    const FlRange *range = item;
    json_t *commits = json_array();
    json_t *merges = json_object();

    for (guint i = 0; i < range->commits->len; i++) {
        const FlRangeCommit *commit = &g_array_index(range->commits, FlRangeCommit, i);

        json_array_append_new(commits, json_string(commit->hash));
        if (commit->merge != NULL)
            json_object_set_new(merges, commit->hash, json_string(commit->merge));
    }
    return json_pack("{ss ss? ss? so so si sb ss?}", "repo", range->repo, "good", range->good,
                     "bad", range->bad, "commits", commits, "merges", merges, "commit_count",
                     range->commit_count, "open", range->open, "problem", range->problem);
}

static json_t *
describe_change(gconstpointer item)
{
    const FlChangedSetting *change = item;

    return json_pack("{ss ss ss? ss?}", "kind", change->kind, "name", change->name, "before",
                     change->before, "after", change->after);
}

static json_t *
describe_incident(gconstpointer item)
{
    const FlIncident *incident = item;
    json_t *json = json_object();

    json_object_set_new(json, "state", json_string(fl_state_to_string(incident->state)));
    json_object_set_new(json, "state_reason", json_string(incident->state_reason));
    json_object_set_new(json, "regression", json_boolean(incident->regression));
    json_object_set_new(json, "one_off", json_boolean(incident->one_off));
    json_object_set_new(json, "origin", json_string(fl_origin_to_string(incident->origin)));
    json_object_set_new(json, "origin_reason", json_string(incident->origin_reason));
    json_object_set_new(json, "first_bad", describe_number(incident->first_bad.id));
    json_object_set_new(json, "last_good", describe_number(incident->last_good.id));
    json_object_set_new(json, "first_fixed", describe_number(incident->first_fixed.id));
    json_object_set_new(json, "compared_with", describe_number(incident->compared_with.id));
    json_object_set_new(json, "last_seen", json_integer(incident->last_seen));
    json_object_set_new(json, "ended", describe_number(incident->ended));
    json_object_set_new(json, "failures", json_integer(incident->failures));
    json_object_set_new(json, "test_count", json_integer(incident->test_count));
    json_object_set_new(json, "configuration_count", json_integer(incident->configuration_count));
    json_object_set_new(json, "disabled_tests", describe_names(incident->disabled_tests));
    json_object_set_new(json, "flaky_tests", describe_names(incident->flaky_tests));
    json_object_set_new(json, "ranges", describe_all(incident->ranges, describe_range));
    json_object_set_new(json, "fix_ranges", describe_all(incident->fix_ranges, describe_range));
    json_object_set_new(json, "changes", describe_all(incident->changes, describe_change));
    json_object_set_new(json, "fix_changes", describe_all(incident->fix_changes, describe_change));
    return json;
}

json_t *
describe_analysis(const FlAnalysis *analysis)
{
    return json_pack("{ss sb sf so}", "state", fl_state_to_string(analysis->state), "flaky",
                     analysis->flaky, "rate", analysis->rate, "incidents",
                     describe_all(analysis->incidents, describe_incident));
}

char *
describe_path(const json_t *json, const char *path)
{
    g_auto(GStrv) steps = g_strsplit(path, ".", -1);

    for (char **step = steps; *step != NULL; step++) {
        if (strcmp(*step, "#") == 0)
            return g_strdup_printf("%zu", json_array_size(json));
        json = json_is_array(json) ? json_array_get(json, g_ascii_strtoull(*step, NULL, 10))
                                   : json_object_get(json, *step);
    }
    if (json == NULL || json_is_string(json))
        return g_strdup(json_string_value(json));
    if (!json_is_array(json))
        return json_dumps(json, JSON_ENCODE_ANY | JSON_SORT_KEYS | JSON_REAL_PRECISION(2));

    GString *text = g_string_new(NULL);

    for (size_t i = 0; i < json_array_size(json); i++) {
        g_autofree char *item = describe_path(json_array_get(json, i), "");

        g_string_append_printf(text, i > 0 ? " %s" : "%s", item);
    }
    return g_string_free(text, FALSE);
}
