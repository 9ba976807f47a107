#include "daemon/trackers/tracker.h"

#include "classifiers/issues/text.h"
#include "schema/records/error.h"

/* The largest that each gives. Each ignores the other's word. */
#define PAGE "per_page=100&limit=50"
#define LABEL_COLOUR "#ededed"

/* The words in which they differ. */
typedef struct {
    const char *number;
    const char *page;
    const char *body;
    const char *author;
    const char *login;
    const char *edit;
    const char *comments;
    const char *requests;
    const char *by_author; /* these two are parameters of the list of issues */
    const char *since;
} Dialect;

static const Dialect dialects[] = {
    [FL_FORGE_GITHUB] = {"number", "html_url", "body", "user", "login", "PATCH", "comments",
                         "issues", "creator", "since"},
    [FL_FORGE_GITLAB] = {"iid", "web_url", "description", "author", "username", "PUT", "notes",
                         "merge_requests", "author_username", "updated_after"},
    [FL_FORGE_GITEA] = {"number", "html_url", "body", "user", "login", "PATCH", "comments",
                        "issues", "created_by", "since"},
};

static const Dialect *
get_dialect(const FlTracker *self)
{
    return &dialects[self->wire.settings->forge];
}

static gboolean
is(const FlTracker *self, FlForge forge)
{
    return self->wire.settings->forge == forge;
}

void
fl_tracker_clear(FlTracker *self)
{
    fl_wire_clear(&self->wire);
    g_free(self->issues);
    g_free(self->account);
}

void
fl_remote_issue_clear(FlRemoteIssue *self)
{
    g_free(self->address);
    g_free(self->url);
    g_free(self->body);
    *self = (FlRemoteIssue){0};
}

static char *
dup_member(const char *list, gint64 number)
{
    return g_strdup_printf("%s/%" G_GINT64_FORMAT, list, number);
}

/* ADDRESS without its last COUNT parts, and with TAIL. */
static char *
dup_relative(const char *address, guint count, const char *tail)
{
    const char *end = address + strlen(address);

    for (guint i = 0; i < count; i++)
        end = g_strrstr_len(address, end - address, "/") ?: end;
    return g_strdup_printf("%.*s/%s", (int)(end - address), address, tail);
}

static gboolean
write_json(FlTracker *self, const char *method, const char *address, json_t *body, GError **error)
{
    g_autoptr(json_t) reply = fl_wire_write(&self->wire, method, address, body, error);

    return reply != NULL;
}

/* A repository that was renamed redirects this, whereas it would refuse a write. */
gboolean
fl_tracker_check(FlTracker *self, GError **error)
{
    if (self->issues != NULL)
        return TRUE;

    g_autofree char *address = dup_relative(self->wire.settings->repository, 0, "issues");
    g_autoptr(json_t) page = fl_wire_get(&self->wire, &address, "per_page=1&limit=1", error);

    if (page == NULL && self->wire.status == 404)
        g_prefix_error(error, "the repository is not there, or the token may not see its issues: ");
    self->wire.down = page == NULL;
    self->issues = page != NULL ? g_steal_pointer(&address) : NULL;
    return page != NULL;
}

/* Whether the last call failed because the token may not make it. */
static gboolean
was_refused(const FlTracker *self)
{
    return !self->wire.down && self->wire.status / 100 == 4;
}

/* The token of a GitHub App or job may not ask this, nor one of Gitea's without read:user. */
static gboolean
learn_account(FlTracker *self, GError **error)
{
    if (self->account != NULL)
        return TRUE;

    g_autofree char *address = dup_relative(self->wire.settings->api, 0, "user");
    g_autoptr(GError) problem = NULL;
    g_autoptr(json_t) user = fl_wire_get(&self->wire, &address, NULL, &problem);

    if (user == NULL && !was_refused(self)) {
        g_propagate_error(error, g_steal_pointer(&problem));
        return FALSE;
    }
    self->account = g_strdup(fl_json_get_string(user, get_dialect(self)->login) ?: "");
    return TRUE;
}

/* The oldest of ITEMS, by their ORDER, whose TEXT has MARKER and whose author's name ends in SUFFIX
 * if the account is unknown. */
static const json_t *
find_marked(const FlTracker *self, const json_t *items, const char *order, const char *text,
            const char *marker, const char *suffix)
{
    const Dialect *dialect = get_dialect(self);
    const json_t *oldest = NULL;

    for (gsize i = 0; i < json_array_size(items); i++) {
        const json_t *item = json_array_get(items, i);
        const char *author =
            fl_json_get_string(fl_json_get(item, dialect->author), dialect->login) ?: "";

        if ((*self->account != '\0' ? g_str_equal(author, self->account)
                                    : g_str_has_suffix(author, suffix)) &&
            fl_issue_has_marker(fl_json_get_string(item, text), marker) &&
            (oldest == NULL ||
             fl_json_get_integer(item, order) < fl_json_get_integer(oldest, order)))
            oldest = item;
    }
    return oldest;
}

/* LIST is the address of the issues that ITEM is one of. */
static gboolean
describe_issue(const FlTracker *self, const json_t *item, const char *list, FlRemoteIssue *out,
               GError **error)
{
    const FlTrackerSettings *settings = self->wire.settings;
    const char *page = fl_json_get_string(item, get_dialect(self)->page) ?: "";
    gint64 number = fl_json_get_integer(item, get_dialect(self)->number);

    if (number <= 0)
        return fl_fail(error, FL_ERROR_UNAVAILABLE, "the reply is not an issue of %s",
                       fl_forge_names[settings->forge]);
    *out = (FlRemoteIssue){
        dup_member(list, number),
        fl_is_url(page) ? g_strdup(page)
                        : fl_link_dup_issue(settings->forge, settings->url, number),
        g_strdup(fl_json_get_string(item, get_dialect(self)->body)),
        g_strcmp0(fl_json_get_string(item, "state"), "closed") != 0,
    };
    return TRUE;
}

char *
fl_tracker_dup_issue_address(const FlTracker *self, const char *url)
{
    gint64 number = fl_link_find_issue(self->wire.settings->url, url);
    g_autofree char *list = dup_relative(self->wire.settings->repository, 0, "issues");

    return number > 0 ? dup_member(list, number) : NULL;
}

/* GitLab leaves a closed copy behind, with a number that only its administrators may look up. */
static gboolean
find_moved(FlTracker *self, gint64 id, FlRemoteIssue *found, GError **error)
{
    const char *api = self->wire.settings->api;
    g_autofree char *all = dup_relative(api, 0, "issues");
    g_autoptr(GError) problem = NULL;
    g_autoptr(json_t) items =
        fl_wire_list(&self->wire, all, "scope=created_by_me&state=all&" PAGE, &problem);

    if (items == NULL && !was_refused(self)) {
        g_propagate_error(error, g_steal_pointer(&problem));
        return FALSE;
    }
    for (gsize i = 0; i < json_array_size(items); i++) {
        const json_t *item = json_array_get(items, i);

        if (fl_json_get_integer(item, "id") != id)
            continue;

        g_autofree char *list = g_strdup_printf("%s/projects/%" G_GINT64_FORMAT "/issues", api,
                                                fl_json_get_integer(item, "project_id"));

        return describe_issue(self, item, list, found, error);
    }
    return TRUE;
}

gboolean
fl_tracker_read_issue(FlTracker *self, const char *address, FlRemoteIssue *found, GError **error)
{
    g_autofree char *place = g_strdup(address);
    g_autoptr(GError) problem = NULL;
    g_autoptr(json_t) item = fl_wire_get(&self->wire, &place, NULL, &problem);

    /* A token that has lost its rights is told the same as if the issue were not there. */
    if (g_error_matches(problem, FL_ERROR, FL_ERROR_NOT_FOUND))
        return fl_tracker_check(self, error);
    if (item == NULL) {
        g_propagate_error(error, g_steal_pointer(&problem));
        return FALSE;
    }
    if (fl_json_get_integer(item, "moved_to_id") != 0)
        return find_moved(self, fl_json_get_integer(item, "moved_to_id"), found, error);

    g_autofree char *list = dup_relative(place, 2, "issues");

    return describe_issue(self, item, list, found, error);
}

/* By listing, since the index of a search lags behind. */
gboolean
fl_tracker_find_issue(FlTracker *self, const char *marker, gint64 since, FlRemoteIssue *found,
                      GError **error)
{
    if (!fl_tracker_check(self, error) || !learn_account(self, error))
        return FALSE;

    const Dialect *dialect = get_dialect(self);
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(since);
    g_autofree char *value = *self->account != '\0'
                                 ? g_uri_escape_string(self->account, NULL, FALSE)
                                 : g_date_time_format(time, "%FT%TZ");
    g_autofree char *query =
        g_strdup_printf("state=all&%s=%s&" PAGE,
                        *self->account != '\0' ? dialect->by_author : dialect->since, value);
    g_autoptr(json_t) items = fl_wire_list(&self->wire, self->issues, query, error);
    const json_t *item = find_marked(self, items, dialect->number, dialect->body, marker, "");

    return item != NULL ? describe_issue(self, item, self->issues, found, error) : items != NULL;
}

gboolean
fl_tracker_create_issue(FlTracker *self, const char *title, const char *body, FlRemoteIssue *made,
                        GError **error)
{
    if (!fl_tracker_check(self, error))
        return FALSE;

    g_autoptr(json_t) item = fl_wire_write(
        &self->wire, "POST", self->issues,
        json_pack("{s:s, s:s}", "title", title, get_dialect(self)->body, body), error);

    return item != NULL && describe_issue(self, item, self->issues, made, error);
}

static gboolean
edit(FlTracker *self, const char *address, const char *key, const char *value, GError **error)
{
    return write_json(self, get_dialect(self)->edit, address, json_pack("{s:s}", key, value),
                      error);
}

gboolean
fl_tracker_set_body(FlTracker *self, const char *address, const char *body, GError **error)
{
    return edit(self, address, get_dialect(self)->body, body, error);
}

gboolean
fl_tracker_set_open(FlTracker *self, const char *address, gboolean open, GError **error)
{
    return is(self, FL_FORGE_GITLAB)
               ? edit(self, address, "state_event", open ? "reopen" : "close", error)
               : edit(self, address, "state", open ? "open" : "closed", error);
}

/* Gitea passes over a name that is no label yet, where the others make one. */
gboolean
fl_tracker_add_labels(FlTracker *self, const char *address, const json_t *labels, GError **error)
{
    g_auto(GStrv) names = fl_json_dup_strv(labels, NULL);
    g_autofree char *joined = g_strjoinv(",", names);
    g_autofree char *own = dup_relative(address, 0, "labels");
    g_autofree char *all = dup_relative(address, 2, "labels");
    gboolean made = FALSE;

    if (is(self, FL_FORGE_GITLAB))
        return edit(self, address, "add_labels", joined, error);

    g_autoptr(json_t) body = json_pack("{s:o}", "labels", json_deep_copy(labels));
    g_autoptr(json_t) held = fl_wire_write(&self->wire, "POST", own, json_incref(body), error);

    for (char **name = names; held != NULL && is(self, FL_FORGE_GITEA) && *name != NULL; name++) {
        if (fl_json_find(held, "name", *name) != NULL)
            continue;
        if (!write_json(self, "POST", all,
                        json_pack("{s:s, s:s}", "name", *name, "color", LABEL_COLOUR), error))
            return FALSE;
        made = TRUE;
    }
    return made ? write_json(self, "POST", own, json_incref(body), error) : held != NULL;
}

static json_t *
list_comments(FlTracker *self, const char *address, GError **error)
{
    g_autofree char *list = dup_relative(address, 0, get_dialect(self)->comments);

    return learn_account(self, error) ? fl_wire_list(&self->wire, list, PAGE, error) : NULL;
}

gboolean
fl_tracker_find_comment(FlTracker *self, const char *address, const char *marker, gboolean *found,
                        GError **error)
{
    g_autoptr(json_t) comments = list_comments(self, address, error);

    *found = find_marked(self, comments, "id", "body", marker, "") != NULL;
    return comments != NULL;
}

gboolean
fl_tracker_add_comment(FlTracker *self, const char *address, const char *text, GError **error)
{
    g_autofree char *list = dup_relative(address, 0, get_dialect(self)->comments);

    return write_json(self, "POST", list, json_pack("{s:s}", "body", text), error);
}

/* Posts it anew if somebody has just deleted it. */
static gboolean
edit_comment(FlTracker *self, const char *address, const json_t *comment, const char *text,
             GError **error)
{
    g_autofree char *list = is(self, FL_FORGE_GITLAB) ? dup_relative(address, 0, "notes")
                                                      : dup_relative(address, 1, "comments");
    g_autofree char *place = dup_member(list, fl_json_get_integer(comment, "id"));
    g_autoptr(GError) problem = NULL;

    if (g_strcmp0(fl_json_get_string(comment, "body"), text) == 0 ||
        edit(self, place, "body", text, &problem))
        return TRUE;
    if (self->wire.status == 404)
        return fl_tracker_add_comment(self, address, text, error);
    g_propagate_error(error, g_steal_pointer(&problem));
    return FALSE;
}

gboolean
fl_tracker_keep_comment(FlTracker *self, guint request, const char *marker, const char *text,
                        GError **error)
{
    g_autofree char *list =
        dup_relative(self->wire.settings->repository, 0, get_dialect(self)->requests);
    g_autofree char *request_address = dup_member(list, request);
    g_autofree char *place = dup_relative(request_address, 0, get_dialect(self)->comments);
    /* This finds a repository that was renamed, with no right but that to read requests. */
    g_autoptr(json_t) first = fl_wire_get(&self->wire, &place, "per_page=1", error);

    if (first == NULL)
        return FALSE;

    g_autofree char *address = g_path_get_dirname(place);
    g_autoptr(json_t) comments = list_comments(self, address, error);

    if (comments == NULL)
        return FALSE;
    if (*self->account == '\0' && !is(self, FL_FORGE_GITHUB))
        return fl_fail(
            error, FL_ERROR_DENIED,
            "the token may not read its own account, and so cannot tell its own comment; "
            "on Gitea it needs the scope read:user");

    const json_t *own = find_marked(self, comments, "id", "body", marker, "[bot]");

    return own != NULL ? edit_comment(self, address, own, text, error)
                       : fl_tracker_add_comment(self, address, text, error);
}
