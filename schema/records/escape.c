#include "schema/records/escape.h"

#include <glib.h>

const char *
fl_escape_skip(const char *at, const char *end)
{
    if (at < end && *at == '[') {
        for (at++; at < end && *at >= 0x20 && *at < 0x40;)
            at++;
        return MIN(at + 1, end);
    }
    /* A link, a title or Buildkite's clock, up to a bell or the next escape. */
    if (at < end && (*at == ']' || *at == '_')) {
        while (at < end && *at != '\a' && *at != '\033')
            at++;
        return at < end && *at == '\a' ? at + 1 : at;
    }
    if (at < end && *at == '(')
        return MIN(at + 2, end);
    return at < end && *at == '\\' ? at + 1 : at;
}
