/* Turns what the collectors deliver into text that a test can compare. */
#pragma once
#include "collectors/files/files.h"

typedef struct {
    FlCollect collect;
    GPtrArray *parts;
    GString *text; /* a "name status [output]" line for each result */
    GString *problems;
} Seen;

Seen *seen_new(void);
void seen_free(Seen *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Seen, seen_free)

/* Collects TEXT, which must be good. */
void seen_read(Seen *self, const char *text);
const FlPart *seen_get_part(const Seen *self, guint index);

void assert_reads_as(const char *text, const char *expected);

/* BYTES fail with CODE and a message that holds WORDS, and deliver nothing. */
void assert_refused(const char *bytes, gssize size, int code, const char *words);
