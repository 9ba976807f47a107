#include "classifiers/owners/ownership.h"

#include "classifiers/owners/codeowners.h"
#include "classifiers/owners/teams.h"
#include "classifiers/suspects/paths.h"

/* What more teams share equally is no team's: each would leave it to the others. */
#define MOST_SHARERS 3
/* A commit that changes more is a sweep or a snapshot, and its files point at nobody. */
#define MOST_CULPRIT_FILES 200

#define LIST "The list of owners"

struct FlOwnership {
    json_t *teams;
    GHashTable *codeowners; /* a repository's name to its FlCodeowners */
    GMutex mutex;           /* held while a cause is judged */
    GHashTable *matches;    /* what was looked up among the teams, to its FlTeamMatch */
};

FlOwnership *
fl_ownership_new(json_t *teams, const json_t *repos)
{
    FlOwnership *self = g_atomic_rc_box_new0(FlOwnership);

    g_mutex_init(&self->mutex);
    self->teams = json_deep_copy(teams);
    self->codeowners =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)fl_codeowners_free);
    self->matches = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (gsize i = 0; i < json_array_size(repos); i++) {
        const json_t *repo = json_array_get(repos, i);
        FlCodeowners *file =
            fl_codeowners_new(fl_json_get(repo, "files"), fl_json_get_string(repo, "web"),
                              fl_json_get(repo, "tracker"));

        if (file != NULL)
            g_hash_table_insert(self->codeowners, g_strdup(fl_json_get_string(repo, "name")), file);
    }
    return self;
}

FlOwnership *
fl_ownership_ref(FlOwnership *self)
{
    return g_atomic_rc_box_acquire(self);
}

static void
clear(gpointer data)
{
    FlOwnership *self = data;

    json_decref(self->teams);
    g_hash_table_unref(self->codeowners);
    g_hash_table_unref(self->matches);
    g_mutex_clear(&self->mutex);
}

void
fl_ownership_unref(FlOwnership *self)
{
    g_atomic_rc_box_release_full(self, clear);
}

gboolean
fl_ownership_is_empty(const FlOwnership *self)
{
    return json_array_size(self->teams) == 0 && g_hash_table_size(self->codeowners) == 0;
}

const json_t *
fl_ownership_get_teams(const FlOwnership *self)
{
    return self->teams;
}

GHashTable *
fl_ownership_dup_names(const FlOwnership *self)
{
    GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GHashTableIter iter;
    gpointer file = NULL;

    for (gsize i = 0; i < json_array_size(self->teams); i++)
        g_hash_table_add(names,
                         g_strdup(fl_json_get_string(json_array_get(self->teams, i), "name")));
    for (g_hash_table_iter_init(&iter, self->codeowners);
         g_hash_table_iter_next(&iter, NULL, &file);)
        fl_codeowners_collect_names(file, names);
    return names;
}

/* Who owns how many of a cause's tests, errors, configurations or files. */
typedef struct {
    json_t *votes; /* the owners to {count, grounds}, which is a set of words for what they own */
    guint total;
    guint most; /* that any has */
} Poll;

static void
poll_clear(Poll *self)
{
    json_decref(self->votes);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Poll, poll_clear)

/* OWNERS has one a line, or is NULL. KIND and NAME say what they own: "package ", "Mesh". */
static void
vote(Poll *self, const char *owners, const char *kind, const char *name)
{
    self->total++;
    if (owners == NULL)
        return;
    self->votes = self->votes ?: json_object();
    if (json_object_get(self->votes, owners) == NULL)
        json_object_set_new(self->votes, owners, json_pack("{s:i, s:{}}", "count", 0, "grounds"));

    json_t *tally = json_object_get(self->votes, owners);
    gint64 count = fl_json_get_integer(tally, "count") + 1;
    g_autofree char *ground = g_strconcat(kind, name, NULL);

    json_integer_set(json_object_get(tally, "count"), count);
    json_object_set_new(json_object_get(tally, "grounds"), ground, json_null());
    self->most = MAX(self->most, (guint)count);
}

/* "all 5 of its tests" */
static char *
dup_share(const Poll *self, const char *whose, const char *noun)
{
    if (self->total == 1)
        return g_strdup_printf("%s %s", whose, noun);
    if (self->most == self->total)
        return g_strdup_printf("%s %ss", whose, noun);
    return g_strdup_printf("%u of %s %u %ss", self->most, whose, self->total, noun);
}

/* Those who own the most. The reason says that GIVER gives them that share. */
static FlOwner *
elect(const Poll *self, FlOwnerSource source, const char *giver, const char *whose,
      const char *noun)
{
    g_autoptr(GString) names = g_string_new(NULL);
    g_autoptr(GString) grounds = g_string_new(NULL);
    g_autofree char *share = dup_share(self, whose, noun);
    guint winners = 0;
    guint count = 0;
    const char *owners = NULL;
    json_t *tally = NULL;

    json_object_foreach (self->votes, owners, tally) {
        const char *ground = NULL;
        json_t *unused = NULL;

        if (fl_json_get_integer(tally, "count") < self->most)
            continue;
        winners++;
        g_string_append_printf(names, "%s\n", owners);
        json_object_foreach (json_object_get(tally, "grounds"), ground, unused) {
            if (count++ < MOST_SHARERS)
                g_string_append_printf(grounds, "%s%s", count > 1 ? ", " : "", ground);
        }
    }
    if (winners == 0 || winners > MOST_SHARERS)
        return NULL;
    return fl_owner_new(names->str, source,
                        g_strdup_printf("%s gives %s %s (%s%s).", giver,
                                        winners > 1 ? "each" : "them", share, grounds->str,
                                        count > MOST_SHARERS ? " and more" : ""));
}

typedef enum {
    PACKAGE,
    TEST,
    CONFIGURATION,
    PATH,
} Holding;

/* WITHIN is a configuration's site or a path's repository. Every list asks about the same ones, so
 * the answers are kept. */
static FlTeamMatch
find_team(FlOwnership *self, Holding holding, const char *within, const char *name)
{
    if (name == NULL || *name == '\0' || json_array_size(self->teams) == 0)
        return (FlTeamMatch){0};

    g_autofree char *key = g_strdup_printf("%d %s\n%s", holding, within ?: "\n", name);
    const FlTeamMatch *kept = g_hash_table_lookup(self->matches, key);

    if (kept != NULL)
        return *kept;

    FlTeamMatch match = holding == PACKAGE ? fl_teams_find_package(self->teams, name)
                        : holding == TEST  ? fl_teams_find_test(self->teams, name)
                        : holding == PATH  ? fl_teams_find_path(self->teams, within, name)
                                           : fl_teams_find_configuration(self->teams, within, name);

    g_hash_table_insert(self->matches, g_steal_pointer(&key), g_memdup2(&match, sizeof match));
    return match;
}

static FlOwner *
judge_path(FlOwnership *self, const FlOwnerClues *clues)
{
    FlTeamMatch match = find_team(self, PATH, clues->repo, clues->file);

    if (match.team == NULL)
        return NULL;
    return fl_owner_new(match.team, FL_OWNER_CONFIGURATION,
                        g_strdup_printf(LIST " gives them %s, and the evidence is in %s.",
                                        match.pattern, clues->file));
}

static FlOwner *
judge_build_errors(FlOwnership *self, const FlOwnerClues *clues)
{
    g_auto(Poll) poll = {0};

    for (gsize i = 0; i < json_array_size(clues->subprojects); i++) {
        const char *package = json_string_value(json_array_get(clues->subprojects, i));

        vote(&poll, find_team(self, PACKAGE, NULL, package).team, "package ", package);
    }
    return elect(&poll, FL_OWNER_CONFIGURATION, LIST, "its", "build error");
}

static void
vote_for_test(FlOwnership *self, const json_t *test, Poll *poll)
{
    const json_t *packages = json_object_get(test, "packages");
    FlTeamMatch match = find_team(self, TEST, NULL, fl_json_get_string(test, "name"));
    const char *kind = match.team != NULL ? "pattern " : "package ";

    for (gsize i = 0; match.team == NULL && i < json_array_size(packages); i++) {
        match.pattern = json_string_value(json_array_get(packages, i));
        match.team = find_team(self, PACKAGE, NULL, match.pattern).team;
    }
    vote(poll, match.team, kind, match.pattern);
}

/* The tests that a subproject's error kept from running are its victims, and have no say. */
static FlOwner *
judge_tests(FlOwnership *self, const FlOwnerClues *clues, gboolean by_majority)
{
    g_auto(Poll) poll = {0};

    if (json_array_size(clues->subprojects) > 0)
        return NULL;
    for (gsize i = 0; i < json_array_size(clues->tests); i++)
        vote_for_test(self, json_array_get(clues->tests, i), &poll);
    return !by_majority || 2 * poll.most > poll.total
               ? elect(&poll, FL_OWNER_CONFIGURATION, LIST, "its", "test")
               : NULL;
}

/* A fault of the code that shows elsewhere too is not that of one machine's team. */
static FlOwner *
judge_configurations(FlOwnership *self, const FlOwnerClues *clues)
{
    g_auto(Poll) poll = {0};

    for (gsize i = 0; i < json_array_size(clues->configurations); i++) {
        const json_t *item = json_array_get(clues->configurations, i);
        FlTeamMatch match = find_team(self, CONFIGURATION, fl_json_get_string(item, "site"),
                                      fl_json_get_string(item, "name"));

        vote(&poll, match.team, "pattern ", match.pattern);
    }
    return clues->launcher || poll.most == poll.total
               ? elect(&poll, FL_OWNER_CONFIGURATION, LIST, "its", "configuration")
               : NULL;
}

static FlCodeowners *
get_codeowners(const FlOwnership *self, const char *repo)
{
    return repo != NULL ? g_hash_table_lookup(self->codeowners, repo) : NULL;
}

static FlOwner *
judge_culprit(FlOwnership *self, const FlOwnerClues *clues, FlOwnerSource source)
{
    FlCodeowners *codeowners = get_codeowners(self, clues->culprit_repo);
    gboolean by_file = source == FL_OWNER_CODEOWNERS;
    g_auto(Poll) poll = {0};

    if (clues->culprit_files == NULL || (by_file && codeowners == NULL) ||
        g_strv_length((GStrv)clues->culprit_files) > MOST_CULPRIT_FILES)
        return NULL;
    for (char *const *path = clues->culprit_files; *path != NULL; path++) {
        if (fl_path_is_documentation(*path))
            continue;

        g_autofree char *where = NULL;
        g_autofree char *owners =
            by_file ? fl_codeowners_dup_owners(codeowners, *path, &where)
                    : g_strdup(find_team(self, PATH, clues->culprit_repo, *path).team);

        vote(&poll, owners, "", *path);
    }

    g_autofree char *whose = g_strdup_printf("the culprit %.10s's", clues->culprit);

    return elect(&poll, source, by_file ? fl_codeowners_get_place(codeowners) : LIST, whose,
                 "file");
}

static FlOwner *
judge_codeowners(FlOwnership *self, const FlOwnerClues *clues)
{
    FlCodeowners *codeowners = get_codeowners(self, clues->repo);
    g_autofree char *where = NULL;
    g_autofree char *owners =
        codeowners != NULL ? fl_codeowners_dup_owners(codeowners, clues->file, &where) : NULL;

    if (owners == NULL)
        return NULL;
    return fl_owner_new(owners, FL_OWNER_CODEOWNERS,
                        g_strdup_printf("%s gives them %s, where the evidence is (%s).",
                                        fl_codeowners_get_place(codeowners), clues->file, where));
}

static char *
explain_lack(const FlOwnership *self, const FlOwnerClues *clues)
{
    const FlCodeowners *codeowners = get_codeowners(self, clues->repo ?: clues->culprit_repo);
    const char *teams = json_array_size(self->teams) > 0
                            ? "No team in the list of owners stands out for it, and the"
                            : "The";

    if (clues->launcher)
        return g_strdup("A launcher fault belongs to the owner of its configurations, and the "
                        "list of owners names none.");
    if (codeowners != NULL && !fl_codeowners_is_readable(codeowners))
        return g_strdup_printf("%s is larger than %zu MB, or the clone lacks it.",
                               fl_codeowners_get_place(codeowners), FL_CODEOWNERS_LIMIT >> 20);
    if (clues->file != NULL)
        return g_strdup_printf("%s evidence is in %s, which nobody owns.", teams, clues->file);
    return g_strdup_printf("%s evidence points at no one file of the project.", teams);
}

/* From what says most of the fault to what says least. The tests that a launcher never started say
 * nothing. */
FlOwner *
fl_ownership_judge(FlOwnership *self, const FlOwnerClues *clues)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->mutex);
    FlOwner *owner =
        clues->launcher || clues->environment ? judge_configurations(self, clues) : NULL;

    if (!clues->launcher) {
        owner = owner ?: judge_path(self, clues);
        owner = owner ?: judge_build_errors(self, clues);
        owner = owner ?: judge_tests(self, clues, TRUE);
        owner = owner ?: judge_configurations(self, clues);
        owner = owner ?: judge_culprit(self, clues, FL_OWNER_CONFIGURATION);
        owner = owner ?: judge_codeowners(self, clues);
        owner = owner ?: judge_culprit(self, clues, FL_OWNER_CODEOWNERS);
        owner = owner ?: judge_tests(self, clues, FALSE);
    }
    return owner ?: fl_owner_new(NULL, FL_OWNER_NONE, explain_lack(self, clues));
}
