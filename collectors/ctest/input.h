/* Bytes to be read once, from start to end: a file, a pipe, memory or a member of an archive. */
#pragma once
#include "schema/records/text.h"

/* How much of its start an input can show before it is read. */
#define FL_INPUT_HEAD 4096

/* Gives up to SIZE bytes: 0 at the end, -1 with ERROR set on failure. */
typedef gssize (*FlReadFunc)(gpointer data, char *buffer, gsize size, GError **error);

typedef struct {
    FlReadFunc read;
    gpointer data;
    gint64 size;  /* 0 if not known */
    gint64 mtime; /* 0 if not known */
    char head[FL_INPUT_HEAD + 1];
    gsize head_size;
    gsize head_used;
    gboolean decoded; /* into UTF-8, whatever the text may say of its encoding */
} FlInput;

/* Each of these fills HEAD and ends it with a NUL. None takes over what it reads from. */
gboolean fl_input_init(FlInput *self, FlReadFunc func, gpointer data, GError **error);
gboolean fl_input_init_fd(FlInput *self, const int *fd, GError **error);

typedef struct {
    const char *data;
    gsize size;
} FlSpan;

/* Reading moves SPAN on. */
void fl_input_init_span(FlInput *self, FlSpan *span);

/* Gives fewer than SIZE bytes only at the end, and -1 on failure. */
gssize fl_input_read(FlInput *self, char *buffer, gsize size, GError **error);

/* The head as text, up to its first NUL. */
char *fl_input_dup_head(const FlInput *self);

/* An input as text: see schema/records/text.h. It starts as {0}. */
typedef struct {
    FlInput input;
    FlInput *raw;
    FlDecoder *decoder;
    GString *ready;
    gsize ready_used;
    gboolean ended;
} FlTextInput;

/* Lends the input to read in place of RAW. NULL on failure. */
FlInput *fl_text_input_open(FlTextInput *self, FlInput *raw, GError **error);
void fl_text_input_clear(FlTextInput *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FlTextInput, fl_text_input_clear)
