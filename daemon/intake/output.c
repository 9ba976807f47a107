#include "daemon/intake/output.h"

#include "classifiers/log/lines.h"
#include "collectors/files/files.h"
#include "collectors/redact-records.h"
#include "daemon/intake/redactor.h"
#include "schema/records/build.h"
#include "schema/records/cut.h"
#include "schema/records/error.h"

/* A command may run a whole suite, and each result is a row in one transaction. */
#define RESULTS_LIMIT 100000

typedef struct {
    FlRedactor *redactor;
    FlTrialOutput *output;
    GString *listing; /* the results as text */
} Reader;

static gboolean
take_result(const FlResult *result, gpointer data, GError **error)
{
    const Reader *self = data;
    GBytes *log = fl_status_is_failure(result->status) ? fl_result_dup_output(result)
                                                       : g_bytes_new_static("", 0);
    g_autofree char *heading =
        g_strdup_printf("%s: %s", result->name, fl_status_to_string(result->status));

    fl_trial_output_add(self->output, fl_status_is_test(result->status) ? result->name : NULL,
                        result->status, result->detail, log);
    g_array_index(self->output->results, FlTrialResult, self->output->results->len - 1).millis =
        fl_millis_from_seconds(result->seconds);
    fl_text_add_line(self->listing, heading, FL_OUTPUT_LIMIT);
    fl_text_add(self->listing, g_bytes_get_data(log, NULL) ?: "", g_bytes_get_size(log),
                FL_OUTPUT_LIMIT);
    return self->output->results->len <= RESULTS_LIMIT ||
           fl_fail(error, FL_ERROR_LIMIT, "it lists more than %d tests", RESULTS_LIMIT);
}

static gboolean
take_part(FlPart *part, gpointer data, GError **error)
{
    g_autoptr(FlPart) owned = part;

    return fl_redact_whole_part(((Reader *)data)->redactor, owned, error) &&
           fl_part_foreach_result(owned, take_result, data, error);
}

/* In XML and in archives the logs are packed, where no pattern finds a secret. */
static gboolean
is_plain_text(GBytes *text)
{
    gsize size = 0;
    const char *start = g_bytes_get_data(text, &size);
    gsize blanks = 0;

    while (blanks < size && g_ascii_isspace(start[blanks]))
        blanks++;
    return blanks == size || (start[blanks] != '<' && memchr(start, '\0', MIN(size, 512)) == NULL);
}

FlTrialOutput *
fl_intake_read_output(FlStore *store, gint64 project, GBytes *bytes, GError **error)
{
    g_autoptr(FlRedactor) redactor = fl_project_redactor_new(store, project, error);

    if (redactor == NULL)
        return NULL;

    /* Output that is no text still counts, by the command's exit status. */
    g_autoptr(GBytes) text = fl_log_decode(bytes, NULL) ?: g_bytes_ref(bytes);
    g_autoptr(GString) listing = g_string_new(NULL);
    Reader self = {redactor, fl_trial_output_new(fl_redactor_apply_bytes(redactor, text)), listing};
    const FlCollect collect = {take_part, .data = &self, .site = "trial", .build = "trial",
                               .time = 1};

    /* What lists no results is judged as one log. */
    fl_collect_bytes(&collect, g_bytes_get_data(bytes, NULL) ?: "", g_bytes_get_size(bytes),
                     "trial", NULL);
    if (self.output->results->len > 0 && !is_plain_text(text)) {
        g_bytes_unref(self.output->log);
        self.output->log = g_string_free_to_bytes(g_steal_pointer(&listing));
    }
    return self.output;
}
