/* One rule, as this folder sees it. docs/reference/rules.md explains each field. */
#pragma once
#include "classifiers/log/pattern.h"
#include "classifiers/log/rule-info.h"
#include "classifiers/yaml.h"
#include "schema/records/finding.h"

/* The strongest first. */
typedef enum {
    FL_RANK_CAUSE,
    FL_RANK_ERROR,
    FL_RANK_CHECK,
    FL_RANK_REPORT,
    FL_RANK_CRASH,
    FL_RANK_WARNING,
    FL_RANK_SYMPTOM,
    FL_RANK_HINT,
} FlRank;

/* The strings that it does not own belong to its YAML document. */
typedef struct {
    FlRuleInfo info;
    const char *family; /* the id that starts its fingerprints */
    guint order;        /* in its set */
    gboolean enabled;
    FlRank rank;
    FlFindingKind kind;
    const char *weakness;
    gboolean generic;
    gboolean fold_key;
    gboolean in_passed_cases;
    gboolean may_follow;
    GPtrArray *match; /* of FlPattern, like the next three */
    GPtrArray *unless;
    GPtrArray *before;
    GPtrArray *after;
    guint within;
    GStrv require;
    GStrv echo_of;
    GStrv key;
    const char *evidence;
    const FlYamlNode *defaults;
    const FlYamlNode *examples;
} FlRule;

/* Reads NODE, noting mistakes in its document; NULL if it has no id. The patterns of a BUILT_IN
 * rule are taken on trust, to be compiled when needed. */
FlRule *fl_rule_new(const FlYamlNode *node, gboolean built_in);
void fl_rule_free(FlRule *self);

/* As fl_pattern_match() for one of the rule's patterns. A rule that hits the match limit is added
 * to GAVE_UP, and one that is in it matches nothing. */
gboolean fl_rule_match(const FlRule *self, FlPattern *pattern, const char *text, FlMatch *match,
                       GPtrArray *gave_up);

/* TRUE if PATTERN, of the rule's `match`, matches TEXT and none of its `unless` does. */
gboolean fl_rule_is_hit(const FlRule *self, FlPattern *pattern, const char *text,
                        GPtrArray *gave_up);
