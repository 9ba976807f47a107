/* Who is calling, and what they may do. */
#pragma once
#include "web/http/site.h"

/* Fills in the request's caller and checks it against the route. Replies if the answer is no. */
gboolean fl_access_check(const FlSite *site, FlStore *store, FlRequest *request);

/* Whether CALLER has SCOPE in the project named PROJECT or, if that is NULL, in every project. */
gboolean fl_caller_may(const FlCaller *caller, FlScope scope, const char *project);
/* The names of the projects that it may read, public ones aside; NULL for all. */
json_t *fl_caller_dup_readable(const FlCaller *caller);

void fl_access_get_session(const FlSite *site, FlStore *store, FlRequest *request);
void fl_access_sign_in(const FlSite *site, FlStore *store, FlRequest *request);
void fl_access_sign_out(const FlSite *site, FlStore *store, FlRequest *request);

/* The admin token in "<database>.token". If no token was ever made, makes it and writes that file,
 * for its owner only. Gives NULL without an error if it has since been revoked or removed. */
char *fl_dup_admin_token(FlStore *store, GError **error);
