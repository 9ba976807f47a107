/* Files that clients send: ctest's to /submit.php, and uploads of any kind. */
#pragma once
#include "web/http/site.h"

void fl_submit_from_ctest(const FlSite *site, FlStore *store, FlRequest *request);
void fl_submit_upload(const FlSite *site, FlStore *store, FlRequest *request);
