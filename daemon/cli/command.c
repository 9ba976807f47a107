#include "daemon/cli/command.h"

#include "schema/records/error.h"

gboolean
fl_command_parse(const FlCommand *self, const GOptionEntry *options, int *argc, char ***argv,
                 GError **error)
{
    g_autoptr(GOptionContext) context = g_option_context_new(self->arguments);
    g_autofree char *examples = g_strconcat("Examples:\n", self->examples, NULL);
    g_autoptr(GError) mistake = NULL;

    g_option_context_set_summary(context, self->summary);
    g_option_context_set_description(context, examples);
    g_option_context_add_main_entries(context, options, NULL);
    if (!g_option_context_parse(context, argc, argv, &mistake))
        return fl_fail(error, FL_ERROR_USAGE, "%s", mistake->message);
    return TRUE;
}

gboolean
fl_command_require(const char *value, const char *option, GError **error)
{
    return value != NULL || fl_fail(error, FL_ERROR_USAGE, "%s is required", option);
}

gboolean
fl_command_expect_no_arguments(int argc, char **argv, GError **error)
{
    return argc < 2 || fl_fail(error, FL_ERROR_USAGE, "unexpected argument \"%s\"", argv[1]);
}
