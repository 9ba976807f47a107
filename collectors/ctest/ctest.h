/* The XML files that ctest submits, or leaves in Testing/<tag>/. */
#pragma once
#include "collectors/ctest/input.h"
#include "schema/records/part.h"

/* Adds the parts of INPUT, whose root is <Site> or <Update>, to PARTS. Any other root adds none.
 * After a failure, discard them. */
gboolean fl_ctest_read(FlInput *input, GPtrArray *parts, GError **error);
