/* A document for a terminal, in Markdown or in HTML, in which other people's text stays text: it
 * makes no markup, mentions nobody and carries no control character. */
#pragma once
#include "schema/records/json.h"

typedef enum {
    FL_PAGE_TERMINAL,
    FL_PAGE_MARKDOWN,
    FL_PAGE_HTML,
} FlPageFormat;

typedef enum {
    FL_BLOCK_TITLE,
    FL_BLOCK_HEADING,
    FL_BLOCK_PARAGRAPH,
    FL_BLOCK_ROW, /* of the table that was begun last; not for a terminal */
    FL_BLOCK_ITEM,
    FL_BLOCK_DETAIL,   /* of the item before it */
    FL_BLOCK_EVIDENCE, /* likewise, but it stands out */
    FL_BLOCK_REASON,   /* for the detail before it */
    /* Lines of a log or a stack. In Markdown, those in a row are one block of code. */
    FL_BLOCK_LINE,
    FL_BLOCK_MARKED_LINE,
    FL_BLOCK_COMMAND, /* never wrapped, so that it can be copied */
} FlBlock;

#define FL_SHORT_HASH 10
#define FL_QUOTE_LENGTH 300 /* characters */

typedef struct FlPage FlPage;

FlPage *fl_page_new(FlPageFormat format);
/* With a WIDTH of 0, lines are not wrapped. */
FlPage *fl_page_new_for_terminal(guint width, gboolean colour);
void fl_page_free(FlPage *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlPage, fl_page_free)

/* Adds to the open block. FORMAT is the program's own words, in which these stand for arguments:
 *
 *   $  somebody else's text, set as code and cut if it is long; NULL is "none"
 *   ~  words of faultline's, which may have come from a daemon or hold a name; NULL is nothing
 *   ^  a commit's hash, shortened
 *   #  a gint64. The next word is its noun if that ends in "(s)": "# test(s)"
 *   @  a time, as a gint64, shown as a date in UTC
 *   &  a text as for $, then the address that it links to, which may be NULL
 *
 * In a row, | begins the next cell. */
void fl_page_add(FlPage *self, const char *format, ...);
void fl_page_begin(FlPage *self, FlBlock block);
#define fl_page_write(self, block, ...) (fl_page_begin(self, block), fl_page_add(self, __VA_ARGS__))

/* Writes the head of a table. TITLES, which end with NULL, are the program's own words. */
void fl_page_begin_table(FlPage *self, const char *const *titles);

/* Adds a bar for each of VALUES, which lie between 0 and MOST. The words before it must say what
 * it shows, for those who cannot see it. */
void fl_page_add_plot(FlPage *self, const gint64 *values, gsize count, gint64 most);

/* In a terminal, the open block's further lines start where its text now ends. */
void fl_page_hang(FlPage *self);

/* In bytes, so far. */
gsize fl_page_get_size(const FlPage *self);

/* Ends the page, and lends its text. */
const char *fl_page_finish(FlPage *self);
