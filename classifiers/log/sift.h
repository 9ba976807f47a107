/* Finds the lines of a log that patterns match. What a line matches does not depend on the lines
 * before it, so the stretches of a large log are sifted on several threads. */
#pragma once
#include "classifiers/log/lines.h"
#include "classifiers/log/rules-private.h"

/* A log is cut into stretches of about this many bytes. What one holds may take 30 times as many.
 */
#define FL_SIFT_STRETCH ((gsize)128 << 10)
/* A smaller log is not worth starting threads for. */
#define FL_SIFT_THREADED_SIZE (8 * FL_SIFT_STRETCH)

/* Each is given a LINE without its text. */
typedef struct {
    /* The line is a hit of the trigger at INDEX. */
    void (*hit)(gpointer data, const FlLine *line, guint index);
    /* A pattern of RULE hit the match limit. Hits of it may still follow. */
    void (*gave_up)(gpointer data, const FlRule *rule);
    /* The line is one of the marker's at INDEX. This comes after the line's hits: a message glued
     * to the front of a verdict belongs to the case that it ends. */
    void (*marker)(gpointer data, const FlLine *line, guint index, const FlMatch *match);
} FlSiftFuncs;

/* Calls FUNCS on this thread, in the order of the log. Returns the place where the log ends. */
FlCursor fl_sift(const FlRules *rules, const FlLog *log, const FlSiftFuncs *funcs, gpointer data);
