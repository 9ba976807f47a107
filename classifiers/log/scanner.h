/* Makes a scan, in one pass over a log. */
#pragma once
#include "classifiers/log/scan.h"

/* Past these a log adds nothing more, so that memory stays small whatever it holds. */
#define FL_SCAN_MAX_HITS 500000
#define FL_SCAN_MAX_SECTIONS 100000
#define FL_SCAN_MAX_REPEATS 100 /* of one pattern in one run; past them, a sample */

FlScan *fl_scan_log(const FlRules *rules, GBytes *log, gboolean is_job);
