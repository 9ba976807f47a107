/* One test of a build that is being pulled. */
#pragma once
#include "schema/records/json.h"
#include "schema/records/result.h"

/* Owns its strings. Every one but NAME may be NULL. */
typedef struct {
    gint64 id;
    gint64 build; /* the child that ran it */
    char *name;
    gboolean numeric_name; /* NAME came as a number, so it may have lost zeros */
    FlStatus status;
    double seconds;
    char *detail;
    char *subproject;
    char *labels;  /* as in FlResult */
    char *page;    /* relative to the server */
    char *request; /* for its log, where the protocol needs one for each test */
    char *command;
    char *output;
    gboolean has_log; /* the server has given COMMAND and OUTPUT, even if they are empty */
} FlCdashTest;

/* Reads the `name`, `status` and `details` of ROW. */
FlCdashTest *fl_cdash_test_new(const json_t *row, GError **error);
void fl_cdash_test_free(FlCdashTest *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlCdashTest, fl_cdash_test_free)

/* LABELS is an array of texts. The subproject must be set, since that is among them. */
void fl_cdash_test_read_labels(FlCdashTest *self, const json_t *labels);

/* Reads the `command` and `output` of LOG, and MEASUREMENTS, an array of {name, value}. */
void fl_cdash_test_read_log(FlCdashTest *self, const json_t *log, const json_t *measurements);
