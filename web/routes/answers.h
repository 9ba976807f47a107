/* The routes that need more than the database. */
#pragma once
#include "schema/read/call.h"

FlAnswerFunc fl_answer_status;
FlAnswerFunc fl_answer_sources;
FlAnswerFunc fl_answer_configurations;
FlAnswerFunc fl_answer_overview;
FlAnswerFunc fl_answer_scorecard;
FlAnswerFunc fl_answer_build;
FlAnswerFunc fl_answer_build_causes;
FlAnswerFunc fl_answer_gate;
FlAnswerFunc fl_answer_expected_tests;
FlAnswerFunc fl_answer_new_warnings;
FlAnswerFunc fl_answer_results;
FlAnswerFunc fl_answer_times;
FlAnswerFunc fl_answer_grid;
FlAnswerFunc fl_answer_failure;
FlAnswerFunc fl_answer_causes;
FlAnswerFunc fl_answer_cause;
FlAnswerFunc fl_answer_report;
FlAnswerFunc fl_answer_filing;
FlAnswerFunc fl_answer_ranges;
FlAnswerFunc fl_answer_range_causes;
FlAnswerFunc fl_answer_commits;

FlAnswerFunc fl_answer_cause_verdict;
FlAnswerFunc fl_answer_build_verdict;
FlAnswerFunc fl_answer_batch_verdict;
FlAnswerFunc fl_answer_undo;
FlAnswerFunc fl_answer_verdicts;

FlAnswerFunc fl_answer_log;
FlAnswerFunc fl_answer_log_text; /* a JSON string */
FlAnswerFunc fl_answer_log_search;
FlAnswerFunc fl_answer_comparison;

FlAnswerFunc fl_answer_next_trial;
FlAnswerFunc fl_answer_renewal;
FlAnswerFunc fl_answer_trial_output;
FlAnswerFunc fl_answer_trial_log; /* a JSON string */
FlAnswerFunc fl_answer_bisection;
FlAnswerFunc fl_answer_bisection_trial;

FlAnswerFunc fl_answer_search;
FlAnswerFunc fl_answer_search_causes;
FlAnswerFunc fl_answer_trial;
FlAnswerFunc fl_answer_keep_rule;
FlAnswerFunc fl_answer_explain;
