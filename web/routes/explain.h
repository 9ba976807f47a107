/* What a log shows, in JSON. */
#pragma once
#include "schema/records/finding.h"
#include "schema/records/json.h"

/* A Finding of web/openapi.yaml, without its "cause". */
json_t *fl_finding_dup_json(const FlFinding *finding);
