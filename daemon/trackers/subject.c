#include "daemon/trackers/subject.h"

#include "daemon/system/dates.h"
#include "daemon/trackers/fellows.h"
#include "schema/decisions/issues.h"
#include "schema/read/issues.h"
#include "schema/read/packages.h"
#include "web/routes/rows.h"

/* A cause in more packages than this is none of theirs. */
#define MOST_PACKAGES 5
/* In characters: GitHub's limit. */
#define LABEL_LENGTH 50

static void
add_label(json_t *labels, const char *text)
{
    g_autofree char *label = g_utf8_substring(text, 0, MIN(g_utf8_strlen(text, -1), LABEL_LENGTH));

    /* GitLab takes a comma for the start of the next one. */
    g_strstrip(g_strdelimit(label, ",", ' '));
    if (*label != '\0' && !fl_json_holds(labels, label))
        json_array_append_new(labels, json_string(label));
}

static json_t *
list_labels(FlStore *store, const char *cause, const FlTrackerSettings *settings)
{
    g_autoptr(json_t) names =
        settings->package_label != NULL ? fl_read_cause_packages(store, cause) : NULL;
    g_auto(GStrv) packages = fl_json_dup_strv(names, NULL);
    json_t *labels = json_array();

    for (char **label = settings->labels; *label != NULL; label++)
        add_label(labels, *label);
    for (char **name = packages; *name != NULL && g_strv_length(packages) <= MOST_PACKAGES;
         name++) {
        g_autoptr(GString) label = g_string_new(settings->package_label);

        g_string_replace(label, FL_PACKAGE_SLOT, *name, 0);
        add_label(labels, label->str);
    }
    return labels;
}

static void
add_members(json_t *outline, const json_t *object, const char *const *keys)
{
    for (; *keys != NULL; keys++)
        json_array_append(outline, json_object_get(object, *keys) ?: json_null());
}

/* A report quotes the newest failure, so each build changes it. That alone is written once a day.
 */
static char *
dup_outline(const json_t *row, gboolean superseded)
{
    const json_t *triage = fl_json_get(row, "triage");
    g_autoptr(json_t) outline =
        json_pack("[I, O*]", (json_int_t)(fl_json_get_integer(row, "last_seen") / FL_DAY_SECONDS),
                  superseded ? fl_json_get(triage, "issue") : NULL);

    add_members(outline, row,
                (const char *[]){"id", "title", "state", "flaky", "perhaps_flaky", "onset",
                                 "origin", "test_count", "configuration_count", "branch_summary",
                                 NULL});
    add_members(outline, fl_json_get(row, "current"),
                (const char *[]){"test_count", "configuration_count", NULL});
    add_members(outline, triage, (const char *[]){"owner", "known", "muted", "culprit", NULL});
    add_members(outline, fl_json_get(row, "incident"),
                (const char *[]){"state_reason", "ranges", "fix_ranges", "changes", "suspects",
                                 "disabled_tests", NULL});
    add_members(outline, fl_json_get(row, "investigation"), (const char *[]){"outcome", NULL});

    g_autofree char *text = json_dumps(outline, JSON_COMPACT | JSON_SORT_KEYS);

    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
}

FlIssueSubject *
fl_issue_subject_new(FlStore *store, const FlIssue *issue, const FlTrackerSettings *settings)
{
    FlTriage *triage = issue->cause != NULL ? fl_dup_triage(store, issue->cause) : NULL;

    if (triage == NULL)
        return NULL;

    FlIssueSubject *self = g_new0(FlIssueSubject, 1);
    const char *link = triage->issue != NULL ? triage->issue->url : NULL;
    g_autoptr(FlIssue) linked =
        fl_store_dup_issue(store, fl_store_find_linked_issue(store, issue->cause, link));
    FlIssueCause *cause = &self->cause;

    self->triage = triage;
    self->branches = fl_read_issue_branches(store, issue->cause);
    self->row = fl_describe_cause(store, triage);
    *cause = fl_describe_issue_cause(triage, self->branches);
    cause->linked = link != NULL && (linked == NULL || linked->state != FL_ISSUE_GONE);
    cause->superseded = issue->url != NULL && g_strcmp0(link, issue->url) != 0;
    if (fl_issue_needs_fellows(issue, cause))
        cause->fellows = self->fellows = fl_fellows_list(store, issue);
    cause->labels = self->labels = list_labels(store, issue->cause, settings);
    cause->outline = self->outline = dup_outline(self->row, cause->superseded);
    return self;
}

void
fl_issue_subject_free(FlIssueSubject *self)
{
    fl_triage_free(self->triage);
    g_array_unref(self->branches);
    g_clear_pointer(&self->fellows, g_ptr_array_unref);
    json_decref(self->row);
    json_decref(self->labels);
    g_free(self->outline);
    g_free(self);
}
