/* The other causes that are linked to an issue. */
#pragma once
#include "web/routes/issues.h"

/* Of FlIssueFellow. In a transaction. */
GPtrArray *fl_fellows_list(FlStore *store, const FlIssue *issue);
