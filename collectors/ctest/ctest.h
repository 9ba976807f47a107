/* The XML files that ctest submits, or leaves in Testing/<tag>/. */
#pragma once
#include "collectors/ctest/input.h"
#include "schema/records/part.h"

/* The notes of one file, together. */
#define FL_CTEST_NOTES_LIMIT ((gsize)64 << 20)
/* A test's name, its command line, a label. */
#define FL_CTEST_FIELD_LIMIT ((gsize)1 << 20)

/* Adds the parts of INPUT, whose root is <Site> or <Update>, to PARTS. Any other root adds none.
 * After a failure, discard them. */
gboolean fl_ctest_read(FlInput *input, GPtrArray *parts, GError **error);
