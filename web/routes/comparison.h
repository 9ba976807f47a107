/* Logs in the light of the passes that a project has stored. */
#pragma once
#include "classifiers/builds/baseline.h"
#include "classifiers/log/excerpt.h"
#include "schema/db/store.h"
#include "schema/records/comparison.h"

/* An FlRecallFunc. */
gboolean fl_recall_baseline(gint64 part, gint64 test, FlBaseline *baseline, gpointer store);

/* As fl_lessons_explain(), for the failure USE of TEST. Several threads may call this with one
 * STORE, while nothing else uses it. */
GPtrArray *fl_compare_log(FlStore *store, const FlRules *rules, GBytes *log, const FlLogUse *use,
                          gint64 test, FlComparison *comparison, GArray *lessons,
                          GStringChunk *strings);

/* The findings (of FlFinding) that LOG would have if it were stored, in a build that starts at
 * START and is compared with CONFIGURATION. If that is 0, it has no baseline of its own. */
GPtrArray *fl_compare_unstored_log(FlStore *store, gint64 project, const FlRules *rules,
                                   GBytes *log, const FlLogUse *use, gint64 configuration,
                                   gint64 start);
