/* The dashboard's files, which are embedded in the program. */
#pragma once
#include "web/http/site.h"

/* Replies with a file under /ui/, or else with the page that shows every view. */
void fl_assets_serve(const FlSite *site, FlRequest *request);
