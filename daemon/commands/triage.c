#include <stdio.h>

#include "daemon/cli/command.h"
#include "daemon/cli/lookup.h"
#include "daemon/cli/output.h"
#include "daemon/pipeline/pipeline.h"
#include "daemon/triage/decisions.h"
#include "daemon/triage/undo.h"
#include "schema/records/error.h"
#include "web/text/brief.h"
#include "web/text/verdict.h"

typedef struct {
    FlBackendOptions where;
    FlDecisions decisions;
    char *undo;
    gint64 voided;
    gboolean file;
    gboolean report;
    gboolean json;
    FlBackend *backend;
    json_t *causes;   /* of Cause */
    json_t *verdicts; /* those given or undone so far */
} Triage;

/* For the options that may have no value: GLib gives their callbacks no data of ours. */
static Triage *parsed;

static void
triage_clear(Triage *self)
{
    fl_backend_options_clear(&self->where);
    fl_decisions_clear(&self->decisions);
    g_free(self->undo);
    g_clear_pointer(&self->backend, fl_backend_free);
    json_decref(self->causes);
    json_decref(self->verdicts);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Triage, triage_clear)

static gboolean
on_mute(const char *option, const char *value, gpointer data, GError **error)
{
    g_ptr_array_add(parsed->decisions.mutes, g_strdup(value ?: "spreads"));
    return TRUE;
}

static gboolean
on_undo(const char *option, const char *value, gpointer data, GError **error)
{
    if (parsed->undo != NULL)
        return fl_fail(error, FL_ERROR_USAGE, "give --undo once");
    parsed->undo = g_strdup(value ?: "");
    return TRUE;
}

static gboolean
parse(Triage *self, int *argc, char ***argv, GError **error)
{
    FlDecisions *decide = &self->decisions;
    const GOptionEntry options[] = {
        FL_BACKEND_OPTIONS(&self->where),
        {"owner", 0, 0, G_OPTION_ARG_STRING, &decide->owner, "Assign it; - for nobody", "NAME"},
        {"issue", 0, 0, G_OPTION_ARG_STRING, &decide->issue, "Link an issue", "URL"},
        {"label", 0, 0, G_OPTION_ARG_STRING, &decide->label, "What to call that issue", "TEXT"},
        {"file", 0, 0, G_OPTION_ARG_NONE, &self->file, "Have an issue filed in the tracker", NULL},
        {"note", 0, 0, G_OPTION_ARG_STRING, &decide->note, "Add a note", "TEXT"},
        {"known", 0, 0, G_OPTION_ARG_NONE, &decide->known, "Mark it as known", NULL},
        {"mute", 0, G_OPTION_FLAG_OPTIONAL_ARG, G_OPTION_ARG_CALLBACK, on_mute,
         "Mute it until a date, for a duration, or until it \"spreads\" (the default)", "END"},
        {"culprit", 0, 0, G_OPTION_ARG_STRING, &decide->culprit, "Confirm the culprit", "COMMIT"},
        {"rule-out", 0, 0, G_OPTION_ARG_STRING_ARRAY, &decide->ruled_out, "Rule out a suspect",
         "COMMIT"},
        {"merge", 0, 0, G_OPTION_ARG_STRING, &decide->merge, "Merge it into another cause",
         "CAUSE"},
        {"split", 0, 0, G_OPTION_ARG_STRING, &decide->split,
         "Split off a fingerprint that was joined to it", "FINGERPRINT"},
        {"void", 0, 0, G_OPTION_ARG_INT64, &self->voided, "Void a build; it needs no cause",
         "BUILD"},
        {"undo", 0, G_OPTION_FLAG_OPTIONAL_ARG, G_OPTION_ARG_CALLBACK, on_undo,
         "Undo the newest verdict, or one by its number or kind", "VERDICT"},
        {"report", 0, 0, G_OPTION_ARG_NONE, &self->report, "Print its bug report in Markdown",
         NULL},
        {"json", 0, 0, G_OPTION_ARG_NONE, &self->json, "Print the verdicts as the API does", NULL},
        {NULL},
    };

    parsed = self;

    gboolean understood = fl_command_parse(&fl_command_triage, options, argc, argv, error);

    parsed = NULL;
    return understood;
}

static gboolean
find_causes(Triage *self, char **typed, GError **error)
{
    FlBackend *backend = self->backend;

    for (; *typed != NULL; typed++) {
        g_autoptr(json_t) cause = fl_lookup_cause(backend, *typed, error);
        const char *project = fl_json_get_string(cause, "project");

        if (cause == NULL)
            return FALSE;
        backend->project = backend->project ?: g_strdup(project);
        if (g_strcmp0(backend->project, project) != 0)
            return fl_fail(error, FL_ERROR_INVALID, "%s is no cause of %s", *typed,
                           backend->project);
        if (fl_json_find(self->causes, "id", fl_json_get_string(cause, "id")) == NULL)
            json_array_append(self->causes, cause);
    }
    return TRUE;
}

static gboolean
void_build(Triage *self, GError **error)
{
    g_autofree char *path = g_strdup_printf("/builds/%" G_GINT64_FORMAT "/verdicts", self->voided);
    g_autoptr(json_t) body =
        json_pack("{s:s, s:s*}", "kind", "void", "reason",
                  json_array_size(self->causes) == 0 ? self->decisions.note : NULL);
    json_t *verdict = fl_backend_post(self->backend, path, body, error);

    return verdict != NULL && json_array_append_new(self->verdicts, verdict) == 0;
}

/* Whoever has the tracker's token does the filing: the daemon, or the next round. */
static gboolean
ask_for_issues(const Triage *self, GError **error)
{
    for (gsize i = 0; self->file && i < json_array_size(self->causes); i++) {
        json_t *cause = json_array_get(self->causes, i);
        g_autofree char *path =
            g_strconcat("/causes/", fl_json_get_string(cause, "id"), "/issue", NULL);
        g_autoptr(json_t) body = json_object();

        if (json_object_set_new(cause, "triage",
                                fl_backend_post(self->backend, path, body, error)) != 0)
            return FALSE;
    }
    return TRUE;
}

static gboolean
decide(Triage *self, const json_t *bodies, GError **error)
{
    if (self->undo != NULL &&
        !fl_triage_undo(self->backend, self->causes, self->undo, self->verdicts, error))
        return FALSE;
    for (gsize i = 0; json_array_size(self->causes) > 0 && i < json_array_size(bodies); i++) {
        if (!fl_decision_record(self->backend, self->causes, json_array_get(bodies, i),
                                self->verdicts, error))
            return FALSE;
    }
    return (self->voided == 0 || void_build(self, error)) && ask_for_issues(self, error);
}

/* A daemon sees to its own pipeline. */
static gboolean
settle(const Triage *self, GError **error)
{
    static const char *const moving[] = {"merge", "split", "void", "rule", "culprit", NULL};

    for (const char *const *kind = moving; self->backend->store != NULL && *kind != NULL; kind++) {
        if (fl_json_find(self->verdicts, "kind", *kind) != NULL)
            return fl_classify(fl_store_get_path(self->backend->store), 0, FALSE, error);
    }
    return TRUE;
}

static void
write_verdicts(FlPage *page, const json_t *verdicts)
{
    for (gsize i = 0; i < json_array_size(verdicts); i++)
        fl_verdict_write(page, json_array_get(verdicts, i));
}

static void
write_cause(FlPage *page, const FlBackend *backend, const json_t *cause)
{
    const json_t *fingerprints = json_object_get(cause, "fingerprints");

    fl_brief_write_head(page, backend->dashboard, cause);
    fl_brief_write_status(page, cause);
    for (gsize i = 0; i < json_array_size(fingerprints); i++) {
        const json_t *member = json_array_get(fingerprints, i);

        if (fl_json_get(member, "joined") == NULL)
            continue;
        fl_page_write(page, FL_BLOCK_DETAIL, "Joined: ~", fl_json_get_string(member, "joined"));
        fl_page_write(page, FL_BLOCK_COMMAND, "~", fl_json_get_string(member, "fingerprint"));
    }
    write_verdicts(page, json_object_get(cause, "verdicts"));
}

static void
write_filing(FlPage *page, const json_t *cause)
{
    const json_t *triage = fl_json_get(cause, "triage");

    fl_page_write(page, FL_BLOCK_DETAIL,
                  g_strcmp0(fl_json_get_string(triage, "issue_state"), "filing") == 0
                      ? "The daemon or the next round will file an issue for $."
                      : "$ has an issue already: $",
                  fl_json_get_string(cause, "id"),
                  fl_json_get_string(fl_json_get(triage, "issue"), "url"));
}

/* With LISTING, the causes as they stand; else what was done, and with FILED their issues. */
static gboolean
print(const Triage *self, gboolean listing, gboolean filed, GError **error)
{
    g_autoptr(FlPage) page = fl_terminal_page_new();
    g_autoptr(json_t) reply = json_pack("{s:o}", "items", json_copy(self->verdicts));

    write_verdicts(page, self->verdicts);
    for (gsize i = 0; listing && i < json_array_size(self->causes); i++) {
        const json_t *cause = json_array_get(self->causes, i);

        write_cause(page, self->backend, cause);
        json_array_extend(json_object_get(reply, "items"), json_object_get(cause, "verdicts"));
    }
    for (gsize i = 0; filed && i < json_array_size(self->causes); i++)
        write_filing(page, json_array_get(self->causes, i));
    if (!listing && !filed && json_array_size(self->verdicts) == 0)
        fl_page_write(page, FL_BLOCK_PARAGRAPH, "That was decided already.");
    return self->json ? fl_print_json(reply, error) : fl_print_page(page, NULL, error);
}

static gboolean
print_reports(const Triage *self, GError **error)
{
    for (gsize i = 0; i < json_array_size(self->causes); i++) {
        g_autofree char *path = g_strconcat(
            "/causes/", fl_json_get_string(json_array_get(self->causes, i), "id"), "/report", NULL);
        g_autoptr(json_t) report = fl_backend_get(self->backend, path, NULL, error);

        if (report == NULL)
            return FALSE;
        (void)fputs(fl_json_get_string(report, "markdown") ?: "", stdout);
    }
    return TRUE;
}

static gboolean
triage(Triage *self, char **typed, GError **error)
{
    self->backend = self->where.project != NULL ? fl_backend_new_for_project(&self->where, error)
                                                : fl_backend_new(&self->where, error);
    if (self->backend == NULL || !find_causes(self, typed, error))
        return FALSE;
    self->backend->author = g_get_user_name();

    g_autoptr(json_t) bodies = fl_decisions_list(&self->decisions, self->backend, error);
    gboolean idle =
        json_array_size(bodies) == 0 && self->undo == NULL && self->voided == 0 && !self->file;
    gsize reasons = self->voided != 0 && self->decisions.note != NULL;

    if (bodies == NULL)
        return FALSE;
    if (*typed == NULL && (idle || self->file || self->report || json_array_size(bodies) > reasons))
        return fl_fail(error, FL_ERROR_USAGE, "a cause's id is required, before the options");
    if (!decide(self, bodies, error)) {
        /* What came before the refusal stands, so it is shown. */
        if (json_array_size(self->verdicts) > 0 && settle(self, NULL))
            print(self, FALSE, FALSE, NULL);
        return FALSE;
    }
    return settle(self, error) &&
           (self->report ? print_reports(self, error) : print(self, idle, self->file, error));
}

static int
run(int argc, char **argv, GError **error)
{
    g_auto(Triage) self = {.decisions.mutes = g_ptr_array_new_with_free_func(g_free),
                           .causes = json_array(),
                           .verdicts = json_array()};

    return parse(&self, &argc, &argv, error) && triage(&self, argv + 1, error) ? 0
                                                                               : FL_EXIT_FAILURE;
}

const FlCommand fl_command_triage = {
    "triage",
    "CAUSE...",
    "Assign, link, mute or merge causes, or undo that",
    "  faultline triage 3fa9 --db ci.db    # its verdicts so far\n"
    "  faultline triage 3fa9 --db ci.db --owner 'Mesh team' --note 'Since the new halos'\n"
    "  faultline triage 3fa9 77c1 --url https://faultline.example.org --mute 2w\n"
    "  faultline triage 3fa9 --db ci.db --undo mute\n",
    run,
};
