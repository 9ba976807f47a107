#include "schema/records/result.h"

#include <string.h>

#include "schema/records/unpack.h"

static const char *const status_names[] = {
    "disabled", "skipped",  "passed",      "not-run",         "failed",     "timeout",
    "aborted",  "segfault", "build-error", "configure-error", "unfinished", "warning",
};

const char *
fl_status_to_string(FlStatus status)
{
    return status_names[status];
}

gboolean
fl_status_from_string(const char *text, FlStatus *status)
{
    for (gsize i = 0; i < G_N_ELEMENTS(status_names); i++) {
        if (g_ascii_strcasecmp(text, status_names[i]) == 0) {
            *status = (FlStatus)i;
            return TRUE;
        }
    }
    return FALSE;
}

gboolean
fl_status_is_failure(FlStatus status)
{
    return status >= FL_STATUS_NOT_RUN && status < FL_STATUS_UNFINISHED;
}

gboolean
fl_status_is_test(FlStatus status)
{
    return status != FL_STATUS_BUILD_ERROR && status != FL_STATUS_CONFIGURE_ERROR &&
           status != FL_STATUS_WARNING;
}

FlStatus
fl_status_of_failed(const char *text)
{
    static const char *const signals[] = {
        "abort",     "killed",      "terminated", "bus error", "numerical",    "illegal",
        "interrupt", "other_fault", "sig",        "exception", "exit code 0x",
    };

    if (text == NULL || strcasestr(text, "regular expression") != NULL)
        return FL_STATUS_FAILED;
    if (strcasestr(text, "timeout") != NULL)
        return FL_STATUS_TIMEOUT;
    if (strcasestr(text, "segfault") != NULL)
        return FL_STATUS_SEGFAULT;
    for (gsize i = 0; i < G_N_ELEMENTS(signals); i++) {
        if (strcasestr(text, signals[i]) != NULL)
            return FL_STATUS_ABORTED;
    }
    return FL_STATUS_FAILED;
}

FlStatus
fl_status_of_not_run(const char *reason)
{
    static const char *const obstacles[] = {
        "Not Run",
        "Unable to find executable",
        "Unable to find required file",
        "Required Files Missing",
        "Fixture dependency failed",
        "Failed to change working directory",
        "Failed to start",
        "Missing Configuration",
        "Insufficient resources",
        "Invalid Test Properties",
        "Invalid resource spec file",
    };

    if (reason == NULL || *reason == '\0')
        return FL_STATUS_NOT_RUN;
    if (g_ascii_strcasecmp(reason, "Disabled") == 0 || g_str_has_suffix(reason, "(Disabled)"))
        return FL_STATUS_DISABLED;
    for (gsize i = 0; i < G_N_ELEMENTS(obstacles); i++) {
        if (g_ascii_strncasecmp(reason, obstacles[i], strlen(obstacles[i])) == 0)
            return FL_STATUS_NOT_RUN;
    }
    return FL_STATUS_SKIPPED;
}

GBytes *
fl_result_dup_output(const FlResult *self)
{
    if (!self->packed)
        return g_bytes_new(self->output, self->output_size);
    return fl_unpack(self->output, self->output_size, FL_OUTPUT_LIMIT);
}
