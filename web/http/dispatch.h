/* What happens to a request, in two steps: before its body and after it. */
#pragma once
#include "web/http/site.h"

/* Finds its route, checks the caller and makes room for its body, or else replies. */
void fl_dispatch_admit(const FlSite *site, FlStore *store, FlRequest *request);

/* A request waits only for those of its lane, so that uploads delay no page and no verdict. */
typedef enum {
    FL_LANE_READ,
    FL_LANE_DECIDE, /* short writes */
    FL_LANE_HEAVY,  /* may take seconds */
    FL_LANE_COUNT,
} FlLane;

FlLane fl_dispatch_get_lane(const FlRequest *request);

void fl_dispatch_answer(const FlSite *site, FlStore *store, FlRequest *request);
