/* Untrusted text in Markdown. As code it makes no markup, no link and no mention. */
#pragma once
#include <glib.h>

/* Within a line; TEXT's own line ends become spaces. */
void fl_markdown_add_code(GString *markdown, const char *text);
/* On lines of its own. */
void fl_markdown_add_block(GString *markdown, const char *text);
