/* A cause in a few lines. CAUSE is a CauseRow of web/openapi.yaml, or a Cause. */
#pragma once
#include "web/text/page.h"

/* The cause's page at DASHBOARD, an address without a last slash; NULL if that is. */
char *fl_brief_dup_link(const char *dashboard, const json_t *cause);

/* Whether a commit may be to blame for INCIDENT, and not a setting or the environment. */
gboolean fl_brief_blames_commits(const json_t *incident);

/* An item with the cause's id and title, and its evidence. */
void fl_brief_write_head(FlPage *page, const char *dashboard, const json_t *cause);
/* Details: its state and reach, and what people decided. */
void fl_brief_write_status(FlPage *page, const json_t *cause);
/* Details: the changes and the ranges that began and ended INCIDENT. */
void fl_brief_write_ranges(FlPage *page, const json_t *incident);
/* Details: the confirmed culprit or else the clear suspect of its newest incident, if any. */
void fl_brief_write_suspect(FlPage *page, const json_t *cause);

/* All of those. */
void fl_brief_write(FlPage *page, const char *dashboard, const json_t *cause);

/* Adds "hash: subject (author)" for a Suspect. */
void fl_brief_add_commit(FlPage *page, const json_t *commit);
/* Adds "Issue: link (state)" for a Triage that has one. */
void fl_brief_add_issue(FlPage *page, const json_t *triage);

/* The sources of an overview that fail, or are still in their first round. */
void fl_brief_write_sources(FlPage *page, const json_t *overview);
