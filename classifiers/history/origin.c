#include "classifiers/history/origin.h"

#include "classifiers/builds/settings.h"
#include "classifiers/history/order.h"

#include <string.h>

/* How many builds beside an edge may stand in for one whose notes are missing. Further off, a
 * change would be blamed that came days before the failure. */
#define NEIGHBOURS 2
G_STATIC_ASSERT(NEIGHBOURS < FL_EDGE_REACH);

static GPtrArray *
get_settings(const FlProjectView *project, const FlBuild *build)
{
    return (GPtrArray *)project->get_settings(build, project->data);
}

/* Of FlSettingChange; empty if either build is NULL or reports nothing. */
static GArray *
compare_builds(const FlProjectView *project, const FlBuild *before, const FlBuild *after)
{
    if (before == NULL || after == NULL || before->settings == 0 || after->settings == 0 ||
        before->settings == after->settings)
        return g_array_new(FALSE, FALSE, sizeof(FlSettingChange));
    return fl_settings_compare(get_settings(project, before), get_settings(project, after));
}

static const FlSettingChange *
find_change(GArray *changes, const FlSettingChange *like)
{
    guint low = 0, high = changes->len;

    while (low < high) {
        const FlSettingChange *change = &g_array_index(changes, FlSettingChange, (low + high) / 2);
        int order = strcmp(change->kind, like->kind);

        if (order == 0)
            order = strcmp(change->name, like->name);
        if (order == 0)
            return change;
        if (order < 0)
            low = (low + high) / 2 + 1;
        else
            high = (low + high) / 2;
    }
    return NULL;
}

/* Keeps those of CHANGES whose setting is in OTHERS, or those whose setting is not. */
static void
filter_changes(GArray *changes, GArray *others, gboolean keep_shared)
{
    guint kept = 0;

    for (guint i = 0; i < changes->len; i++) {
        FlSettingChange change = g_array_index(changes, FlSettingChange, i);

        if ((find_change(others, &change) != NULL) == keep_shared)
            g_array_index(changes, FlSettingChange, kept++) = change;
    }
    g_array_set_size(changes, kept);
}

/* The first position from FIRST towards LAST whose build reports settings, or FL_NO_BUILD. */
static int
find_reporter(const FlEdge *edge, int first, int last, int step)
{
    for (int i = 0; first != FL_NO_BUILD && i <= MIN(NEIGHBOURS, (last - first) * step); i++) {
        if (fl_edge_get_build(edge, first + i * step)->settings != 0)
            return first + i * step;
    }
    return FL_NO_BUILD;
}

/* The changes across EDGE, or NULL if a side reports no settings. */
static GArray *
list_changes(const FlProjectView *project, const FlEdge *edge)
{
    int before = find_reporter(edge, edge->before, edge->floor, -1);
    int after = find_reporter(edge, edge->after, edge->ceiling, 1);

    if (before == FL_NO_BUILD || after == FL_NO_BUILD)
        return NULL;

    GArray *changes =
        compare_builds(project, fl_edge_get_build(edge, before), fl_edge_get_build(edge, after));

    if (changes->len == 0 || before == edge->floor)
        return changes;

    /* A setting that changes with every build, such as a date, explains nothing. */
    g_autoptr(GArray) restless = compare_builds(project, fl_edge_get_build(edge, before - 1),
                                                fl_edge_get_build(edge, before));
    int other = after < edge->ceiling ? after : before - 2;

    if (other < edge->floor)
        return changes;

    g_autoptr(GArray) again =
        compare_builds(project, fl_edge_get_build(edge, other), fl_edge_get_build(edge, other + 1));

    filter_changes(restless, again, TRUE);
    filter_changes(changes, restless, FALSE);
    return changes;
}

gboolean
fl_origin_has_changes(const FlProjectView *project, const FlEdge *edge)
{
    g_autoptr(GArray) changes = list_changes(project, edge);

    return changes != NULL && changes->len > 0;
}

gboolean
fl_origin_is_shared(const FlProjectView *project, const FlEdge *a, const FlEdge *b)
{
    g_autoptr(GArray) ours = list_changes(project, a);
    g_autoptr(GArray) theirs = ours != NULL && ours->len > 0 ? list_changes(project, b) : NULL;

    for (guint i = 0; theirs != NULL && i < theirs->len; i++) {
        const FlSettingChange *change = &g_array_index(theirs, FlSettingChange, i);
        const FlSettingChange *same = find_change(ours, change);

        if (same != NULL && g_strcmp0(same->after, change->after) == 0)
            return TRUE;
    }
    return FALSE;
}

/* For each configuration of DRAFT the tightest edge (of FlEdge) of its onset, or of its FIX. */
static GArray *
list_edges(const FlDraft *draft, gboolean fix)
{
    GArray *edges = g_array_new(FALSE, FALSE, sizeof(FlEdge));
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);

    for (guint i = 0; i < draft->spells->len; i++) {
        const FlSpell *spell = draft->spells->pdata[i];
        const FlEdge *edge = fix ? &spell->fix : &spell->onset;
        guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, edge->configuration));

        if (fix ? spell->ending != FL_ENDING_FIXED : spell->carried)
            continue;
        if (place == 0) {
            g_array_append_val(edges, *edge);
            g_hash_table_insert(places, (gpointer)edge->configuration,
                                GUINT_TO_POINTER(edges->len));
            continue;
        }

        FlEdge *known = &g_array_index(edges, FlEdge, place - 1);

        if (edge->before > known->before && edge->before < known->after) {
            known->before = edge->before;
            known->floor = edge->floor;
        }
    }
    return edges;
}

/* Drops from CHANGES, which led to REFERENCE, those that FAILING does without. */
static void
keep_where_alike(const FlProjectView *project, GArray *changes, const FlBuild *reference,
                 const FlBuild *failing)
{
    g_autoptr(GArray) differences = compare_builds(project, reference, failing);

    filter_changes(changes, differences, FALSE);
}

/* What changed across every one of EDGES. */
static GArray *
find_common_changes(const FlProjectView *project, GArray *edges)
{
    g_autoptr(GArray) common = NULL;
    const FlBuild *reference = NULL;
    int lead = 0; /* of those that show the changes over those that cannot tell */

    for (guint i = 0; i < edges->len && (common == NULL || common->len > 0); i++) {
        const FlEdge *edge = &g_array_index(edges, FlEdge, i);
        g_autoptr(GArray) changes = list_changes(project, edge);

        lead += changes != NULL ? 1 : -(edge->before != FL_NO_BUILD);
        if (changes != NULL && common != NULL) {
            filter_changes(common, changes, TRUE);
        } else if (changes != NULL) {
            common = g_steal_pointer(&changes);
            reference = fl_edge_get_after(edge);
        }
    }
    if (common == NULL || lead <= 0)
        return g_array_new(FALSE, FALSE, sizeof(FlSettingChange));
    for (guint i = 0; i < edges->len && common->len > 0; i++) {
        const FlEdge *edge = &g_array_index(edges, FlEdge, i);

        if (edge->before == FL_NO_BUILD)
            keep_where_alike(project, common, reference, fl_edge_get_after(edge));
    }
    return g_steal_pointer(&common);
}

/* How the first failing build differs from the most similar one that passes, which is *OTHER. */
static GArray *
compare_with_passing(const FlProjectView *project, GArray *edges, const FlBuild **other)
{
    const FlEdge *first = &g_array_index(edges, FlEdge, 0);
    const FlBuild *failing =
        fl_edge_get_build(first, find_reporter(first, first->after, first->ceiling, 1));
    g_autoptr(GPtrArray) passing =
        failing != NULL ? project->list_passing_builds(failing->start, project->data) : NULL;
    g_autoptr(GArray) best = NULL;
    g_autoptr(GArray) telling = NULL; /* the settings in which it differs from all that pass */

    for (guint i = 0; passing != NULL && i < passing->len; i++) {
        const FlBuild *build = passing->pdata[i];
        g_autoptr(GArray) changes = compare_builds(project, build, failing);

        /* If the very same settings pass elsewhere, they explain nothing. */
        if (build->settings == failing->settings)
            return NULL;
        if (changes->len == 0)
            continue;
        if (telling == NULL)
            telling = g_array_copy(changes);
        filter_changes(telling, changes, TRUE);
        if (best == NULL || changes->len < best->len ||
            (changes->len == best->len && fl_order_compare(build, *other) < 0)) {
            g_clear_pointer(&best, g_array_unref);
            best = g_steal_pointer(&changes);
            *other = build;
        }
    }
    if (best == NULL)
        return NULL;
    if (telling->len > 0)
        filter_changes(best, telling, TRUE);
    for (guint i = 1; i < edges->len; i++)
        keep_where_alike(project, best, failing,
                         fl_edge_get_after(&g_array_index(edges, FlEdge, i)));
    return g_steal_pointer(&best);
}

typedef enum {
    PLAIN_OPTION,
    ENVIRONMENT,
    PATH_OPTION,
} Precedence;

/* An option that holds a path follows the modules: it moves because they did. */
static Precedence
get_precedence(const FlSettingChange *change)
{
    const char *value = change->after != NULL ? change->after : change->before;

    if (strcmp(change->kind, "option") != 0)
        return ENVIRONMENT;
    return strchr(value, '/') != NULL ? PATH_OPTION : PLAIN_OPTION;
}

static int
compare_changes(gconstpointer a, gconstpointer b)
{
    return (int)get_precedence(a) - (int)get_precedence(b);
}

/* Sorts CHANGES, the likeliest first, and copies them to LIST (of FlChangedSetting). */
static void
describe_changes(GArray *changes, GPtrArray *list)
{
    g_array_sort(changes, compare_changes);
    for (guint i = 0; i < changes->len; i++) {
        const FlSettingChange *change = &g_array_index(changes, FlSettingChange, i);
        FlChangedSetting copy = {g_strdup(change->kind), g_strdup(change->name),
                                 g_strdup(change->before), g_strdup(change->after)};

        g_ptr_array_add(list, g_memdup2(&copy, sizeof copy));
    }
}

/* Takes REASON over. */
static void
set_origin(FlIncident *incident, FlOrigin origin, char *reason)
{
    incident->origin = origin;
    incident->origin_reason = reason;
}

static void
blame_setting(FlIncident *incident, GArray *changes, const FlBuild *other, guint configurations)
{
    describe_changes(changes, incident->changes);
    incident->compared_with = fl_build_get_milestone(other);

    const FlSettingChange *change = &g_array_index(changes, FlSettingChange, 0);
    FlOrigin origin =
        strcmp(change->kind, "option") == 0 ? FL_ORIGIN_CONFIGURATION : FL_ORIGIN_ENVIRONMENT;
    g_autoptr(GString) text = g_string_new(NULL);

    if (other != NULL)
        g_string_printf(text,
                        "It has never passed here. The most similar configuration that "
                        "passes, %s, differs in ",
                        other->name);
    else if (configurations > 1)
        g_string_assign(text, "As it began, the affected configurations changed ");
    else
        g_string_assign(text, "As it began, the affected configuration changed ");
    g_string_append_printf(text, "%s: %s → %s", change->name,
                           change->before != NULL ? change->before : "not set",
                           change->after != NULL ? change->after : "not set");
    if (changes->len > 1)
        g_string_append_printf(text, ", and %u more", changes->len - 1);
    set_origin(incident, origin, g_strdup_printf("%s.", text->str));
}

static gboolean
has_passed_before(const FlDraft *draft)
{
    for (guint i = 0; i < draft->spells->len; i++) {
        const FlSpell *spell = draft->spells->pdata[i];
        const FlBuild *good = fl_edge_get_before(&spell->onset);

        if (good != NULL && (!spell->flaky || good->start <= fl_draft_get_first_bad(draft)->start))
            return TRUE;
    }
    return draft->good != NULL;
}

/* Why no setting is blamed. */
static const char *
excuse_settings(const FlProjectView *project, GArray *edges)
{
    gboolean compared = FALSE;

    for (guint i = 0; i < edges->len; i++) {
        g_autoptr(GArray) changes = list_changes(project, &g_array_index(edges, FlEdge, i));

        if (changes != NULL && changes->len > 0)
            return "Settings changed too, but none in all the affected configurations.";
        compared |= changes != NULL;
    }
    return compared ? "No reported setting changed."
                    : "The builds report no settings, so a change in them is not ruled out.";
}

/* How to say that a cause was absent. */
typedef struct {
    const char *never;
    const char *same_code;
    const char *before;
} Words;

static const Words *
get_words(FlFindingKind kind)
{
    static const Words words[] = {
        [FL_CAUSE_FAILURE] = {"No affected test is known to have passed before it.",
                              "The same code passed before.", "It passed before."},
        [FL_CAUSE_SLOWDOWN] = {"It is not known to have been much quicker.",
                               "The same code was quicker before.", "It was quicker before."},
        [FL_CAUSE_WARNING] = {"No earlier build is known to have been without it.",
                              "The same code did not give it before.", "It was not there before."},
    };

    return &words[fl_cause_kind_of(kind)];
}

void
fl_origin_describe(const FlProjectView *project, const FlDraft *draft, FlIncident *incident)
{
    g_autoptr(GArray) edges = list_edges(draft, FALSE);
    g_autoptr(GArray) fix_edges = list_edges(draft, TRUE);
    g_autoptr(GArray) fix_changes = find_common_changes(project, fix_edges);
    gboolean passed = has_passed_before(draft);
    const FlBuild *other = NULL;
    g_autoptr(GArray) changes = passed || edges->len == 0
                                    ? find_common_changes(project, edges)
                                    : compare_with_passing(project, edges, &other);
    gboolean changed = changes != NULL && changes->len > 0;
    const Words *words = get_words(project->kind);

    describe_changes(fix_changes, incident->fix_changes);
    if (changed)
        blame_setting(incident, changes, other, edges->len);
    else if (!passed)
        set_origin(incident, FL_ORIGIN_UNKNOWN, g_strdup(words->never));
    else if (fl_window_is_empty(draft->window))
        set_origin(incident, FL_ORIGIN_UNKNOWN,
                   g_strjoin(" ", words->same_code, excuse_settings(project, edges), NULL));
    else
        set_origin(incident, FL_ORIGIN_COMMIT,
                   g_strjoin(" ", words->before, excuse_settings(project, edges), NULL));
}
