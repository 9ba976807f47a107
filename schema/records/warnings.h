/* The warnings of one configure or build step, gathered from its output line by line. */
#pragma once
#include <glib.h>

/* More than this is dropped, and the step then counts as capped. */
#define FL_WARNINGS_LIMIT ((gsize)32 << 20)

/* What a step tells of the warnings that it does not show. Stored in the database. */
typedef enum {
    FL_WARNINGS_CAPPED = 1, /* there may have been more */
    FL_WARNINGS_FRESH = 2,  /* it configured an empty tree, so everything had to be compiled */
    FL_WARNINGS_REUSED = 4, /* it configured a tree that had been configured before */
} FlWarningsFlags;

typedef struct {
    gboolean of_configure; /* it takes CMake's warnings; else those of compilers and linkers */
    guint flags;
    /* Each warning's first line, then any lines that go with it, which begin with a space. */
    GString *text;
    GString *compiled; /* the sources that the output names as compiled, one a line */
    /* For reading. */
    GHashTable *seen;
    struct FlCheckout *checkout;
    char *place; /* gfortran gives it some lines ahead of the message */
    guint room;  /* for lines that go with the last warning */
} FlWarnings;

FlWarnings *fl_warnings_new(gboolean of_configure);
void fl_warnings_free(FlWarnings *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlWarnings, fl_warnings_free)

/* Reads TEXT, which is some lines of any bytes and may be NULL. */
void fl_warnings_read(FlWarnings *self, const char *text);
/* The same for lines that CTest gives beside a warning. They bring none of their own: that would
 * be one which the project has told CTest to ignore. */
void fl_warnings_read_context(FlWarnings *self, const char *text);

/* CTest gives NAME, which may be NULL, as the source file of a warning. */
void fl_warnings_add_source(FlWarnings *self, const char *name);
/* Call it when all of a build step is read. It takes the checkout off the warnings' paths, so that
 * they are the same wherever that lies. */
void fl_warnings_finish(FlWarnings *self);

/* CTest has reported COUNT warnings, or with launchers COUNT commands that gave some. */
void fl_warnings_count(FlWarnings *self, guint count, gboolean by_launchers);

/* One warning. It owns its strings, which may be empty but are never NULL. */
typedef struct {
    char *file; /* as the tool gave it */
    char *flag; /* "-Wshadow", "C4996" */
    char *message;
    gboolean of_configure;
    /* Where the number of its line stands in the text; both 0 if it has none. */
    gsize line_start;
    gsize line_end;
} FlWarning;

/* Reads the warning that TEXT begins with. FALSE if there is none. */
gboolean fl_warning_parse(const char *text, FlWarning *self);
void fl_warning_clear(FlWarning *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FlWarning, fl_warning_clear)

/* A warning is stored once, with this in place of the number of its line. */
#define FL_WARNING_LINE "\001"

/* A stored warning where a step showed it. */
typedef struct {
    gint64 part;
    gint64 warning;
    guint line;
} FlWarningPlace;

/* The text of a STORED warning at LINE. */
char *fl_warning_dup_text(const char *stored, guint line);

/* Calls FUNC for each warning in TEXT, which is as in FlWarnings, with the text that is stored. */
typedef void (*FlWarningFunc)(const char *stored, guint line, gpointer data);
void fl_warnings_foreach(const char *text, FlWarningFunc func, gpointer data);
