#include "collectors/redact-records.h"

#include <string.h>

typedef struct {
    FlRedactor *redactor;
    FlResultFunc func;
    gpointer data;
} Walk;

static void
redact_text(FlRedactor *redactor, char **text)
{
    g_autofree char *old = *text;

    *text = fl_redactor_dup_string(redactor, old);
}

static void
redact_name(FlRedactor *redactor, char **name)
{
    g_autofree char *old = *name;

    *name = g_strdup(fl_redactor_get_name(redactor, old));
}

/* A pattern for numeric keys must not take a commit's hash or a request's number. */
static void
redact_unless_number(FlRedactor *redactor, char **name)
{
    if (*name != NULL && (*name)[strspn(*name, "0123456789abcdef")] != '\0')
        redact_name(redactor, name);
}

/* Nor may it take a stamp's time. */
static void
redact_stamp(FlRedactor *redactor, char **stamp)
{
    g_autofree char *old = *stamp;
    int time = (int)strspn(old, "0123456789-");

    *stamp = g_strdup_printf("%.*s%s", time, old, fl_redactor_get_name(redactor, old + time));
}

static void
redact_lines(FlRedactor *redactor, GString *lines)
{
    g_autoptr(GString) hidden =
        lines->len > 0 ? fl_redactor_apply(redactor, lines->str, lines->len) : NULL;
    g_autofree char *valid = hidden != NULL ? g_utf8_make_valid(hidden->str, -1) : NULL;

    if (valid != NULL)
        g_string_assign(lines, valid);
}

void
fl_redact_part(FlRedactor *redactor, FlPart *part)
{
    redact_name(redactor, &part->site);
    redact_name(redactor, &part->name);
    redact_stamp(redactor, &part->stamp);
    redact_name(redactor, &part->group);
    redact_name(redactor, &part->ref);
    redact_name(redactor, &part->base);
    redact_name(redactor, &part->host);
    redact_name(redactor, &part->subproject);
    redact_text(redactor, &part->url);
    redact_unless_number(redactor, &part->change_id);
    redact_unless_number(redactor, &part->revision);
    for (guint i = 0; i < part->notes->len; i++) {
        FlNote *note = g_ptr_array_index(part->notes, i);

        redact_name(redactor, &note->name);
        redact_text(redactor, &note->text);
    }
    if (part->warnings != NULL) {
        redact_lines(redactor, part->warnings->text);
        redact_lines(redactor, part->warnings->compiled);
    }
}

/* Hands on SAFE with the output of RESULT. */
static gboolean
deliver_with_output(const Walk *walk, const FlResult *result, FlResult safe, GError **error)
{
    g_autoptr(GBytes) output = fl_result_dup_output(result);
    g_autoptr(GBytes) hidden = fl_redactor_apply_bytes(walk->redactor, output);

    safe.output = g_bytes_get_data(hidden, &safe.output_size);
    return walk->func(&safe, walk->data, error);
}

static gboolean
redact_result(const FlResult *result, gpointer data, GError **error)
{
    const Walk *walk = data;
    FlResult safe = {
        .name = fl_redactor_get_name(walk->redactor, result->name),
        .status = result->status,
        .seconds = result->seconds,
        .subproject = fl_redactor_get_name(walk->redactor, result->subproject),
        .labels = fl_redactor_get_name(walk->redactor, result->labels),
    };

    if (!fl_status_is_failure(result->status)) {
        if (result->output_size > 0 && result->status == FL_STATUS_PASSED)
            return deliver_with_output(walk, result, safe, error);
        return walk->func(&safe, walk->data, error);
    }

    g_autofree char *detail = fl_redactor_dup_string(walk->redactor, result->detail);
    g_autofree char *command = fl_redactor_dup_string(walk->redactor, result->command);
    g_autofree char *directory = fl_redactor_dup_string(walk->redactor, result->directory);
    g_autofree char *url = fl_redactor_dup_string(walk->redactor, result->url);

    safe.detail = detail;
    safe.command = command;
    safe.directory = directory;
    safe.url = url;
    return deliver_with_output(walk, result, safe, error);
}

gboolean
fl_redact_foreach_result(FlRedactor *redactor, FlPart *part, FlResultFunc func, gpointer data,
                         GError **error)
{
    Walk walk = {redactor, func, data};

    return fl_part_foreach_result(part, redact_result, &walk, error);
}

static gboolean
add_result(const FlResult *result, gpointer part, GError **error)
{
    return fl_part_add_result(part, result, error);
}

gboolean
fl_redact_whole_part(FlRedactor *redactor, FlPart *part, GError **error)
{
    g_autoptr(FlPart) spare = fl_part_new(part->kind);
    FlSpool *written = part->results;

    if (!fl_redact_foreach_result(redactor, part, add_result, spare, error))
        return FALSE;
    part->results = spare->results;
    spare->results = written;
    fl_redact_part(redactor, part);
    return TRUE;
}

void
fl_redact_commit(FlRedactor *redactor, FlCommit *commit)
{
    redact_name(redactor, &commit->author);
    redact_name(redactor, &commit->email);
    redact_text(redactor, &commit->subject);
}

void
fl_redact_patch(FlRedactor *redactor, FlPatch *patch)
{
    redact_text(redactor, &patch->message);
    redact_text(redactor, &patch->diff);
    for (char **path = patch->paths; path != NULL && *path != NULL; path++)
        redact_text(redactor, path);
    for (char **path = patch->cosmetic; path != NULL && *path != NULL; path++)
        redact_text(redactor, path);
}
