/* GitHub, GitLab and Gitea behind one interface. An ADDRESS is that of an issue or a pull request
 * in the API. Only what makes an issue or a comment is unsafe to repeat. */
#pragma once
#include "daemon/trackers/wire.h"

typedef struct {
    FlWire wire;
    char *issues;  /* the address of their list, once it has answered */
    char *account; /* that the token is of, once asked: "" if the token may not know */
} FlTracker;

/* SETTINGS and CANCELLABLE, which may be NULL, are lent. */
#define FL_TRACKER_INIT(settings, cancellable)                                                     \
    {                                                                                              \
        .wire = { settings, cancellable }                                                          \
    }
void fl_tracker_clear(FlTracker *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FlTracker, fl_tracker_clear)

/* An issue as the tracker has it. Empty if there is none. */
typedef struct {
    char *address;
    char *url;
    char *body; /* may be NULL */
    gboolean open;
} FlRemoteIssue;

void fl_remote_issue_clear(FlRemoteIssue *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FlRemoteIssue, fl_remote_issue_clear)

/* Whether the repository's issues can be read. */
gboolean fl_tracker_check(FlTracker *self, GError **error);

/* Of the issue whose page is URL; NULL if that is none of this repository's. */
char *fl_tracker_dup_issue_address(const FlTracker *self, const char *url);

/* Follows one that was moved. FOUND stays empty if it was deleted, or moved out of reach. */
gboolean fl_tracker_read_issue(FlTracker *self, const char *address, FlRemoteIssue *found,
                               GError **error);
/* The token's oldest issue with MARKER. Where the token may not know its account, it is anybody's
 * that changed after the time of day SINCE. */
gboolean fl_tracker_find_issue(FlTracker *self, const char *marker, gint64 since,
                               FlRemoteIssue *found, GError **error);
gboolean fl_tracker_create_issue(FlTracker *self, const char *title, const char *body,
                                 FlRemoteIssue *made, GError **error);

gboolean fl_tracker_set_body(FlTracker *self, const char *address, const char *body,
                             GError **error);
gboolean fl_tracker_set_open(FlTracker *self, const char *address, gboolean open, GError **error);
/* LABELS is an array of names. The others stay. */
gboolean fl_tracker_add_labels(FlTracker *self, const char *address, const json_t *labels,
                               GError **error);

/* Sets FOUND to whether the token's account, or anybody if that is unknown, has a comment with
 * MARKER. */
gboolean fl_tracker_find_comment(FlTracker *self, const char *address, const char *marker,
                                 gboolean *found, GError **error);
gboolean fl_tracker_add_comment(FlTracker *self, const char *address, const char *text,
                                GError **error);

/* Makes TEXT, which has MARKER, that of the token's one such comment on a pull request. */
gboolean fl_tracker_keep_comment(FlTracker *self, guint request, const char *marker,
                                 const char *text, GError **error);
