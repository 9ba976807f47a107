#include "web/http/access.h"

#include <microhttpd.h>

#include "schema/read/projects.h"
#include "schema/records/error.h"
#include "web/api/document.h"

#define LOCAL_SCOPES (FL_SCOPE_READ | FL_SCOPE_SUBMIT)
#define BEARER "Bearer "

/* TOKEN may be NULL, for nobody. */
static void
set_caller(FlCaller *caller, const json_t *token, const char *via)
{
    json_t *projects = json_object_get(token, "projects");

    g_free(caller->user);
    json_decref(caller->projects);
    caller->user = g_strdup(fl_json_get_string(token, "name"));
    caller->scopes = fl_json_get_integer(token, "scopes");
    caller->projects = json_is_array(projects) ? json_incref(projects) : NULL;
    if (token != NULL)
        caller->via = via;
    else
        caller->via = caller->local ? "local" : "anonymous";
}

static gboolean
check_store(FlStore *store, FlRequest *request)
{
    g_autoptr(GError) error = NULL;

    return fl_store_check(store, &error) || fl_request_fail(request, error);
}

static json_t *
find_token(FlStore *store, FlRequest *request, const char *given)
{
    g_autofree char *secret = g_strstrip(g_strdup(given));
    json_t *token = fl_store_find_token(store, secret);

    if (check_store(store, request) && token == NULL)
        fl_request_refuse(request, MHD_HTTP_UNAUTHORIZED, "the token is unknown or was revoked");
    return token;
}

/* Other schemes of Authorization, such as Basic, are a proxy's business. A script whose variable
 * is not set sends the scheme alone, which is no token. */
static gboolean
identify(const FlSite *site, FlStore *store, FlRequest *request)
{
    g_autofree char *header =
        g_strchomp(g_strdup(fl_request_get_header(request, "authorization") ?: ""));
    const char *user = fl_site_get_proxy_user(site, request);
    g_autoptr(json_t) token = NULL;

    request->caller.local = fl_site_is_local(site, request);
    if (g_ascii_strncasecmp(header, BEARER, strlen(BEARER)) == 0) {
        token = find_token(store, request, header + strlen(BEARER));
        set_caller(&request->caller, token, "token");
        return token != NULL;
    }
    if (request->cookie != NULL)
        token = fl_store_find_session(store, request->cookie);
    set_caller(&request->caller, token, "cookie");
    if (token == NULL && user != NULL) {
        token = json_pack("{s:s, s:i}", "name", user, "scopes", (int)site->proxy_scopes);
        set_caller(&request->caller, token, "proxy");
    }
    return check_store(store, request);
}

gboolean
fl_caller_may(const FlCaller *caller, FlScope scope, const char *project)
{
    json_t *name = NULL;
    gsize i = 0;

    if (caller->local && (scope & LOCAL_SCOPES))
        return TRUE;
    if (!(caller->scopes & scope))
        return FALSE;
    json_array_foreach (caller->projects, i, name) {
        if (g_strcmp0(json_string_value(name), project) == 0)
            return TRUE;
    }
    return caller->projects == NULL;
}

json_t *
fl_caller_dup_readable(const FlCaller *caller)
{
    if (fl_caller_may(caller, FL_SCOPE_READ, NULL))
        return NULL;
    return caller->scopes & FL_SCOPE_READ ? json_incref(caller->projects) : json_array();
}

/* ctest never reads the body of a refusal, and shows its headers only with --debug. So the advice
 * is in both, and in the log. */
static gboolean
ask_for_token(FlRequest *request, const char *scope)
{
    g_autofree char *advice = g_strdup_printf(
        "this needs a token with the %s scope, sent as 'Authorization: Bearer TOKEN'; the user "
        "who runs the daemon makes one with 'faultline token add NAME --scope %s'",
        scope, scope);
    g_autofree char *challenge = g_strdup_printf("Bearer error_description=\"%s\"", advice);

    if (request->route.scope == FL_SCOPE_SUBMIT)
        g_message("a submission was refused: %s", advice);
    fl_request_refuse(request, MHD_HTTP_UNAUTHORIZED, "%s", advice);
    fl_request_set_header(request, "WWW-Authenticate", challenge);
    return FALSE;
}

static gboolean
check_scope(FlRequest *request)
{
    const FlCaller *caller = &request->caller;
    const char *scope = fl_json_get_string(request->route.operation, "x-scope");

    if ((caller->scopes | (caller->local ? LOCAL_SCOPES : 0)) & request->route.scope)
        return TRUE;
    if (caller->user == NULL)
        return ask_for_token(request, scope);
    return fl_request_refuse(request, MHD_HTTP_FORBIDDEN, "%s does not have the %s scope",
                             caller->user, scope);
}

/* A project that a submission names need not exist yet. CDASH_UPLOAD names none. */
static gboolean
authorize_submission(FlRequest *request)
{
    const char *project = request->route.subject != NULL
                              ? request->route.subject
                              : fl_json_get_string(request->query, "project");

    return check_scope(request) &&
           (project == NULL || fl_caller_may(&request->caller, FL_SCOPE_SUBMIT, project) ||
            fl_request_refuse(request, MHD_HTTP_FORBIDDEN, "%s may not submit to project \"%s\"",
                              request->caller.user, project));
}

/* What belongs to a project that is closed to the caller looks just like what does not exist. */
static gboolean
authorize(FlStore *store, FlRequest *request)
{
    const FlRoute *route = &request->route;
    g_autoptr(GError) error = NULL;

    if (route->scope == FL_SCOPE_NONE)
        return TRUE;
    if (route->scope == FL_SCOPE_SUBMIT)
        return authorize_submission(request);

    g_autoptr(json_t) subject =
        route->subject != NULL ? fl_read_subject(store, route->subject_kind, route->subject) : NULL;

    if (!check_store(store, request))
        return FALSE;
    if (route->scope == FL_SCOPE_READ && fl_json_get_boolean(subject, "public"))
        return TRUE;
    if (!check_scope(request))
        return FALSE;
    if (fl_caller_may(&request->caller, route->scope, fl_json_get_string(subject, "name")))
        return TRUE;
    if (route->subject == NULL)
        return fl_request_refuse(request, MHD_HTTP_FORBIDDEN,
                                 "this is about every project, and %s is limited to some",
                                 request->caller.user);
    fl_route_fail_missing(route, &error);
    return fl_request_fail(request, error);
}

/* No page has a token, so one that a client sends is good under any of the machine's names. */
gboolean
fl_access_check(const FlSite *site, FlStore *store, FlRequest *request)
{
    if (!identify(site, store, request))
        return FALSE;
    if (!g_str_equal(request->caller.via, "token") && !fl_site_is_addressed(site, request) &&
        g_strcmp0(request->route.id, "getHealth") != 0)
        return fl_request_refuse(request, MHD_HTTP_FORBIDDEN,
                                 "the Host is not a name of this server: set public_url, or "
                                 "add the name to hosts");
    if (fl_site_is_foreign(site, request))
        return fl_request_refuse(
            request, MHD_HTTP_FORBIDDEN,
            "requests from a page of another site are refused; behind a proxy, "
            "set public_url");
    return authorize(store, request);
}

void
fl_access_get_session(const FlSite *site, FlStore *store, FlRequest *request)
{
    const FlCaller *caller = &request->caller;
    g_autofree char *path = g_canonicalize_filename(fl_store_get_path(store), NULL);
    gboolean runs_it = caller->local || fl_caller_may(caller, FL_SCOPE_ADMIN, NULL);

    fl_request_reply_json(
        request, MHD_HTTP_OK,
        json_pack(
            "{s:s?, s:s, s:o, s:O?, s:s?, s:s, s:s?}", "user", caller->user, "via", caller->via,
            "scopes", fl_scopes_dup_names(caller->scopes | (caller->local ? LOCAL_SCOPES : 0)),
            "projects", caller->projects, "notice", site->options.notice, "version", FL_VERSION,
            "database", runs_it && g_utf8_validate(path, -1, NULL) ? path : NULL));
}

static void
set_cookie(const FlSite *site, FlRequest *request, const char *secret, int seconds)
{
    const char *origin = fl_request_get_header(request, "origin");
    g_autofree char *cookie =
        g_strdup_printf("%s=%s; Path=%s/; Max-Age=%d; HttpOnly; SameSite=Strict%s",
                        site->cookie_name, secret, site->prefix, seconds,
                        origin != NULL && g_str_has_prefix(origin, "https:") ? "; Secure" : "");

    fl_request_set_header(request, "Set-Cookie", cookie);
}

void
fl_access_sign_in(const FlSite *site, FlStore *store, FlRequest *request)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) body = fl_request_parse_body(request, &error);

    if (body == NULL || !fl_document_check_body(
                            fl_document_get_body_schema(request->route.operation), body, &error)) {
        fl_request_fail(request, error);
        return;
    }

    g_autoptr(json_t) token = find_token(store, request, fl_json_get_string(body, "token"));

    if (token == NULL)
        return;
    fl_store_begin(store);

    g_autofree char *secret = fl_store_add_session(store, fl_json_get_integer(token, "id"), &error);

    if (secret == NULL || !fl_store_commit(store, &error)) {
        fl_store_rollback(store);
        fl_request_fail(request, error);
        return;
    }
    set_caller(&request->caller, token, "cookie");
    set_cookie(site, request, secret, FL_SESSION_SECONDS);
    fl_access_get_session(site, store, request);
}

void
fl_access_sign_out(const FlSite *site, FlStore *store, FlRequest *request)
{
    g_autoptr(GError) error = NULL;

    if (request->cookie != NULL) {
        fl_store_begin(store);
        fl_store_end_session(store, request->cookie);
        if (!fl_store_commit(store, &error)) {
            fl_request_fail(request, error);
            return;
        }
    }
    set_cookie(site, request, "", 0);
    if (identify(site, store, request))
        fl_access_get_session(site, store, request);
}

char *
fl_dup_admin_token(FlStore *store, GError **error)
{
    g_autofree char *path = g_strconcat(fl_store_get_path(store), ".token", NULL);
    g_autofree char *secret = NULL;
    guint scopes = 0;

    fl_scopes_add(&scopes, "admin", NULL);
    fl_store_begin(store);
    if (!fl_store_has_tokens(store)) {
        secret = fl_store_add_token(store, "admin", scopes, NULL, error);

        g_autofree char *line = g_strconcat(secret, "\n", NULL);

        /* The mode is only given to a file that is new. */
        unlink(path);
        if (secret == NULL ||
            !g_file_set_contents_full(path, line, -1,
                                      G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE,
                                      0600, error)) {
            fl_store_rollback(store);
            return NULL;
        }
    } else if (g_file_get_contents(path, &secret, NULL, NULL)) {
        g_autoptr(json_t) token = fl_store_find_token(store, g_strstrip(secret));

        if (token == NULL)
            g_clear_pointer(&secret, g_free);
    }
    return fl_store_commit(store, error) ? g_steal_pointer(&secret) : NULL;
}
