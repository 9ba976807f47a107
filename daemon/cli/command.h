/* What every command has in common. Each is one file in commands/. */
#pragma once
#include <glib.h>

#define FL_EXIT_FAILURE 1
#define FL_EXIT_USAGE 2

typedef struct {
    const char *name;
    const char *arguments; /* what follows the options in the usage line */
    const char *summary;   /* one line */
    const char *examples;  /* indented lines */
    /* Returns the exit status. ARGV[0] is the command's name. main() prints ERROR if it is set;
     * FL_ERROR_USAGE also makes the status FL_EXIT_USAGE. */
    int (*run)(int argc, char **argv, GError **error);
} FlCommand;

/* Takes the options out of ARGV, leaving the name and the arguments. --help prints and exits. */
gboolean fl_command_parse(const FlCommand *self, const GOptionEntry *options, int *argc,
                          char ***argv, GError **error);

/* Fails with a usage error when VALUE, that of OPTION, is NULL. */
gboolean fl_command_require(const char *value, const char *option, GError **error);

/* Fails with a usage error when anything but options was given. */
gboolean fl_command_expect_no_arguments(int argc, char **argv, GError **error);

extern const FlCommand fl_command_backup;
extern const FlCommand fl_command_bisect;
extern const FlCommand fl_command_causes;
extern const FlCommand fl_command_cmake;
extern const FlCommand fl_command_demo;
extern const FlCommand fl_command_explain;
extern const FlCommand fl_command_gate;
extern const FlCommand fl_command_import;
extern const FlCommand fl_command_ingest;
extern const FlCommand fl_command_issue;
extern const FlCommand fl_command_prune;
extern const FlCommand fl_command_reclassify;
extern const FlCommand fl_command_report;
extern const FlCommand fl_command_rules;
extern const FlCommand fl_command_run;
extern const FlCommand fl_command_serve;
extern const FlCommand fl_command_show;
extern const FlCommand fl_command_token;
extern const FlCommand fl_command_triage;
extern const FlCommand fl_command_worker;
