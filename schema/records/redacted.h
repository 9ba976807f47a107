/* What stands in a stored text in place of a secret. */
#pragma once

#define FL_REDACTED "[redacted]"
