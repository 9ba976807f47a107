/* A whole job's log holds errors that the job outlived, and errors from tidying up after it. */
#pragma once
#include "classifiers/log/scan.h"

/* In lines: an error so far before the next trouble is no part of it. */
#define FL_JOB_STALE_LINES 100

/* Marks the hits of both kinds as harmless. Those within a test or a case are left alone. */
void fl_job_drop_noise(FlScan *scan);
