/* Projects, and the settings that every process must agree on. */
#pragma once
#include "schema/db/store.h"
#include "schema/records/json.h"

/* 0 if there is none. */
gint64 fl_store_find_project(FlStore *store, const char *name);
/* The project, new or old. */
gint64 fl_store_add_project(FlStore *store, const char *name);
/* The same, for a part that is still hidden: a new one stays unseen until it is added. */
gint64 fl_store_reserve_project(FlStore *store, const char *name);
/* Of gint64. */
GArray *fl_store_list_projects(FlStore *store);

/* {name, public, name_rules, revision_patterns, redact_patterns}; the last three may be null. */
json_t *fl_store_dup_project(FlStore *store, gint64 project);

/* SETTINGS is as above, without the name. A change that conclusions depend on queues their work. */
void fl_store_configure_project(FlStore *store, gint64 project, const json_t *settings);

/* Makes every project private but those in NAMES, an array. */
void fl_store_keep_public(FlStore *store, const json_t *names);

/* REPOS is [{name, location, web_url}], the base repository first. They replace the project's. */
void fl_store_set_repos(FlStore *store, gint64 project, const json_t *repos);

/* [{id, project, name, location, web_url, configured}], in their order, submodules last. */
json_t *fl_store_dup_repos(FlStore *store, gint64 project);
/* The same for the configured repositories of every project. */
json_t *fl_store_dup_all_repos(FlStore *store);

/* Records a submodule that was found in a checkout, and returns its id. */
gint64 fl_store_add_submodule(FlStore *store, gint64 project, const char *name,
                              const char *location, const char *web_url);
/* WEB_URL and PROBLEM may be NULL. */
void fl_store_set_repo_web(FlStore *store, gint64 repo, const char *web_url);
void fl_store_set_repo_problem(FlStore *store, gint64 repo, const char *problem);
