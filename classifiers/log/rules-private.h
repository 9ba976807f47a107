/* A set of rules, as this folder sees it. */
#pragma once
#include "classifiers/log/prefilter.h"
#include "classifiers/log/rule.h"
#include "classifiers/log/rules.h"

/* One pattern of a rule's `match`. */
typedef struct {
    const FlRule *rule;
    FlPattern *pattern;
} FlTrigger;

struct FlRules {
    GPtrArray *documents;   /* of FlYaml */
    GPtrArray *rules;       /* of FlRule */
    GArray *triggers;       /* of FlTrigger, by rule and then by pattern; none for hints */
    FlPrefilter *prefilter; /* its ids are the markers', then the triggers' */
    char *digest;
};

/* The rule ID; if it is switched off, the one for a log that shows nothing. Never NULL. */
const FlRule *fl_rules_get(const FlRules *self, const char *id);
