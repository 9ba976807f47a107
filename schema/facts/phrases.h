/* Text that failures repeat, such as a command line or a rule's advice, is stored once. */
#pragma once
#include "schema/db/query.h"

/* The id of TEXT in `phrase`, new or old, ready to bind; NULL for NULL. */
FlValue fl_phrase(FlStore *store, const char *text);
