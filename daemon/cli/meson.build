sources += files('command.c', 'findings.c', 'lookup.c', 'output.c', 'suspects.c')
