/* One investigation, as it bears on one incident. */
#pragma once
#include "classifiers/trials/course.h"
#include "classifiers/trials/search.h"
#include "web/routes/trials/question.h"

/* Of the commits that are left, so many are listed, the newest first. */
#define FL_LISTED_COMMITS 200

/* For reading only. */
typedef struct {
    const FlQuestion *question; /* lent */
    FlInvestigation *investigation;
    FlCourse *course;
    json_t *failures; /* that show the cause in the investigation's build */
    json_t *attempts; /* those of fl_read_attempts() that are about the cause */
    json_t *rigs;     /* a rig's name to its number */
    GArray *observations;
    GArray *timings; /* of FlTiming, for a slowdown: its attempts that no person answered */
    GArray *timed;   /* of gint64: their ids */
    guint recheck;   /* the point that is its trigger if it is slow once more, or FL_NO_POINT */
    gboolean alone;  /* a trial that it shared told it nothing, so it shares no more */
    FlSearch search;
    FlConclusion conclusion;
} FlInquiry;

/* NULL if there is no such investigation. */
FlInquiry *fl_inquiry_new(const FlQuestion *question, gint64 investigation);
void fl_inquiry_free(FlInquiry *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlInquiry, fl_inquiry_free)

/* Of FlInquiry, oldest first: those that still speak of the incident as it is known today. */
GPtrArray *fl_inquiries_list(const FlQuestion *question);

/* Of those, the newest with a proof, or else the one with the newest trial; NULL if none has any.
 */
const FlInquiry *fl_inquiries_find_best(const GPtrArray *inquiries);

/* The cause's tests among those that TASK asks for. */
GStrv fl_inquiry_dup_tests(const FlInquiry *self, const json_t *task);

/* As fl_search_choose(), for the rig with that name. */
guint fl_inquiry_choose(const FlInquiry *self, const char *rig, guint at, gboolean *wait);

/* What the trial at INDEX of its timings says today: see fl_timing_judge(). */
FlAnswer fl_inquiry_judge_timing(const FlInquiry *self, guint index, char **reason);

/* Whether a trial at POINT has been run for the cause, or is out. */
gboolean fl_inquiry_has_tried(const FlInquiry *self, guint point);

/* An Investigation, with the commits that are left and without its trials. */
json_t *fl_inquiry_describe(const FlInquiry *self);
