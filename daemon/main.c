#include <locale.h>
#include <stdio.h>
#include <string.h>

#include "daemon/cli/command.h"
#include "daemon/system/journal.h"
#include "daemon/system/memory.h"
#include "schema/records/error.h"

static const FlCommand *const commands[] = {
    &fl_command_serve,  &fl_command_ingest, &fl_command_explain, &fl_command_causes,
    &fl_command_show,   &fl_command_triage, &fl_command_report,  &fl_command_issue,
    &fl_command_gate,   &fl_command_bisect, &fl_command_worker,  &fl_command_cmake,
    &fl_command_run,    &fl_command_rules,  &fl_command_import,  &fl_command_reclassify,
    &fl_command_backup, &fl_command_prune,  &fl_command_token,   &fl_command_demo,
};

static void
print_usage(FILE *out)
{
    (void)fputs("Usage: faultline COMMAND [OPTION...]\n\n"
                "Groups CTest failures by root cause, and by the commits that brought them in.\n\n"
                "Commands:\n",
                out);
    for (gsize i = 0; i < G_N_ELEMENTS(commands); i++)
        (void)fprintf(out, "  %-11s %s\n", commands[i]->name, commands[i]->summary);
    (void)fputs("\n`faultline COMMAND --help` gives a command's options, with examples.\n", out);
}

/* Levenshtein's, for NAME shorter than 16 bytes. */
static gsize
edit_distance(const char *typed, const char *name)
{
    gsize length = strlen(name);
    gsize row[16];

    for (gsize j = 0; j <= length; j++)
        row[j] = j;
    for (; *typed != '\0'; typed++) {
        gsize diagonal = row[0]++;

        for (gsize j = 1; j <= length; j++) {
            gsize replaced = diagonal + (g_ascii_tolower(*typed) != name[j - 1]);

            diagonal = row[j];
            row[j] = MIN(replaced, MIN(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

static const FlCommand *
find_nearest(const char *typed)
{
    const FlCommand *nearest = NULL;
    gsize least = 3;

    for (gsize i = 0; i < G_N_ELEMENTS(commands); i++) {
        gsize distance = edit_distance(typed, commands[i]->name);

        if (distance < least) {
            least = distance;
            nearest = commands[i];
        }
    }
    return nearest;
}

static int
run(const FlCommand *command, int argc, char **argv)
{
    g_autofree char *name = g_strconcat("faultline ", command->name, NULL);
    g_autoptr(GError) error = NULL;

    g_set_prgname(name);
    int status = command->run(argc, argv, &error);

    if (error == NULL)
        return status;
    (void)fprintf(stderr, "%s: %s\n", name, error->message);
    if (!g_error_matches(error, FL_ERROR, FL_ERROR_USAGE))
        return status;
    (void)fprintf(stderr, "See `%s --help`.\n", name);
    return FL_EXIT_USAGE;
}

int
main(int argc, char **argv)
{
    /* Text is UTF-8 whatever the user's locale, which under cron is plain C. */
    (void)setlocale(LC_CTYPE, "C.UTF-8");
    fl_memory_fit_cap();
    fl_journal_open();
    if (argc < 2) {
        print_usage(stderr);
        return FL_EXIT_USAGE;
    }
    if (argc == 3 && strcmp(argv[1], "help") == 0) {
        argv[1] = argv[2];
        argv[2] = "--help";
    }
    if (g_strv_contains((const char *[]){"--help", "-h", "help", NULL}, argv[1])) {
        print_usage(stdout);
        return 0;
    }
    if (strcmp(argv[1], "--version") == 0) {
        puts("faultline " FL_VERSION);
        return 0;
    }

    const FlCommand *command = find_nearest(argv[1]);

    if (command != NULL && strcmp(command->name, argv[1]) == 0)
        return run(command, argc - 1, argv + 1);
    (void)fprintf(stderr, "faultline: there is no command \"%s\".\n", argv[1]);
    if (command != NULL)
        (void)fprintf(stderr, "Did you mean `faultline %s`?\n", command->name);
    else
        (void)fputs("`faultline --help` lists the commands.\n", stderr);
    return FL_EXIT_USAGE;
}
