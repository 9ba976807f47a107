/* Gives the sample's proven cause an issue, as if one had been filed. No tracker is contacted. */
#pragma once
#include "daemon/client/backend.h"
#include "daemon/demo/sample.h"

gboolean fl_demo_link_issue(const FlSample *sample, FlBackend *backend, GError **error);
