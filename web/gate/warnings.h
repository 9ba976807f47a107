/* The warnings that a pull request brings. They are mentioned, and decide nothing. One is new only
 * if the branch's build of the same name would have shown it, did not, and has not since. */
#pragma once
#include "web/gate/request.h"

/* {fingerprint, title, text}, with `configure` or with `gist` and `test`, for each warning of
 * BUILD. With REQUEST, which describes that build, only for the new ones. */
json_t *fl_list_request_warnings(FlStore *store, gint64 build, FlRequestBuild *request);

/* Adds such WARNINGS of BUILD, which is a BuildRow, to the judgement's new ones. SEEN is an object,
 * empty at first. */
void fl_judgement_add_warnings(json_t *judgement, json_t *seen, const json_t *build,
                               const json_t *warnings);
