#include "daemon/notify/filters.h"

#include "classifiers/owners/globs.h"
#include "schema/decisions/events.h"
#include "schema/read/call.h"
#include "schema/records/finding.h"
#include "schema/records/owner.h"

#define NOBODY "-"

static gboolean
any_matches(char **globs, const char *text)
{
    for (; *globs != NULL; globs++)
        if (fl_name_glob_matches(*globs, text))
            return TRUE;
    return FALSE;
}

static gboolean
wants_any(char **globs, const json_t *names)
{
    for (gsize i = 0; i < json_array_size(names); i++) {
        if (any_matches(globs, json_string_value(json_array_get(names, i))))
            return TRUE;
    }
    return *globs == NULL;
}

static gboolean
wants_configurations(char **globs, const json_t *configurations)
{
    for (gsize i = 0; i < json_array_size(configurations); i++) {
        const json_t *item = json_array_get(configurations, i);

        for (char **glob = globs; *glob != NULL; glob++)
            if (fl_configuration_glob_matches(*glob, fl_json_get_string(item, "site"),
                                              fl_json_get_string(item, "name")))
                return TRUE;
    }
    return *globs == NULL;
}

static gboolean
wants_owners(char **globs, const json_t *owners)
{
    for (gsize i = 0; i < json_array_size(owners); i++) {
        const char *name = fl_owner_get_bare_name(json_string_value(json_array_get(owners, i)));

        for (char **glob = globs; *glob != NULL; glob++)
            if (fl_name_glob_matches(fl_owner_get_bare_name(*glob), name))
                return TRUE;
    }
    return *globs == NULL ||
           (json_array_size(owners) == 0 && g_strv_contains((const char *const *)globs, NOBODY));
}

gboolean
fl_notifier_follows(const FlNotifier *self, const char *branch)
{
    return any_matches(self->branches, branch);
}

/* Warnings and slowdowns are only for those who name them, which "*" and "*.new" do not. */
static gboolean
wants_kind(char **globs, const char *kind)
{
    g_autofree char *subject = g_strndup(kind, strcspn(kind, "."));
    gboolean usual = fl_cause_kind_from_string(subject) == FL_CAUSE_FAILURE;

    for (char **glob = globs; *glob != NULL; glob++)
        if (fl_name_glob_matches(*glob, kind) && (usual || g_ascii_isalpha(**glob)))
            return TRUE;
    return usual && *globs == NULL;
}

/* An assignment is news to its owner, and chatter to a channel that did not ask for it by name. */
static gboolean
hears_of_assignments(const FlNotifier *self)
{
    for (char **glob = self->events; *glob != NULL; glob++)
        if (g_ascii_strcasecmp(*glob, FL_EVENT_ASSIGNED) == 0)
            return TRUE;
    return *self->owners != NULL || fl_notifier_is_personal(self);
}

gboolean
fl_notifier_wants(const FlNotifier *self, const json_t *event)
{
    const json_t *data = json_object_get(event, "data");
    const char *kind = fl_json_get_string(event, "kind") ?: "";

    return (*self->projects == NULL ||
            any_matches(self->projects, fl_json_get_string(event, "project"))) &&
           wants_kind(self->events, kind) &&
           (!g_str_equal(kind, FL_EVENT_ASSIGNED) || hears_of_assignments(self)) &&
           wants_any(self->packages, json_object_get(data, "packages")) &&
           wants_any(self->groups, json_object_get(data, "groups")) &&
           wants_owners(self->owners, json_object_get(data, "owners")) &&
           wants_configurations(self->configurations, json_object_get(data, "configurations"));
}

/* Commits and CODEOWNERS can hold any text, and only the configuration says who may get mail. */
static void
add_address(json_t *recipients, char **allowed, const char *address)
{
    if (address == NULL || !fl_is_plain_address(address) || !any_matches(allowed, address))
        return;

    g_autofree char *lower = g_ascii_strdown(address, -1);

    if (!fl_json_holds(recipients, lower))
        json_array_append_new(recipients, json_string(lower));
}

json_t *
fl_notifier_list_recipients(const FlNotifier *self, const json_t *event, const char *author)
{
    if (!fl_notifier_is_personal(self))
        return json_pack("[s]", "");

    const json_t *owners = json_object_get(json_object_get(event, "data"), "owners");
    json_t *recipients = json_array();

    for (gsize i = 0; i < json_array_size(owners); i++)
        add_address(recipients, self->to_owners, json_string_value(json_array_get(owners, i)));
    add_address(recipients, self->to_authors, author);
    return recipients;
}
