/* Each project's list of owners and CODEOWNERS, read once for all threads and all requests. */
#pragma once
#include "classifiers/owners/ownership.h"
#include "schema/db/store.h"

/* That of the project in view, as the store has it now. */
FlOwnership *fl_dup_ownership(FlStore *store);
